//! Figures in one style, which is safe for colour-blind readers and reads in greyscale.
//!
//! A figure is a row of panels. A panel is drawn on a [`Canvas`], in pixels, and on the
//! [`Plot`]s placed on it, in the data's units.

mod axis;
mod canvas;
pub mod effect_sd;
mod legend;
pub mod locus;
pub mod model_check;
pub mod overview;
pub mod partition;
mod plot;
pub mod scan;
pub mod sensitivity;
pub mod signals;
pub mod style;
mod svg_backend;
mod tracks;
pub mod verdict_map;

pub use super::document::{Drawing, Panel};
pub use axis::{Axis, extent, padded};
pub use canvas::{Canvas, Label};
pub use legend::LegendKey;
pub use plot::{Area, Plot};

/// The width of a whole figure in pixels. It is exported as two columns of a journal's page.
pub const FULL_WIDTH: f64 = Drawing::TWO_COLUMNS as f64;
/// The width of each of two panels that stand side by side.
pub const HALF_WIDTH: f64 = FULL_WIDTH / 2.0;
/// The width of a figure's second layout, which is for one column and for a phone.
pub const NARROW_WIDTH: f64 = Drawing::ONE_COLUMN as f64;

const P12_TITLE: &str = "Prior weight of a shared variant, p12";

impl Drawing {
    /// One panel, which `draw` lays out for whatever width it is given.
    pub fn at_both_widths(draw: impl Fn(f64) -> Panel) -> Self {
        Self { panels: vec![draw(FULL_WIDTH)], narrow: vec![draw(NARROW_WIDTH)] }
    }
}
