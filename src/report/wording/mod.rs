//! The report's words, which live in `templates/`. `templates/README.md` describes their syntax.
//!
//! Rust gathers facts as JSON, a Tera template words them as Markdown, and the Markdown
//! is parsed into the typed document. Whatever a template prints from its facts stays plain text.

mod filters;
mod parse;
mod quoting;
mod template;

pub use template::Template;
pub(crate) use template::template;
