//! The view model, figures and templates: results become the bytes of a report.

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
mod sections;
mod sentences;
mod short_names;
mod subject;
mod trait_name;

pub mod revision;
pub mod tables;
pub(crate) mod wording;

use crate::diagnostic::{Diagnostic, Result};
use crate::prior::Priors;
use crate::results::{Input, Results};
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
pub use sections::PublishedFacts;

/// What to render.
pub struct Request<'a> {
    pub analysis: &'a Analysis,
    pub results: &'a Results,
    pub trail: &'a crate::audit::Trail,
    /// `results.tsv` and `results.json` are streamed elsewhere, and need nothing here.
    pub formats: &'a [Format],
    pub figures: &'a [FigureFormat],
    /// `verify` needs no browser, since each version of one prints other bytes.
    pub prints_pdf: bool,
    /// A folder for temporary files, inside the output folder.
    pub scratch: &'a std::path::Path,
}

#[derive(Default)]
pub struct Rendered {
    /// Paths relative to the output folder, with `/` between their parts.
    pub files: Vec<(String, Vec<u8>)>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> Request<'a> {
    fn wants(&self, format: Format) -> bool {
        self.formats.contains(&format)
    }

    fn has_page(&self) -> bool {
        [Format::Html, Format::Md, Format::Pdf, Format::Docx].into_iter().any(|it| self.wants(it))
    }

    /// Whether `variants.tsv` and `sensitivity.tsv` are written.
    pub fn has_companions(&self) -> bool {
        self.has_page() || self.wants(Format::Xlsx)
    }

    /// The priors, unless pairs differ in theirs.
    fn shared_priors(&self) -> Option<&'a Priors> {
        let mut all = self.analysis.pairs.iter().map(|pair| pair.choice.priors());
        all.next().filter(|&first| all.all(|priors| priors == first))
    }

    /// Those that hold, are prior-sensitive, fail, pass with no joint signal, and are withheld.
    fn counts(&self) -> [u64; 5] {
        let (all, weak) = (self.results.tally.verdicts, self.results.tally.no_joint_signal);
        let on_noise = weak.holds + weak.prior_sensitive;
        [
            all.holds - weak.holds,
            all.prior_sensitive - weak.prior_sensitive,
            all.fails,
            on_noise,
            all.withheld,
        ]
    }
}

/// Finds what would stop [`render`] and can be known before any data are read.
pub fn check(analysis: &Analysis, formats: &[Format]) -> Result<()> {
    if formats.contains(&Format::Pdf) {
        files::pdf::find_browser()?;
    }
    check_narratives(analysis).map(drop)
}

pub fn render(request: &Request<'_>) -> Result<Rendered> {
    let has_page = request.has_page();
    let has_document = has_page || !request.figures.is_empty();
    if !has_document && !request.wants(Format::Xlsx) {
        return Ok(Rendered::default());
    }
    let mut narratives =
        if has_document { Narratives::new(request)? } else { Narratives::default() };
    let inputs = sections::inputs(request, &narratives.inputs);
    let (tables, document) = rayon::join(
        || {
            if request.has_companions() { table_files(request, &inputs) } else { Ok(Vec::new()) }
        },
        || {
            if has_document {
                document_files(request, &mut narratives, &inputs)
            } else {
                Ok(Vec::new())
            }
        },
    );
    Ok(Rendered {
        files: document?.into_iter().chain(tables?).collect(),
        warnings: narratives.warnings,
    })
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
    let mut blocks = sections::frame(request, narratives, inputs);
    document::number(&mut blocks, &request.analysis.theme.prefix)
        .map_err(|error| narratives.explain(error))?;
    let pages = Pages::new(request.analysis, &blocks);
    let print = |is_wanted: bool, name: &str, as_text: fn(&Text) -> String| {
        let page = is_wanted.then(|| pages.print(name)).transpose()?;
        page.iter()
            .try_for_each(|page| integrity::check(request, name, page, as_text))
            .map(|()| page)
    };
    let (html, markdown) = rayon::join(
        || {
            print(
                request.wants(Format::Html) || request.wants(Format::Pdf),
                "report.html",
                Text::html,
            )
        },
        || print(request.wants(Format::Md), "report.md", Text::markdown),
    );
    let (html, markdown) = (html?, markdown?);
    drop(pages);
    let mut files = files::figures::files(request, &mut blocks)?;
    if request.wants(Format::Docx) {
        files.push(("report.docx".to_owned(), files::word::bytes(request, &mut blocks)?));
    }
    if let Some(html) = html.as_ref().filter(|_| request.wants(Format::Pdf) && request.prints_pdf) {
        files.push(("report.pdf".to_owned(), files::pdf::print(html, request.scratch)?));
    }
    let pages =
        [("report.html", html.filter(|_| request.wants(Format::Html))), ("report.md", markdown)];
    files.extend(
        pages.into_iter().filter_map(|(name, page)| Some((name.to_owned(), page?.into_bytes()))),
    );
    Ok(files)
}

fn fingerprint(path: &str, bytes: &[u8]) -> Input {
    Input {
        path: path.to_owned(),
        sha256: crate::checksum::sha256(bytes),
        bytes: bytes.len() as u64,
    }
}
