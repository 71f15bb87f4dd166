//! Drafts the spec for a table of published posteriors.

use std::path::Path;

use serde_json::json;

use super::yaml;
use crate::diagnostic::Result;
use crate::published::read_header;
use crate::report::wording::template;
use crate::resource::Resource;
use crate::spec::{InputPath, Place, Published, PublishedColumn};

/// The `published` block. The priors behind the table are left blank unless the table has them.
pub(super) fn block(path: &Path, full: Resource) -> Result<String> {
    let file = InputPath { shown: full.display().to_string(), full };
    let table = read_header(&Published::of_file(file, Place::root(path, "")))?;
    let has_column = |wanted: &PublishedColumn| table.columns.iter().any(|(it, _)| it == wanted);
    let blank_priors = PublishedColumn::PRIORS.iter().filter(|it| !has_column(it));
    let mut columns = Vec::new();
    for (column, headers) in &table.columns {
        let quoted: Vec<String> = headers.iter().map(|header| yaml::quoted(header)).collect();
        columns.push(match &quoted[..] {
            [only] => format!("{column}: {only}"),
            several => format!("{column}: [{}]", several.join(", ")),
        });
    }
    Ok(template!("init.txt", "published").plain(&json!({
        "path": yaml::quoted(&yaml::path(path)?),
        "blank_priors": blank_priors.map(ToString::to_string).collect::<Vec<_>>(),
        "names_both_traits": has_column(&PublishedColumn::Source1) && has_column(&PublishedColumn::Source2),
        "columns": columns,
    })))
}
