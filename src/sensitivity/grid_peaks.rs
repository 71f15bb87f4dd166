//! Where on a grid to start climbing.

use std::f64::consts::LN_2;

const MOST_PEAKS: usize = 4;

/// A node that is no lower than those beside it.
pub(super) struct GridPeak {
    pub node: usize,
    pub height: f64,
    /// More than a climb from here will reach. A smooth function rises less between the nodes than
    /// it falls to the next ones.
    pub ceiling: f64,
}

/// The highest few, highest first. `heights` are logs, row by row.
pub(super) fn grid_peaks(heights: &[f64], columns: usize) -> Vec<GridPeak> {
    let mut peaks = Vec::new();
    for (row, in_row) in heights.chunks_exact(columns).enumerate() {
        for (column, &height) in in_row.iter().enumerate() {
            let node = row * columns + column;
            // Past an edge of the grid, an index finds nothing.
            let before =
                [in_row.get(column.wrapping_sub(1)), heights.get(node.wrapping_sub(columns))];
            let after = [in_row.get(column + 1), heights.get(node + columns)];
            // On level ground, only the first node counts.
            if before.iter().flatten().all(|&&it| it < height)
                && after.iter().flatten().all(|&&it| it <= height)
            {
                let beside = before.into_iter().chain(after).flatten();
                let fall = beside.fold(0.0_f64, |fall, it| fall.max(height - it));
                peaks.push(GridPeak { node, height, ceiling: height + fall + LN_2 });
            }
        }
    }
    peaks.sort_by(|a, b| b.height.total_cmp(&a.height));
    peaks.truncate(MOST_PEAKS);
    peaks
}
