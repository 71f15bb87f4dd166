//! LaTeX becomes MathML.

use pulldown_latex::config::DisplayMode;
use pulldown_latex::event::{Content, Event};
use pulldown_latex::{Parser, ParserError, RenderConfig, Storage, push_mathml};

use super::sealed::{is_sealed, unhidden, unquoted};
use crate::diagnostic::{Diagnostic, Result};
use crate::report::document::{Span, is_printable};

const LONGEST_FORMULA: usize = 4_000;
/// A macro can expand without bound, and means something else to each Markdown viewer.
const DEFINITIONS: [&str; 6] =
    ["def", "let", "futurelet", "newcommand", "renewcommand", "providecommand"];

pub fn span(source: &str, is_display: bool) -> Result<Span> {
    let refuse = |cause: &str, remedy: &str| Err(Diagnostic::new(cause).remedy(remedy));
    if source.chars().any(is_sealed) {
        return refuse(
            "a posterior cannot stand inside maths, where its range could be hidden",
            "close the formula first, as in $H_4$ = {{ r.h4 }}",
        );
    }
    let tex = on_one_line(source);
    if tex.len() > LONGEST_FORMULA {
        return refuse(
            &format!("the formula is past the limit of {LONGEST_FORMULA} bytes"),
            "split it, or check its closing $",
        );
    }
    let mut commands = tex
        .split('\\')
        .skip(1)
        .filter_map(|rest| rest.split(|c: char| !c.is_ascii_alphabetic()).next());
    if commands.any(|command| DEFINITIONS.contains(&command)) {
        return refuse("a formula cannot define a macro", "write the formula out");
    }
    let storage = Storage::new();
    let events: Vec<Event<'_>> =
        Parser::new(&tex, &storage).collect::<Result<_, _>>().map_err(|error| {
            let report = error.to_string();
            let cause =
                report.lines().next().unwrap_or_default().trim_start_matches("parsing error: ");
            Diagnostic::new(format!("cannot read the formula: {cause}"))
                .remedy("correct the LaTeX, or write \\$ for a dollar sign")
        })?;
    // The MathML writer escapes text, but neither the name of an operator nor a lone symbol.
    let is_unsafe_name = |event: &Event<'_>| match event {
        Event::Content(Content::Function(name)) => name.contains(['<', '>', '&']),
        _ => false,
    };
    if events.iter().any(is_unsafe_name) {
        return refuse("the name of an operator cannot hold <, > or &", "use \\text{…}");
    }
    let display_mode = if is_display { DisplayMode::Block } else { DisplayMode::Inline };
    let mut mathml = String::new();
    push_mathml(
        &mut mathml,
        events.into_iter().map(Ok::<_, ParserError>),
        RenderConfig { display_mode, ..RenderConfig::default() },
    )
    .map_err(|error| Diagnostic::new(format!("cannot set the formula: {error}")))?;
    let mathml = mathml.replace("<</", "&lt;</").replace("<\u{338}", "&lt;\u{338}");
    Ok(Span::Math { tex, mathml, is_display })
}

/// Without comments, and with each printed value as literal LaTeX.
fn on_one_line(source: &str) -> String {
    let mut tex = String::new();
    for line in source.lines() {
        // `95%` is nearly always meant as a percentage, so only a `%` after a space starts a comment.
        let comment =
            line.match_indices('%').find(|(at, _)| *at == 0 || line[..*at].ends_with(' '));
        for character in line[..comment.map_or(line.len(), |(at, _)| at)].chars() {
            match unquoted(character) {
                Some(special @ ('_' | '%' | '&' | '#' | '$' | '{' | '}')) => {
                    tex.extend(['\\', special])
                }
                Some('\\' | '^' | '~') => tex.push(' '),
                Some(plain) => tex.push(plain),
                None if matches!(character, '%' | '$') && !tex.ends_with('\\') => {
                    tex.extend(['\\', character])
                }
                None => tex.push(if is_printable(character) { unhidden(character) } else { ' ' }),
            }
        }
        tex.push(' ');
    }
    tex.trim().to_owned()
}
