//! SVG becomes PNG or PDF, with a font that is built in, so that none is needed from the system.

use std::sync::Arc;

use dejavu::sans_condensed::{bold, oblique, regular};
use krilla::geom::Size;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::{tiny_skia, usvg};

const PIXELS_AN_INCH: f32 = 96.0;
const POINTS_AN_INCH: f32 = 72.0;
const DOTS_AN_INCH: f32 = 300.0;
/// An author's SVG may claim any size. A larger picture is drawn with fewer dots an inch.
const MOST_DOTS: f32 = 40e6;

pub struct Rasteriser(usvg::Options<'static>);

pub struct ParsedSvg(usvg::Tree);

impl Rasteriser {
    /// The condensed cut is about as wide as the Helvetica for which figures are laid out.
    pub fn new() -> Self {
        let mut options = usvg::Options::default();
        // An author's SVG must not bring other files of this computer into the report.
        options.image_href_resolver.resolve_string = Box::new(|_, _| None);
        let fonts = options.fontdb_mut();
        for font in [regular(), bold(), oblique()] {
            fonts.load_font_source(usvg::fontdb::Source::Binary(Arc::new(font)));
        }
        let family = fonts.faces().find_map(|face| Some(face.families.first()?.0.clone()));
        fonts.set_sans_serif_family(family.clone().unwrap_or_default());
        // usvg asks for the serif font when it has none of those that a text names.
        fonts.set_serif_family(family.unwrap_or_default());
        Self(options)
    }

    pub fn parse(&self, svg: &[u8]) -> Option<ParsedSvg> {
        usvg::Tree::from_data(svg, &self.0).ok().map(ParsedSvg)
    }
}

impl ParsedSvg {
    /// The width and the height.
    pub fn inches(&self) -> [f32; 2] {
        [self.0.size().width(), self.0.size().height()].map(|pixels| pixels / PIXELS_AN_INCH)
    }

    pub fn png(&self) -> Option<Vec<u8>> {
        let [width, height] = self.inches();
        let resolution = DOTS_AN_INCH.min((MOST_DOTS / (width * height)).sqrt());
        let [across, down] = [width, height].map(|inches| (inches * resolution).round() as u32);
        let mut pixmap = tiny_skia::Pixmap::new(across, down)?;
        pixmap.fill(tiny_skia::Color::WHITE);
        let scale = resolution / PIXELS_AN_INCH;
        resvg::render(
            &self.0,
            tiny_skia::Transform::from_scale(scale, scale),
            &mut pixmap.as_mut(),
        );
        let mut png = pixmap.encode_png().ok()?;
        // The signature and the header chunk, after which the resolution may stand.
        const HEADER: usize = 8 + 25;
        png.splice(HEADER..HEADER, resolution_chunk(resolution));
        Some(png)
    }

    pub fn pdf(&self) -> Option<Vec<u8>> {
        let [width, height] = self.inches().map(|inches| inches * POINTS_AN_INCH);
        let size = Size::from_wh(width, height)?;
        let mut document = krilla::Document::new();
        let mut page = document.start_page_with(PageSettings::new(size));
        let mut surface = page.surface();
        let drawn = surface.draw_svg(&self.0, size, SvgSettings::default());
        surface.finish();
        page.finish();
        drawn.and(document.finish().ok())
    }
}

/// `pHYs`, which a journal's upload form reads: dots a metre, across and down.
fn resolution_chunk(dots_an_inch: f32) -> Vec<u8> {
    let dots = ((dots_an_inch / 0.0254).round() as u32).to_be_bytes();
    let body = [b"pHYs".as_slice(), &dots, &dots, &[1]].concat();
    let mut crc = flate2::Crc::new();
    crc.update(&body);
    [9u32.to_be_bytes().as_slice(), &body, &crc.sum().to_be_bytes()].concat()
}
