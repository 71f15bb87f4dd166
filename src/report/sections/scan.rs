//! Many findings together: along the genome, and how the discoveries move across the range.

use serde::Serialize;

use super::outline::Outline;
use crate::report::Request;
use crate::report::document::{Block, Table};
use crate::report::figures::scan;
use crate::report::numbers::{Notation, count, percent};
use crate::report::wording::template;
use crate::results::SWEEP_STEPS;

/// Fewer discoveries or loci than this are better seen in the summary.
const FEWEST_DRAWN: usize = 5;

/// The findings that meet the rule at one step of the range.
#[derive(Serialize)]
struct Discoveries {
    count: u64,
    rate: Option<String>,
}

fn at(request: &Request<'_>, step: usize) -> Discoveries {
    let tally = &request.results.tally;
    Discoveries { count: tally.passing[step], rate: tally.false_discovery_rate(step).map(percent) }
}

fn most_discoveries(request: &Request<'_>) -> u64 {
    request.results.tally.passing.into_iter().max().unwrap_or(0)
}

/// The false discovery rate at both ends of the range, where several findings meet the rule.
pub fn false_discoveries(request: &Request<'_>) -> Vec<Block> {
    if most_discoveries(request) < 2 {
        return Vec::new();
    }
    let facts = serde_json::json!({ "low": at(request, 0), "high": at(request, SWEEP_STEPS - 1) });
    template!("sections/scan.md", "rate").fill(&facts).blocks()
}

pub fn section(request: &Request<'_>, outline: &Outline<'_>) -> Vec<Block> {
    let tally = &request.results.tally;
    let range = request.shared_priors().map(|priors| priors.p12().bounds());
    let (mut genome, mut table, mut sweep) = (None, None, None);
    if tally.loci.len() >= FEWEST_DRAWN && tally.loci.iter().any(|it| it.best.is_some()) {
        let drawing = scan::genome(request.results, request.analysis.choice.rule().h4_threshold());
        genome = Some(Block::figure("genome", drawing, "", ""));
    }
    if most_discoveries(request) >= FEWEST_DRAWN as u64 {
        table = Some(discoveries(request, range));
        sweep = Some(Block::figure("discoveries", scan::sweep(tally, range), "", ""));
    } else if genome.is_none() {
        return Vec::new();
    }
    let facts = serde_json::json!({ "loci": tally.loci.len(), "findings": outline.total });
    let draft = template!("sections/scan.md").fill(&facts);
    draft.place("genome", genome).place("table", table).place("sweep", sweep).blocks()
}

/// `range` is that of p12, unless pairs differ in theirs.
fn discoveries(request: &Request<'_>, range: Option<[f64; 2]>) -> Block {
    let row = |step: usize| {
        let share = step as f64 / (SWEEP_STEPS - 1) as f64;
        let place = match range {
            Some([low, high]) => Notation::of([low, high]).print(low * (high / low).powf(share), 3),
            None => format!("{}%", 100.0 * share),
        };
        let found = at(request, step);
        [place, count(found.count), found.rate.unwrap_or_else(|| "–".to_owned())]
    };
    Table::new("discoveries", "")
        .numbers(if range.is_some() { "p12" } else { "Place in each pair's p12 range" })
        .numbers("Findings that meet the rule")
        .numbers("Expected false discovery rate")
        .rows((0..SWEEP_STEPS).step_by(2).map(row))
}
