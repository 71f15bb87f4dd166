//! The individuals that two traits have in common.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::genotyped::Cohort;
use crate::bayes::cohort::SampleOverlap;
use crate::ids::LocusId;
use crate::per_trait::PerTrait;
use crate::source::phenotypes::SampleIndex;

/// The individuals behind one source.
pub(super) struct Individuals {
    pub cohort: Arc<Cohort>,
    pub member: usize,
    /// Each individual's residual, at each locus whose model has been checked.
    pub residuals: BTreeMap<LocusId, Vec<f64>>,
}

/// By locus. Individuals are recognised by id, even across two sets of genotypes.
pub(super) fn overlaps(traits: PerTrait<&Individuals>) -> Vec<(LocusId, SampleOverlap)> {
    let [first, second] = traits.map(|it| &it.cohort.members[it.member].samples);
    let [first_ids, second_ids] = traits.map(|it| it.cohort.genotypes.samples());
    let index = SampleIndex::new(second_ids);
    let in_both = |(place, &sample): (usize, &usize)| {
        let own = &first_ids[sample];
        let theirs = index.find(own.family.as_deref(), &own.id).ok()??;
        Some((place, second.binary_search(&theirs).ok()?))
    };
    let shared: Vec<(usize, usize)> = first.iter().enumerate().filter_map(in_both).collect();
    let overlap = |(&locus, own): (&LocusId, &Vec<f64>)| {
        let theirs = traits[1].residuals.get(&locus)?;
        let residuals = Vec::from_iter(shared.iter().map(|&(a, b)| (own[a], theirs[b])));
        Some((locus, SampleOverlap::new([first.len(), second.len()], &residuals)?))
    };
    traits[0].residuals.iter().filter_map(overlap).collect()
}
