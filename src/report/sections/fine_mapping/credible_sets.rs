//! Each signal's credible set, as a table and along the locus.

use serde::Serialize;

use super::family::FamilyTrait;
use crate::report::document::{Block, Table};
use crate::report::figures::signals::sets;
use crate::report::numbers::{count, percent};
use crate::report::wording::template;
use crate::results::CredibleSet;

#[derive(Serialize)]
struct SetsFigure {
    names: Vec<String>,
    has_diffuse: bool,
}

pub fn blocks(traits: &[FamilyTrait<'_>]) -> Vec<Block> {
    let traits: Vec<FamilyTrait<'_>> =
        traits.iter().copied().filter(|it| !it.sets().is_empty()).collect();
    let Some(first) = traits.first() else { return Vec::new() };
    let rows = traits.iter().flat_map(|&it| it.sets().iter().map(move |set| row(it, set)));
    let table = Table::new(&first.family.id("sets"), "")
        .column("Trait")
        .numbers("Signal")
        .column("Lead variant")
        .numbers("Lead's share")
        .numbers("Variants")
        .numbers("Purity")
        .rows(rows);
    let figures = traits.chunk_by(|a, b| std::ptr::eq(a.family, b.family)).flat_map(figure);
    template!("sections/fine-mapping.md", "sets")
        .fill(&serde_json::json!({}))
        .place("table", [table])
        .place("figures", figures)
        .blocks()
}

fn row(of: FamilyTrait<'_>, set: &CredibleSet) -> [String; 6] {
    let purity = of.fit().and_then(|fit| fit.purities.iter().find(|it| it.0 == set.signal));
    [
        of.name(),
        set.signal.to_string(),
        set.lead.clone(),
        percent(set.lead_share),
        count(set.size) + if set.is_diffuse() { " (diffuse)" } else { "" },
        purity.map_or("–".to_owned(), |(_, purity)| format!("{purity:.2}")),
    ]
}

/// `traits` are one or both of a family's.
fn figure(traits: &[FamilyTrait<'_>]) -> Vec<Block> {
    let family = traits[0].family;
    let tracks: Vec<_> = traits.iter().map(|it| (it.side, it.name())).collect();
    let figure =
        Block::figure(&family.id("credible-sets"), sets::draw(family.detail, &tracks), "", "");
    let facts = SetsFigure {
        names: tracks.into_iter().map(|(_, name)| name).collect(),
        has_diffuse: traits.iter().flat_map(|it| it.sets()).any(CredibleSet::is_diffuse),
    };
    template!("sections/fine-mapping.md", "sets-figure")
        .fill(&facts)
        .place("figure", [figure])
        .blocks()
}
