//! Every section of a report, in order. Nothing in a spec removes one.

mod arithmetic;
mod cautions;
mod cohort;
mod comparison;
mod data;
mod effects;
mod findings_table;
mod fine_mapping;
mod history;
mod loci;
mod methods;
mod one_signal;
mod outline;
mod priors;
mod provenance;
mod published;
mod scan;
mod sliders;
mod summary;
mod tissues;
mod variants;

use std::mem::take;

pub use priors::declared as declared_priors;
pub use provenance::inputs;
pub use published::PublishedFacts;

use super::Request;
use super::document::{Block, Section};
use super::narrative::Narratives;
use crate::parallel;
use crate::phrases::phrase;
use crate::results::Input;
use outline::Outline;

/// Takes the narratives' blocks and sets them in their places.
pub fn all(request: &Request<'_>, narratives: &mut Narratives, inputs: &[Input]) -> Vec<Block> {
    let outline = Outline::new(request, narratives);
    let by_locus = take(&mut narratives.by_locus);
    let (mut blocks, loci) = parallel::join(
        || summary::section(request, &outline),
        || loci::sections(request, &outline, by_locus),
    );
    blocks.append(&mut narratives.whole);
    blocks.extend(tissues::section(&outline));
    blocks.extend(scan::section(request, &outline));
    blocks.extend(loci);
    blocks.extend(findings_table::comparisons(request, &outline));
    blocks.extend(priors::section(request));
    blocks.extend(history::section(request));
    blocks.extend(cohort::section(request));
    if let Some(table) = &request.analysis.published {
        blocks.extend(published::data_and_methods(table));
    } else {
        blocks.extend(data::section(request, &outline));
        blocks.extend(methods::section(request, &outline));
    }
    blocks.extend(provenance::section(request, inputs));
    if !narratives.footnotes.is_empty() {
        let section = Section::new(
            "footnotes",
            phrase!("page.footnotes").into(),
            take(&mut narratives.footnotes),
        );
        blocks.push(Block::Section(Section { is_narrative: true, ..section }));
    }
    blocks
}
