//! The facts that `check` prints. Whatever repeats from file to file is given once.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;

use super::preview::Preview;
use crate::ids::SourceId;
use crate::plan::Plan;
use crate::report::PublishedFacts;
use crate::report::wording::template;
use crate::results::SourceSummary;
use crate::spec::{Analysis, Published, PublishedResult};

/// Of pairs at loci, and of sources, no more than this are described.
const MOST_DESCRIBED: usize = 20;

#[derive(Serialize)]
struct CheckFacts<'a> {
    sources: Vec<SourceFacts<'a>>,
    most: usize,
    overlaps: Vec<OverlapFacts<'a>>,
    undescribed: usize,
    loci: usize,
    comparisons: usize,
    unanswerable: usize,
    has_priors: bool,
}

/// The files of one source that were read alike.
#[derive(Serialize)]
struct SourceFacts<'a> {
    name: &'a str,
    files: usize,
    format: &'a str,
    build: Option<String>,
    columns: Vec<String>,
    remarks: Vec<String>,
}

#[derive(Serialize)]
struct OverlapFacts<'a> {
    locus: &'a str,
    region: Option<String>,
    preview: &'a Preview,
}

/// How a table of published posteriors was read, and none of its numbers.
pub fn of_published(analysis: &Analysis, published: &Published) -> String {
    let results = published.table.rows.iter().map(|row| &row.result);
    template!("check-published.txt").plain(&json!({
        "table": PublishedFacts::of(published),
        "loci": analysis.loci.len(),
        "without_h4": results.filter(|it| matches!(it, PublishedResult::Missing(_))).count(),
    }))
}

pub fn of_sources(
    plan: &Plan<'_>,
    summaries: &BTreeMap<SourceId, SourceSummary>,
    mut previews: Vec<Preview>,
    has_priors: bool,
) -> String {
    if previews.len() > MOST_DESCRIBED {
        previews.sort_by_key(|preview| (preview.unanswerable == 0, preview.concerns.is_empty()));
    }
    let overlaps = previews.iter().take(MOST_DESCRIBED).map(|preview| {
        let locus = &plan.loci[preview.locus];
        let region = locus.region.as_ref().map(ToString::to_string);
        OverlapFacts { locus: &locus.name, region: region.filter(|it| *it != locus.name), preview }
    });
    template!("check.txt").plain(&CheckFacts {
        sources: sources(plan, summaries),
        most: MOST_DESCRIBED,
        overlaps: overlaps.collect(),
        undescribed: previews.len().saturating_sub(MOST_DESCRIBED),
        loci: plan.loci.len(),
        comparisons: previews.iter().map(|preview| preview.comparisons).sum(),
        unanswerable: previews.iter().map(|preview| preview.unanswerable).sum(),
        has_priors,
    })
}

fn sources<'a>(
    plan: &Plan<'a>,
    summaries: &'a BTreeMap<SourceId, SourceSummary>,
) -> Vec<SourceFacts<'a>> {
    let mut groups: Vec<((&str, &SourceSummary), SourceFacts<'a>)> = Vec::new();
    for (&id, summary) in summaries {
        let source = &plan.analysis.sources[id];
        let key = (source.key.as_str(), summary);
        if let Some((_, group)) = groups.iter_mut().find(|(known, _)| *known == key) {
            group.files += 1;
            continue;
        }
        let columns =
            summary.columns.iter().map(|(role, name)| format!("{:<20}{name}", role.key()));
        let facts = SourceFacts {
            name: &source.name,
            files: 1,
            format: &summary.format,
            build: summary.build.as_ref().map(ToString::to_string),
            columns: columns.collect(),
            remarks: summary.remarks.iter().map(ToString::to_string).collect(),
        };
        groups.push((key, facts));
    }
    groups.into_iter().map(|(_, facts)| facts).collect()
}
