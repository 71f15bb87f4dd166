//! Text from outside, made safe to stand in a spec.

use std::path::Path;

use foldhash::HashMap;

use crate::diagnostic::{Diagnostic, Result};

const LONGEST_NAME: usize = 32;

/// What YAML takes for the end of a line, or does not allow.
fn is_unprintable(character: char) -> bool {
    character.is_control()
        || ['\u{2028}', '\u{2029}', '\u{feff}', '\u{fffe}', '\u{ffff}'].contains(&character)
}

pub fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|character| match character {
        '"' | '\\' => format!("\\{character}"),
        _ if is_unprintable(character) => format!("\\u{:04x}", u32::from(character)),
        _ => character.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// The path as a spec has it, before it is quoted.
pub fn path(path: &Path) -> Result<String> {
    let text = path.to_str().filter(|text| !text.contains("{chr}") && !text.contains("{name}"));
    text.map(|text| text.replace(std::path::MAIN_SEPARATOR, "/")).ok_or_else(|| {
        Diagnostic::new("a spec cannot spell this path")
            .in_file(path)
            .remedy("rename the file, in UTF-8 and without `{chr}` or `{name}`")
    })
}

/// Text that can stand in a comment.
pub fn one_line(text: &str) -> String {
    text.replace(is_unprintable, " ")
}

/// A different plain name for each path.
pub fn source_names<'a>(paths: impl Iterator<Item = &'a str>) -> Vec<String> {
    let plain: Vec<String> = paths.map(source_name).collect();
    let mut uses: HashMap<&str, usize> = HashMap::default();
    for name in &plain {
        *uses.entry(name).or_default() += 1;
    }
    let (mut names, mut last_numbers) = (Vec::new(), HashMap::default());
    for name in &plain {
        let mut own = name.clone();
        if uses[name.as_str()] > 1 {
            let number: &mut usize = last_numbers.entry(name).or_default();
            while uses.contains_key(own.as_str()) {
                *number += 1;
                own = format!("{name}_{number}");
            }
        }
        names.push(own);
    }
    names
}

/// From the file's name or, where a pattern leaves nothing of that, from its folder's.
fn source_name(path: &str) -> String {
    let bare = path
        .to_ascii_lowercase()
        .replace("chr{chr}", "")
        .replace("{chr}", "")
        .replace("{name}", "");
    let words = |part: &str| {
        let stem = part.split('.').next().unwrap_or_default();
        let words =
            stem.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        words.collect::<Vec<_>>().join("_")
    };
    let mut name = bare.rsplit('/').map(words).find(|it| !it.is_empty()).unwrap_or("traits".into());
    name.truncate(LONGEST_NAME);
    // YAML would read these as something other than text.
    let is_reserved =
        ["null", "true", "false", "yes", "no", "on", "off", "y", "n"].contains(&name.as_str());
    if is_reserved || !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
        return format!("trait_{name}");
    }
    name
}
