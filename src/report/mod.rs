//! Results become the files of a report: `sections` makes a typed `document`, which `pages` and `files` print.

mod bundle_readme;
mod document;
mod figures;
mod files;
mod format;
mod grid;
mod integrity;
mod narrative;
mod numbers;
mod pages;
mod request;
mod sections;
mod sentences;
mod short_names;
mod subject;
mod trait_name;

pub mod revision;
pub mod tables;
pub(crate) mod wording;

use std::collections::BTreeSet;

use crate::diagnostic::{Diagnostic, Result};
use crate::parallel;
use crate::results::Input;
use crate::spec::Analysis;
pub use bundle_readme::bundle_readme;
use document::Text;
use files::companions;
pub use files::companions::write_variants;
pub use files::workbook::check_room as check_workbook_room;
pub use format::{FigureFormat, Format, format_names};
use narrative::Narratives;
pub use narrative::{check as check_narratives, images as narrative_images};
use pages::Pages;
pub use request::Request;
pub use sections::PublishedFacts;

pub struct Rendered {
    /// Paths relative to the output folder, with `/` between their parts.
    pub files: Files,
    pub warnings: Vec<Diagnostic>,
}

/// Finds what would stop [`render`] and can be known before any data are read.
pub fn check(analysis: &Analysis, formats: &[Format]) -> Result<()> {
    if formats.contains(&Format::Pdf) {
        files::pdf::find_browser()?;
    }
    check_narratives(analysis).map(drop)
}

pub fn render(request: &Request<'_>) -> Result<Rendered> {
    if !request.has_page() && request.figures.is_empty() {
        let mut files = Vec::new();
        if request.has_companions() {
            files = table_files(request, &sections::inputs(request, &BTreeSet::new()))?;
        }
        return Ok(Rendered { files, warnings: Vec::new() });
    }
    let mut narratives = Narratives::new(request)?;
    let inputs = sections::inputs(request, &narratives.inputs);
    let (tables, document) = parallel::join(
        || if request.has_companions() { table_files(request, &inputs) } else { Ok(Vec::new()) },
        || document_files(request, &mut narratives, &inputs),
    );
    let mut files = document?;
    files.extend(tables?);
    Ok(Rendered { files, warnings: narratives.warnings })
}

type Files = Vec<(String, Vec<u8>)>;

fn table_files(request: &Request<'_>, inputs: &[Input]) -> Result<Files> {
    let mut files = vec![("sensitivity.tsv".to_owned(), companions::sensitivity_tsv(request))];
    if request.wants(Format::Xlsx) {
        files.push(("results.xlsx".to_owned(), files::workbook::bytes(request, inputs)?));
    }
    Ok(files)
}

fn document_files(
    request: &Request<'_>,
    narratives: &mut Narratives,
    inputs: &[Input],
) -> Result<Files> {
    let mut blocks = sections::all(request, narratives, inputs);
    document::number(&mut blocks, &request.analysis.theme.prefix)
        .map_err(|error| narratives.explain(error))?;
    let pages = Pages::new(request.analysis, &blocks);
    let print = |is_wanted: bool, name: &str, as_text: fn(&Text) -> String| -> Result<_> {
        if !is_wanted {
            return Ok(None);
        }
        let page = pages.print(name)?;
        integrity::check(request, name, &page, as_text)?;
        Ok(Some(page))
    };
    let needs_html = request.wants(Format::Html) || request.wants(Format::Pdf);
    let (html, markdown) = parallel::join(
        || print(needs_html, "report.html", Text::html),
        || print(request.wants(Format::Md), "report.md", Text::markdown),
    );
    let (html, markdown) = (html?, markdown?);
    drop(pages);
    let mut files = files::figures::files(request, &mut blocks)?;
    if request.wants(Format::Docx) {
        files.push(("report.docx".to_owned(), files::word::bytes(request, &mut blocks)?));
    }
    if let Some(html) = html {
        if request.wants(Format::Pdf) && request.prints_pdf {
            files.push(("report.pdf".to_owned(), files::pdf::print(&html, request.scratch)?));
        }
        if request.wants(Format::Html) {
            files.push(("report.html".to_owned(), html.into_bytes()));
        }
    }
    if let Some(markdown) = markdown {
        files.push(("report.md".to_owned(), markdown.into_bytes()));
    }
    Ok(files)
}

fn fingerprint(path: &str, bytes: &[u8]) -> Input {
    Input {
        path: path.to_owned(),
        sha256: crate::checksum::sha256(bytes),
        bytes: bytes.len() as u64,
    }
}
