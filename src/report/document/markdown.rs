//! A line of text as Markdown that means the same to GitHub and to pandoc.

use super::{Span, Style, Text};

impl Text {
    pub fn markdown(&self) -> String {
        let mut line = String::new();
        for (place, span) in self.0.iter().enumerate() {
            line += &print_span(span);
            // With no colour around it, a badge needs a colon to part it from the words that follow.
            if let (Span::Styled(Style::Badge(_), _), Some(Span::Plain(_))) =
                (span, self.0.get(place + 1))
            {
                line.push(':');
            }
        }
        line
    }
}

fn print_span(span: &Span) -> String {
    match span {
        Span::Plain(text) => escape(text),
        // Inside a table these would end the cell or the code, and outside one they cannot be escaped.
        Span::Code(code) if code.contains(['|', '`']) || code.trim().is_empty() => escape(code),
        Span::Code(code) => format!("`{code}`"),
        Span::Styled(style, text) => {
            let [open, close] = match style {
                Style::Strong | Style::Badge(_) => ["**"; 2],
                Style::Emphasis => ["*"; 2],
                Style::Struck => ["~~"; 2],
                Style::Subscript => ["<sub>", "</sub>"],
                Style::Superscript => ["<sup>", "</sup>"],
                Style::Aside => [" (", ")"],
            };
            match text.markdown().trim() {
                "" => String::new(),
                inside => format!("{open}{inside}{close}"),
            }
        }
        Span::Link { to, text } => format!("[{}]({to})", text.markdown()),
        Span::Reference { id, label } => format!("[{label}](#{id})"),
        Span::Math { tex, is_display, .. } => {
            // A reader without maths must find no markup in it, and a table no bar.
            let replacements = [
                ("\\|", "\\Vert "),
                ("|", "\\vert "),
                ("<", "\\lt "),
                (">", "\\gt "),
                ("`", "'"),
                ("](", "] ("),
            ];
            let mut tex = tex.clone();
            for (from, to) in replacements {
                tex = tex.replace(from, to);
            }
            let fence = if *is_display { "$$" } else { "$" };
            format!("{fence}{}{fence}", tex.trim())
        }
        Span::Footnote(number) => format!("[^{number}]"),
        Span::Break => "<br>".to_owned(),
    }
}

/// Escapes what could be markup where it stands, and no more, so that the source stays readable.
fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    let mut before = None;
    while let Some(character) = characters.next() {
        let after = characters.peek().copied();
        let is_markup = match character {
            '\\' | '`' | '*' | '[' | ']' | '|' | '~' | '$' | '#' | '@' | '^' | '{' => true,
            '_' => ![before, after].iter().all(|c| c.is_some_and(char::is_alphanumeric)),
            '<' | '&' => after != Some(' '),
            '!' => after.is_none(),
            _ => false,
        };
        match character {
            // Some converters know no backslash escape for it.
            '<' if is_markup => out.push_str("&lt;"),
            _ if is_markup => out.extend(['\\', character]),
            _ => out.push(character),
        }
        before = Some(character);
    }
    out
}

/// Escapes what would make a paragraph a quotation, a list or a rule.
pub fn guard_line_start(line: &str) -> String {
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = line.len() - after_digits.len();
    let is_markup = match digits {
        0 => line.starts_with(['>', '-', '+', '=', ':', '%']),
        _ => matches!(after_digits.as_bytes(), [b'.' | b')'] | [b'.' | b')', b' ', ..]),
    };
    if is_markup { format!("{}\\{after_digits}", &line[..digits]) } else { line.to_owned() }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn any_text_reads_back_as_itself(typed in r"[!-/:-@\[-`{-~a1]([ -/:-@\[-`{-~a1]{0,12}[!-/a1])?") {
            let source = guard_line_start(&Text::from(&typed).markdown());
            let mut read = String::new();
            for event in Parser::new_ext(&source, Options::ENABLE_TABLES | Options::ENABLE_MATH | Options::ENABLE_STRIKETHROUGH) {
                match event {
                    Event::Text(text) => read.push_str(&text),
                    Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                    other => prop_assert!(false, "{source} has {other:?}"),
                }
            }
            prop_assert_eq!(read, typed);
        }
    }
}
