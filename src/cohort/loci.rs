//! Runs the model check of each trait at each locus.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::genotyped::{Cohort, CohortTrait};
use super::markers::{ChromosomeGroup, dosages, for_each_block, group_name};
use crate::bayes::cohort::{Folds, LocusGenotypes, ModelCheck, Whitener};
use crate::diagnostic::Result;
use crate::ids::LocusId;
use crate::results::LocusCheck;
use crate::source::Extent;
use crate::source::genotypes::Marker;

/// A larger locus is checked on this many variants around its lead.
const MOST_CHECKED: usize = 2_000;

/// A locus's variants for one trait, as places on their chromosome.
struct CheckWindow {
    locus: LocusId,
    variants: usize,
    /// The lead, and then the others by their distance from it.
    checked: Vec<usize>,
}

type Markers = BTreeMap<ChromosomeGroup, BTreeMap<usize, Marker>>;

impl Cohort {
    /// Each check after its member and before its residuals, in the order of the loci.
    pub fn check(&self, loci: &[Extent]) -> Result<Vec<(usize, LocusCheck, Vec<f64>)>> {
        let mut windows: BTreeMap<(ChromosomeGroup, usize), Vec<CheckWindow>> = BTreeMap::new();
        let mut needed: BTreeMap<ChromosomeGroup, BTreeSet<usize>> = BTreeMap::new();
        for (index, member) in self.members.iter().enumerate() {
            for (group, window) in
                LocusId::all(loci.len()).filter_map(|at| self.window(member, loci, at))
            {
                needed.entry(group.clone()).or_default().extend(&window.checked);
                windows.entry((group, index)).or_default().push(window);
            }
        }
        let mut markers = Markers::new();
        for_each_block(
            &self.genotypes,
            |group| needed.contains_key(group),
            |group, start, block| {
                let kept = (start..).zip(block).filter(|(place, _)| needed[group].contains(place));
                markers.entry(group.clone()).or_default().extend(kept);
                Ok(())
            },
        )?;

        let mut checks: Vec<(usize, LocusCheck, Vec<f64>)> = Vec::new();
        for batch in Vec::from_iter(windows).chunks(self.tasks_at_once()) {
            checks.par_extend(batch.par_iter().with_max_len(1).flat_map_iter(
                |((group, member), own)| {
                    let checks =
                        self.check_chromosome(&self.members[*member], group, own, &markers);
                    checks.into_iter().map(|(check, residuals)| (*member, check, residuals))
                },
            ));
        }
        checks.sort_by_key(|(_, check, _)| check.locus);
        Ok(checks)
    }

    fn window(
        &self,
        member: &CohortTrait,
        loci: &[Extent],
        locus: LocusId,
    ) -> Option<(ChromosomeGroup, CheckWindow)> {
        let own = self.tested(member);
        let mut tested: Vec<_> = (own.rows(&loci[locus]))
            .filter_map(|row| Some((row.test?.association.ln_bayes_factor(member.effect_sd), row)))
            .collect();
        let (_, lead) = *tested.iter().min_by(|a, b| b.0.total_cmp(&a.0))?;
        let group = lead.group;
        let variants = tested.len();
        tested.retain(|(_, row)| row.group == group);
        tested.sort_by_key(|(_, row)| {
            let distance =
                row.variant.position.zip(lead.variant.position).map(|(a, b)| a.abs_diff(b));
            (row.place != lead.place, distance.unwrap_or(u32::MAX), row.place.abs_diff(lead.place))
        });
        let checked = tested.iter().take(MOST_CHECKED).map(|(_, row)| row.place).collect();
        Some((group.clone(), CheckWindow { locus, variants, checked }))
    }

    fn check_chromosome(
        &self,
        member: &CohortTrait,
        group: &ChromosomeGroup,
        windows: &[CheckWindow],
        markers: &Markers,
    ) -> Vec<(LocusCheck, Vec<f64>)> {
        let (results, name) = (&member.results, group_name(group));
        let own_fit = results.without_chromosome.iter().find(|(own, _)| *own == name);
        let fit = own_fit.map(|(_, fit)| fit).or(results.heritability.as_ref());
        let whitener = (self.relatedness.kinship(Some(group), &member.samples).zip(fit))
            .and_then(|(kinship, fit)| Whitener::new(kinship, fit))
            .unwrap_or(Whitener::NONE);
        let folds = Folds::new(&member.families.iter().map(Option::as_deref).collect::<Vec<_>>());
        let check = |window: &CheckWindow| {
            let own: Vec<&Marker> = window.checked.iter().map(|at| &markers[group][at]).collect();
            let dosages = dosages(&own, &member.samples);
            let data = LocusGenotypes {
                phenotype: &member.phenotype,
                dosages: dosages.as_ref(),
                lead: 0,
                effect_sd: member.effect_sd,
                folds: &folds,
            };
            let (check, residuals) = ModelCheck::new(&data, &whitener);
            let found = LocusCheck {
                locus: window.locus,
                lead: own[0].variant.name(),
                effect_allele: own[0].variant.alleles.effect.to_string(),
                chromosome: name.clone(),
                variants: window.variants,
                checked: own.len(),
                candidates: check
                    .cross_validation
                    .candidates
                    .iter()
                    .map(|&j| own[j].variant.name())
                    .collect(),
                folds: folds.count(),
                families: folds.families(),
                check,
            };
            (found, residuals)
        };
        windows.par_iter().map(check).collect()
    }
}
