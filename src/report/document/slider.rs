//! The controls that move p12 in the HTML page. They only look up values which were computed here.

use serde::Serialize;

use super::Text;

/// What both kinds of slider have.
#[derive(Serialize)]
pub struct SliderTrack {
    /// The JSON that `report.js` reads.
    pub data: String,
    /// These four count steps: the ends of the declared range, the declared value, and the last step.
    pub low: usize,
    pub high: usize,
    pub declared: usize,
    pub last: usize,
    pub range: Text,
}

/// For one comparison. Each step has its posteriors, and the place of a cursor on the figure.
#[derive(Serialize)]
pub struct Slider {
    pub track: SliderTrack,
    pub figure: String,
    /// Each hypothesis and the odds, with their extremes over the declared ranges.
    pub rows: Vec<[Text; 2]>,
}

/// For the table of findings. Each step has an H4 for every row.
#[derive(Serialize)]
pub struct FindingsSlider {
    pub track: SliderTrack,
    pub row_count: String,
    /// Whether some pairs have priors of their own, and so other ranges.
    pub pairs_differ: bool,
}
