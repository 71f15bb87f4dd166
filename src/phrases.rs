//! The clauses and the words of table cells, which live in `templates/phrases/`.
//!
//! A phrase is one line with blanks and no logic. Unlike a Tera template it needs no rendering, so
//! it can go into each of the millions of rows of `results.tsv`.

use std::fmt::{Display, Write};
use std::sync::OnceLock;

use memchr::memmem;

/// Each file starts with a comment, so a line break comes before every name.
const PHRASES: &str = concat!(
    include_str!("../templates/phrases/notes.txt"),
    include_str!("../templates/phrases/sources.txt"),
    include_str!("../templates/phrases/cells.txt"),
    include_str!("../templates/phrases/history.txt"),
    include_str!("../templates/phrases/calibration.txt"),
);

/// `phrase!("name")` is a `&'static str`. With blanks, as in `phrase!("name", side, rows = 3)`, it
/// is a `String`. `tests/release/phrases.rs` checks every use against the files.
macro_rules! phrase {
    ($name:literal) => {{
        static FOUND: std::sync::OnceLock<&str> = std::sync::OnceLock::new();
        $crate::phrases::words($name, &FOUND)
    }};
    ($name:literal, $($blank:ident $(= $value:expr)?),+ $(,)?) => {
        $crate::phrases::fill(phrase!($name), &[$((stringify!($blank), &phrase!(@value $blank $($value)?))),+])
    };
    (@value $blank:ident) => { $blank };
    (@value $blank:ident $value:expr) => { $value };
}
pub(crate) use phrase;

/// Each use of a phrase looks it up once, and keeps it in `found`.
pub fn words(name: &str, found: &OnceLock<&'static str>) -> &'static str {
    found.get_or_init(|| {
        let opening = format!("\n{name} = ");
        let start = memmem::find(PHRASES.as_bytes(), opening.as_bytes());
        let start = start.unwrap_or_else(|| panic!("templates/phrases has no {name}"));
        PHRASES[start + opening.len()..].lines().next().unwrap_or_default().trim()
    })
}

pub fn fill(words: &str, values: &[(&str, &dyn Display)]) -> String {
    let (mut filled, mut rest) = (String::with_capacity(2 * words.len()), words);
    while let Some((before, opened)) = rest.split_once('{') {
        let (blank, after) = opened.split_once('}').expect("every blank is closed");
        let value = values.iter().find(|(known, _)| *known == blank);
        let (_, value) = value.unwrap_or_else(|| panic!("nothing fills {blank} in: {words}"));
        filled += before;
        write!(filled, "{value}").expect("writing to memory cannot fail");
        rest = after;
    }
    filled + rest
}
