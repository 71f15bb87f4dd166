//! How a variant is marked, which is the same in every panel.

use crate::report::figures::style::{BLUE, Colour, MUTED, Mark, MarkShape, ORANGE, PALE, PAPER};
use crate::report::figures::{LegendKey, Plot};

pub const INDEX: Mark = Mark::new(MarkShape::Diamond, Colour(0x96, 0x3C, 0xBD), 6.5);
pub const OWN_LEAD: Mark = Mark::new(MarkShape::Diamond, PAPER, 5.5);
/// Fifths of r² in the order of colours that LocusZoom made familiar. The dots grow with r², so
/// that size tells what colour tells.
const LD: [(Mark, &str); 5] = [
    (Mark::new(MarkShape::Dot, Colour(0x4A, 0x6B, 0xB5), 1.9), "< 0.2"),
    (Mark::new(MarkShape::Dot, Colour(0x7F, 0xCB, 0xEE), 2.4), "0.2–0.4"),
    (Mark::new(MarkShape::Dot, Colour(0x3F, 0xB5, 0x7F), 2.7), "0.4–0.6"),
    (Mark::new(MarkShape::Dot, Colour(0xF4, 0xA9, 0x2C), 3.0), "0.6–0.8"),
    (Mark::new(MarkShape::Dot, Colour(0xDC, 0x3A, 0x28), 3.3), "≥ 0.8"),
];

/// The order is that of drawing, so the variants that matter most lie on top.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct VariantMark {
    pub is_credible: bool,
    pub shade: Shade,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shade {
    /// The other trait lacks the variant.
    Unmatched,
    /// The figure has LD, but not for this variant.
    UnknownLd,
    /// The figure has no LD.
    Plain,
    FifthOfR2(usize),
}

impl Shade {
    pub fn of_r2(r2: Option<f32>) -> Self {
        match r2.filter(|r2| !r2.is_nan()) {
            Some(r2) => Self::FifthOfR2(((r2 * 5.0) as usize).min(4)),
            None => Self::UnknownLd,
        }
    }
}

impl VariantMark {
    pub fn mark(self) -> Mark {
        let dot = match self.shade {
            Shade::Unmatched => Mark::new(MarkShape::Dot, PALE, 1.9),
            Shade::UnknownLd => Mark::new(MarkShape::Dot, MUTED, 1.6),
            Shade::Plain => {
                Mark::new(MarkShape::Dot, if self.is_credible { ORANGE } else { BLUE }, 2.0)
            }
            Shade::FifthOfR2(fifth) => LD[fifth].0,
        };
        if self.is_credible { Mark::new(MarkShape::Ringed, dot.colour, 3.6) } else { dot }
    }
}

pub fn ld_keys() -> Vec<(LegendKey, &'static str)> {
    LD.iter()
        .map(|&(mark, name)| (LegendKey::Mark(Mark { radius: mark.radius + 0.7, ..mark }), name))
        .collect()
}

pub fn draw(plot: &Plot<'_, '_>, mut variants: Vec<(VariantMark, (f64, f64))>) {
    const FEW: usize = 50;
    let least_radius = if variants.len() < FEW { 2.75 } else { 0.0 };
    variants.sort_by_key(|(mark, _)| *mark);
    for alike in variants.chunk_by(|a, b| a.0 == b.0) {
        let mark = alike[0].0.mark();
        let radius = mark.radius.max(least_radius);
        plot.marks(alike.iter().map(|(_, place)| *place), Mark { radius, ..mark });
    }
}
