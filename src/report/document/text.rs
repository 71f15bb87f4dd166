//! A line of text with emphasis, links and references. A string put into it is only ever text.

use serde::ser::{Serialize, SerializeStruct, Serializer};

/// Joins strings and [`Text`]s: `text!["H4 is ", Text::strong(value), "."]`.
macro_rules! text {
    ($($part:expr),* $(,)?) => {
        <$crate::report::document::Text as FromIterator<_>>::from_iter([$($crate::report::document::Text::from($part)),*])
    };
}
pub(crate) use text;

#[derive(Clone, Debug, Default)]
pub struct Text(pub Vec<Span>);

#[derive(Clone, Debug)]
pub enum Span {
    Plain(String),
    Code(String),
    Styled(Style, Text),
    Link {
        to: String,
        text: Text,
    },
    /// To a figure or a table, whose label is filled in when they are numbered.
    Reference {
        id: String,
        label: String,
    },
    Math {
        tex: String,
        mathml: String,
        is_display: bool,
    },
    Footnote(usize),
    Break,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    Strong,
    Emphasis,
    Struck,
    Subscript,
    Superscript,
    Aside,
    /// In the colour of this conclusion.
    Badge(&'static str),
}

impl Text {
    pub fn styled(style: Style, text: impl Into<Text>) -> Self {
        Span::Styled(style, text.into()).into()
    }

    pub fn strong(text: impl Into<Text>) -> Self {
        Self::styled(Style::Strong, text)
    }

    /// A remark under the main text of a cell.
    pub fn aside(text: impl Into<Text>) -> Self {
        Self::styled(Style::Aside, text)
    }

    pub fn code(code: &str) -> Self {
        Span::Code(on_one_line(code)).into()
    }

    /// A link to `#id` or to an address.
    pub fn link(to: &str, text: impl Into<Text>) -> Self {
        let mut address = String::with_capacity(to.len());
        for byte in to.bytes() {
            if byte.is_ascii_alphanumeric() || b"#%&+,-./:;=?@_~".contains(&byte) {
                address.push(char::from(byte));
            } else {
                address += percent_encoding::percent_encode_byte(byte);
            }
        }
        Span::Link { to: address, text: text.into() }.into()
    }

    /// `Figure S1` or `Table S1`, for `fig-ID` or `tbl-ID`.
    pub fn reference(id: &str) -> Self {
        Span::Reference { id: id.to_owned(), label: String::new() }.into()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn push(&mut self, more: impl Into<Text>) {
        for span in more.into().0 {
            match (self.0.last_mut(), span) {
                (Some(Span::Plain(last)), Span::Plain(next)) => last.push_str(&next),
                (_, span) => self.0.push(span),
            }
        }
    }

    /// Without any markup.
    pub fn plain(&self) -> String {
        let plain = |span: &Span| match span {
            Span::Plain(text) | Span::Code(text) => text.clone(),
            Span::Reference { label: text, .. } | Span::Math { tex: text, .. } => text.clone(),
            Span::Styled(_, text) | Span::Link { text, .. } => text.plain(),
            Span::Footnote(_) => String::new(),
            Span::Break => " ".to_owned(),
        };
        self.0.iter().map(plain).collect()
    }

    /// Visits each span, and then those inside it.
    pub(super) fn walk(&mut self, visit: &mut dyn FnMut(&mut Span)) {
        for span in &mut self.0 {
            visit(span);
            if let Span::Styled(_, text) | Span::Link { text, .. } = span {
                text.walk(visit);
            }
        }
    }
}

/// Not a control character, nor one that reverses the text after it.
pub fn is_printable(character: char) -> bool {
    !character.is_control()
        && !matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

fn on_one_line(text: &str) -> String {
    text.chars().map(|c| if is_printable(c) { c } else { ' ' }).collect()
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

impl From<Span> for Text {
    fn from(span: Span) -> Self {
        Self(vec![span])
    }
}

impl From<&str> for Text {
    fn from(text: &str) -> Self {
        if text.is_empty() { Self::default() } else { Span::Plain(on_one_line(text)).into() }
    }
}

impl From<&String> for Text {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl FromIterator<Text> for Text {
    fn from_iter<I: IntoIterator<Item = Text>>(parts: I) -> Self {
        let mut whole = Self::default();
        for part in parts {
            whole.push(part);
        }
        whole
    }
}
