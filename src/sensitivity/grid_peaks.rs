//! Where on a grid to start climbing.

const MOST_PEAKS: usize = 8;
/// With one neighbour, the heights do not show how sharp a peak is.
const GAIN_AT_AN_EDGE: f64 = 1.0;
/// A slope has levelled off when it is at most this share of the slope before.
const LEVELLED_OFF: f64 = 0.1;

/// A node near which a function may have a peak.
pub(super) struct GridPeak {
    pub node: usize,
    pub height: f64,
    /// More than a climb from here will reach.
    pub ceiling: f64,
    /// Not higher than all its neighbours, but where a steep rise levels off. Such a place mostly
    /// leads on to another peak, but sometimes hides a slight one of its own.
    pub is_shoulder: bool,
}

/// How a node stands to its two neighbours in a row, or in a column.
struct Prospect {
    most_gain: f64,
    is_shoulder: bool,
}

/// The highest few, highest first, and shoulders last. `heights` are logs, row by row.
pub(super) fn grid_peaks(heights: &[f64], columns: usize) -> Vec<GridPeak> {
    let mut peaks = Vec::new();
    for (row, in_row) in heights.chunks_exact(columns).enumerate() {
        for (column, &height) in in_row.iter().enumerate() {
            let node = row * columns + column;
            if let Some(across) = prospect(in_row, column, 1)
                && let Some(down) = prospect(heights, node, columns)
            {
                let ceiling = height + across.most_gain + down.most_gain;
                let is_shoulder = across.is_shoulder || down.is_shoulder;
                peaks.push(GridPeak { node, height, ceiling, is_shoulder });
            }
        }
    }
    peaks.sort_by(|a, b| a.is_shoulder.cmp(&b.is_shoulder).then(b.height.total_cmp(&a.height)));
    peaks.truncate(MOST_PEAKS);
    peaks
}

/// The neighbours are `stride` away. On level ground, only the first node is a peak.
#[inline]
fn prospect(heights: &[f64], at: usize, stride: usize) -> Option<Prospect> {
    let height = heights[at];
    // Past an edge of the grid, an index finds nothing.
    let [before, after] = [at.wrapping_sub(stride), at + stride].map(|it| heights.get(it));
    let is_peak = before.is_none_or(|&it| it < height) && after.is_none_or(|&it| it <= height);
    let (Some(before), Some(after)) = (before, after) else {
        return is_peak.then_some(Prospect { most_gain: GAIN_AT_AN_EDGE, is_shoulder: false });
    };
    // A smooth function rises less between the nodes than it falls to the next ones.
    let (rise, fall) = (height - before, height - after);
    if is_peak {
        Some(Prospect { most_gain: rise.max(fall), is_shoulder: false })
    } else if rise > -LEVELLED_OFF * fall && fall > -LEVELLED_OFF * rise {
        Some(Prospect { most_gain: LEVELLED_OFF * rise.max(fall), is_shoulder: true })
    } else {
        None
    }
}
