use std::sync::OnceLock;

use serde::Serialize;
use tera::{Context, Tera, TeraResult};

use super::{filters, parse, quoting};
use crate::report::document::{Block, Drawing, Figure, Picture, Table, Text};

/// A file of `templates/`, or one named part of it: `template!("sections/priors.md", "caption")`.
macro_rules! template {
    ($path:literal $(, $part:literal)?) => {{
        static TEMPLATE: $crate::report::wording::Template = $crate::report::wording::Template::new(
            $path,
            concat!("" $(, $part)?),
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/templates/", $path)),
        );
        &TEMPLATE
    }};
}
pub(crate) use template;

const PART_OPENING: &str = "{# part ";

/// An embedded template, which is parsed when it is first used.
pub struct Template {
    path: &'static str,
    /// Empty for what stands before the file's first part.
    part: &'static str,
    file: &'static str,
    parsed: OnceLock<Tera>,
}

/// A template's Markdown, waiting for the tables and figures that it places.
pub struct FilledTemplate {
    markdown: String,
    placed: Vec<(&'static str, Vec<Block>)>,
}

impl Template {
    pub const fn new(path: &'static str, part: &'static str, file: &'static str) -> Self {
        Self { path, part, file, parsed: OnceLock::new() }
    }

    /// Words the facts, which are a struct or a map.
    pub fn fill(&self, facts: &impl Serialize) -> FilledTemplate {
        FilledTemplate { markdown: self.render(Context::from_serialize(facts)), placed: Vec::new() }
    }

    /// The words without any markup. A `.txt` template keeps its lines and their indentation.
    pub fn plain(&self, facts: &impl Serialize) -> String {
        let filled = self.fill(facts);
        if self.is_markdown() { filled.text().plain() } else { filled.markdown }
    }

    fn is_markdown(&self) -> bool {
        self.path.ends_with(".md")
    }

    /// A template and its facts are both the program's own, so a mismatch is a bug.
    fn render(&self, facts: TeraResult<Context>) -> String {
        let tera = self.parsed.get_or_init(|| self.parse());
        let rendered = facts.and_then(|context| {
            // Tera takes a misspelt name in a condition for false.
            if cfg!(debug_assertions) {
                for name in tera.get_template_variables(self.path)? {
                    let is_set = || self.file.contains(&format!(" {name} = "));
                    assert!(context.contains_key(name) || is_set(), "{} lacks {name}", self.path);
                }
            }
            tera.render(self.path, &context)
        });
        rendered.unwrap_or_else(|error| panic!("{error}"))
    }

    fn parse(&self) -> Tera {
        let mut tera = Tera::default();
        tera.autoescape_on([".md"]);
        tera.set_escape_fn(quoting::quote);
        filters::register(&mut tera);
        tera.add_raw_template(self.path, &self.source()).unwrap_or_else(|error| panic!("{error}"));
        tera
    }

    /// This part's lines. One that holds only a tag leaves no blank line behind.
    fn source(&self) -> String {
        let (mut source, mut part) = (String::new(), "");
        for line in self.file.lines() {
            let bare = line.trim();
            if let Some(name) = bare.strip_prefix(PART_OPENING) {
                part = name.trim_end_matches("#}").trim();
            } else if part != self.part {
                continue;
            } else if is_one_tag(bare) {
                source += bare;
            } else if self.is_markdown() && bare.starts_with('#') {
                // To Tera, the `{#` before a heading's id would open a comment.
                source += &bare.replace("{#", "{% raw %}{#{% endraw %}");
                source.push('\n');
            } else {
                source += if self.is_markdown() { bare } else { line };
                source.push('\n');
            }
        }
        assert!(!source.is_empty(), "{} has no part called {:?}", self.path, self.part);
        source
    }
}

fn is_one_tag(line: &str) -> bool {
    [["{%", "%}"], ["{#", "#}"]].iter().any(|[open, close]| {
        line.starts_with(open) && line.find(close).is_some_and(|at| at + close.len() == line.len())
    })
}

impl FilledTemplate {
    /// Supplies what `@place(name)` stands for. With no block, its caption is left out too.
    #[must_use]
    pub fn place(mut self, name: &'static str, blocks: impl IntoIterator<Item = Block>) -> Self {
        self.placed.push((name, blocks.into_iter().collect()));
        self
    }

    /// As [`Self::place`]. A table without rows is left out.
    #[must_use]
    pub fn table(self, name: &'static str, table: impl Into<Option<Table>>) -> Self {
        self.place(name, table.into().filter(|table| !table.rows.is_empty()).map(Block::Table))
    }

    /// As [`Self::place`], for the figure `fig-ID`.
    #[must_use]
    pub fn figure(self, name: &'static str, id: &str, drawing: impl Into<Option<Drawing>>) -> Self {
        let figure = |drawing| Figure::new(id, Picture::Drawn(drawing), Text::default(), "");
        self.place(name, drawing.into().map(figure).map(Block::Figure))
    }

    pub fn blocks(self) -> Vec<Block> {
        parse::blocks(&self.markdown, self.placed)
    }

    /// For a template that is a single sentence or paragraph.
    pub fn text(self) -> Text {
        parse::text(&self.markdown)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_printed_value_is_never_markup() {
        let template = Template::new("test.md", "", "{{ name }} is **{{ name }}**\n.");
        for name in ["HLA-B*27 *x*", "1. <b>[a](b)", "    # x", "@place(x)", "`a`\n\n> b"] {
            let text = template.fill(&json!({ "name": name })).text();
            let shown = name.replace('\n', " ");
            assert_eq!(text.plain(), format!("{shown} is {shown}."));
            assert_eq!(text.0.len(), 3);
        }
    }
}
