//! The only file that knows `serde_yaml`: parsing, its limits, and finding a key's line.

use std::cell::Cell;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::{DeserializeOwned, DeserializeSeed};

use super::walks::{Inspect, LARGEST_EXPANSION, StopAt};
use crate::diagnostic::{Diagnostic, ErrorKind, Result, suggest};

const DEEPEST_BRACKETS: usize = 64;

/// A key or list item of a spec, at which an error can point.
#[derive(Clone)]
pub struct Place {
    document: Arc<(PathBuf, String)>,
    /// Shared, since each of a million pairs may have the same place.
    steps: Arc<[String]>,
}

impl Place {
    /// The top of a document.
    pub fn root(path: &Path, text: &str) -> Self {
        Self { document: Arc::new((path.to_owned(), text.to_owned())), steps: Arc::default() }
    }

    /// A key of this mapping, or an index of this list.
    pub fn at(&self, step: impl ToString) -> Self {
        let steps = self.steps.iter().cloned().chain([step.to_string()]);
        Self { document: self.document.clone(), steps: steps.collect() }
    }

    pub fn error(&self, cause: impl Into<String>) -> Diagnostic {
        self.locate(Diagnostic::new(cause))
    }

    /// Points an error here or, if this key is absent, at the nearest one above it.
    /// An error that already names a file is left alone.
    pub fn locate(&self, error: Diagnostic) -> Diagnostic {
        if error.has_file() {
            return error;
        }
        // The parser tells where it is only when it fails, so make it fail there.
        let fail_at =
            |depth| StopAt(&self.steps[..depth]).deserialize(self.parser()).err()?.location();
        self.point(error.of_kind(ErrorKind::Spec), (1..=self.steps.len()).rev().find_map(fail_at))
    }

    /// Parses the whole document, refusing repeated keys and anything past the limits.
    pub(super) fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        self.check_nesting()?;
        let budget = Cell::new(LARGEST_EXPANSION);
        let parsed = Inspect(&budget)
            .deserialize(self.parser())
            .and_then(|()| T::deserialize(self.parser()));
        parsed.map_err(|error| {
            // The parser stumbles on these only a line or more later.
            let is_pasted = |line: &str| {
                line.contains(":\u{a0}") || line.trim_ascii_start().starts_with('\u{a0}')
            };
            let explained = explain(&error.to_string());
            let explained = match self.document.1.lines().position(is_pasted) {
                Some(index) => explained.remedy(format!(
                    "line {} has a no-break space, as text copied from a web page may; type a \
                     plain one",
                    index + 1
                )),
                None => explained,
            };
            self.point(explained, error.location())
        })
    }

    /// Each text that is the value of one of these keys, or is listed under one, at any depth.
    /// A document that does not parse has none.
    pub(super) fn texts_under(&self, keys: &[&str]) -> Vec<(String, Place)> {
        use serde_yaml::Value;

        let Ok(document) = self.parse::<Value>() else { return Vec::new() };
        let (mut found, mut waiting) = (Vec::new(), vec![(document, self.clone(), false)]);
        while let Some((value, place, is_wanted)) = waiting.pop() {
            match value {
                Value::String(text) if is_wanted => found.push((text, place)),
                Value::Tagged(tagged) => waiting.push((tagged.value, place, is_wanted)),
                Value::Sequence(items) => {
                    for (index, item) in items.into_iter().enumerate() {
                        waiting.push((item, place.at(index), is_wanted));
                    }
                }
                Value::Mapping(entries) => {
                    for (key, value) in entries {
                        let key = key.as_str().unwrap_or_default();
                        waiting.push((value, place.at(key), keys.contains(&key)));
                    }
                }
                _ => {}
            }
        }
        found
    }

    fn parser(&self) -> serde_yaml::Deserializer<'_> {
        serde_yaml::Deserializer::from_str(&self.document.1)
    }

    /// The parser's time grows with the square of the depth, so this comes before it.
    fn check_nesting(&self) -> Result<()> {
        let mut depth = 0_usize;
        for (line, text) in (1..).zip(self.document.1.lines()) {
            for byte in text.bytes() {
                match byte {
                    b'[' | b'{' => depth += 1,
                    b']' | b'}' => depth = depth.saturating_sub(1),
                    _ => {}
                }
                if depth > DEEPEST_BRACKETS {
                    let error = Diagnostic::new(format!(
                        "brackets are nested more than {DEEPEST_BRACKETS} deep"
                    ));
                    return Err(error
                        .in_file(&self.document.0)
                        .at_line(line)
                        .remedy("close the brackets that are open"));
                }
            }
        }
        Ok(())
    }

    fn point(&self, error: Diagnostic, location: Option<serde_yaml::Location>) -> Diagnostic {
        let (path, text) = &*self.document;
        let Some(location) = location else { return error.in_file(path) };
        let line = text.lines().nth(location.line().saturating_sub(1)).unwrap_or("");
        let start = line
            .char_indices()
            .nth(location.column().saturating_sub(1))
            .map_or(line.len(), |(at, _)| at);
        let rest = &line[start..];
        let length = if rest.starts_with(['{', '[']) {
            rest.len()
        } else {
            rest.find([':', ',', '}', ']']).unwrap_or(rest.len())
        };
        error.in_file(path).at_line(location.line() as u64).quoting(line, start..start + length)
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.steps.join("."))
    }
}

/// Rewords the parser's message for somebody who has never heard of serde.
fn explain(message: &str) -> Diagnostic {
    let message = message.split(" at line ").next().unwrap_or(message);
    let quoted =
        |text: &str| text.split('`').skip(1).step_by(2).map(str::to_owned).collect::<Vec<_>>();
    for (opening, noun) in [("unknown field ", "key"), ("unknown variant ", "value")] {
        if let Some((path, rest)) = message.split_once(opening)
            && let [typed, known @ ..] = &quoted(rest)[..]
        {
            let error = Diagnostic::new(format!("{path}unknown {noun} `{typed}`"));
            // Between braces, YAML takes whatever follows a comma for the next key.
            if noun == "key" && (typed.ends_with('.') || typed.split(' ').count() > 2) {
                return error.remedy("between braces, put quotes around text that holds a comma");
            }
            return error.remedy(suggest(typed, known));
        }
    }
    if let Some(error) = wrong_kind_of_value(message) {
        return error;
    }
    let remedy = if message.contains("missing field") {
        "add it; `coloc-report init` prints a complete spec"
    } else if message.contains("is repeated") {
        "keep one of the two"
    } else if message.contains("limit") {
        "write the values out, with fewer aliases and less nesting"
    } else {
        "check the indentation (spaces, not tabs), and put quotes around text that holds `: ` or \
         `#`, or starts with `{`"
    };
    Diagnostic::new(message.replace("missing field", "missing key")).remedy(remedy)
}

/// The parser says, for example, `details: invalid type: sequence, expected usize`.
fn wrong_kind_of_value(message: &str) -> Option<Diagnostic> {
    let (path, rest) =
        message.split_once("invalid type: ").or(message.split_once("invalid value: "))?;
    let (found, expected) = rest.rsplit_once(", expected ")?;
    let found = match found.split_once(['`', '"']) {
        _ if found.starts_with("string") => found.replacen("string", "the text", 1),
        Some((_, value)) => format!("`{value}"),
        None if found == "sequence" => "a list".to_owned(),
        None if found == "map" => "keys and values".to_owned(),
        None if found == "unit value" => "nothing".to_owned(),
        None => found.to_owned(),
    };
    let expected = match expected {
        "usize" | "u64" | "u32" => "a whole number, such as 20",
        "f64" => "a number",
        "a string" => "one piece of text",
        "a boolean" => "`true` or `false`",
        "a sequence" => "a list, such as `[first, second]`",
        "a map" => "keys and values, such as `{key: value}`",
        other => other,
    };
    let subject = path.strip_suffix(": ").map_or("the file".to_owned(), |key| format!("`{key}`"));
    let error = Diagnostic::new(format!("{subject} must be {expected}, but it holds {found}"));
    Some(error.remedy("correct the value; `coloc-report schema` prints the form of every key"))
}
