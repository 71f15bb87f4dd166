//! The tables of the ledger's entries, and of the findings that they changed.

use crate::audit::{Change, HistoryStep};
use crate::report::Request;
use crate::report::document::{Block, Span, Style, Table, Text, text};
use crate::report::revision::{
    FindingChangeFacts, MOST_CHANGES_NAMED, MOST_FINDINGS_NAMED, StandingFacts, abridged,
    choice_in_words, labels, outcome_in_words, reason_in_words, typeset,
};

pub fn table(steps: &[HistoryStep<'_>]) -> Block {
    let row = |step: &HistoryStep<'_>| {
        let entry = step.entry;
        let mut changes = match entry.number {
            1 => outcomes(entry.plan.choices()),
            _ => abridged(&typeset(step.changes.clone())),
        };
        changes.extend(reason_in_words(entry.reason(), !changes.is_empty()));
        [
            entry.number.to_string().into(),
            text![entry.command(), Text::styled(Style::Aside, entry.when())],
            lines(changes),
            if step.results_seen { "yes" } else { "no" }.into(),
            outcome_in_words(&entry.event).unwrap_or_else(|| "–".to_owned()).into(),
        ]
    };
    Table::new("history", "")
        .numbers("Entry")
        .column("Command")
        .column("What was set or changed")
        .column("After results")
        .column("It gave")
        .rows(steps.iter().map(row))
}

pub fn revised_findings(request: &Request<'_>, steps: &[HistoryStep<'_>]) -> Option<Block> {
    let labels = labels(request.analysis);
    let cell = |it: StandingFacts| text![it.verdict, Text::styled(Style::Aside, it.h4)];
    let mut rows: Vec<[Text; 4]> = Vec::new();
    for step in steps {
        for change in step.findings.iter().take(MOST_FINDINGS_NAMED) {
            let FindingChangeFacts { name, before, after } =
                FindingChangeFacts::of(change, &labels);
            rows.push([
                step.entry.number.to_string().into(),
                name.into(),
                cell(before),
                cell(after),
            ]);
        }
    }
    rows.first()?;
    let table = Table::new("revised", "").numbers("Entry").column("Finding");
    Some(table.column("Before").column("After").rows(rows))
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
