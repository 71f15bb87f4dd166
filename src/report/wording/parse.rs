//! A template's Markdown becomes blocks of the document.

use std::iter::Peekable;

use pulldown_cmark::{CowStr, Event, Options, Parser, Tag, TagEnd, TextMergeStream};

use super::quoting::unquote;
use crate::report::document::{Align, Block, ColumnHeader, Section, Span, Style, Text, slug};

struct Markdown<'m> {
    events: Peekable<TextMergeStream<'m, Parser<'m>>>,
    placed: Vec<(&'static str, Vec<Block>)>,
    /// Whether the last `@place` put anything there, for the `@alt` or `@columns` that may follow.
    has_placed: bool,
}

pub fn blocks(markdown: &str, placed: Vec<(&'static str, Vec<Block>)>) -> Vec<Block> {
    Markdown::new(markdown, placed).blocks(0)
}

pub fn text(markdown: &str) -> Text {
    let mut markdown = Markdown::new(markdown, Vec::new());
    markdown.events.next();
    markdown.inline()
}

impl<'m> Markdown<'m> {
    fn new(markdown: &'m str, placed: Vec<(&'static str, Vec<Block>)>) -> Self {
        let parser = Parser::new_ext(markdown, Options::ENABLE_HEADING_ATTRIBUTES);
        Self { events: TextMergeStream::new(parser).peekable(), placed, has_placed: false }
    }

    /// Up to the end of the enclosing tag, or the next heading of this level or above.
    fn blocks(&mut self, level: usize) -> Vec<Block> {
        let is_inside = |event: &Event<'_>| match event {
            Event::Start(Tag::Heading { level: next, .. }) => *next as usize > level,
            other => !matches!(other, Event::End(_)),
        };
        let mut blocks = Vec::new();
        loop {
            // The items of a tight list hold text with no paragraph around it.
            self.paragraph(&mut blocks);
            match self.events.next_if(is_inside) {
                None => return blocks,
                Some(Event::Start(Tag::Heading { level, id, .. })) => {
                    let title = self.enclosed();
                    let id = id.map_or_else(|| slug(&title.plain()), |id| unquote(&id));
                    blocks.push(Block::Section(Section::new(
                        &id,
                        title,
                        self.blocks(level as usize),
                    )));
                    continue;
                }
                Some(Event::Start(Tag::BlockQuote(_))) => {
                    blocks.extend(self.blocks(0).into_iter().map(as_caution));
                }
                Some(Event::Start(Tag::List(start))) => {
                    let mut items = Vec::new();
                    while self.events.next_if_eq(&Event::Start(Tag::Item)).is_some() {
                        items.push(self.blocks(0));
                        self.events.next();
                    }
                    blocks.push(Block::List { start, items });
                }
                Some(_) => self.paragraph(&mut blocks),
            }
            self.events.next();
        }
    }

    /// Running text, which may open with `@place(name)`, `@columns`, `@alt` or `@lead`.
    fn paragraph(&mut self, blocks: &mut Vec<Block>) {
        let placed = blocks.last_mut().filter(|_| self.has_placed);
        match self.directive().as_deref() {
            None => {
                let text = self.inline();
                if !text.is_empty() {
                    blocks.push(Block::Paragraph { text });
                }
            }
            Some("@lead") => blocks.push(Block::Lead { text: self.inline() }),
            Some("@alt") => {
                let alt = self.inline();
                if let Some(Block::Figure(figure)) = placed {
                    figure.alt = alt;
                }
            }
            Some("@columns") => {
                let columns = self.columns();
                if let Some(Block::Table(table)) = placed {
                    assert_eq!(columns.len(), table.rows[0].len(), "the headers of {}", table.id);
                    table.columns = columns;
                }
            }
            Some(place) => blocks.append(&mut self.place(place)),
        }
    }

    /// The blocks that were supplied for `@place(name)`, with the caption that follows it.
    fn place(&mut self, directive: &str) -> Vec<Block> {
        let name = directive.trim_start_matches("@place(").trim_end_matches(')');
        let supplied = self.placed.iter_mut().find(|(known, _)| *known == name);
        let (_, supplied) = supplied.unwrap_or_else(|| panic!("nothing fills {directive}"));
        let mut blocks = std::mem::take(supplied);
        self.has_placed = !blocks.is_empty();
        let caption = self.inline();
        match blocks.first_mut() {
            _ if caption.is_empty() => {}
            Some(Block::Figure(figure)) => figure.caption = caption,
            Some(Block::Table(table)) => table.caption = caption,
            _ => {}
        }
        blocks
    }

    /// `Name | Count:` is a column of words and a column that is aligned to the right. A bar or a
    /// colon in a fact is still quoted here, and so means nothing.
    fn columns(&mut self) -> Vec<ColumnHeader> {
        let mut line = String::new();
        while let Some(event) = self.events.next_if(|it| *it != Event::End(TagEnd::Paragraph)) {
            line += if let Event::Text(words) = &event { words } else { " " };
        }
        let header = |typed: &str| match typed.trim().strip_suffix(':') {
            Some(title) => ColumnHeader { title: unquote(title).into(), align: Align::Right },
            None => ColumnHeader { title: unquote(typed.trim()).into(), align: Align::Left },
        };
        line.split('|').map(header).collect()
    }

    fn directive(&mut self) -> Option<String> {
        let Some(Event::Text(opening)) = self.events.peek_mut() else { return None };
        if !opening.starts_with('@') {
            return None;
        }
        let (directive, rest) = opening.split_once(' ').unwrap_or((opening, ""));
        let directive = unquote(directive);
        *opening = CowStr::from(rest.to_owned());
        Some(directive)
    }

    /// Up to and including the end of the enclosing tag.
    fn enclosed(&mut self) -> Text {
        let text = self.inline();
        self.events.next();
        text
    }

    fn inline(&mut self) -> Text {
        let is_inline = |event: &Event<'_>| match event {
            Event::Start(tag) => matches!(tag, Tag::Emphasis | Tag::Strong | Tag::Link { .. }),
            other => !matches!(other, Event::End(_) | Event::Rule),
        };
        let mut text = Text::default();
        while let Some(event) = self.events.next_if(is_inline) {
            match event {
                Event::Text(plain) | Event::InlineHtml(plain) => text.push(unquote(&plain)),
                Event::Code(code) => text.push(Text::code(&unquote(&code))),
                Event::Start(Tag::Strong) => text.push(Text::strong(self.enclosed())),
                Event::Start(Tag::Link { dest_url, .. }) => {
                    text.push(link(&unquote(&dest_url), self.enclosed()));
                }
                Event::Start(_) => text.push(Text::styled(Style::Emphasis, self.enclosed())),
                Event::HardBreak => text.push(Span::Break),
                _ if text.is_empty() || self.is_before_punctuation() => {}
                _ => text.push(" "),
            }
        }
        text
    }

    /// A template's line may start with the punctuation that ends the words of the line before.
    fn is_before_punctuation(&mut self) -> bool {
        matches!(self.events.peek(), Some(Event::Text(next)) if next.starts_with(['.', ',', ';', ':', ')']))
    }
}

fn as_caution(block: Block) -> Block {
    match block {
        Block::Paragraph { text } => Block::Caution { text },
        other => other,
    }
}

fn link(address: &str, text: Text) -> Text {
    match address.strip_prefix('#') {
        Some(id) if text.is_empty() => Text::reference(id),
        _ => Text::link(address, text),
    }
}
