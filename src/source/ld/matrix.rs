//! From the numbers in a file to a matrix of signed correlations, or the reason why they are none.

use faer::Mat;

use super::align::{Aligned, AlignedRows};
use super::file::MatrixFile;
use super::list::{Signs, VariantList};
use super::{LocusLd, MOST_IN_A_MATRIX};
use crate::diagnostic::{Diagnostic, Result};
use crate::genome::Variant;
use crate::numeric::Correlations;

/// How far rounding may have moved a value: enough for two decimals.
const ROUNDING: f64 = 0.0101;
/// Two copies of one number may have been rounded apart in the third decimal.
const ASYMMETRY: f64 = 0.0011;
/// Fewer variants than this may well be all positively correlated.
const FEWEST_TO_EXPECT_A_NEGATIVE: usize = 10;
/// A signed r this close to 0 would be negative about as often as positive. So a matrix with many
/// such values and no negative one is not signed, while one block of linked variants may be.
const NEAR_ZERO: f64 = 0.03;
const MOST_SHARE_NEAR_ZERO: f64 = 0.01;
/// Rows and columns are compared in squares that stay in the processor's cache.
const TILE: usize = 32;

const GIVE_SIGNED_R: &str =
    "give the signed correlation r for every pair, as `plink --r square` does";

/// Keeps the rows and columns of the traits' variants.
pub(super) fn read(file: MatrixFile, list: &VariantList, traits: &[&[Variant]]) -> Result<LocusLd> {
    let selection = AlignedRows::new(list, traits, MOST_IN_A_MATRIX)?;
    let mut matrix = Mat::zeros(selection.rows.len(), selection.rows.len());
    let (mut row, mut has_negative) = (0, false);
    file.for_each_row(list, &mut |values| {
        has_negative = has_negative || values.iter().any(|&value| value < 0.0);
        if let Ok(place) = selection.rows.binary_search(&row) {
            for (kept, &column) in matrix.col_as_slice_mut(place).iter_mut().zip(&selection.rows) {
                *kept = values[column];
            }
        }
        row += 1;
    })?;
    checked(matrix, has_negative, list, selection)
}

/// Refuses what is not a matrix of signed correlations, and evens out its rounding.
/// `has_negative` is about the whole file.
fn checked(
    mut matrix: Mat<f64>,
    has_negative: bool,
    list: &VariantList,
    selection: AlignedRows,
) -> Result<LocusLd> {
    let name = |index: usize| list.variants[selection.rows[index]].name();
    let refuse = |cause: String| Err(Diagnostic::new(cause).remedy(GIVE_SIGNED_R));
    let size = matrix.nrows();
    // Some programs write 0 on the diagonal for a variant that does not vary.
    let is_constant = |index: usize| matrix.col_as_slice(index).iter().all(|&value| value == 0.0);
    let diagonal: Vec<f64> =
        (0..size).map(|at| if is_constant(at) { f64::NAN } else { matrix[(at, at)] }).collect();
    if let Some(index) = diagonal.iter().position(|value| (value - 1.0).abs() > ROUNDING) {
        let (name, value) = (name(index), diagonal[index]);
        return refuse(format!("the LD matrix has {value} on its diagonal, at {name}, and not 1"));
    }
    let scales: Vec<f64> = diagonal.iter().map(|value| 1.0 / value.sqrt()).collect();
    let (mut has_fraction, mut near_zero) = (false, 0);
    for (top, left) in tiles(size) {
        for b in left..size.min(left + TILE) {
            for a in top.max(b)..size.min(top + TILE) {
                let (lower, upper) = (matrix[(a, b)], matrix[(b, a)]);
                if (lower - upper).abs() > ASYMMETRY || (lower.is_nan() != upper.is_nan()) {
                    let (a, b) = (name(a), name(b));
                    return refuse(format!(
                        "the LD matrix is not symmetric: it has {lower} for {b} with {a}, but \
                         {upper} for {a} with {b}"
                    ));
                }
                if lower.abs() > 1.0 + ROUNDING {
                    let (a, b) = (name(a), name(b));
                    return refuse(format!(
                        "the LD matrix has {lower} for {b} with {a}, which no correlation can be"
                    ));
                }
                let r = ((lower + upper) / 2.0 * scales[a] * scales[b]).clamp(-1.0, 1.0);
                has_fraction |= r > 0.0 && r < 1.0 - ROUNDING;
                near_zero += usize::from(r < NEAR_ZERO);
                (matrix[(a, b)], matrix[(b, a)]) = (r, r);
            }
        }
    }
    // The programs that put alleles in the names write signed r.
    let may_be_one_block = list.signs == Signs::Either
        && near_zero as f64 <= MOST_SHARE_NEAR_ZERO * (size * size / 2) as f64;
    let should_have_negative =
        list.variants.len() >= FEWEST_TO_EXPECT_A_NEGATIVE && !may_be_one_block;
    if should_have_negative && has_fraction && !has_negative {
        return refuse(
            "the LD matrix has no negative value, so it holds r² (or |r|) and not the signed r"
                .into(),
        );
    }
    Ok(LocusLd {
        traits: without_gaps(&matrix, selection),
        correlations: Correlations::Matrix(matrix),
        people: None,
        has_two_readings: list.signs == Signs::Either,
    })
}

/// The corners of the tiles on and below the diagonal.
fn tiles(size: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..size)
        .step_by(TILE)
        .flat_map(move |left| (left..size).step_by(TILE).map(move |top| (top, left)))
}

/// Takes LD away from the variant with the most missing values, until none are left.
fn without_gaps(matrix: &Mat<f64>, selection: AlignedRows) -> Vec<Vec<Aligned>> {
    let gaps_of = |index: usize| matrix.col_as_slice(index).iter().map(|value| value.is_nan());
    let mut gaps: Vec<usize> =
        (0..matrix.ncols()).map(|index| gaps_of(index).filter(|&gap| gap).count()).collect();
    let mut is_kept = vec![true; gaps.len()];
    while let Some(worst) =
        (0..gaps.len()).filter(|&at| is_kept[at] && gaps[at] > 0).max_by_key(|&at| gaps[at])
    {
        is_kept[worst] = false;
        for (count, is_gap) in gaps.iter_mut().zip(gaps_of(worst)) {
            *count -= usize::from(is_gap);
        }
    }
    let mut traits = selection.traits;
    for variants in &mut traits {
        variants.retain(|aligned| is_kept[aligned.row]);
    }
    traits
}
