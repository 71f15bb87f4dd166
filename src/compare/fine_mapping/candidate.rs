//! One feature on its way into a fit, and the profiles that come out of it.

use std::sync::Arc;

use super::trust::{self, LdCoverage};
use crate::bayes::susie::{FineMapping, Residual, Scores, Signal, USUAL_PANEL_SIZE};
use crate::compare::source_at_locus::SourceAtLocus;
use crate::diagnostic::Result;
use crate::evidence::Profile;
use crate::numeric::{Submatrix, dot, ln_sum_exp, median};
use crate::plan::Plan;
use crate::results::{Effect, Fit, Flipped, Method, Note, Withholding};
use crate::source::ld::{Aligned, LocusLd};
use crate::source::{Feature, LocusData};
use crate::spec::SourceSpec;

pub(super) struct Candidate<'a> {
    source: &'a SourceSpec,
    data: &'a LocusData,
    single: &'a Profile,
    /// Whether it has a signal, by the prior of any pair that it is in.
    has_signal: bool,
    /// In the order of the matrix. Here `variant` counts within the single-signal profile.
    aligned: Vec<Aligned>,
    /// The same variants' rows in the LD.
    pub rows: Vec<usize>,
    /// How many people the LD is taken to come from. `None` if they are the study's own.
    pub panel_size: Option<f64>,
    sample_size: f64,
}

/// What fine-mapping adds to a feature's single-signal profile.
pub(super) struct Fitted {
    fit: Arc<Fit>,
    linkage: Option<Vec<f64>>,
    notes: Vec<Note>,
    signals: Vec<Profile>,
}

impl Fitted {
    pub fn after(self, mut single: Profile) -> impl Iterator<Item = Profile> {
        single.is_superseded = !self.signals.is_empty();
        single.notes.extend(self.notes);
        (single.fit, single.linkage) = (Some(self.fit), self.linkage);
        std::iter::once(single).chain(self.signals)
    }
}

impl<'a> Candidate<'a> {
    /// One for each profile of a source, of whose variants `aligned` have LD.
    pub fn all_of(
        plan: &Plan<'a>,
        loaded: &'a SourceAtLocus,
        ld: &LocusLd,
        aligned: &[Aligned],
    ) -> Result<Vec<Self>> {
        let (source, data) = (&plan.analysis.sources[loaded.source], &*loaded.data);
        let refuse = |lacking: &str, remedy: &str| {
            let cause = format!("`{}` has `ld`, but fine-mapping needs {lacking} too", source.name);
            source.place.at("ld").error(cause).remedy(remedy)
        };
        if !plan.description(loaded.source).has_signs {
            return Err(refuse(
                "the sign of each effect",
                "give a `beta`, `odds_ratio` or `z` column, or remove `ld`",
            ));
        }
        let priors = plan.analysis.pairs.iter().flat_map(|pair| {
            pair.sources.into_iter().zip([pair.choice.priors().p1(), pair.choice.priors().p2()])
        });
        let prior =
            priors.filter(|it| it.0 == loaded.source).map(|it| it.1.value()).fold(0.0, f64::max);
        let sizes = source.ld_sample.n.into_iter().chain(ld.people.map(|people| people as f64));
        let panel_size = sizes.reduce(f64::min).unwrap_or(USUAL_PANEL_SIZE);
        let panel_size = (!source.ld_sample.in_sample).then_some(panel_size);
        let candidate = |single: &'a Profile| {
            let own = |it: &Aligned| {
                let variant = single.variants.binary_search(&(it.variant as u32)).ok()?;
                Some(Aligned { variant, ..*it })
            };
            let aligned: Vec<Aligned> = aligned.iter().filter_map(own).collect();
            let sizes = data.features[single.feature].n.iter().flatten().copied();
            let sample_size = median(sizes).or(data.n).unwrap_or(f64::NAN);
            if !(sample_size > 2.0 || aligned.is_empty()) {
                return Err(refuse("a sample size", "give the number of individuals as `n`"));
            }
            let rows = aligned.iter().map(|it| it.row).collect();
            let has_signal = single.has_signal(prior);
            let mut candidate =
                Self { source, data, single, has_signal, aligned, rows, panel_size, sample_size };
            if ld.has_two_readings {
                candidate.choose_signs(ld);
            }
            Ok(candidate)
        };
        loaded.profiles.iter().map(candidate).collect()
    }

    /// Takes the matrix as signed for the source's effect alleles if the z-scores fit that better
    /// than they fit the alleles in its names. Wrong signs cancel in z′Rz, and right ones add up.
    fn choose_signs(&mut self, ld: &LocusLd) {
        let ld = Submatrix { whole: &ld.correlations, chosen: &self.rows };
        let agreement = |z: &[f64]| dot(z, &ld.times(z, 0.0));
        let as_given: Vec<f64> = self.column(&self.feature().z).collect();
        if agreement(&as_given) > agreement(&self.signed_z()) {
            self.aligned.iter_mut().for_each(|it| it.sign = 1.0);
        }
    }

    pub fn scores(&self) -> Scores {
        Scores::new(self.signed_z(), self.sample_size)
            .with_sample_sizes(self.column(&self.feature().n))
    }

    /// With the signs of the matrix.
    fn signed_z(&self) -> Vec<f64> {
        self.column(&self.feature().z).zip(&self.aligned).map(|(z, it)| z * it.sign).collect()
    }

    fn feature(&self) -> &'a Feature {
        &self.data.features[self.single.feature]
    }

    /// One of the feature's columns in the order of the matrix, with 0 where it has no value.
    fn column(&self, values: &'a Option<Vec<f64>>) -> impl Iterator<Item = f64> {
        self.aligned.iter().map(move |it| {
            let row = self.feature().variants.binary_search(&self.single.variants[it.variant]);
            values.as_ref().zip(row.ok()).map_or(0.0, |(values, row)| values[row])
        })
    }

    pub fn outcome(&self, mapping: &FineMapping, ld: Submatrix<'_>) -> Fitted {
        let coverage = self.coverage();
        let mut fit = self.describe(mapping);
        let name = |at: usize| self.name(self.aligned[at].variant);
        fit.withheld = trust::objection(self.source, &fit, mapping, coverage.as_ref(), name);
        let notes = trust::notes(self.source, &fit, coverage.as_ref());
        let signals = mapping.signals.iter().map(|signal| self.profile(signal)).collect();
        let lead = self.aligned.iter().position(|it| Some(it.variant) == self.single.lead());
        let linkage = lead.map(|lead| self.spread(ld.column(lead).iter().map(|r| r * r)));
        self.finish(fit, linkage, signals, &notes)
    }

    pub fn without_ld(&self) -> Fitted {
        let withheld = (!self.single.variants.is_empty()).then(|| trust::no_ld(self.source));
        let fit = Fit { without_ld: self.single.variants.len(), withheld, ..Fit::default() };
        self.finish(fit, None, Vec::new(), &[])
    }

    fn finish(
        &self,
        fit: Fit,
        linkage: Option<Vec<f64>>,
        mut signals: Vec<Profile>,
        notes: &[Note],
    ) -> Fitted {
        let fit = Arc::new(fit);
        // A failed fit must show as a withheld row, and not pass for one that found nothing.
        if signals.is_empty() && fit.withheld.is_some() {
            let ln_factors = self.single.factors.ln().to_vec();
            signals.push(self.signal(1, self.single.variants.clone(), ln_factors.into()));
        }
        for signal in &mut signals {
            (signal.fit, signal.withheld) = (Some(fit.clone()), fit.withheld.clone());
            signal.notes.extend_from_slice(notes);
        }
        let set_aside = |reason: &Withholding| {
            Note::Remark(format!("the fine-mapped signals are withheld: {reason}"))
        };
        let nothing =
            || Note::Remark(format!("fine-mapping found no credible set for {}", self.source.name));
        let mut own: Vec<Note> = fit.withheld.iter().map(set_aside).collect();
        if signals.is_empty() && !self.aligned.is_empty() {
            own.extend(notes.iter().cloned().chain([nothing()]));
        }
        Fitted { fit, linkage, notes: own, signals }
    }

    fn describe(&self, mapping: &FineMapping) -> Fit {
        let for_effect_allele = |(residual, it): (&Residual, &Aligned)| Residual {
            observed: residual.observed * it.sign,
            expected: residual.expected * it.sign,
            ..*residual
        };
        let residuals: Vec<Residual> =
            mapping.check.residuals.iter().zip(&self.aligned).map(for_effect_allele).collect();
        let flipped = |at: usize| Flipped {
            name: self.name(self.aligned[at].variant),
            residual: residuals[at],
            is_in_a_set: mapping.signals.iter().any(|signal| signal.members.contains(&at)),
        };
        let mut flipped: Vec<Flipped> =
            mapping.check.flipped.iter().copied().map(flipped).collect();
        flipped.sort_by(|a, b| {
            let by_ratio = b.residual.ln_flip_ratio.total_cmp(&a.residual.ln_flip_ratio);
            b.is_in_a_set.cmp(&a.is_in_a_set).then(by_ratio)
        });
        Fit {
            sample_size: self.sample_size,
            without_ld: self.single.variants.len() - self.aligned.len(),
            purities: mapping.signals.iter().map(|signal| (signal.number, signal.purity)).collect(),
            panel_size: self.panel_size,
            ld_error: mapping.ld_error,
            inconsistency: mapping.check.inconsistency,
            residuals,
            flipped,
            withheld: None,
        }
    }

    /// `None` unless the trait has a signal and some of its variants lack LD.
    fn coverage(&self) -> Option<LdCoverage> {
        let (factors, has_ld) = (&self.single.factors, self.spread(std::iter::repeat(1.0)));
        let lost = factors.strongest(|row| has_ld[row].is_nan()).filter(|_| self.has_signal)?;
        let ln_kept = ln_sum_exp(self.aligned.iter().map(|it| factors.ln()[it.variant]));
        Some(LdCoverage { kept: (ln_kept - factors.ln_sum()).exp(), lost: self.name(lost) })
    }

    fn profile(&self, signal: &Signal) -> Profile {
        let mut order: Vec<usize> = (0..self.aligned.len()).collect();
        order.sort_unstable_by_key(|&at| self.aligned[at].variant);
        let rows = || order.iter().map(|&at| self.aligned[at].variant);
        let variants = rows().map(|row| self.single.variants[row]).collect();
        let ln_factors = order.iter().map(|&at| signal.ln_bayes_factors[at]).collect();
        let own_effect = |&at: &usize| Effect {
            beta: signal.own_effects[at] * self.aligned[at].sign,
            se: signal.own_errors[at],
        };
        Profile {
            own_effects: Some(order.iter().map(own_effect).collect()),
            weights: self.single.weights.as_ref().map(|all| rows().map(|row| all[row]).collect()),
            linkage: Some(order.iter().map(|&at| signal.lead_correlations[at].powi(2)).collect()),
            ..self.signal(signal.number, variants, ln_factors)
        }
    }

    fn signal(&self, number: u16, variants: Arc<[u32]>, ln_factors: Arc<[f64]>) -> Profile {
        let profile = Profile::new(
            self.single.feature,
            variants,
            ln_factors,
            Method::FineMapped,
            self.single.dropped,
        );
        Profile { signal: Some(number), ..profile }
    }

    /// Values in the order of the matrix, put in that of the single-signal profile with NaN between.
    fn spread(&self, values: impl Iterator<Item = f64>) -> Vec<f64> {
        let mut all = vec![f64::NAN; self.single.variants.len()];
        self.aligned.iter().zip(values).for_each(|(it, value)| all[it.variant] = value);
        all
    }

    fn name(&self, row: usize) -> String {
        self.data.variants[self.single.variants[row] as usize].name()
    }
}
