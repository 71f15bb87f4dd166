//! Describing a million results would take minutes, so a long list holds placeholders for all but
//! its first rows. It can be counted and sliced as it is. A loop or an assignment that reaches a
//! placeholder swaps it for its row.

use tera::Value;

use super::query::RowKind;

/// Private-use characters, which no text of the authors' starts with.
const MARKS: [(char, RowKind); 2] =
    [('\u{e100}', RowKind::Comparison), ('\u{e101}', RowKind::Finding)];

pub const TOO_LONG: &str = "this list is too long to use whole; take a slice of it first, as in \
                            results[:20], or narrow it, as in results(verdict=\"holds\")";

pub fn placeholder(kind: RowKind, row: u32) -> Value {
    format!("{}{row}", MARKS[kind as usize].0).into()
}

/// The row that a value stands for, if it is a placeholder.
pub fn stands_for(value: &Value) -> Option<(RowKind, u32)> {
    let text = value.as_str()?;
    MARKS.into_iter().find_map(|(mark, kind)| Some((kind, text.strip_prefix(mark)?.parse().ok()?)))
}

pub fn is_in(text: &str) -> bool {
    text.contains(MARKS.map(|(mark, _)| mark))
}
