//! `sensitivity.tsv` and `variants.tsv`: the numbers behind the figures of the detailed comparisons.

use crate::diagnostic::Result;
use crate::genome::Orientation;
use crate::per_trait::Trait;
use crate::report::tables::{COLUMNS, Cell, Row, Tsv};
use crate::report::{Request, grid};
use crate::results::{Comparison, SharedVariant};

/// The columns of `results.tsv` that say which comparison a row is.
const KEYS: usize = 7;
const GRID: [&str; 15] = [
    "p1",
    "p2",
    "p12",
    "in_range",
    "is_declared",
    "H0",
    "H1",
    "H2",
    "H3",
    "H4",
    "log10_odds",
    "rule_met",
    "H4_min",
    "H4_max",
    "verdict",
];
const VARIANTS: [&str; 11] = [
    "variant",
    "chromosome",
    "position",
    "effect_allele",
    "other_allele",
    "z1",
    "z2",
    "ln_bf1",
    "ln_bf2",
    "posterior_given_H4",
    "in_credible_set",
];

/// Takes a table row by row, the header first.
pub type Sink<'s> = dyn FnMut(&mut dyn Iterator<Item = Cell<'_>>) + 's;

pub fn tsv(request: &Request<'_>, table: fn(&Request<'_>, &mut Sink<'_>)) -> Vec<u8> {
    let mut text = Tsv::default();
    table(request, &mut |cells| text.push(cells));
    text.into_bytes()
}

/// As [`tsv`], a piece at a time, for a table that may be too large to hold.
pub fn stream_tsv(
    request: &Request<'_>,
    table: fn(&Request<'_>, &mut Sink<'_>),
    mut write: impl FnMut(&[u8]) -> Result<()>,
) -> Result<()> {
    const ROWS_A_PIECE: usize = 2_000;
    let (mut piece, mut rows, mut outcome) = (Tsv::default(), 0, Ok(()));
    table(request, &mut |cells| {
        piece.push(cells);
        rows += 1;
        if rows % ROWS_A_PIECE == 0 {
            let bytes = std::mem::take(&mut piece).into_bytes();
            outcome = outcome.clone().and_then(|()| write(&bytes));
        }
    });
    outcome.and_then(|()| write(&piece.into_bytes()))
}

/// The posterior at each step of the page's slider.
pub fn sensitivity(request: &Request<'_>, sink: &mut Sink<'_>) {
    let mut detailed: Vec<&Comparison> =
        request.results.details.iter().map(|it| &it.comparison).collect();
    if request.analysis.published.is_some() {
        detailed.extend(request.detailed().iter().map(|subject| subject.comparison));
    }
    write_table(
        request,
        &GRID,
        sink,
        detailed.into_iter().map(|it| (it, it)),
        |comparison, keys, sink| {
            let Some(sensitivity) = comparison.sensitivity() else { return };
            let priors = request.analysis.pairs[comparison.pair].choice.priors();
            for step in grid::steps(sensitivity, priors.p12()) {
                let [h0, h1, h2, h3, h4] = std::array::from_fn(|k| {
                    Cell::Number(if_known(
                        sensitivity.declared()[k],
                        step.posterior.probabilities()[k],
                    ))
                });
                let [p1, p2, p12] =
                    [priors.p1().value(), priors.p2().value(), step.p12].map(Cell::Number);
                let [in_range, is_declared, rule_met] =
                    [step.is_in_range, step.p12 == priors.p12().value(), step.passes].map(truth);
                let [odds, min, max] = [
                    if_known(sensitivity.log10_odds().value, step.posterior.log10_odds()),
                    sensitivity.h4().min,
                    sensitivity.h4().max,
                ]
                .map(Cell::Number);
                let verdict = Cell::Text(comparison.verdict_word());
                let cells: [_; GRID.len()] = [
                    p1,
                    p2,
                    p12,
                    in_range,
                    is_declared,
                    h0,
                    h1,
                    h2,
                    h3,
                    h4,
                    odds,
                    rule_met,
                    min,
                    max,
                    verdict,
                ];
                sink(&mut keys.iter().copied().chain(cells));
            }
        },
    );
}

/// Each matched variant, named as trait 1 has it. Both z count its effect allele where the alleles allow.
pub fn variants(request: &Request<'_>, sink: &mut Sink<'_>) {
    let details = request.results.details.iter().map(|it| (&it.comparison, it));
    write_table(request, &VARIANTS, sink, details, |detail, keys, sink| {
        for SharedVariant { points, orientation, given_h4, is_credible, .. } in &detail.shared {
            let [first, second] = Trait::BOTH.map(|side| &detail.traits[side].points[points[side]]);
            let variant = &first.variant;
            let (name, chromosome) =
                (variant.name(), variant.chromosome.as_ref().map(ToString::to_string));
            let z2 = second.z.map(|z| z * orientation.map_or(1.0, Orientation::sign));
            let cells: [_; VARIANTS.len()] = [
                Cell::Text(&name),
                Cell::Text(chromosome.as_deref().unwrap_or_default()),
                variant.position.map_or(Cell::Number(f64::NAN), |at| Cell::Count(at as usize)),
                Cell::Text(&variant.alleles.effect),
                Cell::Text(&variant.alleles.other),
                Cell::Number(first.z.unwrap_or(f64::NAN)),
                Cell::Number(z2.unwrap_or(f64::NAN)),
                Cell::Number(first.ln_bf),
                Cell::Number(second.ln_bf),
                Cell::Number(*given_h4),
                if given_h4.is_nan() { Cell::Number(f64::NAN) } else { truth(*is_credible) },
            ];
            sink(&mut keys.iter().copied().chain(cells));
        }
    });
}

fn write_table<'a, T>(
    request: &Request<'_>,
    columns: &[&str],
    sink: &mut Sink<'_>,
    items: impl Iterator<Item = (&'a Comparison, T)>,
    rows: impl Fn(T, &[Cell<'_>], &mut Sink<'_>),
) {
    sink(&mut COLUMNS[..KEYS].iter().chain(columns).map(|name| Cell::Text(name)));
    let mut row = Row::new(request.analysis, &request.results.loci);
    for (comparison, item) in items {
        rows(item, &Vec::from_iter(row.cells(comparison).all().take(KEYS)), sink);
    }
}

/// As R and pandas both read it.
fn truth(is_true: bool) -> Cell<'static> {
    Cell::Text(if is_true { "TRUE" } else { "FALSE" })
}

/// What a published table does not give at the declared priors, it gives at no others.
fn if_known(at_declared: f64, here: f64) -> f64 {
    if at_declared.is_nan() { f64::NAN } else { here }
}
