//! What a reader needs in order to get the same report again.

use std::collections::BTreeSet;

use strum::VariantArray;

use crate::phrases::phrase;
use crate::report::document::{Block, Table, Text, row};
use crate::report::numbers::count;
use crate::report::wording::template;
use crate::report::{Format, Request, fingerprint};
use crate::results::Input;

pub fn section(request: &Request<'_>, inputs: &[Input]) -> Vec<Block> {
    let rows = inputs.iter().map(|it| row![&it.path, count(it.bytes), Text::code(&it.sha256)]);
    template!("sections/provenance.md")
        .fill(&serde_json::json!({ "version": env!("CARGO_PKG_VERSION") }))
        .place("command", [Block::code("sh", &command(request))])
        .table("inputs", Table::new("inputs", rows.collect()))
        .table("fetched", fetched(request, inputs))
        .place("spec", [Block::code("yaml", &request.analysis.text)])
        .blocks()
}

/// The files that came from servers, with a row for each of their extracts.
fn fetched(request: &Request<'_>, inputs: &[Input]) -> Table {
    let mut rows = Vec::new();
    for input in inputs {
        let file = request.analysis.folder().join(&input.path);
        let Some(original) = file.original().filter(|_| file.is_address()) else { continue };
        let mut checksums =
            Vec::from_iter(original.extracts.iter().map(|it| Text::code(&it.sha256)));
        if checksums.is_empty() {
            checksums.push(phrase!("fetched.no-extract").into());
        }
        for checksum in checksums {
            let version = Text::code(original.validator.as_deref().unwrap_or(phrase!("cell.none")));
            rows.push(row![&input.path, count(original.bytes), version, checksum]);
        }
    }
    Table::new("fetched", rows)
}

/// The spec, the data and the narrative.
pub fn inputs(request: &Request<'_>, narrative: &BTreeSet<Input>) -> Vec<Input> {
    let text = &request.analysis.text;
    // The text has lost any byte-order mark, so the file is hashed, unless it has been saved again since.
    let is_its_source = |bytes: &Vec<u8>| match bytes.as_slice() {
        [0xEF, 0xBB, 0xBF, rest @ ..] => rest == text.as_bytes(),
        other => matches!(other, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]),
    };
    let path = Some(&request.analysis.path).filter(|path| path.is_file());
    let bytes = path.and_then(|path| std::fs::read(path).ok()).filter(is_its_source);
    let spec = fingerprint(&spec_name(request), bytes.as_deref().unwrap_or(text.as_bytes()));
    [spec].into_iter().chain(request.results.inputs.iter().chain(narrative).cloned()).collect()
}

fn spec_name(request: &Request<'_>) -> String {
    request.analysis.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn command(request: &Request<'_>) -> String {
    let name = spec_name(request);
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "._-".contains(c));
    let name = if is_plain { name } else { format!("'{}'", name.replace('\'', r"'\''")) };
    let default = [Format::Html, Format::Md, Format::Tsv, Format::Json];
    format!(
        "coloc-report build {name}{}{}",
        option("format", request.formats, &default),
        option("figures", request.figures, &[])
    )
}

fn option<T: VariantArray + PartialEq + ToString>(
    name: &str,
    chosen: &[T],
    default: &[T],
) -> String {
    let names = crate::report::format_names(chosen);
    if names == crate::report::format_names(default) {
        return String::new();
    }
    format!(" --{name} {}", names.join(","))
}
