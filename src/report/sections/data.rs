//! The sources, how each was understood, and where every row of a detailed finding went.

use super::outline::Outline;
use crate::per_trait::Trait;
use crate::report::document::{Block, Style, Table, Text, text};
use crate::report::numbers::{count, counted, percent, significant, typed};
use crate::report::subject::Subject;
use crate::report::wording::template;
use crate::report::{Request, short_names};
use crate::results::{Method, SourceSummary, TraitDetail};
use crate::spec::{SourceSpec, TraitType};

pub fn section(request: &Request<'_>, outline: &Outline<'_>) -> Vec<Block> {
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
    let table = Table::new("sources", "").column("Source").column("Origin");
    let table = table.column("Description").column("Read as").rows(rows);
    let with_remarks = families.iter().filter(|family| !family[0].1.remarks.is_empty());
    let remarks: Vec<_> = with_remarks
        .map(|family| {
            (name(family), Vec::from_iter(family[0].1.remarks.iter().map(ToString::to_string)))
        })
        .collect();
    let detailed: Vec<_> =
        outline.findings.iter().copied().filter(|it| it.detail.is_some()).collect();
    let facts = serde_json::json!({ "remarks": remarks, "is_complete": detailed.len() as u64 == outline.total });
    let draft = template!("sections/data.md").fill(&facts).place("sources", [table]);
    draft.place("rows", accounting(request, outline, &detailed)).blocks()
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

fn accounting(
    request: &Request<'_>,
    outline: &Outline<'_>,
    detailed: &[Subject<'_>],
) -> Option<Block> {
    let rows =
        detailed.iter().zip(short_names::of_findings(detailed)).filter_map(|(subject, name)| {
            let detail = subject.detail?;
            let [first, second] = Trait::BOTH
                .map(|side| rows_of(&detail.traits[side], subject.comparison.sides[side].kept));
            Some([
                outline.link(subject, name),
                count(detail.traits[Trait::One].accounting.matched).into(),
                first,
                second,
            ])
        });
    let mut table = Table::new("accounting", "").column("Finding").numbers("Matched");
    for (side, unnamed) in
        Trait::BOTH.into_iter().zip(["First trait of the pair", "Second trait of the pair"])
    {
        table = table.column(request.side_label(side).unwrap_or(unnamed));
    }
    (!detailed.is_empty()).then(|| table.rows(rows))
}

/// A trait's rows in the locus, the share of its evidence that was matched, and what became of the rest.
fn rows_of(of: &TraitDetail, kept: f64) -> Text {
    let account = &of.accounting;
    let kept = match account.matched {
        0 => "none".to_owned(),
        matched if matched == of.points.len() && kept > 0.999 => "all".to_owned(),
        _ => percent(kept),
    };
    let mut remarks: Vec<String> = account
        .dropped
        .iter()
        .map(|(reason, rows)| format!("{} dropped: {reason}", count(*rows)))
        .collect();
    for (rows, how) in [
        (account.swapped, "with the other allele counted"),
        (account.other_strand, "on the other strand"),
    ] {
        if rows > 0 {
            remarks.push(format!("{} matched {how}", count(rows)));
        }
    }
    if let Method::Estimates { sd: Some(sd), sd_is_estimated: true, .. } = of.method {
        remarks.push(format!("trait SD estimated as {}", significant(sd, 4)));
    }
    let mut text = Text::from(format!("{}, {kept} kept", counted(account.rows, "row")));
    if !remarks.is_empty() {
        text.push(Text::styled(Style::Aside, remarks.join("; ")));
    }
    text
}
