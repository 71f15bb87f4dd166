//! The answer: the findings in plain sentences, then their counts, then all of them in a table.

use serde_json::json;

use super::outline::Outline;
use super::{findings_table, history, one_signal, scan, sliders, tissues};
use crate::report::document::{Block, Drawing, Text};
use crate::report::figures::overview;
use crate::report::subject::Subject;
use crate::report::wording::template;
use crate::report::{Format, Request, numbers, sentences, short_names};
use crate::results::Conclusion;

/// The first screen has room for about this many sentences.
const MOST_STATED: usize = 5;
/// Where nothing is shared, this many of the other findings are stated.
const MOST_STATED_WITHOUT_SHARING: usize = 3;
/// The summary's figure names at most this many findings.
const MOST_NAMED: usize = 30;

pub fn section(request: &Request<'_>, outline: &Outline<'_>) -> Vec<Block> {
    let (statements, stated) = statements(outline);
    let first = outline.findings.iter().find(|it| it.conclusion() != Conclusion::Withheld);
    let notes =
        first.iter().flat_map(|it| outline.common_notes.iter().map(|note| it.with_names(note)));
    let tally = &request.results.tally;
    let facts = json!({
        "total": outline.total,
        "claims": outline.claims,
        // How many of the claims no sentence covers.
        "unstated": outline.claims.saturating_sub(stated as u64),
        "counts": Vec::from_iter(&tally.conclusions),
        "on_noise": tally.no_joint_signal.holds + tally.no_joint_signal.prior_sensitive,
        "rule": request.analysis.choice.rule().to_string(),
        "p12": request.shared_priors().map(|it| numbers::span(it.p12().bounds())),
        "common_notes": Vec::from_iter(notes),
        "files": files(request),
    });
    template!("sections/summary.md")
        .fill(&facts)
        .place("statements", statements.into_iter().map(|text| Block::Lead { text }))
        .place("history", history::in_summary(request))
        .place("discoveries", scan::false_discoveries(tally))
        .place("genes", tissues::roll_up(outline))
        .place("findings", findings_table::findings(outline))
        .place("slider", sliders::of_findings(request, &outline.findings))
        .figure("overview", "overview", overview(request, &outline.findings))
        .blocks()
}

/// The sentences of the first screen, and how many of the findings they cover.
fn statements(outline: &Outline<'_>) -> (Vec<Text>, usize) {
    let findings = &outline.findings;
    if outline.claims == 0 {
        let with_signal =
            findings.iter().filter(|it| it.conclusion() != Conclusion::NoSignal).count();
        let count = with_signal.clamp(1, MOST_STATED_WITHOUT_SHARING);
        return (findings.iter().take(count).map(sentences::statement).collect(), 0);
    }
    let genes = tissues::genes(outline);
    let mut groups = one_signal::groups(outline, None);
    let (mut statements, mut covered) = (Vec::new(), Vec::<&Subject<'_>>::new());
    for finding in findings.iter().filter(|it| it.conclusion().claims_sharing()) {
        if statements.len() >= MOST_STATED {
            break;
        }
        if covered.iter().any(|it| it.is(finding)) {
            continue;
        }
        if let Some(gene) = genes.iter().find(|gene| gene.best().is(finding)) {
            statements.push(gene.statement(outline));
            covered.extend(gene.claims());
            continue;
        }
        if let Some(place) =
            groups.iter().position(|group| group.links.iter().any(|it| it.is(finding)))
        {
            statements.push(groups.remove(place).statement(outline));
        }
        statements.push(sentences::statement(finding));
        covered.push(finding);
    }
    // In a small study, what is not shared is a part of the answer too.
    if findings.len() <= MOST_STATED {
        let is_other = |it: &&Subject<'_>| {
            !it.conclusion().claims_sharing() && it.conclusion() != Conclusion::NoSignal
        };
        statements.extend(findings.iter().filter(is_other).map(sentences::statement));
    }
    (statements, covered.len())
}

fn overview(request: &Request<'_>, findings: &[Subject<'_>]) -> Option<Drawing> {
    let is_drawable = findings.iter().any(|it| it.sensitivity().is_some());
    if !is_drawable || request.results.tally.verdicts.total() < 2 {
        return None;
    }
    let threshold = request.analysis.choice.rule().h4_threshold();
    Some(if findings.len() <= MOST_NAMED {
        overview::named(findings, &short_names::of_findings(findings), threshold)
    } else {
        overview::ranked(findings, threshold)
    })
}

/// The tables that are written beside the page.
fn files(request: &Request<'_>) -> Vec<&'static str> {
    let has_variants = !request.results.details.is_empty();
    let all = [
        ("findings.tsv", true),
        ("results.tsv", request.wants(Format::Tsv)),
        ("variants.tsv", has_variants),
        ("sensitivity.tsv", has_variants),
        ("results.xlsx", request.wants(Format::Xlsx)),
        ("results.json", request.wants(Format::Json)),
    ];
    all.into_iter().filter(|(_, is_written)| *is_written).map(|(name, _)| name).collect()
}
