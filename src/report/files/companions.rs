//! `sensitivity.tsv` and `variants.tsv`: the numbers behind the figures of the detailed comparisons.

use crate::diagnostic::Result;
use crate::genome::Orientation;
use crate::report::tables::{COLUMNS, Cell, Row, Tsv};
use crate::report::{Request, grid};
use crate::results::{Comparison, SharedVariant};

/// The columns of `results.tsv` that say which comparison a row is.
const KEYS: usize = 7;
#[rustfmt::skip]
const GRID: [&str; 15] = [
    "p1", "p2", "p12", "in_range", "is_declared",
    "H0", "H1", "H2", "H3", "H4", "log10_odds", "rule_met",
    "H4_min", "H4_max", "verdict",
];
#[rustfmt::skip]
const VARIANTS: [&str; 11] = [
    "variant", "chromosome", "position", "effect_allele", "other_allele",
    "z1", "z2", "ln_bf1", "ln_bf2", "posterior_given_H4", "in_credible_set",
];

/// Takes a table row by row, the header first.
pub type TakeRow<'s> = dyn FnMut(&[Cell<'_>]) + 's;

pub fn sensitivity_tsv(request: &Request<'_>) -> Vec<u8> {
    let mut text = Tsv::default();
    sensitivity(request, &mut |cells| text.push(cells.iter().copied()));
    text.into_bytes()
}

/// The posterior at each step of the page's slider.
pub fn sensitivity(request: &Request<'_>, sink: &mut TakeRow<'_>) {
    let mut detailed: Vec<&Comparison> =
        request.results.details.iter().map(|it| &it.comparison).collect();
    if request.analysis.published.is_some() {
        detailed.extend(request.detailed().iter().map(|subject| subject.comparison));
    }
    sink(&header(&GRID));
    let mut row = Row::new(request.analysis, &request.results.loci);
    for comparison in detailed {
        let Some(sensitivity) = comparison.sensitivity() else { continue };
        let priors = request.analysis.pairs[comparison.pair].choice.priors();
        let mut cells = Vec::from_iter(row.cells(comparison).all().take(KEYS));
        for step in grid::steps(sensitivity, priors.p12()) {
            cells.truncate(KEYS);
            cells.extend([priors.p1().value(), priors.p2().value(), step.p12].map(Cell::Number));
            cells.extend([step.is_in_range, step.p12 == priors.p12().value()].map(truth));
            for (declared, here) in
                sensitivity.declared().iter().zip(step.posterior.probabilities())
            {
                cells.push(if_known(*declared, here));
            }
            cells.push(if_known(sensitivity.log10_odds().value, step.posterior.log10_odds()));
            cells.push(truth(step.passes));
            cells.extend([sensitivity.h4().min, sensitivity.h4().max].map(Cell::Number));
            cells.push(Cell::Text(comparison.verdict_word()));
            sink(&cells);
        }
    }
}

/// `variants.tsv`, a comparison at a time, since it may have millions of rows. Each matched variant
/// is named as trait 1 has it. Both z count its effect allele where the alleles allow.
pub fn write_variants(
    request: &Request<'_>,
    write: &mut dyn FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    let mut text = Tsv::default();
    text.push(header(&VARIANTS).into_iter());
    let mut row = Row::new(request.analysis, &request.results.loci);
    for detail in &request.results.details {
        let keys = Vec::from_iter(row.cells(&detail.comparison).all().take(KEYS));
        for shared in &detail.shared {
            let SharedVariant { orientation, given_h4, is_credible, .. } = shared;
            let [first, second] = detail.points_of(shared);
            let variant = &first.variant;
            let (name, chromosome) =
                (variant.name(), variant.chromosome.as_ref().map(ToString::to_string));
            let z2 = second.z * orientation.map_or(1.0, Orientation::sign);
            let cells: [_; VARIANTS.len()] = [
                Cell::Text(&name),
                Cell::Text(chromosome.as_deref().unwrap_or_default()),
                variant.position.map_or(Cell::Number(f64::NAN), |at| Cell::Count(at as usize)),
                Cell::Text(&variant.alleles.effect),
                Cell::Text(&variant.alleles.other),
                Cell::Number(first.z),
                Cell::Number(z2),
                Cell::Number(first.ln_bf),
                Cell::Number(second.ln_bf),
                Cell::Number(*given_h4),
                if given_h4.is_nan() { Cell::Number(f64::NAN) } else { truth(*is_credible) },
            ];
            text.push(keys.iter().copied().chain(cells));
        }
        write(&std::mem::take(&mut text).into_bytes())?;
    }
    write(&text.into_bytes())
}

fn header(columns: &[&'static str]) -> Vec<Cell<'static>> {
    COLUMNS[..KEYS].iter().chain(columns).map(|name| Cell::Text(name)).collect()
}

/// As R and pandas both read it.
fn truth(is_true: bool) -> Cell<'static> {
    Cell::Text(if is_true { "TRUE" } else { "FALSE" })
}

/// What a published table does not give at the declared priors, it gives at no others.
fn if_known(at_declared: f64, here: f64) -> Cell<'static> {
    Cell::Number(if at_declared.is_nan() { f64::NAN } else { here })
}
