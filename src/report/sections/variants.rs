//! A comparison variant by variant: the picture of the locus, and the candidates for the shared variant.

use std::f64::consts::LN_10;

use indexmap::IndexSet;
use serde_json::json;

use crate::report::Request;
use crate::report::document::{Block, DASH, Table, row};
use crate::report::figures::locus;
use crate::report::numbers::{count, percent, two_decimals};
use crate::report::subject::Subject;
use crate::report::wording::template;
use crate::results::{Detail, MatchedBy, SharedVariant};

const MOST_TABULATED: usize = 5;

/// The traits of these comparisons along their locus. Only one caption need explain the marks.
pub fn figure(
    request: &Request<'_>,
    links: &[Subject<'_>],
    id: &str,
    explains: bool,
) -> Vec<Block> {
    let Some(detail) = links[0].detail else { return Vec::new() };
    let Some(figure) = locus::draw(request, links) else { return Vec::new() };
    let facts = json!({
        "traits": IndexSet::<_>::from_iter(links.iter().flat_map(Subject::short_names)),
        "locus": links[0].locus_name(),
        "explains": explains,
        "is_across_builds": detail.matched_by == MatchedBy::IdAcrossBuilds,
        "has_several_links": links.len() > 1,
        "index_variant": figure.index_variant,
        "has_credible_set": figure.has_credible_set,
        "has_ld": figure.has_ld,
        "has_genes": figure.has_genes,
        "has_scatter": figure.has_scatter,
        "has_effects": figure.has_effects,
    });
    template!("sections/variants.md", "figure")
        .fill(&facts)
        .figure("figure", id, figure.drawing)
        .blocks()
}

pub fn shared_variant(subject: &Subject<'_>) -> Vec<Block> {
    let Some(detail) = subject.detail else { return Vec::new() };
    let credible = detail.credible_set();
    let Some(likeliest) = credible.first() else { return Vec::new() };
    let claims_sharing = subject.conclusion().claims_sharing();
    let direction = subject.shared().map_or(detail.direction, |it| it.direction);
    let facts = json!({
        "variant": detail.name_of(likeliest),
        "given_h4": percent(likeliest.given_h4),
        "credible": credible.len(),
        "is_cut": credible.len() > MOST_TABULATED,
        "direction": claims_sharing.then_some(direction),
        "traits": subject.short_names(),
    });
    // Where the rule fails, a table of candidates would only invite misreading.
    let has_table = claims_sharing && credible.len() > 1;
    let table = has_table.then(|| candidates(&subject.id("credible"), detail, &credible));
    template!("sections/variants.md", "shared").fill(&facts).table("table", table).blocks()
}

fn candidates(id: &str, detail: &Detail, credible: &[&SharedVariant]) -> Table {
    let mut rows = Vec::new();
    for shared in credible.iter().take(MOST_TABULATED) {
        let [first, second] = detail.points_of(shared);
        let [bf1, bf2] = [first, second].map(|it| two_decimals(it.ln_bf / LN_10));
        let position = first.variant.position.or(second.variant.position);
        let position = position.map_or(DASH.to_owned(), count);
        rows.push(row![detail.name_of(shared), position, bf1, bf2, percent(shared.given_h4)]);
    }
    Table::new(id, rows)
}
