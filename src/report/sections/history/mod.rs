//! The audit trail: what changed, when and why, and what each earlier choice concludes today.

mod earlier;
mod entries;

use serde::Serialize;

use crate::audit::{ChangeKind, HistoryStep};
use crate::report::Request;
use crate::report::document::Block;
use crate::report::revision::{MOST_FINDINGS_NAMED, finding_name, labels, verdicts_in_words};
use crate::report::wording::template;

/// The summary names at most this many earlier choices.
const MOST_SUMMARISED: usize = 3;

#[derive(Serialize)]
struct HistoryFacts<'a> {
    /// A sentence on the lock and its amendments. It is empty without a lock.
    registration: String,
    fingerprint: Option<&'a str>,
    /// Earlier choices that give a worse verdict on today's data.
    stricter: Vec<StricterChoice>,
    /// The settings and data that changed after a look at results.
    late: Vec<&'a str>,
    /// The findings whose verdict changed with them.
    revised: Vec<String>,
    unnamed_findings: usize,
    most_moved: usize,
}

#[derive(Serialize)]
struct StricterChoice {
    differences: Vec<String>,
    verdicts: String,
}

#[derive(Serialize)]
struct RegistrationFacts<'a> {
    date: &'a str,
    results_seen: bool,
    amendments: usize,
    amended_after_results: bool,
    reason: Option<&'a str>,
}

/// What the summary must say about where the results come from, and about their history.
pub fn in_summary(request: &Request<'_>) -> Vec<Block> {
    let steps = request.trail.ledger.steps();
    let mut blocks = super::published::in_summary(request);
    blocks
        .extend(template!("sections/history.md", "summary").fill(&facts(request, &steps)).blocks());
    blocks
}

pub fn section(request: &Request<'_>) -> Vec<Block> {
    let steps = request.trail.ledger.steps();
    template!("sections/history.md", "section")
        .fill(&facts(request, &steps))
        .table("entries", entries::table(&steps))
        .table("revised", entries::revised_findings(request, &steps))
        .table("retried", earlier::retried(request))
        .table("moved", earlier::moved(request))
        .blocks()
}

fn facts<'a>(request: &Request<'_>, steps: &'a [HistoryStep<'_>]) -> HistoryFacts<'a> {
    let stricter = earlier::choices(request).filter(|choice| choice.is_stricter(request));
    let stricter = stricter.take(MOST_SUMMARISED).map(|choice| StricterChoice {
        differences: choice.differences(request),
        verdicts: verdicts_in_words(choice.verdicts),
    });
    let (mut late, mut revised, labels) = (Vec::new(), Vec::new(), labels(request.analysis));
    // An amendment may stand between a change and the build that shows its effect.
    let mut awaits_build = false;
    for step in steps {
        let before = late.len();
        late.extend(late_changes(step));
        awaits_build |= late.len() > before;
        if step.entry.event.findings().is_some() && std::mem::take(&mut awaits_build) {
            revised.extend(step.findings.iter().map(|it| finding_name(it.finding, &labels)));
        }
    }
    let registrations: Vec<&HistoryStep<'_>> =
        steps.iter().filter(|it| it.entry.is_registration()).collect();
    HistoryFacts {
        registration: registration(&registrations),
        fingerprint: registrations.first().map(|lock| lock.hash),
        stricter: stricter.collect(),
        late: indexmap::IndexSet::<_>::from_iter(late).into_iter().collect(),
        revised: indexmap::IndexSet::<_>::from_iter(revised).into_iter().collect(),
        unnamed_findings: steps
            .iter()
            .map(|it| it.findings.len().saturating_sub(MOST_FINDINGS_NAMED))
            .sum(),
        most_moved: earlier::MOST_MOVED,
    }
}

/// `steps` are the lock and its amendments.
fn registration(steps: &[&HistoryStep<'_>]) -> String {
    let (Some(lock), Some(last)) = (steps.first(), steps.last()) else { return String::new() };
    template!("sections/history.md", "registration").plain(&RegistrationFacts {
        date: lock.entry.date(),
        results_seen: lock.results_seen,
        amendments: steps.len() - 1,
        amended_after_results: last.results_seen,
        reason: last.entry.reason(),
    })
}

/// What changed after a look at results, and cannot be tried again on today's data.
fn late_changes<'a>(step: &'a HistoryStep<'_>) -> impl Iterator<Item = &'a str> {
    let lasting = step.changes.iter().filter(|change| match change.kind {
        ChangeKind::Setting | ChangeKind::Path | ChangeKind::Data => true,
        ChangeKind::Weights => change.from.is_some(),
        ChangeKind::Choice | ChangeKind::Justification | ChangeKind::Move => false,
    });
    lasting.filter(|_| step.results_seen).map(|change| change.subject.as_str())
}
