//! What the cohorts behind a comparison have to say beside its verdict.

use super::checked::CheckedTrait;
use crate::bayes::cohort::SampleOverlap;
use crate::ids::LocusId;
use crate::per_trait::{PerTrait, Trait};
use crate::results::{Note, Withholding};
use crate::source::phenotypes::SampleIndex;

/// The notes for a pair at a locus, and any reason to give no verdict.
pub(super) fn remarks(
    traits: PerTrait<Option<&CheckedTrait>>,
    locus: LocusId,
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
    let Some(overlap) = overlap(traits, locus) else { return (notes, None) };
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

/// Individuals are recognised by id, even across two sets of genotypes.
fn overlap(traits: PerTrait<Option<&CheckedTrait>>, locus: LocusId) -> Option<SampleOverlap> {
    let side = |side: Trait| {
        let CheckedTrait { tested, results, residuals, .. } = traits[side]?;
        let at = results.loci.binary_search_by_key(&locus, |own| own.locus).ok()?;
        Some((tested.cohort.genotypes.samples(), &tested.member().samples, &residuals[at]))
    };
    let (first_ids, first_samples, first_residuals) = side(Trait::One)?;
    let (second_ids, second_samples, second_residuals) = side(Trait::Two)?;
    let index = SampleIndex::new(second_ids);
    let both = |(&sample, &residual): (&usize, &f64)| {
        let own = &first_ids[sample];
        let theirs = index.find(own.family.as_deref(), &own.id).ok()??;
        Some((residual, second_residuals[second_samples.binary_search(&theirs).ok()?]))
    };
    let shared: Vec<_> = first_samples.iter().zip(first_residuals).filter_map(both).collect();
    SampleOverlap::new([first_samples.len(), second_samples.len()], &shared)
}
