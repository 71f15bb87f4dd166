//! Whether each trait's z-scores agree with the LD that it was fine-mapped with.

use serde_json::json;

use super::mapped_trait::MappedTrait;
use crate::bayes::susie::MOST_INCONSISTENCY;
use crate::phrases::phrase;
use crate::report::document::{Block, Table, TableRow, row};
use crate::report::figures::signals::residuals;
use crate::report::numbers::{count, significant};
use crate::report::wording::template;
use crate::results::{Fit, Flipped};

/// Flipped variants listed for each trait.
const MOST_LISTED: usize = 20;
/// Traits whose z-scores are drawn. Those with a fault come first.
const MOST_DRAWN: usize = 4;

pub fn blocks(traits: &[MappedTrait<'_>]) -> Vec<Block> {
    let mut fits: Vec<(String, &Fit)> =
        traits.iter().filter_map(|it| Some((it.name(), it.fit()?))).collect();
    fits.retain(|(_, fit)| !fit.residuals.is_empty());
    if fits.is_empty() {
        return Vec::new();
    }
    let facts = json!({
        "has_panel": fits.iter().any(|(_, fit)| fit.panel_size.is_some()),
        "flipped": fits.iter().map(|(_, fit)| fit.flipped.len()).sum::<usize>(),
        "undrawn": fits.len().saturating_sub(MOST_DRAWN),
        "most_listed": MOST_LISTED,
        "most_inconsistency": MOST_INCONSISTENCY,
    });
    let (mut summary, mut flipped) = (Vec::new(), Vec::new());
    for (name, fit) in &fits {
        summary.push(summary_row(name, fit));
        flipped.extend(fit.flipped.iter().take(MOST_LISTED).map(|it| flipped_row(name, it)));
    }
    fits.sort_by_key(|(_, fit)| (fit.withheld.is_none(), fit.flipped.is_empty()));
    fits.truncate(MOST_DRAWN);
    let subject = traits[0].subject;
    template!("sections/fine-mapping.md", "ld-check")
        .fill(&facts)
        .table("summary", Table::new(&subject.id("ld-check"), summary))
        .figure("residuals", &subject.id("ld-residuals"), residuals::draw(&fits))
        .table("flipped", Table::new(&subject.id("flipped"), flipped))
        .blocks()
}

fn summary_row(name: &str, fit: &Fit) -> TableRow {
    let (panel, error) = match fit.panel_size {
        Some(size) => (count(size.round() as u64), format!("{:.3}", fit.ld_error)),
        None => (phrase!("ld.in-sample").to_owned(), phrase!("cell.none").to_owned()),
    };
    let (with_ld, s) = (fit.residuals.len(), fit.inconsistency);
    row![
        name,
        count(fit.sample_size.round() as u64),
        panel,
        error,
        phrase!("ld.covered", with_ld = count(with_ld), all = count(with_ld + fit.without_ld)),
        if s < 0.001 { "< 0.001".to_owned() } else { format!("{s:.3}") },
        count(fit.flipped.len()),
    ]
}

fn flipped_row(name: &str, variant: &Flipped) -> TableRow {
    let residual = &variant.residual;
    let [observed, expected, ratio] =
        [residual.observed, residual.expected, residual.ln_flip_ratio].map(|it| significant(it, 3));
    let is_in_a_set = if variant.is_in_a_set { phrase!("cell.yes") } else { phrase!("cell.no") };
    row![name, &variant.name, observed, expected, ratio, is_in_a_set]
}
