//! The one list of an analysis's data files. It says what is hashed, what `--watch` watches, and
//! what a build must never overwrite.

use std::collections::{BTreeMap, BTreeSet};

use super::ld_files::LdFiles;
use crate::genome::Chromosome;
use crate::ids::SourceId;
use crate::results::Locus;
use crate::source::genotypes::Genotypes;
use crate::source::phenotypes::KinshipMatrix;
use crate::spec::{Analysis, CohortModel, CohortSpec, Data, InputPath, LocusForm, SourceSpec};

/// A data file that the spec names, by itself or as part of a set.
#[derive(Clone)]
pub struct InputFile {
    pub path: InputPath,
    /// False for a source that is in no pair, and for a chromosome without a locus.
    pub is_read: bool,
}

/// Sorted by path. Nothing is opened, so this also works while a file is damaged.
pub fn data_files(analysis: &Analysis, loci: &[Locus]) -> Vec<InputFile> {
    let mut files: BTreeMap<InputPath, bool> = BTreeMap::new();
    let mut add =
        |path: &InputPath, is_read: bool| *files.entry(path.clone()).or_default() |= is_read;
    if let Some(genes) = &analysis.genes {
        add(genes, true);
    }
    if let Some(published) = &analysis.published {
        add(&published.file, true);
    }
    for path in paths_of(loci.iter().filter_map(|locus| LdFiles::of_figures(analysis, locus))) {
        add(&path, true);
    }
    let mut searches_genome = false;
    for entry in &analysis.loci {
        match &entry.form {
            LocusForm::Bed(path) => add(path, true),
            LocusForm::Around { .. } | LocusForm::Leads { .. } => searches_genome = true,
            LocusForm::Named { .. } => {}
        }
    }
    let has_locus = |chromosome: &Chromosome| {
        loci.iter().any(|it| it.region.as_ref().is_none_or(|it| it.chromosome() == chromosome))
    };
    let (used, paired) = (analysis.used_sources(), analysis.paired_sources());
    for id in SourceId::all(analysis.sources.len()) {
        let (source, is_used) = (&analysis.sources[id], used.contains(&id));
        if let Some(chain) = &source.liftover {
            add(chain, is_used);
        }
        match &source.data {
            Data::Inline(_) => {}
            Data::Table(table) => {
                if let Some(path) = &table.name_table {
                    add(path, true);
                }
                let reads_all = searches_genome || source.liftover.is_some();
                for (chromosome, path) in &table.files {
                    add(path, is_used && (reads_all || chromosome.as_ref().is_none_or(has_locus)));
                }
            }
            Data::Cohort(cohort) => {
                for path in genotype_files(&cohort.genotypes).iter().chain(&cohort.phenotypes) {
                    add(path, is_used);
                }
                for path in kinship_files(cohort) {
                    add(&path, is_used && cohort.model == CohortModel::Mixed);
                }
            }
        }
        for path in ld_files(analysis, source, loci) {
            add(&path, paired.contains(&id));
        }
    }
    files.into_iter().map(|(path, is_read)| InputFile { path, is_read }).collect()
}

fn genotype_files(typed: &InputPath) -> Vec<InputPath> {
    Genotypes::files_at(&typed.full).into_iter().map(|file| typed.beside(file)).collect()
}

fn kinship_files(cohort: &CohortSpec) -> Vec<InputPath> {
    match &cohort.kinship {
        None => Vec::new(),
        Some(typed) if Genotypes::are_at(&typed.full) => genotype_files(typed),
        Some(typed) => {
            let ids = KinshipMatrix::id_file(&typed.full).map(|file| typed.beside(file));
            std::iter::once(typed.clone()).chain(ids).collect()
        }
    }
}

/// A path whose placeholder stands for nothing is left out here, and refused when it is read.
fn ld_files(analysis: &Analysis, source: &SourceSpec, loci: &[Locus]) -> Vec<InputPath> {
    let Some(ld) = &source.ld else { return Vec::new() };
    paths_of(loci.iter().filter_map(|locus| LdFiles::at(analysis, source, ld, locus).ok()))
}

fn paths_of(sets: impl Iterator<Item = LdFiles>) -> Vec<InputPath> {
    let mut paths = Vec::new();
    for set in BTreeSet::from_iter(sets) {
        match set {
            LdFiles::Matrix { file, variants } => paths.extend(variants.into_iter().chain([file])),
            LdFiles::Genotypes(typed) => paths.extend(genotype_files(&typed)),
        }
    }
    paths
}
