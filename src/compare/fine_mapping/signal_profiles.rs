//! From a feature's fit to a profile for each of its signals.

use std::sync::Arc;

use super::fitting::FeatureFit;
use super::trust::{self, LdCoverage};
use crate::bayes::susie::{FineMapping, Residual, Signal};
use crate::evidence::Profile;
use crate::numeric::ln_sum_exp;
use crate::phrases::phrase;
use crate::results::{Effect, Fit, Flipped, Method, Note};
use crate::source::LocusData;
use crate::source::ld::Aligned;
use crate::spec::SourceSpec;

pub(super) struct FittedFeature<'a> {
    pub source: &'a SourceSpec,
    pub data: &'a LocusData,
    /// The profile that allows the feature one causal variant.
    pub single: Profile,
    pub fit: FeatureFit,
    /// The largest prior that the source has in any pair.
    pub prior: f64,
}

impl FittedFeature<'_> {
    /// The single-signal profile, and then those of the signals.
    pub fn into_profiles(self) -> impl Iterator<Item = Profile> + use<> {
        let without_ld = self.single.variants.len() - self.fit.aligned.len();
        let mut fit = Fit { without_ld, ..Fit::default() };
        let (mut signals, mut notes) = (Vec::new(), Vec::new());
        if let Some(mapping) = &self.fit.mapping {
            let coverage = self.coverage();
            fit = Fit { without_ld, ..self.describe(mapping) };
            let name = |at: usize| self.name(self.fit.aligned[at].variant);
            fit.withheld = trust::objection(self.source, &fit, mapping, coverage.as_ref(), name);
            notes = trust::notes(self.source, &fit, coverage.as_ref());
            signals.extend(mapping.signals.iter().map(|signal| self.profile(signal)));
        } else if without_ld > 0 {
            fit.withheld = Some(trust::no_ld(self.source));
        }
        // A failed fit must show as a withheld row, and not pass for one that found nothing.
        if signals.is_empty() && fit.withheld.is_some() {
            let ln_factors = self.single.factors.ln().into();
            signals.push(self.numbered(1, self.single.variants.clone(), ln_factors));
        }
        let fit = Arc::new(fit);
        for signal in &mut signals {
            (signal.fit, signal.withheld) = (Some(fit.clone()), fit.withheld.clone());
            signal.notes.extend_from_slice(&notes);
        }

        let mut single = self.single;
        if let Some(reason) = &fit.withheld {
            let remark = phrase!("signals.withheld", reason);
            single.notes.push(Note::Remark(remark));
        } else if signals.is_empty() && self.fit.mapping.is_some() {
            let remark = phrase!("signals.none", source = self.source.name);
            single.notes.extend(notes);
            single.notes.push(Note::Remark(remark));
        }
        single.is_superseded = !signals.is_empty();
        single.fit = Some(fit);
        std::iter::once(single).chain(signals)
    }

    fn describe(&self, mapping: &FineMapping) -> Fit {
        let aligned = &self.fit.aligned;
        let for_effect_allele = |(residual, it): (&Residual, &Aligned)| Residual {
            observed: residual.observed * it.sign,
            expected: residual.expected * it.sign,
            ..*residual
        };
        let residuals: Vec<Residual> =
            mapping.check.residuals.iter().zip(aligned).map(for_effect_allele).collect();
        let flipped = |&at: &usize| Flipped {
            name: self.name(aligned[at].variant),
            residual: residuals[at],
            is_in_a_set: mapping.signals.iter().any(|signal| signal.members.contains(&at)),
        };
        let mut flipped: Vec<Flipped> = mapping.check.flipped.iter().map(flipped).collect();
        flipped.sort_by(|a, b| {
            let by_ratio = b.residual.ln_flip_ratio.total_cmp(&a.residual.ln_flip_ratio);
            b.is_in_a_set.cmp(&a.is_in_a_set).then(by_ratio)
        });
        let in_locus = |&at: &usize| self.single.variants[aligned[at].variant];
        Fit {
            sample_size: self.fit.sample_size,
            purities: mapping.signals.iter().map(|signal| (signal.number, signal.purity)).collect(),
            panel_size: self.fit.panel_size,
            ld_error: mapping.ld_error,
            unexplained: mapping.unexplained.iter().map(in_locus).collect(),
            inconsistency: mapping.check.inconsistency,
            residuals,
            flipped,
            ..Fit::default()
        }
    }

    /// `None` unless the trait has a signal and some of its variants lack LD.
    fn coverage(&self) -> Option<LdCoverage> {
        if !self.single.has_signal(self.prior) {
            return None;
        }
        let (factors, aligned) = (&self.single.factors, &self.fit.aligned);
        let mut has_ld = vec![false; self.single.variants.len()];
        for with_ld in aligned {
            has_ld[with_ld.variant] = true;
        }
        let lost = factors.strongest(|row| !has_ld[row])?;
        let ln_kept = ln_sum_exp(aligned.iter().map(|it| factors.ln()[it.variant]));
        Some(LdCoverage { kept: (ln_kept - factors.ln_sum()).exp(), lost: self.name(lost) })
    }

    fn profile(&self, signal: &Signal) -> Profile {
        let aligned = &self.fit.aligned;
        let mut order: Vec<usize> = (0..aligned.len()).collect();
        order.sort_unstable_by_key(|&at| aligned[at].variant);
        let rows = || order.iter().map(|&at| aligned[at].variant);
        let variants = rows().map(|row| self.single.variants[row]).collect();
        let ln_factors = order.iter().map(|&at| signal.ln_bayes_factors[at]).collect();
        let own_effect = |&at: &usize| Effect {
            beta: signal.own_effects[at] * aligned[at].sign,
            se: signal.own_errors[at],
        };
        Profile {
            own_effects: Some(order.iter().map(own_effect).collect()),
            weights: self.single.weights.as_ref().map(|all| rows().map(|row| all[row]).collect()),
            ..self.numbered(signal.number, variants, ln_factors)
        }
    }

    fn numbered(&self, number: u16, variants: Arc<[u32]>, ln_factors: Arc<[f64]>) -> Profile {
        let Profile { feature, dropped, .. } = self.single;
        let profile = Profile::new(feature, variants, ln_factors, Method::FineMapped, dropped);
        Profile { signal: Some(number), ..profile }
    }

    fn name(&self, row: usize) -> String {
        self.data.variants[self.single.variants[row] as usize].name()
    }
}
