//! The clauses and the words of table cells, which live in `templates/phrases/`.
//!
//! A phrase is one line with blanks and no logic. Unlike a Tera template it needs no rendering, so
//! it can go into each of the millions of rows of `results.tsv`.

use std::fmt::{Display, Write};
use std::sync::LazyLock;

use foldhash::HashMap;

const FILES: [&str; 5] = [
    include_str!("../templates/phrases/notes.txt"),
    include_str!("../templates/phrases/sources.txt"),
    include_str!("../templates/phrases/cells.txt"),
    include_str!("../templates/phrases/history.txt"),
    include_str!("../templates/phrases/calibration.txt"),
];

static PHRASES: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
    let lines = FILES.into_iter().flat_map(str::lines).filter(|line| !line.starts_with('#'));
    let entries = lines.filter_map(|line| line.split_once('='));
    entries.map(|(name, words)| (name.trim(), words.trim())).collect()
});

/// `phrase!("name")` is a `&'static str`. With blanks, as in `phrase!("name", side, rows = 3)`, it
/// is a `String`. `tests/release/phrases.rs` checks every use against the files.
macro_rules! phrase {
    ($name:literal) => { $crate::phrases::words($name) };
    ($name:literal, $($blank:ident $(= $value:expr)?),+ $(,)?) => {
        $crate::phrases::fill($name, &[$((stringify!($blank), &phrase!(@value $blank $($value)?))),+])
    };
    (@value $blank:ident) => { $blank };
    (@value $blank:ident $value:expr) => { $value };
}
pub(crate) use phrase;

pub fn words(name: &str) -> &'static str {
    PHRASES.get(name).unwrap_or_else(|| panic!("templates/phrases has no {name}"))
}

pub fn fill(name: &str, values: &[(&str, &dyn Display)]) -> String {
    let mut rest = words(name);
    let mut filled = String::with_capacity(2 * rest.len());
    while let Some((before, opened)) = rest.split_once('{') {
        let (blank, after) = opened.split_once('}').expect("every blank is closed");
        let value = values.iter().find(|(known, _)| *known == blank);
        let (_, value) = value.unwrap_or_else(|| panic!("nothing fills {blank} in {name}"));
        write!(filled, "{before}{value}").expect("writing to memory cannot fail");
        rest = after;
    }
    filled + rest
}
