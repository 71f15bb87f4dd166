//! Changes between two builds, as facts for the history, `log` and `diff` to word.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::json;

use super::numbers::{percent, typed, with_range};
use super::wording::template;
use crate::audit::{
    Change, ChangeKind, Event, FindingChange, HistoryStep, RecordedFinding, Standing, Verdicts,
    in_usual_order, prior_in_full,
};
use crate::phrases::phrase;
use crate::sensitivity::Ranged;
use crate::spec::Analysis;

/// A message, or a row of the history, names at most this many changes.
pub const MOST_CHANGES_NAMED: usize = 12;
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
    /// `recorded`, `not tested` or `not passing`.
    kind: &'static str,
    pub verdict: String,
    /// With its range. It is empty where there is none.
    pub h4: String,
}

impl FindingChangeFacts {
    pub fn of(change: &FindingChange<'_>, labels: &Labels) -> Self {
        let standing = |standing| {
            let (kind, verdict, h4) = match standing {
                Standing::Recorded(it) => ("recorded", it.verdict.as_str(), h4(it)),
                Standing::NotTested => {
                    ("not tested", phrase!("standing.not-tested"), String::new())
                }
                Standing::NotPassing => {
                    ("not passing", phrase!("standing.not-passing"), String::new())
                }
            };
            StandingFacts { kind, verdict: verdict.to_owned(), h4 }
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
        let source = finding.sources[side].as_str();
        let label = labels.get(source).map_or(source, String::as_str);
        match (finding.genes[side].as_str(), finding.features[side].as_str()) {
            ("", "") => label.to_owned(),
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

/// Such as `p12 changed from 5e-6 to 1e-5`.
pub fn change_in_words(change: &Change) -> String {
    let subject = &change.subject;
    match (&change.from, &change.to) {
        (Some(from), Some(to)) if change.kind == ChangeKind::Move => {
            phrase!("change.moved", subject, from, to)
        }
        (Some(from), Some(to)) => phrase!("change.changed", subject, from, to),
        (Some(from), None) => phrase!("change.removed", subject, from),
        (None, to) => phrase!("change.added", subject, to = to.as_deref().unwrap_or_default()),
    }
}

/// What a change leaves, without what was there before, such as `p12 = 1e-5`.
pub fn choice_in_words(change: &Change) -> String {
    match (change.subject.as_str(), &change.to) {
        ("rule", Some(rule)) => phrase!("choice.rule", rule),
        (subject, Some(value)) => phrase!("choice.value", subject, value),
        (subject, None) => phrase!("choice.absent", subject),
    }
}

/// The first few changes, and how many more there are.
pub fn abridged(changes: &[Change]) -> Vec<String> {
    first_few(changes.iter().map(change_in_words))
}

/// The first few lines, and how many more there are.
pub fn first_few(all: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let more = all.len().saturating_sub(MOST_CHANGES_NAMED);
    let mut lines: Vec<String> = all.take(MOST_CHANGES_NAMED).collect();
    if more > 0 {
        lines.push(phrase!("change.more", more));
    }
    lines
}

/// The verdict of a lone comparison, or else the counts that are not zero.
pub fn verdicts_in_words(Verdicts { holds, prior_sensitive, fails, withheld }: Verdicts) -> String {
    let words = ["holds", "prior-sensitive", "fails", "withheld"];
    let mut counts =
        Vec::from_iter(words.into_iter().zip([holds, prior_sensitive, fails, withheld]));
    counts.retain(|&(_, count)| count > 0);
    if let [(verdict, 1)] = counts[..] {
        return verdict.to_owned();
    }
    Vec::from_iter(counts.iter().map(|(verdict, count)| format!("{verdict}: {count}"))).join(", ")
}

/// The results that an entry gave at the time.
pub fn outcome_in_words(event: &Event) -> Option<String> {
    match event {
        Event::Build { verdicts, .. } => Some(verdicts_in_words(*verdicts)),
        Event::Calibrate { estimates, .. } => {
            let mut each = Vec::new();
            for (subject, estimate) in estimates {
                let value = prior_in_full(estimate.value, estimate.range);
                each.push(phrase!("choice.value", subject, value));
            }
            each.sort_by_key(|it| in_usual_order(it));
            Some(phrase!("choice.estimated", estimates = each.join(", ")))
        }
        Event::Lock { .. } | Event::Amend { .. } => None,
    }
}

/// Writes the numbers of priors as the rest of a report does.
pub fn typeset(changes: impl IntoIterator<Item = Change>) -> Vec<Change> {
    let word = |word: &str| match word.trim_end_matches(')').parse() {
        Ok(number) => typed(number) + if word.ends_with(')') { ")" } else { "" },
        Err(_) => word.to_owned(),
    };
    let mut changes: Vec<Change> = changes.into_iter().collect();
    for change in
        changes.iter_mut().filter(|it| it.kind == ChangeKind::Choice && it.subject != "rule")
    {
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
pub fn log_entry(step: &HistoryStep<'_>) -> String {
    let entry = step.entry;
    let mut changes: Vec<String> = step.changes.iter().map(change_in_words).collect();
    if entry.number == 1 {
        changes.extend(entry.plan.choices().iter().map(choice_in_words));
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
        outcome: outcome_in_words(&entry.event),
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
    let mut value = json!(facts);
    clean(&mut value);
    value
}
