//! What the cohorts behind a comparison have to say beside its verdict.

use super::checked::CheckedTrait;
use crate::bayes::cohort::SampleOverlap;
use crate::ids::LocusId;
use crate::per_trait::{PerTrait, Trait};
use crate::results::{Note, Withholding};

/// The notes for a pair at a locus, and any reason to give no verdict.
pub(super) fn remarks(
    traits: PerTrait<Option<&CheckedTrait>>,
    locus: LocusId,
    overlap: Option<SampleOverlap>,
) -> (Vec<Note>, Option<Withholding>) {
    let mut notes = Vec::new();
    let mut ignores_families = false;
    for side in Trait::BOTH {
        let Some(results) = traits[side].map(|it| &it.results) else { continue };
        let Some(check) = results.at_locus(locus) else { continue };
        if let Some(doubt) = check.doubt() {
            notes.push(Note::Remark(format!("in trait {}'s model check, {doubt}", side.number())));
        }
        ignores_families |=
            results.heritability.is_none() && check.families < results.samples.analysed;
    }
    if ignores_families {
        let caveat = "the linear model ignores that some individuals share a family, which \
                          can make false signals";
        notes.push(Note::Remark(caveat.to_owned()));
    }
    let Some(overlap) = overlap else { return (notes, None) };
    let SampleOverlap { individuals: [first, second], shared, residual_correlation } = overlap;
    let facts = format!(
        "the traits share {shared} of their {first} and {second} individuals, with residual \
             correlation {residual_correlation:.2}"
    );
    if !overlap.is_too_strong() {
        notes.insert(0, Note::Remark(facts));
        return (notes, None);
    }
    let cause = format!(
        "{facts}; this sample overlap correlates their errors by {:.2}, and beyond ±{} shared \
             noise passes for a shared variant",
        overlap.error_correlation(),
        SampleOverlap::LIMIT
    );
    let remedy = "take each trait from different individuals, for example by splitting the \
                      families in two, or add the covariate that the traits have in common";
    (notes, Some(Withholding::Model { cause, remedy: remedy.to_owned() }))
}
