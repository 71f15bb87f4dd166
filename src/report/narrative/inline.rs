//! Running text: emphasis, links, maths, images and references. Raw HTML stays text.

use std::iter::Peekable;

use indexmap::IndexSet;
use pulldown_cmark::{Event, LinkType, Parser, Tag, TextMergeStream};

use super::file::NarrativeFile;
use super::sealed::{SealedTexts, unhidden};
use super::{Narratives, image, math};
use crate::diagnostic::{Diagnostic, Result};
use crate::report::document::{Block, Figure, Span, Style, Text};

/// The only HTML that means anything, and only without attributes.
const STYLE_TAGS: [(&str, Style); 6] = [
    ("sub", Style::Subscript),
    ("sup", Style::Superscript),
    ("i", Style::Emphasis),
    ("em", Style::Emphasis),
    ("b", Style::Strong),
    ("strong", Style::Strong),
];
const MOST_WARNINGS: usize = 20;
const DEEPEST: usize = 8;

pub struct InlineReader<'r> {
    pub events: Peekable<TextMergeStream<'r, Parser<'r>>>,
    pub file: &'r NarrativeFile,
    pub sealed_texts: &'r SealedTexts,
    pub all: &'r mut Narratives,
    /// Images met in running text, which follow it as figures.
    pub figures: Vec<Block>,
    /// The labels of footnotes, in the order of their first use.
    pub cited: IndexSet<String>,
}

impl InlineReader<'_> {
    pub fn check_depth(&self, depth: usize) -> Result<()> {
        if depth <= DEEPEST {
            return Ok(());
        }
        Err(Diagnostic::new(format!(
            "lists, quotations or emphasis are nested past the limit of {DEEPEST}"
        ))
        .in_file(&self.file.path.full)
        .remedy("flatten them"))
    }

    /// Up to and including the end of the enclosing tag.
    pub fn enclosed(&mut self, depth: usize) -> Result<Text> {
        let text = self.text(depth)?;
        self.events.next();
        Ok(text)
    }

    /// Up to the end of the enclosing tag, or the start of a block.
    pub fn text(&mut self, depth: usize) -> Result<Text> {
        self.text_until(None, depth)
    }

    fn text_until(&mut self, closing: Option<&str>, depth: usize) -> Result<Text> {
        self.check_depth(depth)?;
        let mut text = Text::default();
        while let Some(event) = self.events.next_if(is_inline) {
            let more = match event {
                Event::InlineHtml(tag)
                    if closing.is_some_and(|closing| tag.eq_ignore_ascii_case(closing)) =>
                {
                    break;
                }
                Event::InlineHtml(tag) => self.html(&tag, depth)?,
                Event::Text(plain) => self.with_references(&plain),
                Event::Code(code) => Text::code(&self.sealed_texts.open(&code)),
                Event::InlineMath(tex) => self.math(&tex, false)?,
                Event::DisplayMath(tex) => self.math(&tex, true)?,
                Event::FootnoteReference(label) => self.footnote(label.to_lowercase()),
                Event::HardBreak => Span::Break.into(),
                Event::Start(tag) => self.span(tag, depth + 1)?,
                _ => " ".into(),
            };
            text.push(more);
        }
        Ok(text)
    }

    fn span(&mut self, tag: Tag<'_>, depth: usize) -> Result<Text> {
        let inside = self.enclosed(depth)?;
        Ok(match tag {
            Tag::Strong => Text::strong(inside),
            Tag::Strikethrough => Text::styled(Style::Struck, inside),
            Tag::Link { link_type: LinkType::Email, dest_url, .. } => {
                Text::link(&format!("mailto:{dest_url}"), inside)
            }
            Tag::Link { dest_url, .. } => self.link(&self.sealed_texts.open(&dest_url), inside),
            Tag::Image { dest_url, title, .. } => self.figure(
                &self.sealed_texts.open(&dest_url),
                inside,
                &self.sealed_texts.open(&title),
            )?,
            _ => Text::styled(Style::Emphasis, inside),
        })
    }

    fn link(&mut self, address: &str, text: Text) -> Text {
        let scheme =
            address.split(['/', '?', '#']).next().and_then(|start| Some(start.split_once(':')?.0));
        if scheme.is_none_or(|scheme| {
            ["http", "https", "ftp", "mailto"].contains(&scheme.to_lowercase().as_str())
        }) {
            return Text::link(address, text);
        }
        self.warn(
            Diagnostic::new("this link is left as text")
                .remedy("link to an https: or mailto: address, or to #a-heading"),
            address,
        );
        text
    }

    /// Sets an image aside as a figure, and gives the text after its name.
    fn figure(&mut self, address: &str, caption: Text, alt: &str) -> Result<Text> {
        let picture = image::load(address, self.file, self.all)
            .map_err(|error| self.file.locate_text(error, address))?;
        let after = match self.events.next_if(|event| matches!(event, Event::Text(_))) {
            Some(Event::Text(text)) => text.chars().map(unhidden).collect(),
            _ => String::new(),
        };
        let named = after
            .trim_start()
            .strip_prefix("{#fig:")
            .and_then(|rest| rest.split_once('}'))
            .filter(|(name, _)| is_name(name));
        let (name, rest) = named.unwrap_or(("", &after));
        let alt = if alt.is_empty() { caption.plain() } else { alt.to_owned() };
        self.figures.push(Block::Figure(Figure::new(name, picture, caption, &alt)));
        Ok(self.with_references(rest))
    }

    fn math(&self, tex: &str, is_display: bool) -> Result<Text> {
        math::span(tex, is_display).map(Text::from).map_err(|error| {
            let typed = opening_as_typed(tex);
            let after_dollar = format!("${typed}");
            let culprit = if self.file.text.contains(&after_dollar) { after_dollar } else { typed };
            self.file.locate_text(error, &culprit)
        })
    }

    fn footnote(&mut self, label: String) -> Text {
        let (index, _) = self.cited.insert_full(label);
        Span::Footnote(self.all.footnotes.len() + index + 1).into()
    }

    fn html(&mut self, tag: &str, depth: usize) -> Result<Text> {
        let name = tag.trim_start_matches('<').trim_end_matches(['>', '/', ' ']).to_lowercase();
        if let Some(&(_, style)) = STYLE_TAGS.iter().find(|(known, _)| *known == name) {
            return Ok(Text::styled(
                style,
                self.text_until(Some(&format!("</{name}>")), depth + 1)?,
            ));
        }
        if name == "br" {
            return Ok(Span::Break.into());
        }
        let html = without_comments(tag);
        if !html.is_empty() && !html.starts_with("</") {
            self.warn_of_html(&html);
        }
        Ok(self.sealed_texts.open(&html).into())
    }

    /// Turns `@fig:name` and `@tbl:name` into references. A printed value's `@` is still quoted, so it makes none.
    fn with_references(&self, mut rest: &str) -> Text {
        let mut text = Text::default();
        let is_reference = |after: &str| after.starts_with("@fig:") || after.starts_with("@tbl:");
        while let Some((at, _)) = rest.match_indices('@').find(|(at, _)| is_reference(&rest[*at..]))
        {
            let (before, kind, after) = (&rest[..at], &rest[at + 1..at + 4], &rest[at + 5..]);
            let name = after[..after.find(|c| !is_in_name(c)).unwrap_or(after.len())]
                .trim_end_matches(['-', '_']);
            let after = &after[name.len()..];
            let (before, after) =
                before.strip_suffix('[').zip(after.strip_prefix(']')).unwrap_or((before, after));
            text.push(self.sealed_texts.open(before));
            text.push(Text::reference(&format!("{kind}-{name}")));
            rest = after;
        }
        text.push(self.sealed_texts.open(rest));
        text
    }

    pub fn warn_of_html(&mut self, html: &str) {
        let cause = if html.contains("<!--") {
            "this comment is never closed, so it is printed as text"
        } else {
            "raw HTML is printed as text"
        };
        let warning = Diagnostic::new(cause).remedy(
            "use Markdown; only <sub>, <sup>, <i>, <b>, <br> and closed comments are understood",
        );
        self.warn(warning, &opening_as_typed(html));
    }

    fn warn(&mut self, warning: Diagnostic, culprit: &str) {
        if self.all.warnings.len() < MOST_WARNINGS {
            self.all.warnings.push(self.file.locate_text(warning.into_warning(), culprit));
        }
    }
}

/// The start of a text, up to the end of its line or the first value that an expression printed.
fn opening_as_typed(text: &str) -> String {
    text.trim_start().chars().map(unhidden).take_while(|c| c.is_ascii() && *c != '\n').collect()
}

fn is_inline(event: &Event<'_>) -> bool {
    match event {
        Event::Start(tag) => matches!(
            tag,
            Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. } | Tag::Image { .. }
        ),
        other => !matches!(other, Event::End(_) | Event::Rule),
    }
}

fn is_in_name(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '-' | '_')
}

fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(is_in_name)
}

/// Removes `{#name}` or `{#tbl:name}` from the end of a text, and gives the name.
pub fn take_name(text: &mut Text, kind: &str) -> Option<String> {
    let Span::Plain(last) = text.0.last_mut()? else { return None };
    let (before, name) = last.trim_end().strip_suffix('}')?.rsplit_once("{#")?;
    let name = name.strip_prefix(kind).filter(|name| is_name(name))?.to_owned();
    last.truncate(before.trim_end().len());
    Some(name)
}

pub fn without_comments(mut html: &str) -> String {
    let mut kept = String::new();
    while let Some((before, comment)) = html.split_once("<!--")
        && let Some((_, after)) = comment.split_once("-->")
    {
        kept += before;
        html = after;
    }
    kept + html
}
