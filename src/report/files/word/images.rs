//! Each figure as a picture that Word can show.

use crate::diagnostic::{Diagnostic, Result};
use crate::parallel;
use crate::report::document::{self, Block, Picture};
use crate::report::files::rasteriser::Rasteriser;

pub struct Image {
    pub bytes: Vec<u8>,
    /// Its own width and height, before it is made to fit the page.
    pub inches: [f64; 2],
}

/// In the order of the document.
pub fn all(blocks: &mut [Block]) -> Result<Vec<Image>> {
    let mut sources = Vec::new();
    document::walk(blocks, |block, _| {
        let Block::Figure(figure) = block else { return };
        let (is_svg, bytes) = match &figure.picture {
            Picture::Drawn(drawing) => (true, drawing.svg().into_bytes()),
            Picture::Supplied { extension, bytes, .. } => (*extension == "svg", bytes.clone()),
        };
        sources.push((figure.label.clone(), is_svg, bytes));
    });
    let rasteriser = Rasteriser::new();
    let convert = |(label, is_svg, bytes): (String, bool, Vec<u8>)| {
        let image = if is_svg { from_svg(&rasteriser, &bytes) } else { from_bitmap(bytes) };
        image.ok_or_else(|| {
            Diagnostic::new(format!(
                "the image of {label} is damaged, and cannot go into report.docx"
            ))
            .remedy("save the image again, as PNG")
        })
    };
    parallel::try_map(sources, convert)
}

fn from_svg(rasteriser: &Rasteriser, svg: &[u8]) -> Option<Image> {
    let drawing = rasteriser.parse(svg)?;
    Some(Image { bytes: drawing.png()?, inches: drawing.inches().map(f64::from) })
}

/// A browser shows 96 pixels an inch, and so does this.
fn from_bitmap(bytes: Vec<u8>) -> Option<Image> {
    let size = imagesize::blob_size(&bytes).ok().filter(|it| it.width > 0 && it.height > 0)?;
    Some(Image { bytes, inches: [size.width, size.height].map(|pixels| pixels as f64 / 96.0) })
}
