//! Prints a numbered document through the embedded templates.

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};
use tera::{Context, Kwargs, State, Tera};

use super::document::{Block, Text, guard_line_start};
use crate::diagnostic::{Diagnostic, Result};
use crate::spec::Analysis;

const SCRIPT: &str = include_str!("../../templates/report.js");
const STYLE: &str = include_str!("../../templates/report.css");
const TEMPLATES: [(&str, &str); 2] = [
    ("report.html", include_str!("../../templates/report.html")),
    ("report.md", include_str!("../../templates/report.md")),
];

pub struct Pages(Context);

/// The authors and the date.
pub fn byline(analysis: &Analysis) -> Text {
    let parts = [analysis.authors.join(", "), analysis.date.clone().unwrap_or_default()];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ").into()
}

impl Pages {
    pub fn new(analysis: &Analysis, blocks: &[Block]) -> Self {
        let mut context = Context::new();
        context.insert("title", &Text::from(&analysis.title));
        context.insert("byline", &byline(analysis));
        context.insert("theme", &analysis.theme);
        context.insert("version", env!("CARGO_PKG_VERSION"));
        context.insert("blocks", blocks);
        // A checkout on Windows may have changed the line ends, which a browser changes back before hashing.
        let script = SCRIPT.replace("\r\n", "\n");
        context.insert("script_hash", &BASE64_STANDARD.encode(Sha256::digest(&script)));
        context.insert("script", &script);
        context.insert("style", STYLE);
        Self(context)
    }

    /// `report.html` or `report.md`.
    pub fn print(&self, name: &str) -> Result<String> {
        render(name, &self.0)
            .map_err(|error| Diagnostic::new(format!("cannot print {name}: {error}")))
    }
}

fn render(name: &str, context: &Context) -> tera::TeraResult<String> {
    let mut tera = Tera::default();
    tera.register_filter("paragraph", |line: &str, _: Kwargs, _: &State<'_>| {
        guard_line_start(line)
    });
    let wanted = TEMPLATES.iter().filter(|(known, _)| *known == name);
    tera.add_raw_templates(wanted.map(|(name, source)| (*name, source.replace("\r\n", "\n"))))?;
    tera.render(name, context)
}
