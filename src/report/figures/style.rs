//! The palette, after Okabe and Ito. Whatever colour tells, a dash, a shape or lightness tells too.
//!
//! `templates/report.css` swaps the neutral colours by their values in dark mode.

pub use plotters::style::RGBColor as Colour;

use crate::sensitivity::Verdict;

pub const INK: Colour = Colour(0x1F, 0x23, 0x28);
pub const MUTED: Colour = Colour(0x59, 0x63, 0x6E);
pub const PALE: Colour = Colour(0xC6, 0xCB, 0xD1);
pub const GRID: Colour = Colour(0xE9, 0xEB, 0xEE);
pub const PAPER: Colour = Colour(0xFF, 0xFF, 0xFF);
/// Shades a declared range.
pub const BAND: Colour = Colour(0xE1, 0xED, 0xF7);
pub const BLUE: Colour = Colour(0x00, 0x72, 0xB2);
pub const SKY: Colour = Colour(0x9C, 0xCB, 0xEC);
pub const ORANGE: Colour = Colour(0xE6, 0x9F, 0x00);
pub const RED: Colour = Colour(0xD5, 0x5E, 0x00);
pub const GREEN: Colour = Colour(0x00, 0x9E, 0x73);
pub const PINK: Colour = Colour(0xCC, 0x79, 0xA7);

#[derive(Clone, Copy)]
pub struct Stroke {
    pub colour: Colour,
    pub width: f64,
    /// The lengths of a dash and of the gap after it.
    pub dashes: Option<[f64; 2]>,
}

impl Stroke {
    pub const fn solid(colour: Colour, width: f64) -> Self {
        Self { colour, width, dashes: None }
    }

    pub const fn dashed(colour: Colour, width: f64, dash: f64, gap: f64) -> Self {
        Self { colour, width, dashes: Some([dash, gap]) }
    }
}

#[derive(Clone, Copy)]
pub enum MarkShape {
    Dot,
    /// A dot with a dark edge.
    Ringed,
    Diamond,
    Square,
}

#[derive(Clone, Copy)]
pub struct Mark {
    pub shape: MarkShape,
    pub colour: Colour,
    pub radius: f64,
}

impl Mark {
    pub const fn new(shape: MarkShape, colour: Colour, radius: f64) -> Self {
        Self { shape, colour, radius }
    }

    /// The mark of a verdict.
    pub fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Holds => Self::new(MarkShape::Ringed, BLUE, 4.5),
            Verdict::PriorSensitive => Self::new(MarkShape::Diamond, ORANGE, 5.5),
            Verdict::Fails => Self::new(MarkShape::Square, MUTED, 3.0),
        }
    }
}

/// H0 to H4.
pub const HYPOTHESES: [Stroke; 5] = [
    Stroke::dashed(MUTED, 1.5, 1.5, 2.5),
    Stroke::dashed(GREEN, 1.5, 9.0, 3.0),
    Stroke::dashed(PINK, 1.75, 4.0, 3.0),
    Stroke::solid(ORANGE, 1.5),
    Stroke::solid(BLUE, 2.75),
];
pub const DECLARED: Stroke = Stroke::solid(INK, 1.0);
pub const TIPPING: Stroke = Stroke::dashed(RED, 1.5, 5.0, 3.0);
pub const THRESHOLD: Stroke = Stroke::solid(RED, 0.75);
