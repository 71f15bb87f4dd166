//! A line of text as HTML.

use super::{Span, Style, Text};
use crate::report::numbers::tag_superscripts;

impl Text {
    pub fn html(&self) -> String {
        self.0.iter().map(print_span).collect()
    }
}

fn print_span(span: &Span) -> String {
    match span {
        Span::Plain(text) => {
            // A number is never broken across lines.
            let joined = text.replace(" × 10", "\u{a0}×\u{a0}10").replace("> 99", ">\u{a0}99");
            let mut out = String::new();
            tag_superscripts(
                &escape(&joined.replace("< 0.", "<\u{a0}0.")),
                ["<sup>", "</sup>"],
                &mut out,
            );
            out
        }
        Span::Code(code) => format!("<code>{}</code>", escape(code)),
        Span::Styled(style, text) => {
            let tag = match style {
                Style::Strong => "strong",
                Style::Emphasis => "em",
                Style::Struck => "del",
                Style::Subscript => "sub",
                Style::Superscript => "sup",
                Style::Aside => return format!(" <small>{}</small>", text.html()),
                Style::Badge(tone) => {
                    return format!("<b class=\"badge {tone}\">{}</b>", text.html());
                }
            };
            format!("<{tag}>{}</{tag}>", text.html())
        }
        Span::Link { to, text } => format!("<a href=\"{}\">{}</a>", escape(to), text.html()),
        Span::Reference { id, label } => {
            format!("<a href=\"#{id}\">{}</a>", label.replace(' ', "\u{a0}"))
        }
        Span::Math { mathml, .. } => mathml.clone(),
        Span::Footnote(number) => format!("<sup><a href=\"#note-{number}\">{number}</a></sup>"),
        Span::Break => "<br>".to_owned(),
    }
}

fn escape(text: &str) -> String {
    let mut out = Vec::with_capacity(text.len());
    tera::escape_html(text, &mut out).expect("writing to memory cannot fail");
    String::from_utf8(out).expect("escaping keeps UTF-8")
}
