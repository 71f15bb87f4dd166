//! Drawing in pixels, from the top left corner.

use plotters::coord::Shift;
use plotters::element::{DashedPathElement, Drawable, PointCollection};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::Panel;
use super::style::{Colour, INK, MUTED, Mark, MarkShape, Stroke};
use super::svg_backend::SvgBackend;
use crate::report::document::is_printable;

/// plotters rounds to whole units, so each pixel is given several.
pub const UNITS: f64 = 4.0;

pub type Pixel = (f64, f64);

pub struct Canvas<'a> {
    area: DrawingArea<SvgBackend<'a>, Shift>,
    pub width: f64,
}

/// How a text is set. It is centred vertically on its place.
#[derive(Clone, Copy)]
pub struct Label {
    pub size: f64,
    pub colour: Colour,
    pub style: FontStyle,
    pub is_upright: bool,
    pub anchor: HPos,
}

impl Label {
    pub const PLAIN: Self = Self {
        size: 12.0,
        colour: INK,
        style: FontStyle::Normal,
        is_upright: false,
        anchor: HPos::Left,
    };
    pub const BOLD: Self = Self { style: FontStyle::Bold, ..Self::PLAIN };
    pub const ITALIC: Self = Self { style: FontStyle::Italic, ..Self::PLAIN };
    pub const SMALL: Self = Self { size: 11.0, ..Self::PLAIN };
    pub const TICK: Self = Self { colour: MUTED, ..Self::SMALL };

    pub const fn centred(self) -> Self {
        Self { anchor: HPos::Center, ..self }
    }

    /// Ending at its place.
    pub const fn before(self) -> Self {
        Self { anchor: HPos::Right, ..self }
    }

    /// Running up the page.
    pub const fn upright(self) -> Self {
        Self { is_upright: true, ..self }
    }

    /// A generous estimate, since the reader's font is not known.
    pub fn width(self, text: &str) -> f64 {
        let ems = text.chars().map(|character| match character {
            'i' | 'j' | 'l' | 'I' | ' ' | '.' | ',' | ':' | ';' | '\'' => 0.29,
            'f' | 't' | 'r' | '(' | ')' | '-' | '/' => 0.37,
            'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' => 0.92,
            'A'..='Z' | '<' | '>' | '=' | '+' | '×' | '−' => 0.73,
            '\u{2e80}'.. => 1.05,
            _ => 0.58,
        });
        ems.sum::<f64>() * self.size * if let FontStyle::Bold = self.style { 1.1 } else { 1.0 }
    }

    /// Cuts the middle out of a text that is too wide, since names often differ at their ends.
    pub fn fit(self, text: &str, room: f64) -> String {
        if self.width(text) <= room {
            return text.to_owned();
        }
        let characters: Vec<char> = text.chars().collect();
        let cut = |kept: usize| {
            let (head, tail) = (&characters[..kept], &characters[characters.len() - kept..]);
            head.iter().chain(&['…']).chain(tail).collect::<String>()
        };
        let longer = (0..=characters.len() / 2).map(cut).take_while(|cut| self.width(cut) <= room);
        longer.last().unwrap_or_default()
    }
}

impl Panel {
    pub fn draw(width: f64, height: f64, draw: impl FnOnce(&Canvas<'_>)) -> Self {
        let (across, down) = in_units((width, height));
        let mut svg = String::new();
        let area = SvgBackend::new(&mut svg, (across as u32, down as u32)).into_drawing_area();
        draw(&Canvas { area, width });
        Self {
            width: width.round() as u32,
            height: height.round() as u32,
            attributes: format!(
                "viewBox=\"0 0 {across} {down}\" font-family=\"Helvetica, Arial, sans-serif\""
            ),
            body: svg,
        }
    }
}

impl<'a> Canvas<'a> {
    pub fn text(&self, at: Pixel, text: &str, label: Label) {
        let turn = if label.is_upright { FontTransform::Rotate270 } else { FontTransform::None };
        let font = FontDesc::new(FontFamily::SansSerif, label.size * UNITS, label.style);
        let style =
            font.transform(turn).color(&label.colour).pos(Pos::new(label.anchor, VPos::Center));
        let text: String = text.chars().filter(|&character| is_printable(character)).collect();
        if !text.is_empty() {
            self.put(&Text::new(text, in_units(at), style));
        }
    }

    /// The letter of a panel, at the left edge.
    pub fn letter(&self, y: f64, letter: &str) {
        self.text((4.0, y), letter, Label { size: 14.0, ..Label::BOLD });
    }

    pub fn line(&self, through: impl IntoIterator<Item = Pixel>, stroke: Stroke) {
        self.path(through.into_iter().map(in_units).collect(), stroke);
    }

    fn path(&self, points: Vec<(i32, i32)>, stroke: Stroke) {
        let style = stroke.colour.stroke_width(length(stroke.width));
        match stroke.dashes {
            None => self.put(&PathElement::new(points, style)),
            Some([dash, gap]) => {
                self.put(&DashedPathElement::new(points, length(dash), length(gap), style))
            }
        }
    }

    pub fn fill(&self, corners: [Pixel; 2], colour: Colour) {
        self.put(&Rectangle::new(corners.map(in_units), colour.filled()));
    }

    pub fn polygon(&self, corners: impl IntoIterator<Item = Pixel>, colour: Colour) {
        self.put(&Polygon::new(
            corners.into_iter().map(in_units).collect::<Vec<_>>(),
            colour.filled(),
        ));
    }

    pub fn marks(&self, places: &[Pixel], Mark { shape, colour, radius }: Mark) {
        const EDGE: f64 = 0.9;
        let layers = match shape {
            MarkShape::Dot | MarkShape::Square => vec![(colour, radius)],
            MarkShape::Ringed => vec![(INK, radius), (colour, radius - EDGE)],
            MarkShape::Diamond => vec![(INK, radius), (colour, radius - EDGE * 1.4)],
        };
        for (colour, r) in layers {
            for &(x, y) in places {
                match shape {
                    MarkShape::Dot | MarkShape::Ringed => {
                        self.put(&Circle::new(in_units((x, y)), length(r), colour.filled()))
                    }
                    MarkShape::Square => self.fill([(x - r, y - r), (x + r, y + r)], colour),
                    MarkShape::Diamond => {
                        self.polygon([(x, y - r), (x + r, y), (x, y + r), (x - r, y)], colour)
                    }
                }
            }
        }
    }

    fn put<E: Drawable<SvgBackend<'a>>>(&self, element: &E)
    where
        for<'e> &'e E: PointCollection<'e, (i32, i32)>,
    {
        self.area.draw(element).expect("drawing into memory cannot fail");
    }
}

fn in_units((x, y): Pixel) -> (i32, i32) {
    ((x * UNITS).round() as i32, (y * UNITS).round() as i32)
}

fn length(pixels: f64) -> u32 {
    (pixels * UNITS).round() as u32
}
