//! Figures as files of their own.

use super::rasteriser::Rasteriser;
use crate::diagnostic::{Diagnostic, Result};
use crate::parallel;
use crate::report::document::{self, Block, Picture};
use crate::report::{FigureFormat, Format, Request};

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
        let rasteriser = Rasteriser::new();
        let convert = |(stem, svg): &(String, String)| {
            let failed = || Diagnostic::new(format!("cannot convert {stem}.svg"));
            let parsed = rasteriser.parse(svg.as_bytes()).ok_or_else(failed)?;
            let mut converted = Vec::new();
            if wants(FigureFormat::Png) {
                converted.push((format!("{stem}.png"), parsed.png().ok_or_else(failed)?));
            }
            if wants(FigureFormat::Pdf) {
                converted.push((format!("{stem}.pdf"), parsed.pdf().ok_or_else(failed)?));
            }
            Ok(converted)
        };
        files.extend(parallel::try_map(&drawn, convert)?.into_iter().flatten());
    }
    if request.wants(Format::Md) || wants(FigureFormat::Svg) {
        files
            .extend(drawn.into_iter().map(|(stem, svg)| (format!("{stem}.svg"), svg.into_bytes())));
    }
    Ok(files)
}
