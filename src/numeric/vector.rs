//! Reductions of slices, always in the same order so that results repeat to the last bit.

use faer::linalg::matmul::matmul;
use faer::{Accum, MatMut, MatRef, Par};

/// Σ aᵢ·bᵢ, in eight lanes that the compiler can vectorise.
#[inline]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    debug_assert_eq!(a.len(), b.len());
    let ((a_blocks, a_rest), (b_blocks, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut lanes = [0.0; 8];
    for (a, b) in a_blocks.iter().zip(b_blocks) {
        lanes = std::array::from_fn(|lane| lanes[lane] + a[lane] * b[lane]);
    }
    lanes.iter().sum::<f64>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f64>()
}

/// The dot product of every row with every column, row by row.
pub fn dot_products(rows: &[&[f64]], columns: &[&[f64]]) -> Vec<f64> {
    /// Below this many vectors on either side, a matrix product is not worth the copying.
    const FEWEST_FOR_MATMUL: usize = 4;
    /// Entries of each vector in one matrix product: few enough to stay in the cache.
    const PANEL: usize = 128;

    if rows.len().min(columns.len()) < FEWEST_FOR_MATMUL {
        return rows.iter().flat_map(|a| columns.iter().map(|b| dot(a, b))).collect();
    }
    let mut products = vec![0.0; rows.len() * columns.len()];
    let mut panels = [rows, columns].map(|vectors| Vec::with_capacity(vectors.len() * PANEL));
    for start in (0..rows[0].len()).step_by(PANEL) {
        let width = PANEL.min(rows[0].len() - start);
        for (panel, vectors) in panels.iter_mut().zip([rows, columns]) {
            panel.clear();
            for vector in vectors {
                panel.extend_from_slice(&vector[start..][..width]);
            }
        }
        add_product(
            MatMut::from_row_major_slice_mut(&mut products, rows.len(), columns.len()),
            MatRef::from_row_major_slice(&panels[0], rows.len(), width),
            MatRef::from_column_major_slice(&panels[1], width, columns.len()),
            1.0,
        );
    }
    products
}

/// Adds `factor`·`left`·`right` to `sum`.
pub fn add_product(sum: MatMut<f64>, left: MatRef<f64>, right: MatRef<f64>, factor: f64) {
    matmul(sum, Accum::Add, left, right, factor, Par::Seq);
}

/// The median of the values that are numbers, if there are any.
pub fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.into_iter().filter(|value| !value.is_nan()).collect();
    values.sort_unstable_by(f64::total_cmp);
    let upper = *values.get(values.len() / 2)?;
    Some((values[(values.len() - 1) / 2] + upper) / 2.0)
}

/// Σ aᵢ, in the same eight lanes.
#[inline]
pub fn sum(values: &[f64]) -> f64 {
    let (blocks, rest) = values.as_chunks::<8>();
    let lanes = blocks
        .iter()
        .fold([0.0; 8], |lanes, block| std::array::from_fn(|lane| lanes[lane] + block[lane]));
    lanes.iter().chain(rest).sum()
}

/// Adds `factor` times `term` to `sum`.
pub fn add_multiple(sum: &mut [f64], factor: f64, term: &[f64]) {
    for (sum, term) in sum.iter_mut().zip(term) {
        *sum += factor * term;
    }
}

/// The largest aᵢ², or 0 if there are none.
pub fn largest_square(values: &[f64]) -> f64 {
    values.iter().map(|value| value * value).fold(0.0, f64::max)
}
