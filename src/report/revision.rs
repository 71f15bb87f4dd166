//! Changes between two builds, as facts for the history, `log` and `diff` to word.

use std::collections::BTreeMap;

use serde::Serialize;

use super::numbers::{percent, typed, with_range};
use super::wording::template;
use crate::audit::{Change, FindingChange, Kind, RecordedFinding, Standing, Step};
use crate::sensitivity::Ranged;
use crate::spec::Analysis;

/// The history and `log` name at most this many findings for one build.
pub const MOST_FINDINGS_NAMED: usize = 30;

/// The label of each source that has one, by its name.
pub type Labels = BTreeMap<String, String>;

pub fn labels(analysis: &Analysis) -> Labels {
    let labelled = analysis.sources.iter().filter(|source| source.label != source.name);
    labelled.map(|source| (source.name.clone(), source.label.clone())).collect()
}

#[derive(Serialize)]
pub struct FindingChangeFacts {
    /// Such as `Disease and Expression (GENE_A) at 3p21`.
    pub name: String,
    pub before: StandingFacts,
    pub after: StandingFacts,
}

#[derive(Serialize)]
pub struct StandingFacts {
    /// A verdict, `not tested` or `not passing`.
    pub verdict: String,
    /// With its range. It is empty where there is none.
    pub h4: String,
}

impl FindingChangeFacts {
    pub fn of(change: &FindingChange<'_>, labels: &Labels) -> Self {
        let standing = |standing| match standing {
            Standing::Recorded(it) => StandingFacts { verdict: it.verdict.clone(), h4: h4(it) },
            Standing::NotTested => {
                StandingFacts { verdict: "not tested".into(), h4: String::new() }
            }
            Standing::NotPassing => {
                StandingFacts { verdict: "not passing".into(), h4: String::new() }
            }
        };
        let name = finding_name(change.finding, labels);
        Self { name, before: standing(change.before), after: standing(change.after) }
    }

    pub fn sentence(&self) -> String {
        template!("sections/history.md", "finding").plain(self)
    }
}

pub fn finding_name(finding: &RecordedFinding, labels: &Labels) -> String {
    let [first, second] = [0, 1].map(|side| {
        let label = labels.get(&finding.sources[side]).unwrap_or(&finding.sources[side]);
        match (finding.genes[side].as_str(), finding.features[side].as_str()) {
            ("", "") => label.clone(),
            (gene, feature) if gene.is_empty() || gene == feature => format!("{label} ({feature})"),
            (gene, feature) => format!("{label} ({gene}, {feature})"),
        }
    });
    format!("{first} and {second} at {}", finding.locus)
}

pub fn h4(finding: &RecordedFinding) -> String {
    let ranged = finding.h4.map(|[value, min, max]| Ranged { value, min, max });
    ranged.map(|h4| with_range(h4, percent)).unwrap_or_default()
}

/// Writes the numbers of priors as the rest of a report does.
pub fn typeset(changes: impl IntoIterator<Item = Change>) -> Vec<Change> {
    let word = |word: &str| match word.trim_end_matches(')').parse() {
        Ok(number) => typed(number) + if word.ends_with(')') { ")" } else { "" },
        Err(_) => word.to_owned(),
    };
    let mut changes: Vec<Change> = changes.into_iter().collect();
    for change in changes.iter_mut().filter(|it| it.kind == Kind::Choice && it.subject != "rule") {
        for text in change.from.iter_mut().chain(&mut change.to) {
            *text = text.split(' ').map(word).collect::<Vec<_>>().join(" ");
        }
    }
    changes
}

#[derive(Serialize)]
struct LogFacts<'a> {
    number: usize,
    command: &'a str,
    when: String,
    results_seen: bool,
    version: &'a str,
    reason: Option<&'a str>,
    changes: Vec<String>,
    outcome: Option<String>,
    findings: Vec<String>,
    more_findings: usize,
    fingerprint: &'a str,
}

/// One entry as `log` prints it.
pub fn log_entry(step: &Step<'_>) -> String {
    let entry = step.entry;
    let mut changes: Vec<String> = step.changes.iter().map(Change::to_string).collect();
    if entry.number == 1 {
        changes.extend(entry.plan.choices().iter().map(Change::outcome));
    }
    let findings = step.findings.iter().take(MOST_FINDINGS_NAMED);
    let facts = LogFacts {
        number: entry.number,
        command: entry.command(),
        when: entry.when(),
        results_seen: step.results_seen,
        version: &entry.version,
        reason: entry.reason(),
        changes,
        outcome: entry.outcome(),
        findings: findings
            .map(|it| FindingChangeFacts::of(it, &Labels::new()).sentence())
            .collect(),
        more_findings: step.findings.len().saturating_sub(MOST_FINDINGS_NAMED),
        fingerprint: step.hash,
    };
    template!("log.txt").plain(&printable(&facts)).trim_end().to_owned()
}

/// A ledger or a report may be somebody else's, and a terminal obeys control characters.
pub fn printable(facts: &impl Serialize) -> serde_json::Value {
    fn clean(value: &mut serde_json::Value) {
        let is_steering = |c: char| {
            c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        match value {
            serde_json::Value::String(text) => text.retain(|it| !is_steering(it)),
            serde_json::Value::Array(items) => items.iter_mut().for_each(clean),
            serde_json::Value::Object(fields) => fields.values_mut().for_each(clean),
            _ => {}
        }
    }
    let mut value = serde_json::json!(facts);
    clean(&mut value);
    value
}
