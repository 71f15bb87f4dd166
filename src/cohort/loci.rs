//! Runs the model check of each trait at each locus.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::cohort_trait::CohortTrait;
use super::genotyped::Cohort;
use super::markers::{ChromosomeGroup, dosages, for_each_block, group_name};
use crate::bayes::cohort::{Folds, LocusGenotypes, ModelCheck, Whitener};
use crate::diagnostic::Result;
use crate::ids::LocusId;
use crate::parallel;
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

/// The markers that any check needs, by their place on their chromosome.
type NeededMarkers = HashMap<ChromosomeGroup, HashMap<usize, Marker>>;

pub struct CheckedLocus {
    pub check: LocusCheck,
    /// Each individual's, after covariates, relatives and the lead variant.
    pub residuals: Vec<f64>,
}

impl Cohort {
    /// For each member, its checks in the order of the loci.
    pub fn check(&self, loci: &[Extent]) -> Result<Vec<Vec<CheckedLocus>>> {
        // A member's loci on one chromosome share a kinship.
        let mut windows: BTreeMap<(ChromosomeGroup, usize), Vec<CheckWindow>> = BTreeMap::new();
        let mut needed: HashMap<ChromosomeGroup, HashSet<usize>> = HashMap::default();
        for (index, member) in self.members.iter().enumerate() {
            for locus in LocusId::all(loci.len()) {
                let Some((group, window)) = self.window(member, loci, locus) else { continue };
                needed.entry(group.clone()).or_default().extend(&window.checked);
                windows.entry((group, index)).or_default().push(window);
            }
        }
        let mut markers = NeededMarkers::default();
        for_each_block(
            &self.genotypes,
            &|group| needed.contains_key(group),
            &mut |group, start, block| {
                let kept = (start..).zip(block).filter(|(place, _)| needed[group].contains(place));
                markers.entry(group.clone()).or_default().extend(kept);
                Ok(())
            },
        )?;

        let mut checks: Vec<Vec<CheckedLocus>> = self.members.iter().map(|_| Vec::new()).collect();
        for batch in Vec::from_iter(windows).chunks(self.tasks_at_once()) {
            let found = parallel::map(batch, |((group, member), windows)| {
                (*member, self.check_chromosome(&self.members[*member], group, windows, &markers))
            });
            for (member, own) in found {
                checks[member].extend(own);
            }
        }
        for own in &mut checks {
            own.sort_unstable_by_key(|it| it.check.locus);
        }
        Ok(checks)
    }

    fn window(
        &self,
        member: &CohortTrait,
        loci: &[Extent],
        locus: LocusId,
    ) -> Option<(ChromosomeGroup, CheckWindow)> {
        let own = self.tested(member);
        let mut tested: Vec<_> = own
            .rows(&loci[locus])
            .into_iter()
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
        markers: &NeededMarkers,
    ) -> Vec<CheckedLocus> {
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
            let candidates =
                check.cross_validation.candidates.iter().map(|&j| own[j].variant.name()).collect();
            let found = LocusCheck {
                locus: window.locus,
                lead: own[0].variant.name(),
                effect_allele: own[0].variant.alleles.effect.to_string(),
                chromosome: name.clone(),
                variants: window.variants,
                checked: own.len(),
                candidates,
                folds: folds.count(),
                families: folds.families(),
                check,
            };
            CheckedLocus { check: found, residuals }
        };
        parallel::map(windows, check)
    }
}
