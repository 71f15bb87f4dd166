//! The answer: the findings in plain sentences, then their counts, then all of them in a table.

use serde::Serialize;

use super::outline::Outline;
use super::{findings_slider, findings_table, history, one_signal, scan, tissues};
use crate::report::document::{Block, Text};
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

#[derive(Serialize)]
struct SummaryFacts {
    total: u64,
    claims: u64,
    /// How many of the claims no sentence covers.
    unstated: u64,
    counts: Vec<(Conclusion, u64)>,
    /// How many comparisons meet the rule with no joint signal.
    on_noise: u64,
    rule: String,
    /// The range of p12, unless pairs differ.
    p12: Option<String>,
    common_notes: Vec<String>,
    files: Vec<&'static str>,
}

pub fn section(request: &Request<'_>, outline: &Outline<'_>) -> Vec<Block> {
    let (statements, stated) = statements(outline);
    let first = outline.findings.iter().find(|it| it.conclusion() != Conclusion::Withheld);
    let notes =
        first.iter().flat_map(|it| outline.common_notes.iter().map(|note| it.with_names(note)));
    let weak = request.results.tally.no_joint_signal;
    let facts = SummaryFacts {
        total: outline.total,
        claims: outline.claims,
        unstated: outline.claims.saturating_sub(stated as u64),
        counts: request.results.tally.conclusions.clone().into_iter().collect(),
        on_noise: weak.holds + weak.prior_sensitive,
        rule: request.analysis.choice.rule().to_string(),
        p12: request.shared_priors().map(|it| numbers::span(it.p12().bounds())),
        common_notes: notes.collect(),
        files: files(request),
    };
    template!("sections/summary.md")
        .fill(&facts)
        .place("statements", statements.into_iter().map(|text| Block::Lead { text }))
        .place("history", history::in_summary(request))
        .place("discoveries", scan::false_discoveries(request))
        .place("genes", tissues::roll_up(outline))
        .place("findings", findings_table::findings(outline))
        .place("slider", findings_slider::block(request, &outline.findings))
        .place("overview", overview(request, &outline.findings))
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
    let mut groups = one_signal::groups(outline);
    let (mut statements, mut covered) = (Vec::new(), Vec::<&Subject<'_>>::new());
    for finding in findings.iter().filter(|it| it.conclusion().claims_sharing()) {
        let is_it = |other: &Subject<'_>| other.comparison.is_same_row(finding.comparison);
        if statements.len() >= MOST_STATED {
            break;
        }
        if covered.iter().any(|it| is_it(it)) {
            continue;
        }
        if let Some(gene) = genes.iter().find(|gene| is_it(gene.best())) {
            statements.push(gene.statement(outline));
            covered.extend(gene.claims());
            continue;
        }
        if let Some(place) = groups.iter().position(|group| group.links.iter().any(is_it)) {
            statements.push(groups.remove(place).statement());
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

fn overview(request: &Request<'_>, findings: &[Subject<'_>]) -> Option<Block> {
    let is_drawable = findings.iter().any(|it| it.sensitivity().is_some());
    if !is_drawable || request.results.tally.verdicts.total() < 2 {
        return None;
    }
    let threshold = request.analysis.choice.rule().h4_threshold();
    let drawing = if findings.len() <= MOST_NAMED {
        overview::named(findings, &short_names::of_findings(findings), threshold)
    } else {
        overview::ranked(findings, threshold)
    };
    Some(Block::figure("overview", drawing, "", ""))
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
