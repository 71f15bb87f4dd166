//! A finished figure, as SVG.

use serde::Serialize;

/// One SVG picture. On a narrow screen the panels of a figure stand one above another.
#[derive(Clone, Serialize)]
pub struct Panel {
    pub width: u32,
    pub height: u32,
    /// The attributes of its `svg` element, other than its size.
    pub attributes: String,
    pub body: String,
}

/// Panels side by side.
#[derive(Clone, Serialize)]
pub struct Drawing {
    pub panels: Vec<Panel>,
}

impl Drawing {
    pub fn new(panels: impl IntoIterator<Item = Panel>) -> Self {
        Self { panels: panels.into_iter().collect() }
    }

    /// A file that stands alone, on white.
    pub fn svg(&self) -> String {
        let width: u32 = self.panels.iter().map(|panel| panel.width).sum();
        let height = self.panels.iter().map(|panel| panel.height).max().unwrap_or(0);
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\">\n<rect width=\"{width}\" height=\"{height}\" \
             fill=\"#FFFFFF\"/>\n"
        );
        let mut left = 0;
        for Panel { width, height, attributes, body } in &self.panels {
            svg += &format!(
                "<svg x=\"{left}\" width=\"{width}\" height=\"{height}\" \
                 {attributes}>\n{body}</svg>\n"
            );
            left += width;
        }
        svg + "</svg>\n"
    }
}
