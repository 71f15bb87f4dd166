//! What each earlier choice of priors and rule concludes on today's data.

use super::entries::{lines, outcomes};
use crate::audit::{ChangeKind, Entry, Verdicts};
use crate::diagnostic::listed;
use crate::phrases::phrase;
use crate::report::Request;
use crate::report::document::{Table, Text, row};
use crate::report::revision::verdicts_in_words;
use crate::results::{Comparison, Note};
use crate::sensitivity::Verdict;

pub const MOST_MOVED: usize = 20;

/// An earlier choice of priors and rule, tried on today's data.
pub struct Retried<'a> {
    index: usize,
    numbers: &'a [usize],
    first: &'a Entry,
    pub verdicts: Verdicts,
}

pub fn choices<'a>(request: &Request<'a>) -> impl Iterator<Item = Retried<'a>> {
    let (trail, tally) = (request.trail, &request.results.tally);
    let tried = trail.earlier.entries.iter().zip(&tally.earlier).enumerate();
    tried.filter_map(|(index, (numbers, &counts))| {
        let first = trail.ledger.entries().nth(numbers[0] - 1)?;
        Some(Retried { index, numbers, first, verdicts: counts.into() })
    })
}

impl Retried<'_> {
    pub fn is_stricter(&self, request: &Request<'_>) -> bool {
        let today = request.results.tally.verdicts;
        let has_improved =
            |comparison: &Comparison| comparison.earlier[self.index] < comparison.verdict();
        self.verdicts.holds < today.holds
            || self.verdicts.fails > today.fails
            || request.results.listed.iter().any(has_improved)
    }

    /// Its priors, rule and weights, where they are not today's.
    pub fn differences(&self, request: &Request<'_>) -> Vec<String> {
        let changes = self.first.plan.changes_since(&request.trail.plan);
        outcomes(changes.into_iter().filter(|change| match change.kind {
            ChangeKind::Weights => change.to.is_none(),
            kind => kind == ChangeKind::Choice,
        }))
    }

    fn name(&self) -> String {
        let numbers: Vec<String> = self.numbers.iter().map(usize::to_string).collect();
        if numbers.len() == 1 {
            return phrase!("choice.entry", numbers = numbers[0]);
        }
        phrase!("choice.entries", numbers = listed(&numbers))
    }
}

pub fn retried(request: &Request<'_>) -> Option<Table> {
    if request.trail.earlier.entries.is_empty() {
        return None;
    }
    let row = |name: String, choice: Vec<String>, verdicts: Verdicts| {
        row![name, lines(choice), verdicts_in_words(verdicts)]
    };
    let earlier = choices(request).map(|it| row(it.name(), it.differences(request), it.verdicts));
    let today = outcomes(request.trail.plan.choices());
    let today =
        row(phrase!("choice.today").to_owned(), today, request.results.tally.verdicts.into());
    Some(Table::new("earlier", earlier.chain([today]).collect()))
}

/// The comparisons that an earlier choice judges differently, improved ones first.
pub fn moved(request: &Request<'_>) -> Option<Table> {
    if request.results.tally.verdicts.total() < 2 {
        return None;
    }
    let has_moved = |it: &&Comparison| it.earlier.iter().any(|&earlier| earlier != it.verdict());
    let mut moved: Vec<&Comparison> = request.results.listed.iter().filter(has_moved).collect();
    moved.sort_by_key(|it| !it.notes.iter().any(|it| matches!(it, Note::ImprovedByChange { .. })));
    let row = |comparison: &&Comparison| {
        let subject = request.subject(comparison);
        let differing =
            choices(request).filter(|it| comparison.earlier[it.index] != comparison.verdict());
        let earlier = differing.map(|it| {
            let word = comparison.earlier[it.index].map_or("withheld", Verdict::as_str);
            format!("{}: {word}", it.name())
        });
        row![
            &subject.locus.name,
            subject.title(),
            lines(earlier),
            Text::strong(comparison.verdict_word()),
        ]
    };
    Some(Table::new("moved", moved.iter().take(MOST_MOVED).map(row).collect()))
}
