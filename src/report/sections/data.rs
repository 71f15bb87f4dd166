//! The sources, and how each was understood.

use crate::report::Request;
use crate::report::document::{Block, Table, Text, text};
use crate::report::numbers::{count, typed};
use crate::results::SourceSummary;
use crate::spec::{SourceSpec, TraitType};

pub fn section(request: &Request<'_>) -> Block {
    let sources: Vec<(&SourceSpec, &SourceSummary)> =
        request.analysis.sources.iter().zip(&request.results.sources).collect();
    // The files of one `{name}` path share a row when they were read alike.
    let families: Vec<_> = sources.chunk_by(|a, b| a.0.key == b.0.key && a.1 == b.1).collect();
    let name = |family: &[(&SourceSpec, &SourceSummary)]| match family {
        [(source, _)] => source.label.clone(),
        _ => format!("{} and {} more", family[0].0.label, count(family.len() - 1)),
    };
    let rows = families.iter().map(|family| {
        let (source, summary) = family[0];
        let origin = source.origin.as_deref().unwrap_or("not stated");
        [name(family).into(), origin.into(), description(source, summary).into(), reading(summary)]
    });
    let caption = "The sources, and which column of each was read as what.";
    let table = Table::new("sources", caption)
        .column("Source")
        .column("Origin")
        .column("Description")
        .column("Read as");
    let mut blocks = vec![table.rows(rows)];
    let remarks = families.iter().filter(|family| !family[0].1.remarks.is_empty());
    let remarks: Vec<Text> = remarks
        .map(|family| text![Text::strong(name(family)), ": ", family[0].1.remarks.join(" ")])
        .collect();
    blocks.extend((!remarks.is_empty()).then(|| Block::bullets(remarks)));
    Block::section("data", "Data", blocks)
}

fn description(source: &SourceSpec, summary: &SourceSummary) -> String {
    let kind = source
        .kind
        .map(|kind| if kind == TraitType::CaseControl { "case-control" } else { "quantitative" });
    let parts = [
        Some(summary.format.clone()),
        kind.map(str::to_owned),
        source.n.map(|n| format!("n = {}", count(n.round() as u64))),
        source.cases.map(|cases| format!("{} cases", count(cases.round() as u64))),
        source.sd.map(|sd| format!("SD {}", typed(sd))),
        summary.build.as_ref().map(ToString::to_string),
        source.liftover.as_ref().map(|_| "lifted over".to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

fn reading(summary: &SourceSummary) -> Text {
    let columns = summary.columns.iter().enumerate();
    let each = columns.map(|(index, (role, column))| {
        text![if index > 0 { ", " } else { "" }, Text::code(column), format!(" as {role}")]
    });
    if summary.columns.is_empty() { "–".into() } else { each.collect() }
}
