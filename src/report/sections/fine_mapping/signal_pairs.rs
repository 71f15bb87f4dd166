//! How each pair of two traits' signals compares, and what one signal for each trait gives.

use serde_json::json;

use super::mapped_trait::MappedTrait;
use crate::per_trait::{PerTrait, Trait};
use crate::report::Request;
use crate::report::document::Block;
use crate::report::figures::signals::pairs::{self, TraitSignals};
use crate::report::subject::Subject;
use crate::report::wording::template;
use crate::results::Note;

pub fn blocks(request: &Request<'_>, traits: &PerTrait<MappedTrait<'_>>) -> Vec<Block> {
    let MappedTrait { subject: first, detail, .. } = traits[Trait::One];
    // The grid leaves out a comparison that passes over the signals of a trait that has some.
    let is_in_grid = |subject: &Subject<'_>| {
        Trait::BOTH.into_iter().all(|side| {
            subject.comparison.sides[side].signal.is_some() || detail.traits[side].sets.is_empty()
        })
    };
    let (cells, others): (Vec<_>, Vec<_>) =
        request.listed_with(first.comparison).into_iter().partition(is_in_grid);
    let single = others.iter().find(|it| it.comparison.is_single_signal() && it.h4().is_some());
    let single = single.map(|it| {
        json!({
            "h4": it.h4_with_range(),
            "verdict": it.comparison.verdict_word(),
            "disagrees": it.notes().iter().any(|note| matches!(note, Note::ModelsDisagree { .. })),
        })
    });
    let margins = traits.each_ref().map(signals);
    let facts = json!({
        "names": traits.map(|it| it.name()),
        "single": single,
        "pairs": cells.len(),
        "passing": cells.iter().filter(|it| it.ever_passes()).count(),
        "has_blanks": cells.len() < margins[0].signals.len() * margins[1].signals.len(),
    });
    let has_grid = cells.len() > 1 && cells.iter().any(|it| it.sensitivity().is_some());
    template!("sections/fine-mapping.md", "pairs")
        .fill(&facts)
        .figure("grid", &first.id("signal-pairs"), has_grid.then(|| pairs::draw(&margins, &cells)))
        .blocks()
}

fn signals(of: &MappedTrait<'_>) -> TraitSignals {
    let detail = &of.detail.traits[of.side];
    let mut signals =
        Vec::from_iter(detail.sets.iter().map(|set| (Some(set.signal), set.lead.clone())));
    if signals.is_empty() {
        let lead = detail.lead.map(|lead| detail.points[lead].variant.name());
        signals.push((None, lead.unwrap_or_default()));
    }
    TraitSignals { name: of.name(), signals }
}
