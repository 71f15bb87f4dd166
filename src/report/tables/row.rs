//! One comparison as the cells of the results table, whatever file they go to.

use std::fmt::Write;

use crate::results::{Comparison, Locus, Note, Outcome, Side};
use crate::sensitivity::{Ranged, Sensitivity};
use crate::spec::Analysis;

#[rustfmt::skip]
pub const COLUMNS: [&str; 33] = [
    "locus", "source1", "feature1", "signal1", "source2", "feature2", "signal2",
    "variants", "kept1", "kept2",
    "ln_L1", "ln_L2", "ln_L3", "ln_L4",
    "p1", "p2", "p12", "p12_min", "p12_max",
    "H0", "H1", "H2", "H3", "H4", "log10_odds",
    "H4_min", "H4_max", "log10_odds_min", "log10_odds_max",
    "p12_tipping", "verdict", "leading", "notes",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    /// Empty for a feature or signal that does not apply.
    Text(&'a str),
    Count(usize),
    /// NaN is `NA`.
    Number(f64),
}

pub(super) const OPENING: usize = 5;
pub(super) const MIDDLE: usize = 3;
pub(super) const NUMBERS: usize = 22;

/// One for each of [`COLUMNS`], in the parts that are written in different ways.
pub struct Cells<'a> {
    /// The same for all comparisons that [`open_alike`].
    pub(super) opening: [Cell<'a>; OPENING],
    pub(super) middle: [Cell<'a>; MIDDLE],
    pub(super) numbers: [f64; NUMBERS],
    pub(super) closing: [Cell<'a>; COLUMNS.len() - OPENING - MIDDLE - NUMBERS],
}

pub(super) fn open_alike(a: &Comparison, b: &Comparison) -> bool {
    (a.locus, a.pair, a.sides[0].signal) == (b.locus, b.pair, b.sides[0].signal)
        && a.sides[0].feature == b.sides[0].feature
}

impl<'a> Cells<'a> {
    pub fn all(self) -> impl Iterator<Item = Cell<'a>> {
        let numbers = self.numbers.map(Cell::Number);
        self.opening.into_iter().chain(self.middle).chain(numbers).chain(self.closing)
    }
}

/// Turns comparisons into cells, reusing its buffer from one to the next.
pub struct Row<'a> {
    analysis: &'a Analysis,
    loci: &'a [Locus],
    notes: String,
}

impl<'a> Row<'a> {
    pub fn new(analysis: &'a Analysis, loci: &'a [Locus]) -> Self {
        Self { analysis, loci, notes: String::new() }
    }

    #[inline(always)]
    pub fn cells<'b>(&'b mut self, comparison: &'b Comparison) -> Cells<'b> {
        use Cell::{Count, Number, Text};
        write_notes(&mut self.notes, comparison, &[]);
        let [source1, source2] =
            self.analysis.traits(comparison.pair).map(|source| Text(&source.name));
        let [side1, side2] = &comparison.sides;
        let signal = |side: &Side| side.signal.map_or(Text(""), |signal| Count(signal.into()));
        let priors = self.analysis.pairs[comparison.pair].choice.priors();
        let [p12_min, p12_max] = priors.p12().bounds();
        let result = comparison.sensitivity();
        let [l1, l2, l3, l4] = result.map_or([f64::NAN; 4], Sensitivity::ln_sums);
        let [h0, h1, h2, h3, h4] = result.map_or([f64::NAN; 5], Sensitivity::declared);
        let unknown = Ranged { value: f64::NAN, min: f64::NAN, max: f64::NAN };
        let odds = result.map_or(unknown, Sensitivity::log10_odds);
        let shared = result.map_or(unknown, Sensitivity::h4);
        let tipping = result.and_then(Sensitivity::tipping_point).unwrap_or(f64::NAN);
        let leading = result.and_then(Sensitivity::known_leading);
        let leading = leading.map_or(Number(f64::NAN), |it| Text(it.symbol()));
        let is_uncounted = comparison.variants == 0 && self.analysis.published.is_some();
        let variants = if is_uncounted { Number(f64::NAN) } else { Count(comparison.variants) };
        #[rustfmt::skip]
        let cells = Cells {
            opening: [
                Text(&self.loci[comparison.locus].name),
                source1, Text(&side1.feature), signal(side1), source2,
            ],
            middle: [Text(&side2.feature), signal(side2), variants],
            numbers: [
                side1.kept, side2.kept,
                l1, l2, l3, l4,
                priors.p1().value(), priors.p2().value(), priors.p12().value(), p12_min, p12_max,
                h0, h1, h2, h3, h4, odds.value,
                shared.min, shared.max, odds.min, odds.max,
                tipping,
            ],
            closing: [Text(comparison.verdict_word()), leading, Text(&self.notes)],
        };
        cells
    }
}

/// Whether a text has no control character, quote or backslash, and so needs no escape anywhere.
#[inline(always)]
pub(super) fn is_plain(text: &str) -> bool {
    // Without a stop at the first odd byte, many bytes are tested at once.
    let is_odd = |byte: u8| (byte < b' ') | (byte == b'"') | (byte == b'\\');
    !text.bytes().fold(false, |found, byte| found | is_odd(byte))
}

/// Replaces `text` by why a comparison is withheld, its notes, and `more` of them.
#[inline]
pub(super) fn write_notes(text: &mut String, comparison: &Comparison, more: &[Note]) {
    text.clear();
    // Writing to a string cannot fail.
    if let Outcome::Withheld(reason) = &comparison.outcome {
        text.push_str(&reason.with_remedy());
    }
    for note in more.iter().chain(&comparison.notes) {
        if !text.is_empty() {
            text.push_str("; ");
        }
        let _ = write!(text, "{note}");
    }
}
