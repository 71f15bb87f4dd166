//! Where on a grid to start climbing.

use crate::numeric::simd;

/// With one neighbour, the heights do not show how sharp a peak is.
const GAIN_AT_AN_EDGE: f64 = 1.0;
/// A slope has levelled off when it is at most this share of the slope before.
const LEVELLED_OFF: f64 = 0.1;
/// How far a parabola may misplace the crest of a ridge, in gaps between nodes.
const CREST_DOUBT: f64 = 0.25;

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

/// The peaks whose ceiling is above `to_beat`: the highest first, and shoulders last.
/// `heights` are logs, row by row.
pub(super) fn grid_peaks(heights: &[f64], columns: usize, to_beat: f64) -> Vec<GridPeak> {
    let mut peaks = Vec::new();
    for (node, ceiling) in ceilings(heights, columns).into_iter().enumerate() {
        if ceiling <= to_beat {
            continue;
        }
        let (height, column) = (heights[node], node % columns);
        let across = Neighbours::of(&heights[node - column..][..columns], column, 1);
        let down = Neighbours::of(heights, node, columns);
        let shapes = match (across.shape(), down.shape()) {
            (Shape::Peak, Shape::Slope) => {
                [Shape::Peak, down.on_crest(across, heights, node).shape()]
            }
            (Shape::Slope, Shape::Peak) => {
                [across.on_crest(down, heights, node).shape(), Shape::Peak]
            }
            (across, down) => [across, down],
        };
        if !shapes.contains(&Shape::Slope) {
            let is_shoulder = shapes.contains(&Shape::Shoulder);
            peaks.push(GridPeak { node, height, ceiling, is_shoulder });
        }
    }
    peaks.sort_by(|a, b| a.is_shoulder.cmp(&b.is_shoulder).then(b.height.total_cmp(&a.height)));
    peaks
}

/// For each node, more than the function reaches around it.
fn ceilings(heights: &[f64], columns: usize) -> Vec<f64> {
    let (mut ceilings, count) = (heights.to_vec(), heights.len());
    add_most_gains(&mut ceilings, heights, 1);
    for first in (0..count).step_by(columns) {
        for end in [first, first + columns - 1] {
            ceilings[end] = heights[end] + GAIN_AT_AN_EDGE;
        }
    }
    add_most_gains(&mut ceilings, heights, columns);
    for in_first_or_last_row in (0..columns).chain(columns.max(count - columns)..count) {
        ceilings[in_first_or_last_row] += GAIN_AT_AN_EDGE;
    }
    ceilings
}

/// A smooth function rises less between the nodes than it falls to the next ones, `stride` away.
/// This adds that fall at each node that has a neighbour on both sides.
fn add_most_gains(ceilings: &mut [f64], heights: &[f64], stride: usize) {
    let Some(after) = heights.get(2 * stride..) else { return };
    // This is quicker than `f64::min`, which looks out for NaN.
    let lower = |a: f64, b: f64| if a < b { a } else { b };
    let nodes = ceilings[stride..].iter_mut().zip(&heights[stride..]);
    simd::vectorised(
        #[inline(always)]
        || {
            for ((ceiling, &height), (&before, &after)) in nodes.zip(heights.iter().zip(after)) {
                *ceiling += height - lower(lower(before, after), height);
            }
        },
    );
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Peak,
    Shoulder,
    Slope,
}

/// How a node stands to its two neighbours in a row, or in a column. An edge has only one.
#[derive(Clone, Copy)]
struct Neighbours {
    /// How far away they are among the heights.
    stride: usize,
    /// From the neighbour before to the node.
    rise: Option<f64>,
    /// From the node to the neighbour after.
    fall: Option<f64>,
}

impl Neighbours {
    #[inline]
    fn of(heights: &[f64], at: usize, stride: usize) -> Self {
        // Past an edge of the grid, an index finds nothing.
        let above = |other: usize| heights.get(other).map(|height| heights[at] - height);
        Self { stride, rise: above(at.wrapping_sub(stride)), fall: above(at + stride) }
    }

    /// On level ground, only the first node is a peak.
    fn shape(self) -> Shape {
        if self.rise.is_none_or(|it| it > 0.0) && self.fall.is_none_or(|it| it >= 0.0) {
            Shape::Peak
        } else if let (Some(rise), Some(fall)) = (self.rise, self.fall)
            && rise > -LEVELLED_OFF * fall
            && fall > -LEVELLED_OFF * rise
        {
            Shape::Shoulder
        } else {
            Shape::Slope
        }
    }

    /// The crest of a ridge runs between the nodes, and may have a peak where the nodes beside it
    /// have none. So the rise and fall along the ridge are taken at its crest, which is the top of
    /// a parabola through the node and its neighbours `over` the ridge.
    fn on_crest(self, over: Self, heights: &[f64], node: usize) -> Self {
        let (Some(rise), Some(fall)) = (over.rise, over.fall) else { return self };
        let crest = 0.5 * (rise - fall) / (rise + fall);
        let beside = |node: usize, offset: f64| {
            let [before, height, after] =
                [node - over.stride, node, node + over.stride].map(|it| heights[it]);
            height + 0.5 * offset * (after - before + offset * (before + after - 2.0 * height))
        };
        // The crest's place is only roughly known, so a doubtful peak counts as a peak.
        let most_above = |neighbour: usize| {
            let [a, b] = [crest - CREST_DOUBT, crest + CREST_DOUBT]
                .map(|offset| beside(node, offset) - beside(neighbour, offset));
            a.max(b)
        };
        let rise = self.rise.map(|_| most_above(node - self.stride));
        let fall = self.fall.map(|_| most_above(node + self.stride));
        Self { rise, fall, ..self }
    }
}
