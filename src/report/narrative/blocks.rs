//! Parsed Markdown becomes blocks. Whatever was left open ends with the narrative.

use indexmap::IndexMap;
use pulldown_cmark::{
    Alignment, CodeBlockKind, Event, Options, Parser, Tag, TagEnd, TextMergeStream,
};

use super::Narratives;
use super::file::NarrativeFile;
use super::inline::{InlineReader, take_name, without_comments};
use super::sealed::{SealedTexts, is_sealed};
use crate::diagnostic::{Diagnostic, Result};
use crate::phrases::phrase;
use crate::report::document::{Align, Block, ColumnHeader, Section, Span, Table, Text, slug};
use crate::report::numbers::count;

/// Runs of text and the starts and ends of cells, paragraphs and so on, over all narratives.
const MOST_PIECES: usize = 300_000;

struct BlockReader<'r> {
    inline: InlineReader<'r>,
    /// The text of each footnote, by its label.
    defined: IndexMap<String, Vec<Block>>,
}

/// The narrative as sections. Its footnotes go to `all`.
pub fn parse(
    markdown: &str,
    file: &NarrativeFile,
    sealed_texts: &SealedTexts,
    all: &mut Narratives,
) -> Result<Vec<Block>> {
    let mut options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_MATH
        | Options::ENABLE_SMART_PUNCTUATION;
    options.set(Options::ENABLE_YAML_STYLE_METADATA_BLOCKS, markdown.starts_with("---\n"));
    all.pieces += Parser::new_ext(markdown, options).take(MOST_PIECES + 1).count();
    if all.pieces > MOST_PIECES {
        let cause =
            format!("the narrative is past the limit of {} pieces of Markdown", count(MOST_PIECES));
        return Err(Diagnostic::new(cause)
            .in_file(&file.path.full)
            .remedy("print fewer rows, since each cell of a table counts as three pieces; results.tsv has every comparison"));
    }
    let events = TextMergeStream::new(Parser::new_ext(markdown, options)).peekable();
    let (figures, cited, defined) = Default::default();
    let inline = InlineReader { events, file, sealed_texts, all, figures, cited };
    let mut reader = BlockReader { inline, defined };
    let flat = reader.blocks(0)?;
    let BlockReader { inline: InlineReader { cited, all, .. }, mut defined } = reader;
    for label in cited {
        let blocks = defined.swap_remove(&label).unwrap_or_default();
        all.footnotes.push(Block::Footnote { number: all.footnotes.len() + 1, blocks });
    }
    Ok(nest(flat))
}

impl BlockReader<'_> {
    /// Up to and including the end of the enclosing tag.
    fn blocks(&mut self, depth: usize) -> Result<Vec<Block>> {
        self.inline.check_depth(depth)?;
        let mut blocks = Vec::new();
        loop {
            // The items of a tight list hold text with no paragraph around it.
            let text = self.inline.text(0)?;
            self.add_paragraph(text, &mut blocks);
            match self.inline.events.next() {
                Some(Event::Start(tag)) => self.block(tag, depth, &mut blocks)?,
                Some(Event::Rule) => blocks.push(Block::Rule),
                _ => return Ok(with_captions(blocks)),
            }
        }
    }

    fn block(&mut self, tag: Tag<'_>, depth: usize, blocks: &mut Vec<Block>) -> Result<()> {
        match tag {
            Tag::Heading { level, .. } if depth == 0 => {
                let mut title = self.inline.enclosed(0)?;
                let id = take_name(&mut title, "").unwrap_or_else(|| slug(&title.plain()));
                let section =
                    Section::new(if id.is_empty() { "section" } else { &id }, title, Vec::new());
                blocks.push(Block::Section(Section {
                    level: level as usize,
                    is_narrative: true,
                    ..section
                }));
            }
            Tag::Heading { .. } => {
                blocks.push(Block::paragraph(Text::strong(self.inline.enclosed(0)?)))
            }
            Tag::BlockQuote(_) => blocks.push(Block::Quote { blocks: self.blocks(depth + 1)? }),
            Tag::List(start) => {
                let mut items = Vec::new();
                while let Some(Event::Start(Tag::Item)) = self.inline.events.next() {
                    items.push(self.blocks(depth + 1)?);
                }
                blocks.push(Block::List { start, items });
            }
            Tag::CodeBlock(kind) => {
                let language =
                    if let CodeBlockKind::Fenced(language) = &kind { language } else { "" };
                let code = self.verbatim();
                // GitHub runs `math` and `mermaid` blocks, and to LaTeX a range after `%` is a comment.
                let language = if code.chars().any(is_sealed) { "" } else { language };
                blocks.push(Block::code(language, &self.inline.sealed_texts.open(&code)));
            }
            Tag::HtmlBlock => {
                let html = without_comments(&self.verbatim());
                if !html.trim().is_empty() {
                    self.inline.warn_of_html(&html);
                    blocks.push(Block::code("html", &self.inline.sealed_texts.open(&html)));
                }
            }
            Tag::MetadataBlock(_) => _ = self.verbatim(),
            Tag::FootnoteDefinition(label) => {
                let blocks = self.blocks(depth + 1)?;
                self.defined.insert(label.to_lowercase(), blocks);
            }
            Tag::Table(alignments) => blocks.push(self.table(&alignments)?),
            _ => {
                let text = self.inline.enclosed(0)?;
                self.add_paragraph(text, blocks);
            }
        }
        Ok(())
    }

    fn add_paragraph(&mut self, text: Text, blocks: &mut Vec<Block>) {
        if text.0.iter().any(|span| !matches!(span, Span::Plain(plain) if plain.trim().is_empty()))
        {
            blocks.push(Block::paragraph(text));
        }
        blocks.append(&mut self.inline.figures);
    }

    fn verbatim(&mut self) -> String {
        let parts = self.inline.events.by_ref().map_while(|event| match event {
            Event::Text(text) | Event::Html(text) => Some(text.into_string()),
            _ => None,
        });
        parts.collect()
    }

    fn table(&mut self, alignments: &[Alignment]) -> Result<Block> {
        let mut rows: Vec<Vec<Text>> = Vec::new();
        loop {
            match self.inline.events.next() {
                Some(Event::Start(Tag::TableHead | Tag::TableRow)) => rows.push(Vec::new()),
                Some(Event::Start(Tag::TableCell)) => {
                    let cell = self.inline.enclosed(0)?;
                    if let Some(row) = rows.last_mut() {
                        row.push(cell);
                    }
                }
                Some(Event::End(TagEnd::Table)) | None => break,
                _ => {}
            }
        }
        let mut rows = rows.into_iter();
        let titles = rows.next().into_iter().flatten().zip(alignments);
        let columns = titles.map(|(title, alignment)| {
            let align = match alignment {
                Alignment::Right => Align::Right,
                Alignment::Center => Align::Centre,
                Alignment::Left | Alignment::None => Align::Left,
            };
            ColumnHeader { title, align }
        });
        let rows = rows.map(|row| row.into_iter().map(Into::into).collect()).collect();
        Ok(Block::Table(Table { columns: columns.collect(), ..Table::new("", rows) }))
    }
}

/// As in pandoc, a paragraph that starts with `Table:` is the caption of the table beside it.
fn with_captions(blocks: Vec<Block>) -> Vec<Block> {
    let is_caption = |text: &Text| matches!(text.0.first(), Some(Span::Plain(first)) if first.starts_with("Table:"));
    let caption = |table: &mut Table, mut text: Text| {
        if let Some(Span::Plain(first)) = text.0.first_mut() {
            *first = first["Table:".len()..].trim_start().to_owned();
        }
        table.id += &take_name(&mut text, "tbl:").unwrap_or_default();
        table.caption = text;
    };
    let mut joined: Vec<Block> = Vec::new();
    for block in blocks {
        match (joined.pop(), block) {
            (Some(Block::Table(mut table)), Block::Paragraph { text })
            | (Some(Block::Paragraph { text }), Block::Table(mut table))
                if is_caption(&text) && table.caption.is_empty() =>
            {
                caption(&mut table, text);
                joined.push(Block::Table(table));
            }
            (before, block) => joined.extend(before.into_iter().chain([block])),
        }
    }
    joined
}

/// Puts what follows each heading under it. What precedes the first gets a heading of its own.
fn nest(flat: Vec<Block>) -> Vec<Block> {
    let mut sections: Vec<Block> = Vec::new();
    if flat.first().is_some_and(|first| !matches!(first, Block::Section(_))) {
        let section = Section::new("commentary", phrase!("narrative.heading").into(), Vec::new());
        sections.push(Block::Section(Section {
            level: usize::MAX - 1,
            is_narrative: true,
            ..section
        }));
    }
    for block in flat {
        place(&mut sections, block);
    }
    sections
}

fn place(blocks: &mut Vec<Block>, block: Block) {
    let level = if let Block::Section(section) = &block { section.level } else { usize::MAX };
    match blocks.last_mut() {
        Some(Block::Section(open)) if open.level < level => place(&mut open.blocks, block),
        _ => blocks.push(block),
    }
}
