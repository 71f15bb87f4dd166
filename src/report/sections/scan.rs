//! Many findings together: along the genome, and how the discoveries move across the range.

use serde_json::json;

use super::outline::Outline;
use crate::report::Request;
use crate::report::document::{Block, DASH, Table, row};
use crate::report::figures::scan;
use crate::report::numbers::{Notation, count, percent};
use crate::report::wording::template;
use crate::results::{SWEEP_STEPS, Tally};

/// Fewer discoveries or loci than this are better seen in the summary.
const FEWEST_DRAWN: usize = 5;

/// The false discovery rate at both ends of the range, where several findings meet the rule.
pub fn false_discoveries(tally: &Tally) -> Vec<Block> {
    if tally.passing.iter().all(|&count| count < 2) {
        return Vec::new();
    }
    let at = |step: usize| json!({ "count": tally.passing[step], "rate": tally.false_discovery_rate(step).map(percent) });
    let facts = json!({ "low": at(0), "high": at(SWEEP_STEPS - 1) });
    template!("sections/scan.md", "rate").fill(&facts).blocks()
}

pub fn section(request: &Request<'_>, outline: &Outline<'_>) -> Vec<Block> {
    let tally = &request.results.tally;
    let has_loci =
        tally.loci.len() >= FEWEST_DRAWN && tally.loci.iter().any(|it| it.best.is_some());
    let has_discoveries = tally.passing.iter().any(|&count| count >= FEWEST_DRAWN as u64);
    if !has_loci && !has_discoveries {
        return Vec::new();
    }
    let range = request.shared_priors().map(|priors| priors.p12().bounds());
    let threshold = request.analysis.choice.rule().h4_threshold();
    let facts = json!({ "loci": tally.loci.len(), "findings": outline.total, "has_one_range": range.is_some() });
    template!("sections/scan.md")
        .fill(&facts)
        .figure("genome", "genome", has_loci.then(|| scan::genome(request.results, threshold)))
        .table("table", has_discoveries.then(|| discoveries(tally, range)))
        .figure("sweep", "discoveries", has_discoveries.then(|| scan::sweep(tally, range)))
        .blocks()
}

/// `range` is that of p12, unless pairs differ in theirs.
fn discoveries(tally: &Tally, range: Option<[f64; 2]>) -> Table {
    let mut rows = Vec::new();
    for step in (0..SWEEP_STEPS).step_by(2) {
        let share = step as f64 / (SWEEP_STEPS - 1) as f64;
        let place = match range {
            Some([low, high]) => Notation::of([low, high]).print(low * (high / low).powf(share), 3),
            None => format!("{}%", 100.0 * share),
        };
        let rate = tally.false_discovery_rate(step).map_or(DASH.to_owned(), percent);
        rows.push(row![place, count(tally.passing[step]), rate]);
    }
    Table::new("discoveries", rows)
}
