//! Cuts each data file to what a recorded build asked of it.
//!
//! A file is copied only if it is of a kind that is named here. Genotypes, phenotypes and kinships
//! are not, so they get an entry with their checksum and nothing else.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use super::{contents, ld_matrices};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::Region;
use crate::parallel;
use crate::pipeline::used::Used;
use crate::plan::MARGIN;
use crate::published;
use crate::resource::{
    Coverage, Derived, Extract, ExtractKind, ExtractList, Original, Purpose, Recording, Resource,
    unwritable_extract,
};
use crate::results::Gene;
use crate::source::{Feature, TableExtracts, genes};
use crate::spec::{Analysis, Data, InputPath};

/// An extract, after the file that it came from.
type FileExtract = (InputPath, Extract);

/// Writes the extracts into `folder`, and returns their list.
pub(in crate::pipeline) fn write_extracts(
    analysis: &Analysis,
    used: &Used,
    folder: &Path,
) -> Result<ExtractList> {
    std::fs::create_dir_all(folder).map_err(|error| Diagnostic::io("write to", folder, &error))?;
    let mut list = ExtractList::new(ExtractKind::Bundle);
    list.originals.extend(used.files.iter().map(|it| (it.path.shown.clone(), Original::default())));
    for input in &used.checksums {
        let file = analysis.folder().join(&input.path);
        list.originals
            .insert(input.path.clone(), original(&file, (input.sha256.clone(), input.bytes)));
    }
    let Some(recording) = analysis.folder().recording() else { return Ok(list) };

    let mut cuts = cut_tables(analysis, recording, folder, |_| true)?;
    let mut needed_whole = BTreeSet::new();
    for source in &analysis.sources {
        if let Data::Table(table) = &source.data {
            needed_whole.extend(&table.name_table);
        }
    }
    for id in analysis.used_sources() {
        needed_whole.extend(&analysis.sources[id].liftover);
    }
    for path in needed_whole {
        cuts.push((path.clone(), copy_whole(path, folder)?));
    }
    let cut_matrix = |((file, variants), traits): ((String, Option<String>), Vec<_>)| {
        let path = |typed: &str| InputPath::new(analysis.folder(), typed);
        ld_matrices::cut(path(&file), variants.as_deref().map(path), &traits, folder)
    };
    for matrix in parallel::try_map(recording.take_ld_reads(), cut_matrix)? {
        cuts.extend(matrix);
    }
    if let Some(table) = &analysis.published {
        let extract = match published::extract_worksheet(table, folder)? {
            Some(worksheet) => worksheet,
            None => copy_whole(&table.file, folder)?,
        };
        cuts.push((table.file.clone(), extract));
    }
    if let Some(path) = &analysis.genes {
        cuts.push((path.clone(), genes_of_loci(path, used, folder)?));
    }
    for (path, extract) in cuts {
        let entry = list.originals.entry(path.shown).or_default();
        // Only the header is read of a chromosome without a locus, so a build does not hash it.
        if !entry.was_read() {
            *entry = original(&path.full, path.full.sha256()?);
        }
        entry.extracts.push(extract);
    }
    for (key, result) in recording.take_results() {
        let file = format!("{}-derived.cbor.gz", &key[..16]);
        contents::write(&folder.join(&file), &result.bytes)?;
        let sha256 = crate::checksum::sha256(&result.bytes);
        list.derived.insert(key, Derived { step: result.step, file, sha256 });
    }
    Ok(list)
}

/// A file's entry, as yet without extracts, from what [`Resource::sha256`] gave.
pub fn original(file: &Resource, (sha256, bytes): (String, u64)) -> Original {
    match file.original() {
        Some(earlier) if earlier.sha256.is_none() => {
            Original { fetched_sha256: Some(sha256), extracts: Vec::new(), ..earlier.clone() }
        }
        Some(earlier) => Original { extracts: Vec::new(), ..earlier.clone() },
        None => Original { sha256: Some(sha256), bytes, ..Original::default() },
    }
}

pub fn copy_whole(path: &InputPath, folder: &Path) -> Result<Extract> {
    let mut file = path.full.open().map_err(|error| Diagnostic::io("read", &path.full, &error))?;
    Extract::write(folder, &path.shown, Purpose::Whole, Coverage::of_everything(), None, |out| {
        io::copy(&mut file, out).map(drop).map_err(unwritable_extract)
    })
}

pub fn cut_tables(
    analysis: &Analysis,
    recording: &Recording,
    folder: &Path,
    is_wanted: impl Fn(&InputPath) -> bool,
) -> Result<Vec<FileExtract>> {
    // Sources that read one file in the same way share its extract.
    let mut distinct = BTreeMap::new();
    for spec in analysis.used_sources().into_iter().map(|id| &analysis.sources[id]) {
        let Data::Table(table) = &spec.data else { continue };
        let extracts = TableExtracts { spec, table };
        for (nth, (_, path)) in table.files.iter().enumerate() {
            if is_wanted(path) {
                let entry = distinct.entry((path, extracts.purpose()));
                let (_, _, readers) = entry.or_insert((extracts, nth, Vec::new()));
                readers.push(spec);
            }
        }
    }
    parallel::try_map(distinct, |((path, purpose), (extracts, nth, readers))| {
        let covers = recording.asked_of(&path.full, &purpose);
        let extract = extracts.write(nth, &path.full.for_purpose(&purpose)?, covers, folder)?;
        Ok((path.clone(), extracts.trim(nth, extract, &readers, folder)?))
    })
}

/// The genes in and near the loci, and those that the features are named after.
fn genes_of_loci(path: &InputPath, used: &Used, folder: &Path) -> Result<Extract> {
    let widened = |region: &Region| {
        let (start, end) =
            (region.start().saturating_sub(MARGIN), region.end().saturating_add(MARGIN));
        Region::new(region.chromosome().clone(), start, end)
    };
    let covers = Coverage::of_regions(used.regions.iter().filter_map(widened));
    let mut kept: Vec<&Gene> =
        covers.regions().iter().flat_map(|it| used.genes.overlapping(it)).collect();
    for feature in &used.features {
        // A feature's name may have a tissue or a fitted region after its id.
        let parts =
            [feature.split(Feature::TISSUE_MARK).next(), feature.split(' ').next(), Some(feature)];
        kept.extend(parts.into_iter().filter_map(|name| used.genes.gene(name?)));
    }
    // A gene file without any gene would be refused.
    if kept.is_empty() {
        kept.extend(used.genes.genes().first());
    }
    let from = path.full.for_purpose(&Purpose::Genes)?;
    Extract::write(folder, &path.shown, Purpose::Genes, covers.clone(), Some("gz"), |out| {
        genes::write_extract(&from, kept.into_iter(), out)
    })
}
