//! A report as data, written once and printed as HTML and as Markdown.
//!
//! It has no place for raw markup, so nothing that is put into it can break or hide the rest.

mod drawing;
mod html;
mod markdown;
mod numbering;
mod slider;
mod table;
mod text;

use serde::Serialize;

pub use drawing::{Drawing, Panel};
pub use markdown::guard_line_start;
pub use numbering::{Misnumbered, cited_ids, number, walk};
pub use slider::{FindingsSlider, Slider, SliderTrack};
pub(crate) use table::row;
pub use table::{Align, ColumnHeader, DASH, Table, TableCell, TableRow};
pub(crate) use text::text;
pub use text::{Span, Style, Text, is_printable};

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Block {
    Section(Section),
    Paragraph {
        text: Text,
    },
    /// The answer, in larger type.
    Lead {
        text: Text,
    },
    /// Something that a reader must not skip.
    Caution {
        text: Text,
    },
    /// Numbered from `start`, if there is one.
    List {
        start: Option<u64>,
        items: Vec<Vec<Block>>,
    },
    Quote {
        blocks: Vec<Block>,
    },
    Code {
        language: String,
        fence: String,
        text: String,
    },
    Table(Table),
    Figure(Figure),
    Rule,
    Footnote {
        number: usize,
        blocks: Vec<Block>,
    },
    /// It repeats `sensitivity.tsv`, so only the HTML has it.
    Slider(Slider),
    /// Like `Slider`, it is only in the HTML.
    FindingsSlider(FindingsSlider),
}

impl Block {
    pub fn paragraph(text: impl Into<Text>) -> Self {
        Self::Paragraph { text: text.into() }
    }

    pub fn code(language: &str, code: &str) -> Self {
        let is_kept = |c: &char| matches!(c, '\n' | '\t') || text::is_printable(*c);
        let text: String = code.trim_end().chars().filter(is_kept).collect();
        let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let language = language.chars().take_while(char::is_ascii_alphanumeric).collect();
        Self::Code { language, fence: "`".repeat(longest_run.max(2) + 1), text }
    }

    /// Visits this block and all inside it, in reading order, with the number of sections around each.
    fn walk(&mut self, depth: usize, visit: &mut dyn FnMut(&mut Block, usize)) {
        visit(self, depth);
        let (inside, depth) = match self {
            Self::Section(section) => (std::slice::from_mut(&mut section.blocks), depth + 1),
            Self::Quote { blocks } | Self::Footnote { blocks, .. } => {
                (std::slice::from_mut(blocks), depth)
            }
            Self::List { items, .. } => (items.as_mut_slice(), depth),
            _ => return,
        };
        for block in inside.iter_mut().flatten() {
            block.walk(depth, visit);
        }
    }
}

#[derive(Serialize)]
pub struct Section {
    pub id: String,
    pub title: Text,
    /// The title in the table of contents.
    pub short_title: Text,
    /// 2 for a section directly under the report's title.
    pub level: usize,
    pub blocks: Vec<Block>,
    /// Written by the authors, and not by the program.
    pub is_narrative: bool,
}

impl Section {
    pub fn new(id: &str, title: Text, blocks: Vec<Block>) -> Self {
        let short_title = title.plain().into();
        Self { id: id.to_owned(), title, short_title, level: 2, blocks, is_narrative: false }
    }
}

#[derive(Serialize)]
pub struct Figure {
    pub id: String,
    /// `Figure S1`, once numbered.
    pub label: String,
    /// The path in the output folder without its extension, once numbered.
    pub stem: String,
    pub picture: Picture,
    pub caption: Text,
    pub alt: Text,
}

impl Figure {
    pub fn new(id: &str, picture: Picture, caption: Text, alt: &str) -> Self {
        Self {
            id: format!("fig-{id}"),
            label: String::new(),
            stem: String::new(),
            picture,
            caption,
            alt: alt.into(),
        }
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Picture {
    Drawn(Drawing),
    /// An image of the authors'.
    Supplied {
        extension: &'static str,
        data_url: String,
        #[serde(skip)]
        bytes: Vec<u8>,
    },
}

/// Lower-case letters, digits and hyphens: safe as an anchor and in a file name.
pub fn slug(text: &str) -> String {
    const LONGEST: usize = 80;
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    slug.truncate(LONGEST);
    slug
}
