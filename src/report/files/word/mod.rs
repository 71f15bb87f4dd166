//! `report.docx`: the same document as the page, with Word's own headings, tables and equations.

mod blocks;
mod equation;
mod images;
mod patches;
mod runs;
mod styles;
mod table;

use std::io::Cursor;

use docx_rs::{AlignmentType, Docx, Footer, PageMargin, PageNum};
use resvg::usvg::roxmltree;

use crate::diagnostic::{Diagnostic, Result};
use crate::report::document::{Block, Text};
use crate::report::{Request, integrity, pages};
use crate::spec::presentation::Paper;
use blocks::WordBody;

const NAME: &str = "report.docx";
/// Word measures in twips, of which an inch has 1,440. This is 18 mm.
const MARGIN: u32 = 1_020;

/// `blocks` are numbered.
pub fn bytes(request: &Request<'_>, blocks: &mut [Block]) -> Result<Vec<u8>> {
    let analysis = request.analysis;
    let [width, height] = match analysis.theme.paper {
        Paper::A4 => [11_906, 16_838],
        Paper::Letter => [12_240, 15_840],
    };
    let mut body = WordBody::new([width - 2 * MARGIN, height - 2 * MARGIN], images::all(blocks)?);
    body.add_text(&Text::from(&analysis.title), styles::TITLE);
    body.add_text(&pages::byline(analysis), styles::SUBTITLE);
    body.add_blocks(blocks, 0);

    let margin = MARGIN as i32;
    let page_number = body
        .runs
        .empty_paragraph(styles::CELL)
        .align(AlignmentType::Center)
        .add_page_num(PageNum::new());
    let WordBody { docx, runs, .. } = body;
    let docx: Docx = styles::add_to(docx, &analysis.theme)
        .page_size(width, height)
        .page_margin(
            PageMargin::new()
                .top(margin)
                .bottom(margin + 200)
                .left(margin)
                .right(margin)
                .footer(560),
        )
        .footer(Footer::new().add_paragraph(page_number));
    let mut parts = docx.build();
    let xml = runs.patches.apply(&String::from_utf8_lossy(&parts.document));
    integrity::check(request, NAME, &transcript(&xml, &runs.bookmarked)?, Text::plain)?;
    parts.document = xml.into_bytes();
    parts.document_rels =
        patches::in_order(&String::from_utf8_lossy(&parts.document_rels)).into_bytes();
    parts.doc_props.core = properties(request).into_bytes();
    let mut file = Cursor::new(Vec::new());
    parts.pack(&mut file).map_err(cannot_make)?;
    Ok(file.into_inner())
}

fn cannot_make(error: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!("cannot make {NAME}: {error}"))
}

/// What the finished XML says, with the ids of its sections and tables as a page would write them.
fn transcript(xml: &str, bookmarked: &[String]) -> Result<String> {
    let document = roxmltree::Document::parse(xml).map_err(cannot_make)?;
    let texts = document.descendants().filter(roxmltree::Node::is_text).filter_map(|it| it.text());
    let ids: String = bookmarked.iter().map(|id| format!(" id=\"{id}\"")).collect();
    Ok(texts.collect::<String>().replace('\u{a0}', " ") + &ids)
}

/// The title and the authors. There is no time, so that the same report has the same bytes.
fn properties(request: &Request<'_>) -> String {
    let [title, authors] = [request.analysis.title.clone(), request.analysis.authors.join("; ")]
        .map(|text| patches::escape(&Text::from(text).plain()));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?><cp:coreProperties \
         xmlns:cp=\"http://schemas.openxmlformats.org/package/2006/metadata/core-properties\" \
         xmlns:dc=\"http://purl.org/dc/elements/1.1/\"><dc:title>{title}</dc:title>\
         <dc:creator>{authors}</dc:creator></cp:coreProperties>"
    )
}
