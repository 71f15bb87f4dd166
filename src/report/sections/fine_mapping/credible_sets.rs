//! Each signal's credible set, as a table and along the locus.

use serde_json::json;

use super::mapped_trait::MappedTrait;
use crate::phrases::phrase;
use crate::report::document::{Block, DASH, Table, TableRow, row};
use crate::report::figures::signals::sets;
use crate::report::numbers::{count, percent};
use crate::report::wording::template;
use crate::results::CredibleSet;

pub fn blocks(traits: &[MappedTrait<'_>]) -> Vec<Block> {
    let traits = Vec::from_iter(traits.iter().copied().filter(|it| !it.sets().is_empty()));
    let Some(first) = traits.first() else { return Vec::new() };
    let rows = traits.iter().flat_map(|it| it.sets().iter().map(move |set| row(it, set)));
    template!("sections/fine-mapping.md", "sets")
        .fill(&json!({}))
        .table("table", Table::new(&first.subject.id("sets"), rows.collect()))
        .place("figures", traits.chunk_by(|a, b| a.subject.is(&b.subject)).flat_map(figure))
        .blocks()
}

fn row(of: &MappedTrait<'_>, set: &CredibleSet) -> TableRow {
    let purity = of.fit().and_then(|fit| fit.purities.iter().find(|it| it.0 == set.signal));
    let purity = purity.map_or(DASH.to_owned(), |(_, purity)| format!("{purity:.2}"));
    let size = count(set.size);
    let size = if set.is_diffuse() { phrase!("signals.diffuse", size) } else { size };
    row![of.name(), set.signal.to_string(), &set.lead, percent(set.lead_share), size, purity]
}

/// `traits` are one or both of a finding's.
fn figure(traits: &[MappedTrait<'_>]) -> Vec<Block> {
    let tracks: Vec<_> = traits.iter().map(|it| (it.side, it.name())).collect();
    let facts = json!({
        "names": Vec::from_iter(traits.iter().map(MappedTrait::name)),
        "has_diffuse": traits.iter().flat_map(MappedTrait::sets).any(CredibleSet::is_diffuse),
    });
    let MappedTrait { subject, detail, .. } = traits[0];
    template!("sections/fine-mapping.md", "sets-figure")
        .fill(&facts)
        .figure("figure", &subject.id("credible-sets"), sets::draw(detail, &tracks))
        .blocks()
}
