//! The tables of the ledger's entries, and of the findings that they changed.

use crate::audit::{Change, HistoryStep};
use crate::phrases::phrase;
use crate::report::Request;
use crate::report::document::{DASH, Span, Table, Text, row, text};
use crate::report::revision::{
    FindingChangeFacts, MOST_CHANGES_NAMED, MOST_FINDINGS_NAMED, StandingFacts, abridged,
    choice_in_words, labels, outcome_in_words, typeset,
};

pub fn table(steps: &[HistoryStep<'_>]) -> Table {
    let row = |step: &HistoryStep<'_>| {
        let entry = step.entry;
        let mut changes = match entry.number {
            1 => outcomes(entry.plan.choices()),
            _ => abridged(&typeset(step.changes.clone())),
        };
        if let Some(reason) = entry.reason() {
            changes.push(phrase!("change.reason", reason));
        } else if changes.is_empty() {
            changes.push(phrase!("change.none").to_owned());
        }
        row![
            entry.number.to_string(),
            text![entry.command(), Text::aside(entry.when())],
            lines(changes),
            if step.results_seen { phrase!("cell.yes") } else { phrase!("cell.no") },
            outcome_in_words(&entry.event).unwrap_or_else(|| DASH.to_owned()),
        ]
    };
    Table::new("history", steps.iter().map(row).collect())
}

pub fn revised_findings(request: &Request<'_>, steps: &[HistoryStep<'_>]) -> Table {
    let labels = labels(request.analysis);
    let cell = |it: StandingFacts| text![it.verdict, Text::aside(it.h4)];
    let mut rows = Vec::new();
    for step in steps {
        for change in step.findings.iter().take(MOST_FINDINGS_NAMED) {
            let FindingChangeFacts { name, before, after } =
                FindingChangeFacts::of(change, &labels);
            rows.push(row![step.entry.number.to_string(), name, cell(before), cell(after)]);
        }
    }
    Table::new("revised", rows)
}

pub fn outcomes(changes: impl IntoIterator<Item = Change>) -> Vec<String> {
    typeset(changes.into_iter().take(MOST_CHANGES_NAMED)).iter().map(choice_in_words).collect()
}

pub fn lines(lines: impl IntoIterator<Item = String>) -> Text {
    let mut text = Text::default();
    for line in lines {
        if !text.is_empty() {
            text.push(Span::Break);
        }
        text.push(line);
    }
    text
}
