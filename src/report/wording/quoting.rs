//! Keeps a printed value, such as the gene `HLA-B*27`, from being read as Markdown.
//!
//! Every ASCII character that is not a letter passes the parser as a private-use character.

use std::io::{self, Write};

const FIRST_PRIVATE: u32 = 0xE000;

/// Tera's escaping of every value that it prints.
pub fn quote(value: &str, out: &mut dyn Write) -> io::Result<()> {
    let mut quoted = String::with_capacity(2 * value.len());
    for character in value.chars() {
        let character = if character.is_whitespace() { ' ' } else { character };
        if character.is_ascii() && !character.is_ascii_alphabetic() {
            quoted.extend(char::from_u32(FIRST_PRIVATE + u32::from(character)));
        } else {
            quoted.push(character);
        }
    }
    out.write_all(quoted.as_bytes())
}

pub fn unquote(text: &str) -> String {
    let restore = |character: char| match u32::from(character).checked_sub(FIRST_PRIVATE) {
        Some(ascii @ ..0x80) => char::from(ascii as u8),
        _ => character,
    };
    text.chars().map(restore).collect()
}
