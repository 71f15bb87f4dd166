//! A line of text with emphasis, links and references. A string put into it is only ever text.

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
    /// A remark under the main text of a cell.
    Aside,
    /// In the colour of this verdict.
    Badge(&'static str),
}

impl Text {
    pub fn styled(style: Style, text: impl Into<Text>) -> Self {
        Span::Styled(style, text.into()).into()
    }

    pub fn strong(text: impl Into<Text>) -> Self {
        Self::styled(Style::Strong, text)
    }

    pub fn code(code: &str) -> Self {
        Span::Code(on_one_line(code)).into()
    }

    /// A link to `#id` or to an address.
    pub fn link(to: &str, text: impl Into<Text>) -> Self {
        let encode = |byte: u8| {
            if byte.is_ascii_alphanumeric() || b"#%&+,-./:;=?@_~".contains(&byte) {
                char::from(byte).to_string()
            } else {
                format!("%{byte:02X}")
            }
        };
        Span::Link { to: to.bytes().map(encode).collect(), text: text.into() }.into()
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

    pub(super) fn each_reference(&mut self, visit: &mut impl FnMut(&str, &mut String)) {
        for span in &mut self.0 {
            match span {
                Span::Reference { id, label } => visit(id, label),
                Span::Styled(_, text) | Span::Link { text, .. } => text.each_reference(visit),
                _ => {}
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
        parts.into_iter().for_each(|part| whole.push(part));
        whole
    }
}
