//! The sources, how each was understood, and where every row of a detailed finding went.

use serde_json::json;

use super::outline::Outline;
use crate::per_trait::Trait;
use crate::phrases::phrase;
use crate::report::document::{Block, DASH, Table, Text, row, text};
use crate::report::numbers::{count, counted, percent, significant, typed};
use crate::report::wording::template;
use crate::report::{Request, short_names};
use crate::results::{Method, SourceSummary, TraitDetail};
use crate::spec::{SourceSpec, TraitType};

pub fn section(request: &Request<'_>, outline: &Outline<'_>) -> Vec<Block> {
    let sources = Vec::from_iter(request.analysis.sources.iter().zip(&request.results.sources));
    let (mut rows, mut remarks) = (Vec::new(), Vec::new());
    // The files of one `{name}` path share a row when they were read alike.
    for family in sources.chunk_by(|a, b| a.0.key == b.0.key && a.1 == b.1) {
        let (source, summary) = family[0];
        let name = match family.len() - 1 {
            0 => source.label.clone(),
            more => phrase!("sources.family", first = source.label, more = count(more)),
        };
        if !summary.remarks.is_empty() {
            let sentences = Vec::from_iter(summary.remarks.iter().map(ToString::to_string));
            remarks.push(json!({ "source": name, "sentences": sentences }));
        }
        let origin = source.origin.as_deref().unwrap_or(phrase!("sources.no-origin"));
        rows.push(row![name, origin, description(source, summary), reading(summary)]);
    }
    let accounting = accounting(outline);
    let facts = json!({
        "remarks": remarks,
        "is_complete": accounting.rows.len() as u64 == outline.total,
        "traits": Trait::BOTH.map(|side| request.side_label(side)),
    });
    template!("sections/data.md")
        .fill(&facts)
        .table("sources", Table::new("sources", rows))
        .table("rows", accounting)
        .blocks()
}

fn description(source: &SourceSpec, summary: &SourceSummary) -> String {
    let kind = source
        .kind
        .map(|kind| if kind == TraitType::CaseControl { "case-control" } else { "quantitative" });
    let parts = [
        Some(summary.format.clone()),
        kind.map(str::to_owned),
        source.n.map(|n| format!("n = {}", count(n.round() as u64))),
        source.cases.map(|cases| phrase!("sources.cases", count = count(cases.round() as u64))),
        source.sd.map(|sd| format!("SD {}", typed(sd))),
        summary.build.as_ref().map(ToString::to_string),
        source.liftover.as_ref().map(|_| phrase!("sources.lifted").to_owned()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

fn reading(summary: &SourceSummary) -> Text {
    let mut all = Text::default();
    for (role, column) in &summary.columns {
        let comma = if all.is_empty() { "" } else { ", " };
        all.push(text![comma, Text::code(column), " ", phrase!("sources.read-as", role)]);
    }
    if all.is_empty() { DASH.into() } else { all }
}

fn accounting(outline: &Outline<'_>) -> Table {
    let detailed =
        Vec::from_iter(outline.findings.iter().copied().filter(|it| it.detail.is_some()));
    let mut rows = Vec::new();
    for (subject, name) in detailed.iter().zip(short_names::of_findings(&detailed)) {
        let Some(detail) = subject.detail else { continue };
        let [first, second] = Trait::BOTH
            .map(|side| rows_of(&detail.traits[side], subject.comparison.sides[side].kept));
        let matched = count(detail.traits[Trait::One].accounting.matched);
        rows.push(row![outline.link(subject, name), matched, first, second]);
    }
    Table::new("accounting", rows)
}

/// A trait's rows in the locus, the share of its evidence that was matched, and what became of the rest.
fn rows_of(of: &TraitDetail, kept: f64) -> Text {
    let account = &of.accounting;
    let share = match account.matched {
        0 => phrase!("cell.none").to_owned(),
        matched if matched == of.points.len() && kept > 0.999 => phrase!("rows.all").to_owned(),
        _ => percent(kept),
    };
    let mut remarks = Vec::new();
    for (reason, rows) in &account.dropped {
        remarks.push(phrase!("rows.dropped", count = count(*rows), reason));
    }
    if account.swapped > 0 {
        remarks.push(phrase!("rows.swapped", count = count(account.swapped)));
    }
    if account.other_strand > 0 {
        remarks.push(phrase!("rows.other-strand", count = count(account.other_strand)));
    }
    if let Method::Estimates { sd: Some(sd), sd_is_estimated: true, .. } = of.method {
        remarks.push(phrase!("rows.estimated-sd", sd = significant(sd, 4)));
    }
    let mut text = Text::from(phrase!("rows.kept", rows = counted(account.rows, "row"), share));
    if !remarks.is_empty() {
        text.push(Text::aside(remarks.join("; ")));
    }
    text
}
