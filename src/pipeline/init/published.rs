//! Drafts the spec for a table of published posteriors.

use std::path::Path;

use super::yaml;
use crate::diagnostic::Result;
use crate::published::read_header;
use crate::resource::Resource;
use crate::spec::{InputPath, Place, Published, PublishedColumn};

/// The `published` block. The priors behind the table are left blank unless the table has them.
pub(super) fn block(path: &Path) -> Result<String> {
    let file = InputPath { shown: path.display().to_string(), full: Resource::from(path) };
    let table = read_header(&Published::of_file(file, Place::root(path, "")))?;
    let mut lines = vec!["published:".to_owned(), format!("  file: {}", yaml::path(path)?)];
    let has_column = |wanted: &PublishedColumn| table.columns.iter().any(|(it, _)| it == wanted);
    let blank: Vec<_> = PublishedColumn::PRIORS.into_iter().filter(|it| !has_column(it)).collect();
    if !blank.is_empty() {
        lines.push("  # The priors that the table was computed under, from its paper's methods. The".into());
        lines.push("  # defaults of coloc.abf are 1e-4, 1e-4 and 1e-5; coloc.susie has p12 = 5e-6.".into());
        lines.push("  priors:".into());
        lines.extend(blank.iter().map(|name| format!("    {name}:")));
    }
    if !has_column(&PublishedColumn::Source1) || !has_column(&PublishedColumn::Source2) {
        lines.push("  # traits: [First trait, Second trait]   # for a trait that no column names".into());
    }
    lines.push("  # How the table's columns are read. Correct any that is wrong.".into());
    lines.push("  columns:".into());
    for (column, headers) in &table.columns {
        let quoted: Vec<String> = headers.iter().map(|header| yaml::quoted(header)).collect();
        lines.push(match &quoted[..] {
            [only] => format!("    {column}: {only}"),
            several => format!("    {column}: [{}]", several.join(", ")),
        });
    }
    Ok(lines.join("\n"))
}
