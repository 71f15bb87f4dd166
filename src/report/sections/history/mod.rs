//! The audit trail: what changed, when and why, and what each earlier choice concludes today.

mod earlier;

use crate::audit::{Change, Kind, MOST_NAMED, Step, abridged};
use crate::diagnostic::listed;
use crate::report::Request;
use crate::report::document::{Block, Span, Style, Table, Text, text};
use crate::report::numbers::{counted, typed};
use earlier::{choices, moved, retried};

/// The summary names at most this many earlier choices, or changes of settings.
const MOST_SUMMARISED: usize = 3;

/// What the summary must say about the history.
pub fn in_summary(request: &Request<'_>) -> Vec<Block> {
    let steps = request.trail.ledger.steps();
    let see = || text![" See the ", Text::link("#history", "history"), "."];
    let stricter: Vec<_> = choices(request).filter(|choice| choice.is_stricter(request)).collect();
    let mut cautions = Vec::new();
    if !stricter.is_empty() {
        let each = stricter.iter().take(MOST_SUMMARISED).map(|choice| {
            let differences = listed(&choice.differences(request));
            format!(" With {differences}, today's data give “{}”.", choice.verdicts)
        });
        let opening = Text::strong("A change of priors or rule improved a verdict.");
        cautions.push(text![opening, each.collect::<String>(), see()]);
    }
    let mut late: Vec<String> = late_settings(&steps).map(|it| it.subject.clone()).collect();
    late.sort();
    late.dedup();
    if !late.is_empty() {
        let more = late.split_off(late.len().min(MOST_SUMMARISED)).len();
        late.extend((more > 0).then(|| format!("{more} more")));
        let opening = Text::strong("Settings or data changed after results had been seen:");
        cautions.push(text![opening, format!(" {}.", listed(&late)), see()]);
    }
    let mut blocks = super::published::in_summary(request);
    blocks.extend(cautions.into_iter().map(Block::caution));
    blocks.extend(registration(&steps).map(Block::paragraph));
    blocks
}

pub fn section(request: &Request<'_>) -> Option<Block> {
    let steps = request.trail.ledger.steps();
    let status = registration(&steps).unwrap_or_else(|| {
        "The priors, rule and settings were not locked, so nothing shows that they came before the \
         results."
            .to_owned()
    });
    let guide = text![
        Text::reference("tbl-history"),
        " lists every entry of the ledger kept with the spec. A ledger can be deleted whole, so \
         it proves most when a fingerprint from it was published beforehand.",
    ];
    let mut blocks = vec![Block::paragraph(status), Block::paragraph(guide), entries(&steps)];
    if let Some(lock) = steps.iter().find(|step| step.entry.event.results_seen().is_some()) {
        blocks.push(Block::paragraph(text![
            "The lock's fingerprint is ",
            Text::code(lock.hash),
            "."
        ]));
    }
    blocks.extend(retried(request));
    blocks.extend(moved(request));
    if late_settings(&steps).next().is_some() {
        blocks.push(Block::paragraph(text![
            "Earlier data, loci and other settings are not tried again. What they gave at the \
             time is in ",
            Text::reference("tbl-history"),
            ".",
        ]));
    }
    Some(Block::section("history", "History of the priors", blocks))
}

/// A sentence on the lock and its amendments, if there is a lock.
fn registration(steps: &[Step<'_>]) -> Option<String> {
    let mut registrations = steps.iter().filter(|step| step.entry.event.results_seen().is_some());
    let lock = registrations.next()?;
    let when =
        |step: &Step<'_>| if step.results_seen { "after results" } else { "before any results" };
    let amendments: Vec<&Step<'_>> = registrations.collect();
    let since = match amendments[..] {
        [] => "They have not been amended.".to_owned(),
        [.., last] => format!(
            "There {} {}, {}{} had been seen, for this reason: “{}”",
            if amendments.len() == 1 { "is" } else { "are" },
            counted(amendments.len(), "amendment"),
            if amendments.len() == 1 { "made " } else { "the last made " },
            when(last),
            last.entry.reason().unwrap_or_default()
        ),
    };
    let date = lock.entry.time.split('T').next().unwrap_or_default();
    Some(format!(
        "The priors, rule and settings were locked on {date}, {} had been seen. {since}",
        when(lock)
    ))
}

/// Changes that followed a look at results, and that no scan can undo.
fn late_settings<'a>(steps: &'a [Step<'_>]) -> impl Iterator<Item = &'a Change> {
    let late = steps.iter().filter(|step| step.results_seen).flat_map(|step| &step.changes);
    late.filter(|change| match change.kind {
        Kind::Setting | Kind::Data => true,
        Kind::Weights => change.from.is_some(),
        Kind::Choice | Kind::Justification => false,
    })
}

fn entries(steps: &[Step<'_>]) -> Block {
    let row = |step: &Step<'_>| {
        let entry = step.entry;
        let mut changes = match entry.number {
            1 => outcomes(entry.plan.choices()),
            _ => abridged(&typeset(step.changes.clone()), MOST_NAMED),
        };
        changes.extend(entry.reason().map(|reason| format!("Reason: “{reason}”")));
        [
            entry.number.to_string().into(),
            text![entry.command(), Text::styled(Style::Aside, entry.when())],
            if changes.is_empty() { "No change".into() } else { lines(changes) },
            if step.results_seen { "yes" } else { "no" }.into(),
            entry.outcome().unwrap_or_else(|| "–".to_owned()).into(),
        ]
    };
    let caption = "The ledger. A build is recorded when its priors, rule, settings or data differ \
                   from the last build's.";
    Table::new("history", caption)
        .numbers("Entry")
        .column("Command")
        .column("What was set or changed")
        .column("After results")
        .column("It gave")
        .rows(steps.iter().map(row))
}

/// Spells the numbers of priors as the rest of the report does.
fn typeset(changes: impl IntoIterator<Item = Change>) -> Vec<Change> {
    let word = |word: &str| match word.trim_end_matches(')').parse() {
        Ok(number) => typed(number) + if word.ends_with(')') { ")" } else { "" },
        Err(_) => word.to_owned(),
    };
    let spell = |text: String| text.split(' ').map(word).collect::<Vec<_>>().join(" ");
    let change = |it: Change| match it.kind == Kind::Choice && it.subject != "rule" {
        true => Change { from: it.from.map(spell), to: it.to.map(spell), ..it },
        false => it,
    };
    changes.into_iter().map(change).collect()
}

fn outcomes(changes: impl IntoIterator<Item = Change>) -> Vec<String> {
    typeset(changes.into_iter().take(MOST_NAMED)).iter().map(Change::outcome).collect()
}

fn lines(lines: impl IntoIterator<Item = String>) -> Text {
    let mut text = Text::default();
    for line in lines {
        if !text.is_empty() {
            text.push(Span::Break);
        }
        text.push(line);
    }
    text
}
