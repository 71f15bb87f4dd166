//! Matrix products. Each runs on one thread, so that its result never depends on their number.

use faer::linalg::matmul::matmul;
use faer::linalg::matmul::triangular::{self, BlockStructure};
use faer::{Accum, Mat, MatMut, MatRef, Par};

use super::vector::dot;

/// Below this many vectors on either side, a matrix product is not worth the copying.
const FEWEST_FOR_MATMUL: usize = 4;
/// Entries of each vector in one matrix product: few enough to stay in the cache.
const PANEL: usize = 128;

/// Adds `factor`·`left`·`right` to `sum`.
pub fn add_product(sum: MatMut<f64>, left: MatRef<f64>, right: MatRef<f64>, factor: f64) {
    matmul(sum, Accum::Add, left, right, factor, Par::Seq);
}

/// The same, to the lower half of `sum` alone.
pub fn add_lower_product(sum: MatMut<f64>, left: MatRef<f64>, right: MatRef<f64>, factor: f64) {
    let (half, full) = (BlockStructure::TriangularLower, BlockStructure::Rectangular);
    triangular::matmul(sum, half, Accum::Add, left, full, right, full, factor, Par::Seq);
}

/// The dot product of every row with every column, row by row.
pub fn dot_products(rows: &[&[f64]], columns: &[&[f64]]) -> Vec<f64> {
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

/// Blocks of columns, side by side.
pub fn beside(blocks: &[MatRef<f64>]) -> Mat<f64> {
    let columns: Vec<_> = blocks.iter().flat_map(|block| block.col_iter()).collect();
    Mat::from_fn(blocks[0].nrows(), columns.len(), |row, column| columns[column][row])
}

/// A matrix of one column.
pub fn column(values: &[f64]) -> MatRef<'_, f64> {
    MatRef::from_column_major_slice(values, values.len(), 1)
}
