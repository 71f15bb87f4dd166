//! A plotters back end whose SVG is about a tenth the size of plotters' own, because each run of
//! shapes in one colour becomes a single path.

use std::convert::Infallible;
use std::fmt::{self, Write};

use plotters_backend::text_anchor::HPos;
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind,
    FontStyle, FontTransform,
};

use crate::report::numbers::tag_superscripts;

const END_OF_PATH: &str = "\"/>\n";
const RAISED: [&str; 2] = ["<tspan baseline-shift=\"40%\" font-size=\"75%\">", "</tspan>"];
const LOWERED_TEN: &str = "<tspan baseline-shift=\"-25%\" font-size=\"75%\">10</tspan>";

type DrawResult = Result<(), DrawingErrorKind<Infallible>>;

/// Writes what stands inside an `svg` element. Rectangles and circles are always filled.
pub struct SvgBackend<'a> {
    svg: &'a mut String,
    size: (u32, u32),
    /// The paint of the last element, if that is a path.
    last_paint: Option<Paint>,
}

#[derive(Clone, Copy, PartialEq)]
enum Paint {
    Fill(HexColour),
    Line(HexColour, u32),
    /// A dot is a very short line with round ends, as wide as the dot.
    Dot(HexColour, u32),
}

#[derive(Clone, Copy, PartialEq)]
struct HexColour((u8, u8, u8));

impl fmt::Display for HexColour {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (red, green, blue) = self.0;
        write!(out, "#{red:02X}{green:02X}{blue:02X}")
    }
}

impl<'a> SvgBackend<'a> {
    pub fn new(svg: &'a mut String, size: (u32, u32)) -> Self {
        Self { svg, size, last_paint: None }
    }

    fn write(&mut self, text: fmt::Arguments<'_>) {
        self.svg.write_fmt(text).expect("writing to memory cannot fail");
    }

    /// Adds a shape to the last path if that has the same paint, and otherwise starts a path.
    fn add(&mut self, paint: Paint, outline: fmt::Arguments<'_>) -> DrawResult {
        match paint {
            _ if self.last_paint == Some(paint) => {
                self.svg.truncate(self.svg.len() - END_OF_PATH.len());
            }
            Paint::Fill(colour) => self.write(format_args!("<path fill=\"{colour}\" d=\"")),
            Paint::Line(colour, width) | Paint::Dot(colour, width) => {
                let ends =
                    if let Paint::Dot(..) = paint { " stroke-linecap=\"round\"" } else { "" };
                self.write(format_args!(
                    "<path fill=\"none\" stroke=\"{colour}\" stroke-width=\"{width}\"{ends} d=\""
                ));
            }
        }
        self.last_paint = Some(paint);
        self.write(format_args!("M{outline}{END_OF_PATH}"));
        Ok(())
    }
}

fn colour(style: &impl BackendStyle) -> HexColour {
    HexColour(style.color().rgb)
}

fn joined(points: impl IntoIterator<Item = BackendCoord>) -> String {
    points.into_iter().map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
}

impl DrawingBackend for SvgBackend<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.size
    }

    fn ensure_prepared(&mut self) -> DrawResult {
        Ok(())
    }

    fn present(&mut self) -> DrawResult {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> DrawResult {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_line<S: BackendStyle>(
        &mut self,
        from: BackendCoord,
        to: BackendCoord,
        style: &S,
    ) -> DrawResult {
        self.draw_path([from, to], style)
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        path: I,
        style: &S,
    ) -> DrawResult {
        let points = joined(path);
        if points.is_empty() {
            return Ok(());
        }
        self.add(Paint::Line(colour(style), style.stroke_width()), format_args!("{points}"))
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        (left, top): BackendCoord,
        (right, bottom): BackendCoord,
        style: &S,
        _is_filled: bool,
    ) -> DrawResult {
        let (width, height) = (right - left, bottom - top);
        let outline = format_args!("{left} {top}h{width}v{height}h-{width}z");
        self.add(Paint::Fill(colour(style)), outline)
    }

    fn draw_circle<S: BackendStyle>(
        &mut self,
        (x, y): BackendCoord,
        radius: u32,
        style: &S,
        _is_filled: bool,
    ) -> DrawResult {
        // Some renderers skip a line of no length.
        self.add(Paint::Dot(colour(style), 2 * radius), format_args!("{x} {y}h.1"))
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(
        &mut self,
        corners: I,
        style: &S,
    ) -> DrawResult {
        let points = joined(corners);
        if points.is_empty() {
            return Ok(());
        }
        self.add(Paint::Fill(colour(style)), format_args!("{points}z"))
    }

    /// The text is centred vertically, at the height of half a digit.
    fn draw_text<S: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &S,
        (x, y): BackendCoord,
    ) -> DrawResult {
        let (size, colour) = (style.size(), HexColour(style.color().rgb));
        let anchor = match style.anchor().h_pos {
            HPos::Left => "",
            HPos::Center => " text-anchor=\"middle\"",
            HPos::Right => " text-anchor=\"end\"",
        };
        let font = match style.style() {
            FontStyle::Normal => "",
            FontStyle::Bold => " font-weight=\"bold\"",
            FontStyle::Italic | FontStyle::Oblique => " font-style=\"italic\"",
        };
        self.write(format_args!(
            "<text dy=\"{:.0}\" font-size=\"{size:.0}\" x=\"{x}\" y=\"{y}\"{anchor} fill=\"{colour}\"{font}",
            0.35 * size
        ));
        if let FontTransform::Rotate270 = style.transform() {
            self.write(format_args!(" transform=\"rotate(270, {x}, {y})\""));
        }
        self.svg.push('>');
        let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        // Many fonts lack the characters for subscripts and superscripts.
        tag_superscripts(&escaped.replace("₁₀", LOWERED_TEN), RAISED, self.svg);
        self.svg.push_str("</text>\n");
        self.last_paint = None;
        Ok(())
    }
}
