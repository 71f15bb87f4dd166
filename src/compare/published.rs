//! A row of a published table becomes a comparison. Its evidence is given, so only the judging is left.

use super::assumptions::Assumptions;
use super::cautions;
use super::withhold::KEPT_WITHOUT_REMARK;
use crate::diagnostic::listed;
use crate::per_trait::Trait;
use crate::phrases::phrase;
use crate::results::{Annotation, Comparison, Finding, Note, Notes, Outcome, Side, Withholding};
use crate::sensitivity::{Choice, PrintedPosteriors, Verdict};
use crate::spec::{PublishedResult, PublishedRow};

/// `earlier` has, for each earlier choice in the ledger, what it would be for each of today's pairs.
pub fn judge_published(
    row: &PublishedRow,
    choice: &Choice,
    earlier: &[Vec<Assumptions>],
) -> Comparison {
    let side = |side: Trait| Side {
        feature: row.features[side].clone(),
        signal: row.signals[side],
        kept: row.kept[side],
    };
    let mut comparison = Comparison {
        locus: row.locus,
        pair: row.pair,
        sides: Trait::BOTH.map(side),
        variants: row.variants,
        outcome: weigh(row, choice),
        notes: Notes::new(),
        earlier: Vec::new(),
    };
    let verdict_under = |then: &Vec<Assumptions>| match weigh(row, &then[row.pair].choice) {
        Outcome::Answered(sensitivity) => Some(sensitivity.verdict()),
        Outcome::Withheld(_) => None,
    };
    comparison.set_earlier(earlier.iter().map(verdict_under).collect());
    let Outcome::Answered(sensitivity) = &comparison.outcome else { return comparison };
    let notes = &mut comparison.notes;
    cautions::add_on_priors(sensitivity, choice.priors(), notes);
    if let PublishedResult::Posteriors(printed) = &row.result
        && printed.verdict_as_printed(choice) != sensitivity.verdict()
    {
        let clause = if printed.unknown().is_empty() {
            phrase!("published.too-few-digits")
        } else {
            phrase!("published.too-few-columns")
        };
        notes.push(Note::Remark(clause.to_owned()));
    }
    for side in Trait::BOTH {
        if sensitivity.has_joint_signal() && row.kept[side] < KEPT_WITHOUT_REMARK {
            let share = format!("{:.1}%", 100.0 * row.kept[side]);
            notes.push(Note::Remark(phrase!("published.evidence-lost", share, side)));
        }
    }
    comparison
}

fn weigh(row: &PublishedRow, choice: &Choice) -> Outcome {
    match &row.result {
        PublishedResult::Sums(evidence) => Outcome::Answered(choice.weigh(*evidence)),
        PublishedResult::Posteriors(printed) => weigh_printed(printed, choice, row.variants),
        PublishedResult::Missing(reason) => {
            let cause = if reason.is_empty() {
                phrase!("published.no-h4").to_owned()
            } else {
                phrase!("published.no-h4-because", reason)
            };
            let remedy = phrase!("published.no-h4.remedy").to_owned();
            Outcome::Withheld(Withholding::Model { cause, remedy })
        }
    }
}

fn weigh_printed(printed: &PrintedPosteriors, choice: &Choice, variants: usize) -> Outcome {
    let sensitivity = printed.weigh(choice, variants);
    let needed = printed.unknown().into_iter().filter(|&it| choice.rule().mentions(it));
    let needed: Vec<&str> = needed.map(|hypothesis| hypothesis.symbol()).collect();
    // Such a rule can be true or false whatever the prior, and that is no sensitivity to the prior.
    if sensitivity.verdict() == Verdict::PriorSensitive && !needed.is_empty() {
        let needed = listed(&needed);
        return Outcome::Withheld(Withholding::Model {
            cause: phrase!("published.rule-needs", needed),
            remedy: phrase!("published.rule-needs.remedy", needed),
        });
    }
    Outcome::Answered(sensitivity)
}

/// The finding of some comparisons that differ only in their signals. `row` is one of theirs.
pub fn published_finding(
    row: &PublishedRow,
    comparisons: &[Comparison],
    genes: &Annotation,
) -> Option<Finding> {
    let mut finding = Finding::of_all(comparisons)?;
    let annotated = |side: Trait| genes.symbol(&row.features[side]).map(Into::into);
    finding.genes = Trait::BOTH.map(|side| row.genes[side].clone().or_else(|| annotated(side)));
    Some(finding)
}
