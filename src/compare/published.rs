//! A row of a published table becomes a comparison. Its evidence is given, so only the judging is left.

use super::assumptions::Assumptions;
use super::cautions;
use super::withhold::KEPT_WITHOUT_REMARK;
use crate::diagnostic::listed;
use crate::per_trait::Trait;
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
        let what = if printed.unknown().is_empty() { "digits" } else { "digits or columns" };
        notes.push(Note::Remark(format!("the table prints too few {what} to settle the verdict")));
    }
    for side in Trait::BOTH {
        if sensitivity.has_joint_signal() && row.kept[side] < KEPT_WITHOUT_REMARK {
            let (percent, number) = (100.0 * row.kept[side], side.number());
            let lost =
                format!("the matched variants held {percent:.1}% of trait {number}'s evidence");
            notes.push(Note::Remark(lost));
        }
    }
    comparison
}

fn weigh(row: &PublishedRow, choice: &Choice) -> Outcome {
    match &row.result {
        PublishedResult::Sums(evidence) => Outcome::Answered(choice.weigh(*evidence)),
        PublishedResult::Posteriors(printed) => weigh_printed(printed, choice, row.variants),
        PublishedResult::Missing(reason) => {
            let because = if reason.is_empty() { String::new() } else { format!(": {reason}") };
            Outcome::Withheld(Withholding::Model {
                cause: format!("the table gives no H4 for this row{because}"),
                remedy: "compute this comparison from its summary statistics".to_owned(),
            })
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
            cause: format!("the rule needs {needed}, which the table does not give"),
            remedy: format!("ask the table's authors for {needed}, or use a rule on H4 alone"),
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
