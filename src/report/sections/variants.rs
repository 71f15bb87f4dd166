//! A comparison variant by variant: the picture of the locus, and the candidates for the shared variant.

use std::f64::consts::LN_10;

use indexmap::IndexSet;
use serde::Serialize;

use crate::per_trait::Trait;
use crate::report::Request;
use crate::report::document::{Block, Table};
use crate::report::figures::locus;
use crate::report::numbers::{count, percent};
use crate::report::subject::Subject;
use crate::report::wording::template;
use crate::results::{Detail, Direction, MatchedBy, SharedVariant};

const MOST_TABULATED: usize = 5;

#[derive(Serialize)]
struct FigureFacts {
    traits: Vec<String>,
    locus: String,
    explains: bool,
    is_across_builds: bool,
    has_several_links: bool,
    index_variant: String,
    has_credible_set: bool,
    has_ld: bool,
    has_genes: bool,
    has_scatter: bool,
    has_effects: bool,
}

/// The traits of these comparisons along their locus. Only one caption need explain the marks.
pub fn figure(
    request: &Request<'_>,
    links: &[Subject<'_>],
    id: &str,
    explains: bool,
) -> Vec<Block> {
    let Some(detail) = links[0].detail else { return Vec::new() };
    let Some(figure) = locus::draw(request, links) else { return Vec::new() };
    let traits = links.iter().flat_map(|link| Trait::BOTH.map(|side| link.short_name(side)));
    let facts = FigureFacts {
        traits: traits.collect::<IndexSet<_>>().into_iter().collect(),
        locus: links[0].locus_name(),
        explains,
        is_across_builds: detail.matched_by == MatchedBy::IdAcrossBuilds,
        has_several_links: links.len() > 1,
        index_variant: figure.index_variant,
        has_credible_set: figure.has_credible_set,
        has_ld: figure.has_ld,
        has_genes: figure.has_genes,
        has_scatter: figure.has_scatter,
        has_effects: figure.has_effects,
    };
    let figure = Block::figure(id, figure.drawing, "", "");
    template!("sections/variants.md", "figure").fill(&facts).place("figure", [figure]).blocks()
}

#[derive(Serialize)]
struct SharedVariantFacts {
    variant: String,
    given_h4: String,
    credible: usize,
    is_cut: bool,
    /// Only for a comparison that claims a shared variant.
    direction: Option<Direction>,
}

pub fn shared_variant(subject: &Subject<'_>) -> Vec<Block> {
    let Some(detail) = subject.detail else { return Vec::new() };
    let credible = detail.credible_set();
    let Some(likeliest) = credible.first() else { return Vec::new() };
    let claims_sharing = subject.conclusion().claims_sharing();
    let facts = SharedVariantFacts {
        variant: detail.name_of(likeliest),
        given_h4: percent(likeliest.given_h4),
        credible: credible.len(),
        is_cut: credible.len() > MOST_TABULATED,
        direction: claims_sharing
            .then(|| subject.shared().map_or(detail.direction, |it| it.direction)),
    };
    // Where the rule fails, a table of candidates would only invite misreading.
    let table =
        (claims_sharing && credible.len() > 1).then(|| credible_set(subject, detail, &credible));
    template!("sections/variants.md", "shared").fill(&facts).place("table", table).blocks()
}

fn credible_set(subject: &Subject<'_>, detail: &Detail, credible: &[&SharedVariant]) -> Block {
    let rows = credible.iter().take(MOST_TABULATED).map(|shared| {
        let [first, second] =
            Trait::BOTH.map(|side| &detail.traits[side].points[shared.points[side]]);
        let [bf1, bf2] =
            [first, second].map(|it| format!("{:.2}", it.ln_bf / LN_10).replace('-', "−"));
        let position = first.variant.position.or(second.variant.position);
        [
            detail.name_of(shared),
            position.map_or("–".to_owned(), count),
            bf1,
            bf2,
            percent(shared.given_h4),
        ]
    });
    let mut table = Table::new(&subject.id("credible"), "").column("Variant").numbers("Position");
    for side in Trait::BOTH {
        table = table.numbers(format!("log10 BF, {}", subject.short_name(side)));
    }
    table.numbers("Probability given H4").rows(rows)
}
