//! A report as data, written once and printed as HTML and as Markdown.
//!
//! It has no place for raw markup, so nothing that is put into it can break or hide the rest.

mod drawing;
mod html;
mod markdown;
mod numbering;
mod table;
mod text;

use serde::Serialize;
use serde::ser::{SerializeStruct, Serializer};

pub use drawing::{Drawing, Panel};
pub use markdown::guard_line_start;
pub use numbering::{Misnumbered, cited_ids, number, walk};
pub use table::{Align, Cell, Table};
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

    /// A numbered figure. `alt` says what it shows to somebody who cannot see it.
    pub fn figure(id: &str, drawing: Drawing, caption: impl Into<Text>, alt: &str) -> Self {
        Self::Figure(Figure::new(id, Picture::Drawn(drawing), caption.into(), alt))
    }

    /// Visits this block and all inside it, in reading order, with the number of sections around each.
    fn walk(&mut self, depth: usize, visit: &mut impl FnMut(&mut Block, usize)) {
        visit(self, depth);
        let (inside, depth) = match self {
            Self::Section(section) => (std::slice::from_mut(&mut section.blocks), depth + 1),
            Self::Quote { blocks } | Self::Footnote { blocks, .. } => {
                (std::slice::from_mut(blocks), depth)
            }
            Self::List { items, .. } => (items.as_mut_slice(), depth),
            _ => return,
        };
        inside.iter_mut().flatten().for_each(|block| block.walk(depth, visit));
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
        let (label, stem) = Default::default();
        Self { id: format!("fig-{id}"), label, stem, picture, caption, alt: alt.into() }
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

/// A control that steps through values which the engine computed.
#[derive(Serialize)]
pub struct Slider {
    /// The figure on which it moves a cursor.
    pub figure: String,
    /// JSON: for each step, its texts and the cursor's place.
    pub steps: String,
    pub last: usize,
    /// The steps of the range's low end, the declared value and the high end.
    pub marks: [usize; 3],
    pub range: Text,
    /// Each hypothesis and the odds, with their extremes over the declared ranges.
    pub rows: Vec<[Text; 2]>,
}

/// A template gets each text ready for its own format.
impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Text", 3)?;
        fields.serialize_field("html", &self.html())?;
        fields.serialize_field("md", self.markdown().trim())?;
        fields.serialize_field("plain", &self.plain())?;
        fields.end()
    }
}

/// A control that shows each row of the table of findings at another p12.
#[derive(Serialize)]
pub struct FindingsSlider {
    /// JSON: each step's p12, and each row's H4 at every step.
    pub data: String,
    pub last: usize,
    /// The steps of the range's low end, the declared value and the high end.
    pub marks: [usize; 3],
    pub range: Text,
    pub row_count: String,
    /// Whether some pairs have priors of their own, and so other ranges.
    pub pairs_differ: bool,
}

/// Lower-case letters, digits and hyphens: safe as an anchor and in a file name.
pub fn slug(text: &str) -> String {
    const LONGEST: usize = 80;
    let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut slug = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    slug.truncate(LONGEST);
    slug
}
