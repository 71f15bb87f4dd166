//! The one place where text is printed.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use coloc_report::{Diagnostic, Result};

/// A message on standard error. If that is closed, there is nobody to tell.
pub fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", escaped(message));
}

/// A result on standard output. A reader that stops early, as `head` does, is no error.
pub fn print(text: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{}", escaped(text)) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::new(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Names come from other people's files. A control character in one could clear the screen, and a
/// bidirectional mark could reorder the line. The escape is the one that JSON and YAML share.
fn escaped(text: impl Display) -> String {
    let mut shown = String::new();
    for character in text.to_string().chars() {
        let reorders = matches!(
            character,
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
        );
        if reorders || (character.is_control() && !matches!(character, '\n' | '\t')) {
            let _ = write!(shown, "\\u{:04x}", u32::from(character));
        } else {
            shown.push(character);
        }
    }
    shown
}
