//! Whether each trait's z-scores agree with the LD that it was fine-mapped with.

use serde::Serialize;

use super::family::FamilyTrait;
use crate::bayes::susie::MOST_INCONSISTENCY;
use crate::report::document::{Block, Table};
use crate::report::figures::signals::residuals;
use crate::report::numbers::{count, significant};
use crate::report::wording::template;
use crate::results::{Fit, Flipped};

/// Flipped variants listed for each trait.
const MOST_LISTED: usize = 20;
/// Traits whose z-scores are drawn. Those with a fault come first.
const MOST_DRAWN: usize = 4;

#[derive(Serialize)]
struct LdCheckFacts {
    has_panel: bool,
    flipped: usize,
    undrawn: usize,
    most_listed: usize,
    most_inconsistency: f64,
}

pub fn blocks(traits: &[FamilyTrait<'_>]) -> Vec<Block> {
    let mut fits: Vec<(String, &Fit)> =
        traits.iter().filter_map(|it| Some((it.name(), it.fit()?))).collect();
    fits.retain(|(_, fit)| !fit.residuals.is_empty());
    if fits.is_empty() {
        return Vec::new();
    }
    let id = |what: &str| traits[0].family.id(what);
    let facts = LdCheckFacts {
        has_panel: fits.iter().any(|(_, fit)| fit.panel_size.is_some()),
        flipped: fits.iter().map(|(_, fit)| fit.flipped.len()).sum(),
        undrawn: fits.len().saturating_sub(MOST_DRAWN),
        most_listed: MOST_LISTED,
        most_inconsistency: MOST_INCONSISTENCY,
    };
    let summary = summary(&id("ld-check"), &fits);
    let flipped = (facts.flipped > 0).then(|| flipped(&id("flipped"), &fits));
    fits.sort_by_key(|(_, fit)| (fit.withheld.is_none(), fit.flipped.is_empty()));
    fits.truncate(MOST_DRAWN);
    template!("sections/fine-mapping.md", "ld-check")
        .fill(&facts)
        .place("summary", [summary])
        .place("residuals", [Block::figure(&id("ld-residuals"), residuals::draw(&fits), "", "")])
        .place("flipped", flipped)
        .blocks()
}

fn summary(id: &str, fits: &[(String, &Fit)]) -> Block {
    let row = |(name, fit): &(String, &Fit)| {
        let s = fit.inconsistency;
        [
            name.clone(),
            count(fit.sample_size.round() as u64),
            fit.panel_size.map_or("in-sample".to_owned(), |size| count(size.round() as u64)),
            fit.panel_size.map_or("none".to_owned(), |_| format!("{:.3}", fit.ld_error)),
            format!(
                "{} of {}",
                count(fit.residuals.len()),
                count(fit.residuals.len() + fit.without_ld)
            ),
            if s < 0.001 { "< 0.001".to_owned() } else { format!("{s:.3}") },
            count(fit.flipped.len()),
        ]
    };
    Table::new(id, "")
        .column("Trait")
        .numbers("Study size")
        .numbers("Panel size")
        .numbers("Error in r")
        .numbers("Variants with LD")
        .numbers("s")
        .numbers("Look flipped")
        .rows(fits.iter().map(row))
}

fn flipped(id: &str, fits: &[(String, &Fit)]) -> Block {
    let row = |name: &String, Flipped { name: variant, residual, is_in_a_set }: &Flipped| {
        let [observed, expected, ratio] =
            [residual.observed, residual.expected, residual.ln_flip_ratio]
                .map(|it| significant(it, 3));
        let is_in_a_set = if *is_in_a_set { "yes" } else { "no" }.to_owned();
        [name.clone(), variant.clone(), observed, expected, ratio, is_in_a_set]
    };
    let rows = fits
        .iter()
        .flat_map(|(name, fit)| fit.flipped.iter().take(MOST_LISTED).map(move |it| row(name, it)));
    Table::new(id, "")
        .column("Trait")
        .column("Variant")
        .numbers("Observed z")
        .numbers("Expected z")
        .numbers("ln ratio")
        .column("In a credible set")
        .rows(rows)
}
