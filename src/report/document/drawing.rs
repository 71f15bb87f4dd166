//! A finished figure, as SVG.

use serde::Serialize;

/// One SVG picture.
#[derive(Clone, Serialize)]
pub struct Panel {
    pub width: u32,
    pub height: u32,
    /// The attributes of its `svg` element, other than its size.
    pub attributes: String,
    pub body: String,
}

#[derive(Clone, Serialize)]
pub struct Drawing {
    /// They stand side by side.
    pub panels: Vec<Panel>,
    /// The same figure for a phone or for one column of a journal, with its panels one above
    /// another. It is empty where `panels` are narrow enough for that.
    pub narrow: Vec<Panel>,
}

impl Drawing {
    /// Widths in pixels, which are 183 mm and 89 mm on paper. The usual text is then 7.5 points high.
    pub const TWO_COLUMNS: u32 = 760;
    pub const ONE_COLUMN: u32 = 370;
    pub const MILLIMETRES_A_PIXEL: f64 = 183.0 / Self::TWO_COLUMNS as f64;

    pub fn new(panels: impl IntoIterator<Item = Panel>) -> Self {
        Self { panels: panels.into_iter().collect(), narrow: Vec::new() }
    }

    /// The width and the height in pixels.
    pub fn size(&self) -> [u32; 2] {
        let height = self.panels.iter().map(|panel| panel.height).max();
        [self.panels.iter().map(|panel| panel.width).sum(), height.unwrap_or(0)]
    }

    /// A file that stands alone, on white.
    pub fn svg(&self) -> String {
        let (mut left, mut placed) = (0, Vec::new());
        for panel in &self.panels {
            placed.push(([left, 0], panel));
            left += panel.width;
        }
        file(&placed, self.size())
    }

    /// A file one column wide, if the figure has a layout for that.
    pub fn svg_of_one_column(&self) -> Option<String> {
        let (mut top, mut placed) = (0, Vec::new());
        for panel in &self.narrow {
            placed.push(([0, top], panel));
            top += panel.height;
        }
        (top > 0).then(|| file(&placed, [Self::ONE_COLUMN, top]))
    }
}

fn file(panels: &[([u32; 2], &Panel)], [width, height]: [u32; 2]) -> String {
    let [across, down] =
        [width, height].map(|pixels| Drawing::MILLIMETRES_A_PIXEL * f64::from(pixels));
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{across:.1}mm\" height=\"{down:.1}mm\" \
         viewBox=\"0 0 {width} {height}\">\n<rect width=\"{width}\" height=\"{height}\" \
         fill=\"#FFFFFF\"/>\n"
    );
    for ([x, y], Panel { width, height, attributes, body }) in panels {
        svg += &format!(
            "<svg x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" \
             {attributes}>\n{body}</svg>\n"
        );
    }
    svg + "</svg>\n"
}
