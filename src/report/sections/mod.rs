//! The frame: every section of a report, in order. Nothing in a spec removes one.

mod arithmetic;
mod cautions;
mod cohort;
mod comparison;
mod data;
mod findings_slider;
mod fine_mapping;
mod history;
mod methods;
mod priors;
mod provenance;
mod published;
mod results;
mod scan;
mod slider;
mod summary;
mod variants;

use crate::ids::LocusId;
use std::collections::BTreeMap;
use std::mem::take;

use rayon::prelude::*;

pub use priors::declared as declared_priors;
pub use provenance::inputs;
pub use published::PublishedFacts;

use super::Request;
use super::document::{Block, Section, Text};
use super::narrative::Narratives;
use super::numbers::{count, counted};
use super::subject::{self, Subject};
use crate::results::Input;

/// Takes the narratives' blocks and sets them in their places.
pub fn frame(request: &Request<'_>, narratives: &mut Narratives, inputs: &[Input]) -> Vec<Block> {
    let (whole, by_locus, footnotes) = (
        take(&mut narratives.whole),
        take(&mut narratives.by_locus),
        take(&mut narratives.footnotes),
    );
    let (summary, loci) = rayon::join(|| summary::section(request), || loci(request, by_locus));
    let mut blocks = vec![summary];
    blocks.extend(whole);
    let across = if summary::is_a_scan(request) { Vec::new() } else { scan::blocks(request) };
    blocks.extend(
        (!across.is_empty()).then(|| Block::section("scan", "Across all comparisons", across)),
    );
    blocks.extend(priors::section(request));
    blocks.extend(history::section(request));
    blocks.extend(loci);
    blocks.extend(summary::longer_table(request));
    blocks.extend(cohort::section(request));
    match &request.analysis.published {
        Some(table) => blocks.extend(published::data_and_methods(table)),
        None => blocks.extend([data::section(request), methods::section(request)]),
    }
    blocks.push(provenance::section(request, inputs));
    blocks.extend((!footnotes.is_empty()).then(|| {
        Block::Section(Section {
            is_narrative: true,
            ..Section::new("footnotes", "Footnotes".into(), footnotes)
        })
    }));
    blocks
}

/// A section for each locus that has a detailed comparison or a narrative.
fn loci(request: &Request<'_>, narratives: BTreeMap<LocusId, Vec<Block>>) -> Vec<Block> {
    let mut loci: BTreeMap<LocusId, (Vec<Block>, Vec<Subject<'_>>)> =
        narratives.into_iter().map(|(locus, narrative)| (locus, (narrative, Vec::new()))).collect();
    for subject in request.detailed() {
        loci.entry(subject.comparison.locus).or_default().1.push(subject);
    }
    let section =
        |(index, (narrative, mut subjects)): (LocusId, (Vec<Block>, Vec<Subject<'_>>))| {
            subject::sort(&mut subjects);
            let locus = &request.results.loci[index];
            let mut blocks = vec![Block::paragraph(introduction(request, index, subjects.len()))];
            blocks.extend(narrative);
            blocks.extend(fine_mapping::sections(request, &subjects));
            blocks.par_extend(subjects.par_iter().zip(subject::short_names(&subjects)).map(
                |(subject, name)| {
                    let section = Section::new(
                        &subject.anchor(),
                        subject.title().into(),
                        comparison::blocks(request, subject),
                    );
                    Block::Section(Section { short_title: name.into(), ..section })
                },
            ));
            Block::section(&format!("locus-{}", index.0 + 1), title(&locus.name), blocks)
        };
    loci.into_par_iter().map(section).collect()
}

fn title(locus: &str) -> String {
    if subject::says_locus(locus) { locus.to_owned() } else { format!("Locus {locus}") }
}

fn introduction(request: &Request<'_>, locus: LocusId, detailed: usize) -> Text {
    let place = match &request.results.loci[locus].region {
        Some(region) => format!(
            "Chromosome {}, from {} to {} in trait 1's coordinates.",
            region.chromosome(),
            count(region.start()),
            count(region.end())
        ),
        None => "This locus takes every variant in the sources.".to_owned(),
    };
    let tallied = request.results.tally.loci.iter().filter(|tally| tally.locus == locus);
    let all: u64 = tallied.map(|tally| tally.verdicts.total()).sum();
    match all > detailed as u64 {
        true => format!(
            "{place} Shown in detail: {} of its {}.",
            count(detailed),
            counted(all, "comparison")
        )
        .into(),
        false => place.into(),
    }
}
