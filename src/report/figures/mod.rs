//! Figures in one style, which is safe for colour-blind readers and reads in greyscale.
//!
//! A figure is a row of panels. A panel is drawn on a [`Canvas`], in pixels, and on the
//! [`Plot`]s placed on it, in the data's units.

mod axis;
mod canvas;
mod compact;
pub mod effect_sd;
mod legend;
pub mod model_check;
pub mod overview;
pub mod partition;
mod plot;
pub mod regional;
pub mod scan;
pub mod sensitivity;
pub mod signals;
pub mod style;
mod tracks;
pub mod verdict_map;

pub use super::document::{Drawing, Panel};
pub use axis::Axis;
pub use canvas::{Canvas, Label};
pub use legend::Key;
pub use plot::{Area, Plot};

/// The width of a whole figure in pixels, which is 201 mm at 96 to the inch.
pub const FULL_WIDTH: f64 = 760.0;
