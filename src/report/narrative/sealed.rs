//! Private-use characters that carry text past Tera and the Markdown parser untouched.

use std::io::{self, Write};

/// Punctuation in a printed value, which must never be taken for markup.
const QUOTED: u32 = 0xE000;
/// Punctuation of the authors' own, which one of the two parsers must not see.
const HIDDEN: u32 = 0xE080;
/// From here on, each character is one whole text.
const SEALED: u32 = 0xF_0000;

/// Texts that hold a posterior. No filter or slice can split one character, so none can drop the range.
#[derive(Default)]
pub struct SealedTexts(Vec<String>);

impl SealedTexts {
    pub fn seal(&mut self, text: String) -> String {
        self.0.push(text);
        char::from_u32(SEALED + self.0.len() as u32 - 1)
            .unwrap_or(char::REPLACEMENT_CHARACTER)
            .to_string()
    }

    /// The text as a reader sees it.
    pub fn open(&self, text: &str) -> String {
        let mut out = String::with_capacity(text.len());
        for character in text.chars() {
            match self.text_of(character) {
                Some(sealed) => out.push_str(sealed),
                None => out.push(unquoted(character).unwrap_or(unhidden(character))),
            }
        }
        out
    }

    /// How many bytes `open` would give, near enough.
    pub fn opened_size(&self, text: &str) -> usize {
        text.len() + text.chars().filter_map(|it| self.text_of(it)).map(String::len).sum::<usize>()
    }

    fn text_of(&self, character: char) -> Option<&String> {
        self.0.get(u32::from(character).checked_sub(SEALED)? as usize)
    }
}

pub fn is_sealed(character: char) -> bool {
    u32::from(character) >= SEALED
}

/// Tera's escaping of every value that it prints.
pub fn quote(value: &str, out: &mut dyn Write) -> io::Result<()> {
    let quoted = value.chars().map(|character| match character {
        '\n' | '\r' => ' ',
        _ if character.is_ascii_punctuation() => shifted(character, QUOTED),
        _ => character,
    });
    out.write_all(quoted.collect::<String>().as_bytes())
}

pub fn hidden(punctuation: char) -> char {
    shifted(punctuation, HIDDEN)
}

pub fn unquoted(character: char) -> Option<char> {
    unshifted(character, QUOTED)
}

pub fn unhidden(character: char) -> char {
    unshifted(character, HIDDEN).unwrap_or(character)
}

fn shifted(punctuation: char, by: u32) -> char {
    char::from_u32(by + u32::from(punctuation)).unwrap_or(punctuation)
}

fn unshifted(character: char, by: u32) -> Option<char> {
    char::from_u32(u32::from(character).checked_sub(by)?).filter(char::is_ascii_punctuation)
}
