//! What the cohorts behind a comparison have to say beside its verdict.

use super::checked::CheckedTrait;
use crate::bayes::cohort::SampleOverlap;
use crate::genome::Region;
use crate::ids::LocusId;
use crate::per_trait::{PerTrait, Trait};
use crate::phrases::phrase;
use crate::results::{Note, Withholding};
use crate::source::Extent;

/// The notes for a pair at a locus, and any reason to give no verdict.
pub(super) fn remarks(
    traits: PerTrait<Option<&CheckedTrait>>,
    locus: LocusId,
    regions: PerTrait<Option<&Region>>,
    overlap: Option<SampleOverlap>,
) -> (Vec<Note>, Option<Withholding>) {
    let mut notes = Vec::new();
    let mut ignores_families = false;
    for side in Trait::BOTH {
        let Some(results) = traits[side].map(|it| &it.results) else { continue };
        let Some(check) = results.at_locus(locus) else { continue };
        if let Some(doubt) = check.doubt() {
            notes.push(Note::Remark(phrase!("cohort.model-check", side, doubt)));
        }
        ignores_families |=
            results.heritability.is_none() && check.families < results.samples.analysed;
    }
    if ignores_families {
        notes.push(Note::Remark(phrase!("cohort.ignores-families").to_owned()));
    }
    for side in Trait::BOTH {
        // One check serves all of a source's pairs, which on several builds see other ends.
        if let Some(Extent::Region(checked)) = traits[side].map(|it| &it.extents[locus])
            && regions[side].is_some_and(|region| region != checked)
        {
            notes.push(Note::Remark(phrase!("cohort.other-region", side, checked)));
        }
    }
    let Some(overlap) = overlap else { return (notes, None) };
    let SampleOverlap { individuals: [first, second], shared, residual_correlation } = overlap;
    let correlation = format!("{residual_correlation:.2}");
    let facts = phrase!("cohort.overlap", shared, first, second, correlation);
    if !overlap.is_too_strong() {
        notes.insert(0, Note::Remark(facts));
        return (notes, None);
    }
    let correlation = format!("{:.2}", overlap.error_correlation());
    let cause = phrase!(
        "cohort.strong-overlap",
        overlap = facts,
        correlation,
        limit = SampleOverlap::LIMIT
    );
    let remedy = phrase!("cohort.strong-overlap.remedy");
    (notes, Some(Withholding::Model { cause, remedy: remedy.to_owned() }))
}
