//! Each kind of block as Word's paragraphs and tables.

use std::mem::take;

use docx_rs::{
    AbstractNumbering, AlignmentType, Docx, IndentLevel, Level, LevelJc, LevelText, NumberFormat,
    Numbering, NumberingId, Paragraph, Pic, Run, SpecialIndentType, Start,
};

use super::images::Image;
use super::runs::RunWriter;
use super::{styles, table};
use crate::report::document::{Block, Figure, Table, Text, text};

const TWIPS_AN_INCH: f64 = 1_440.0;
/// Pictures are measured in English Metric Units.
const UNITS_AN_INCH: f64 = 914_400.0;
const INDENT: i32 = 360;
/// A figure leaves this share of a page to its caption.
const SHARE_FOR_CAPTION: f64 = 0.15;

pub struct WordBody {
    pub docx: Docx,
    pub runs: RunWriter,
    /// The width and the height of a page's text, in twips.
    room: [u32; 2],
    images: std::vec::IntoIter<Image>,
    /// docx-rs keeps list 1 for itself.
    last_list: usize,
    /// The list whose marker the next paragraph gets, and the footnote that it opens.
    pending_marker: Option<usize>,
    pending_bookmark: Option<String>,
}

impl WordBody {
    pub fn new(room: [u32; 2], images: Vec<Image>) -> Self {
        Self {
            docx: Docx::new(),
            runs: RunWriter::default(),
            room,
            images: images.into_iter(),
            last_list: 1,
            pending_marker: None,
            pending_bookmark: None,
        }
    }

    pub fn add_text(&mut self, text: &Text, style: &str) {
        if !text.is_empty() {
            self.add_paragraph(text, style, 0);
        }
    }

    fn add_paragraph(&mut self, text: &Text, style: &str, depth: i32) {
        let paragraph = self.runs.paragraph(text, style);
        self.add(paragraph, depth);
    }

    /// `depth` is the number of lists and quotations around the blocks.
    pub fn add_blocks(&mut self, blocks: &[Block], depth: i32) {
        for block in blocks {
            self.add_block(block, depth);
        }
    }

    fn add_block(&mut self, block: &Block, depth: i32) {
        match block {
            Block::Paragraph { text } => self.add_paragraph(text, styles::BODY, depth),
            Block::Lead { text } => self.add_paragraph(text, styles::LEAD, depth),
            Block::Caution { text } => self.add_paragraph(text, styles::QUOTE, depth),
            Block::Rule => self.add_paragraph(&"⁂".into(), styles::BODY, depth),
            Block::Code { text, .. } => {
                for line in text.replace('\t', "    ").lines() {
                    let empty = self.runs.empty_paragraph(styles::CODE);
                    self.add(empty.add_run(Run::new().add_text(line)), depth);
                }
            }
            Block::Section(section) => {
                // The page's level 1 is the report's title.
                let heading =
                    self.runs.paragraph(&section.title, &styles::heading(section.level - 1));
                let heading = self.runs.bookmark(heading.keep_next(true), &section.id);
                self.add(heading, 0);
                self.add_blocks(&section.blocks, depth);
            }
            Block::List { start, items } => self.add_list(*start, items, depth + 1),
            Block::Footnote { number, blocks } => {
                self.pending_bookmark = Some(format!("note-{number}"));
                self.add_list(Some(*number as u64), std::slice::from_ref(blocks), depth + 1);
            }
            Block::Quote { blocks } => self.add_blocks(blocks, depth + 1),
            Block::Table(table) => self.add_table(table),
            Block::Figure(figure) => self.add_figure(figure),
            Block::Slider(_) | Block::FindingsSlider(_) => {}
        }
    }

    fn add(&mut self, mut paragraph: Paragraph, depth: i32) {
        if let Some(id) = self.pending_bookmark.take() {
            paragraph = self.runs.bookmark(paragraph, &id);
        }
        if let Some(list) = self.pending_marker.take() {
            paragraph = paragraph.numbering(NumberingId::new(list), IndentLevel::new(0));
        } else if depth > 0 {
            paragraph = paragraph.indent(Some(INDENT * depth), None, None, None);
        }
        self.docx = take(&mut self.docx).add_paragraph(paragraph);
    }

    /// Each list has a numbering of its own, so that it starts where it should.
    fn add_list(&mut self, start: Option<u64>, items: &[Vec<Block>], depth: i32) {
        self.last_list += 1;
        let list = self.last_list;
        let (format, marker) = if start.is_some() { ("decimal", "%1.") } else { ("bullet", "•") };
        let first = Start::new(start.unwrap_or(1) as usize);
        let level = Level::new(
            0,
            first,
            NumberFormat::new(format),
            LevelText::new(marker),
            LevelJc::new("left"),
        )
        .indent(Some(INDENT * depth), Some(SpecialIndentType::Hanging(INDENT)), None, None);
        self.docx = take(&mut self.docx)
            .add_abstract_numbering(AbstractNumbering::new(list).add_level(level))
            .add_numbering(Numbering::new(list, list));
        for item in items {
            self.pending_marker = Some(list);
            self.add_blocks(item, depth);
        }
        self.pending_marker = None;
    }

    fn caption(&mut self, id: &str, label: &str, caption: &Text) -> Paragraph {
        let text = text![Text::strong(format!("{label}.")), " ", caption.clone()];
        let paragraph = self.runs.paragraph(&text, styles::CAPTION).keep_lines(true);
        self.runs.bookmark(paragraph, id)
    }

    fn add_table(&mut self, table: &Table) {
        if !table.label.is_empty() {
            let caption = self.caption(&table.id, &table.label, &table.caption);
            self.add(caption.keep_next(true), 0);
        }
        let converted = table::convert(table, self.room[0] as usize, &mut self.runs);
        self.docx = take(&mut self.docx).add_table(converted);
        // Word joins two tables that have no paragraph between them.
        let gap = self.runs.empty_paragraph(styles::CELL);
        self.add(gap, 0);
    }

    fn add_figure(&mut self, figure: &Figure) {
        let Some(Image { bytes, inches }) = self.images.next() else { return };
        let [across, down] = self.room.map(|twips| f64::from(twips) / TWIPS_AN_INCH);
        let scale = (across / inches[0]).min(down * (1.0 - SHARE_FOR_CAPTION) / inches[1]).min(1.0);
        let [width, height] = inches.map(|length| (length * scale * UNITS_AN_INCH) as u32);
        let id = format!("rIdFigure{}", self.runs.patches.add_description(&figure.alt.plain()));
        let picture = Pic::new_with_dimensions(bytes, 1, 1).size(width, height).id(id);
        let paragraph =
            self.runs.empty_paragraph(styles::BODY).add_run(Run::new().add_image(picture));
        self.add(paragraph.align(AlignmentType::Center).keep_next(true), 0);
        let caption = self.caption(&figure.id, &figure.label, &figure.caption);
        self.add(caption, 0);
    }
}
