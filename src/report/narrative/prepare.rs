//! Rewrites a narrative before Tera sees it, keeping its lines where they are.
//!
//! Tera has no limit on time or memory, so each loop, assignment and filter gains a check. Every
//! brace outside a tag is hidden, so LaTeX and `{#id}` survive and no tag escapes the rewriting.

use std::ops::Range;

use super::fields::SEALED;
use super::file::NarrativeFile;
use super::sealed::hidden;
use crate::diagnostic::{Diagnostic, Result};

/// So that one expression cannot multiply a large value many times over.
const MOST_NAMES_IN_A_TAG: usize = 40;
/// Tera's parser goes a call deeper for each, with no limit of its own.
const MOST_ELIFS: usize = 100;
/// These never look inside the items of a list, so they work on one that holds placeholders.
const BLIND_FILTERS: [&str; 5] = ["length", "first", "last", "nth", "reverse"];
const STATEMENTS: [&str; 10] =
    ["if", "elif", "else", "endif", "for", "endfor", "break", "continue", "set", "set_global"];

#[derive(Default)]
pub struct Prepared {
    pub source: String,
    /// The file's text, with blanks in place of its tags.
    pub prose: String,
    /// Where each name stands in the file: variables and keywords, then what follows a dot.
    pub names: Vec<Range<usize>>,
    pub fields: Vec<Range<usize>>,
    /// Quoted strings, which may be the keys of the authors' own maps.
    pub strings: Vec<Range<usize>>,
    /// Names that the narrative itself assigns.
    pub assigned: Vec<String>,
    elifs: usize,
}

pub fn prepare(file: &NarrativeFile) -> Result<Prepared> {
    let text = file.text.as_str();
    let mut out = Prepared::default();
    let (mut at, mut maths_until, mut is_raw) = (0, 0, false);
    while let Some(character) = text[at..].chars().next() {
        let rest = &text[at..];
        if character == '$' && at >= maths_until && !text[..at].ends_with('\\') {
            maths_until = at + maths_length(rest).unwrap_or(0);
        }
        let is_maths = at < maths_until;
        let length = match raw_marker(rest, if is_raw { "endraw" } else { "raw" }) {
            Some(length) => {
                is_raw = !is_raw;
                out.source += &format!("{{#{}#}}", &rest[2..length - 2]);
                length
            }
            None if !is_raw && opens_a_tag(rest, is_maths) => out.tag(file, at)?,
            None => {
                let is_hidden = character == '{' || (is_maths && character == '|');
                out.source.push(if is_hidden { hidden(character) } else { character });
                out.prose.push(character);
                at += character.len_utf8();
                continue;
            }
        };
        // A tag that prints a bare literal, such as `{{ "96%" }}`, is prose by another route.
        let tag = &rest[..length];
        if tag.starts_with("{{") && !tag.contains(char::is_alphabetic) {
            out.prose += &tag.replace(['{', '}', '"', '\''], " ");
        } else {
            out.prose.extend(std::iter::repeat_n('_', length));
        }
        at += length;
    }
    Ok(out)
}

/// The length of the `$…$` or `$$…$$` that starts here.
fn maths_length(text: &str) -> Option<usize> {
    if let Some(inside) = text.strip_prefix("$$") {
        return Some(inside.find("$$")? + 4);
    }
    let inside = &text[1..];
    let (end, _) = inside.match_indices('$').find(|(at, _)| !inside[..*at].ends_with('\\'))?;
    let inside = &inside[..end];
    (inside.trim() == inside && !inside.contains('\n')).then_some(end + 2)
}

fn raw_marker(text: &str, word: &str) -> Option<usize> {
    let is_padding = |c: char| c == '-' || c.is_whitespace();
    let after = text.strip_prefix("{%")?.trim_start_matches(is_padding).strip_prefix(word)?;
    Some(text.len() - after.trim_start_matches(is_padding).strip_prefix("%}")?.len())
}

/// In maths `{{` is LaTeX's unless a space follows, and anywhere `{#name}` names a heading or a figure.
fn opens_a_tag(text: &str, is_maths: bool) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || ":_-.".contains(c);
    match text.as_bytes() {
        [b'{', b'{' | b'%' | b'#', after @ ..] if is_maths => {
            after.starts_with(b" ") || after.starts_with(b"- ")
        }
        [b'{', b'#', ..] => !text[2..].trim_start_matches(is_in_name).starts_with('}'),
        [b'{', b'{' | b'%', ..] => true,
        _ => false,
    }
}

impl Prepared {
    /// Copies the tag that starts at `start`, with its checks, and gives its length.
    fn tag(&mut self, file: &NarrativeFile, start: usize) -> Result<usize> {
        let text = file.text.as_str();
        let closer = match &text[start..start + 2] {
            "{{" => "}}",
            "{%" => "%}",
            _ => "#}",
        };
        let unclosed = || {
            let error = Diagnostic::new(format!("this tag has no closing `{closer}`"));
            file.locate(
                error.remedy("close it, or put literal braces between {% raw %} and {% endraw %}"),
                start..start + 2,
            )
        };
        if closer == "#}" {
            let length = text[start + 2..].find(closer).ok_or_else(unclosed)? + 4;
            self.source += &text[start..start + length];
            return Ok(length);
        }
        let first_name = self.names.len();
        let mut at = start + 2;
        self.source += &text[start..at];
        while !text[at..].starts_with(closer) {
            at += self.token(text, at).ok_or_else(unclosed)?;
        }
        self.source += closer;
        let names: Vec<&str> =
            self.names[first_name..].iter().map(|name| &text[name.clone()]).collect();
        let tag = &text[start..at + 2];
        self.add_check(tag, &names).map_err(|error| file.locate(error, start..at + 2))?;
        Ok(tag.len())
    }

    /// Copies the string, name or sign that starts at `at`, and gives its length.
    fn token(&mut self, text: &str, at: usize) -> Option<usize> {
        let rest = &text[at..];
        let first = rest.chars().next()?;
        let length = match first {
            '"' | '\'' | '`' => {
                let end = closing_quote(&rest[1..], first)?;
                // Tera has only named arguments, but `finding("RBMS1")` is what people write.
                if self.source.trim_end().ends_with("finding(") {
                    self.source += "feature=";
                }
                self.strings.push(at + 1..at + 1 + end);
                end + 2
            }
            'a'..='z' | 'A'..='Z' | '_' => {
                let length = name_length(rest);
                let is_field = text[..at].ends_with('.') && !text[..at].ends_with("...");
                let list = if is_field { &mut self.fields } else { &mut self.names };
                list.push(at..at + length);
                length
            }
            // Tera has no `result(…).h4`, but it has `result(…)["h4"]`.
            '.' if self.source.ends_with([')', ']'])
                && rest[1..].starts_with(|c: char| c.is_ascii_alphabetic()) =>
            {
                let length = 1 + name_length(&rest[1..]);
                self.fields.push(at + 1..at + length);
                self.source += &format!("[\"{}\"]", &rest[1..length]);
                return Some(length);
            }
            '|' => {
                let filter = rest[1..].trim_start();
                let is_blind = BLIND_FILTERS.contains(&&filter[..name_length(filter)]);
                self.source += if is_blind { "| checked " } else { "| checked_whole " };
                1
            }
            _ => first.len_utf8(),
        };
        self.source += &rest[..length];
        Some(length)
    }

    /// After a loop or an assignment, adds the tags that fill in placeholders and count the cost.
    fn add_check(&mut self, tag: &str, names: &[&str]) -> Result<()> {
        let statement = tag.starts_with("{%").then(|| names.first().copied().unwrap_or_default());
        refuse_the_unbounded(tag, statement, names)?;
        self.elifs += usize::from(statement == Some("elif"));
        if self.elifs > MOST_ELIFS {
            return Err(Diagnostic::new(format!(
                "the narrative is past the limit of {MOST_ELIFS} `elif` tags"
            ))
            .remedy("look the text up in a map, as in {{ notes[r.feature] }}"));
        }
        let (check, variables) = match (statement, names) {
            (Some("for"), [_, key, value, "in", ..]) => ("turn", vec![*key, *value]),
            (Some("for"), [_, value, ..]) => ("turn", vec![*value]),
            (Some("set" | "set_global"), [_, name, ..]) => ("kept", vec![*name]),
            _ => return Ok(()),
        };
        let set = if statement == Some("set_global") { "set_global" } else { "set" };
        for name in &variables {
            self.source += &format!("{{% {set} {name} = {name} | described %}}");
        }
        let trim = if tag.ends_with("-%}") { "-" } else { "" };
        self.source += &format!("{{% set _ = [{}] | {check} {trim}%}}", variables.join(", "));
        self.assigned.extend(variables.into_iter().map(str::to_owned));
        Ok(())
    }
}

/// Where a string ends. A backslash escapes the character after it.
fn closing_quote(inside: &str, quote: char) -> Option<usize> {
    let mut characters = inside.char_indices();
    loop {
        match characters.next()? {
            (_, '\\') => _ = characters.next(),
            (at, character) if character == quote => return Some(at),
            _ => {}
        }
    }
}

fn name_length(text: &str) -> usize {
    text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len())
}

fn refuse_the_unbounded(tag: &str, statement: Option<&str>, names: &[&str]) -> Result<()> {
    let refuse = |cause: &str, remedy: &str| Err(Diagnostic::new(cause).remedy(remedy));
    let is_assignment = |name: &str| {
        let after = tag
            .trim_start_matches(['{', '%', '-'])
            .trim_start()
            .trim_start_matches(|c: char| !c.is_whitespace());
        after.trim_start().strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with('='))
    };
    match statement {
        Some(word) if !STATEMENTS.contains(&word) => refuse(
            &format!("a narrative cannot use `{word}`"),
            "it has `if`, `for`, `set` and `raw`; it cannot include a file or change the report's \
             frame",
        ),
        Some("set" | "set_global") if !names.get(1).is_some_and(|name| is_assignment(name)) => {
            refuse(
                "a narrative cannot capture a block in a variable",
                "write {% set name = expression %}",
            )
        }
        _ if names.iter().skip(usize::from(statement.is_some())).any(|&name| name == "for") => {
            refuse("a narrative cannot use a list comprehension", "write a {% for %} loop")
        }
        _ if names.len() > MOST_NAMES_IN_A_TAG => refuse(
            &format!("this tag has more than the limit of {MOST_NAMES_IN_A_TAG} names"),
            "split it with {% set %}",
        ),
        _ if names.contains(&"sort") && SEALED.iter().any(|field| tag.contains(field)) => refuse(
            "a posterior prints only with its range, so it cannot be sorted by",
            "`results` is already ordered by verdict and then by the evidence for sharing",
        ),
        _ => Ok(()),
    }
}
