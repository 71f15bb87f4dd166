//! The authors' own prose: Markdown with Tera expressions, turned into blocks of the document.
//!
//! Tera never holds a posterior, only a sealed character that is opened, with its range, after
//! the Markdown is parsed. The result is blocks, in which there is no raw markup to hide the frame.

mod blocks;
mod evaluate;
mod fields;
mod file;
mod image;
mod index;
mod inline;
mod limits;
mod lookup;
mod math;
mod placeholder;
mod prepare;
mod query;
mod sealed;
mod typed;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::Request;
use super::document::{Block, Misnumbered};
use crate::diagnostic::{Diagnostic, Result};
use crate::ids::LocusId;
use crate::results::{Input, KeptRows};
use crate::spec::{Analysis, InputPath, Place};
use evaluate::NarrativeTemplate;
use file::NarrativeFile;
use lookup::Lookup;
use query::RowKind;
use typed::Posteriors;

#[derive(Default)]
pub struct Narratives {
    pub whole: Vec<Block>,
    pub by_locus: BTreeMap<LocusId, Vec<Block>>,
    pub footnotes: Vec<Block>,
    /// The narratives and their images.
    pub inputs: BTreeSet<Input>,
    pub warnings: Vec<Diagnostic>,
    files: Vec<NarrativeFile>,
    image_bytes: u64,
    pieces: usize,
}

/// Finds what is wrong with a spec's narratives and can be known without any result. Returns the
/// rows that they may ask for, which a scan must keep.
pub fn check(analysis: &Analysis) -> Result<KeptRows> {
    let mut kept = KeptRows::default();
    for (entry, path, place) in declared(analysis) {
        let file = NarrativeFile::read(analysis, path, &place)?;
        let template = NarrativeTemplate::new(&file, entry.is_some())?;
        kept.comparisons |=
            template.uses(RowKind::Comparison) || typed::has_a_posterior(template.prose());
        kept.findings |= template.uses(RowKind::Finding);
    }
    Ok(kept)
}

/// The images that the narratives name outright.
pub fn images(analysis: &Analysis) -> Vec<PathBuf> {
    let files = declared(analysis)
        .filter_map(|(_, path, place)| NarrativeFile::read(analysis, path, &place).ok());
    files.flat_map(|file| image::named_in(&file)).collect()
}

/// Each narrative, after the entry of `loci` that it belongs to, if any.
fn declared(analysis: &Analysis) -> impl Iterator<Item = (Option<usize>, &InputPath, Place)> {
    let whole = analysis.narrative.iter().map(|path| (None, path, analysis.place.at("narrative")));
    let entries = analysis.loci.iter().enumerate();
    whole.chain(entries.filter_map(|(index, it)| {
        Some((Some(index), it.narrative.as_ref()?, it.place.at("narrative")))
    }))
}

impl Narratives {
    pub fn new(request: &Request<'_>) -> Result<Self> {
        let (mut all, mut lookup) = (Self::default(), Lookup::new(request));
        let posteriors = Posteriors::new(request);
        for (entry, path, place) in declared(request.analysis) {
            let file = NarrativeFile::read(request.analysis, path, &place)?;
            let template = NarrativeTemplate::new(&file, entry.is_some())?;
            all.inputs.insert(file.input.clone());
            all.warnings.extend(posteriors.check(&file, template.prose())?);
            let mut sections_at = |locus: Option<LocusId>, all: &mut Self| {
                let markdown = template.evaluate(request, &mut lookup, locus)?;
                blocks::parse(&markdown, &file, lookup.sealed_texts(), all)
            };
            if let Some(entry) = entry {
                for locus in loci_of(request, entry) {
                    let sections = sections_at(Some(locus), &mut all)?;
                    all.by_locus.insert(locus, sections);
                }
            } else {
                all.whole = sections_at(None, &mut all)?;
            }
            all.files.push(file);
        }
        Ok(all)
    }

    /// Points an error of numbering at the narrative that caused it.
    pub fn explain(&self, error: Misnumbered) -> Diagnostic {
        let (Misnumbered::Unknown(id) | Misnumbered::Repeated(id)) = &error;
        let name = id.replacen('-', ":", 1);
        let (culprit, cause, remedy) = match error {
            Misnumbered::Unknown(_) => (
                format!("@{name}"),
                format!("there is no figure or table called `{name}`"),
                format!("name one by writing {{#{name}}} after its image or its caption"),
            ),
            Misnumbered::Repeated(_) => (
                format!("#{name}"),
                format!("the report already has a figure or table called `{name}`"),
                "choose another name".to_owned(),
            ),
        };
        let error = Diagnostic::new(cause).remedy(remedy);
        match self.files.iter().find(|file| file.text.contains(&culprit)).or(self.files.first()) {
            Some(file) => file.locate_text(error, &culprit),
            None => error,
        }
    }
}

/// An entry that stands for many loci has its narrative at those that are detailed.
fn loci_of<'a>(request: &Request<'a>, entry: usize) -> impl Iterator<Item = LocusId> + use<'a> {
    let (results, is_single) = (request.results, request.analysis.loci[entry].name().is_some());
    let is_detailed =
        move |locus: LocusId| results.details.iter().any(|it| it.comparison.locus == locus);
    LocusId::all(results.loci.len()).filter(move |&locus| {
        results.loci[locus].entry == entry && (is_single || is_detailed(locus))
    })
}
