//! Figures as files. PNG and PDF use a font that is built in, so they need none from the system.

use dejavu::sans_condensed::{bold, oblique, regular};
use krilla::geom::Size;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use rayon::prelude::*;
use resvg::{tiny_skia, usvg};

use crate::diagnostic::{Diagnostic, Result};
use crate::report::document::{self, Block, Picture};
use crate::report::{FigureFormat, Format, Request};

const PIXELS_AN_INCH: f32 = 96.0;
const POINTS_AN_INCH: f32 = 72.0;
const DOTS_AN_INCH: f32 = 300.0;

pub fn files(request: &Request<'_>, blocks: &mut [Block]) -> Result<Vec<(String, Vec<u8>)>> {
    let wants = |format| request.figures.contains(&format);
    if !request.wants(Format::Md) && request.figures.is_empty() {
        return Ok(Vec::new());
    }
    let (mut drawn, mut files) = (Vec::new(), Vec::new());
    document::walk(blocks, |block, _| {
        let Block::Figure(figure) = block else { return };
        match &figure.picture {
            Picture::Drawn(drawing) => {
                drawn.push((figure.stem.clone(), drawing.svg()));
                if !request.figures.is_empty()
                    && let Some(svg) = drawing.svg_of_one_column()
                {
                    drawn.push((format!("{}-one-column", figure.stem), svg));
                }
            }
            Picture::Supplied { extension, bytes, .. } => {
                files.push((format!("{}.{extension}", figure.stem), bytes.clone()))
            }
        }
    });
    if wants(FigureFormat::Png) || wants(FigureFormat::Pdf) {
        let options = with_built_in_font();
        let convert = |(stem, svg): &(String, String)| {
            let failed = || Diagnostic::new(format!("cannot convert {stem}.svg"));
            let tree = usvg::Tree::from_str(svg, &options).map_err(|_| failed())?;
            let png = wants(FigureFormat::Png).then(|| Some((format!("{stem}.png"), png(&tree)?)));
            let pdf = wants(FigureFormat::Pdf).then(|| Some((format!("{stem}.pdf"), pdf(&tree)?)));
            png.into_iter().chain(pdf).collect::<Option<Vec<_>>>().ok_or_else(failed)
        };
        files.extend(
            drawn.par_iter().map(convert).collect::<Result<Vec<_>>>()?.into_iter().flatten(),
        );
    }
    if request.wants(Format::Md) || wants(FigureFormat::Svg) {
        files
            .extend(drawn.into_iter().map(|(stem, svg)| (format!("{stem}.svg"), svg.into_bytes())));
    }
    Ok(files)
}

/// The condensed cut is about as wide as the Helvetica for which figures are laid out.
fn with_built_in_font() -> usvg::Options<'static> {
    let mut options = usvg::Options::default();
    let fonts = options.fontdb_mut();
    for font in [regular(), bold(), oblique()] {
        fonts.load_font_source(usvg::fontdb::Source::Binary(std::sync::Arc::new(font)));
    }
    let family = fonts.faces().find_map(|face| Some(face.families.first()?.0.clone()));
    fonts.set_sans_serif_family(family.unwrap_or_default());
    options
}

fn png(tree: &usvg::Tree) -> Option<Vec<u8>> {
    let scale = DOTS_AN_INCH / PIXELS_AN_INCH;
    let size = tree.size().scale_by(scale)?.to_int_size();
    let mut pixmap = tiny_skia::Pixmap::new(size.width(), size.height())?;
    pixmap.fill(tiny_skia::Color::WHITE);
    resvg::render(tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixmap.as_mut());
    let mut png = pixmap.encode_png().ok()?;
    // The signature and the header chunk, after which the resolution may stand.
    const HEADER: usize = 8 + 25;
    png.splice(HEADER..HEADER, resolution_chunk());
    Some(png)
}

/// `pHYs`, which a journal's upload form reads: dots a metre, across and down.
fn resolution_chunk() -> Vec<u8> {
    let dots = ((DOTS_AN_INCH / 0.0254).round() as u32).to_be_bytes();
    let body = [b"pHYs".as_slice(), &dots, &dots, &[1]].concat();
    let mut crc = flate2::Crc::new();
    crc.update(&body);
    [9u32.to_be_bytes().as_slice(), &body, &crc.sum().to_be_bytes()].concat()
}

fn pdf(tree: &usvg::Tree) -> Option<Vec<u8>> {
    let scale = POINTS_AN_INCH / PIXELS_AN_INCH;
    let size = Size::from_wh(tree.size().width() * scale, tree.size().height() * scale)?;
    let mut document = krilla::Document::new();
    let mut page = document.start_page_with(PageSettings::new(size));
    let mut surface = page.surface();
    let drawn = surface.draw_svg(tree, size, SvgSettings::default());
    surface.finish();
    page.finish();
    drawn.and(document.finish().ok())
}
