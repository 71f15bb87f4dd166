//! How each pair of two traits' signals compares, and what one signal for each trait gives.

use serde::Serialize;

use super::family::Family;
use crate::per_trait::{PerTrait, Trait};
use crate::report::Request;
use crate::report::document::Block;
use crate::report::figures::signals::pairs;
use crate::report::numbers::{percent, with_range};
use crate::report::subject::Subject;
use crate::report::wording::template;
use crate::results::Note;

#[derive(Serialize)]
struct PairsFacts {
    names: PerTrait<String>,
    single: Option<SingleSignal>,
    pairs: usize,
    /// The pairs for which some prior meets the rule.
    passing: usize,
    has_blanks: bool,
}

/// The comparison that allows each trait one causal variant.
#[derive(Serialize)]
struct SingleSignal {
    h4: String,
    verdict: String,
    disagrees: bool,
}

pub fn blocks(request: &Request<'_>, family: &Family<'_>) -> Vec<Block> {
    let members = request.results.listed.iter().filter(|comparison| family.includes(comparison));
    let is_finest = |subject: &Subject<'_>| {
        Trait::BOTH.into_iter().all(|side| {
            subject.comparison.sides[side].signal.is_some()
                || family.detail.traits[side].sets.is_empty()
        })
    };
    let (cells, coarser): (Vec<_>, Vec<_>) =
        members.map(|it| request.subject(it)).partition(is_finest);
    let single =
        coarser.iter().find(|it| it.comparison.sides.iter().all(|side| side.signal.is_none()));
    let margins = Trait::BOTH.map(|side| margin(family, side));
    let facts = PairsFacts {
        names: Trait::BOTH.map(|side| family.name(side)),
        single: single.and_then(describe),
        pairs: cells.len(),
        passing: cells.iter().filter(|it| it.rank() < 2).count(),
        has_blanks: cells.len() < margins[0].signals.len() * margins[1].signals.len(),
    };
    let has_grid = cells.len() > 1 && cells.iter().any(|it| it.sensitivity().is_some());
    let grid = has_grid
        .then(|| Block::figure(&family.id("signal-pairs"), pairs::draw(margins, &cells), "", ""));
    template!("sections/fine-mapping.md", "pairs").fill(&facts).place("grid", grid).blocks()
}

fn describe(single: &Subject<'_>) -> Option<SingleSignal> {
    Some(SingleSignal {
        h4: with_range(single.sensitivity()?.h4(), percent),
        verdict: single.comparison.verdict_word().to_string(),
        disagrees: single.notes().iter().any(|note| matches!(note, Note::ModelsDisagree { .. })),
    })
}

fn margin(family: &Family<'_>, side: Trait) -> pairs::Margin {
    let of = &family.detail.traits[side];
    let mut signals: Vec<_> =
        of.sets.iter().map(|set| (Some(set.signal), set.lead.clone())).collect();
    if signals.is_empty() {
        signals
            .push((None, of.lead.map(|lead| of.points[lead].variant.name()).unwrap_or_default()));
    }
    pairs::Margin { name: family.name(side), signals }
}
