//! Each feature's statistics become its Bayes factors, once.

use std::sync::Arc;

use super::Profile;
use super::doubts::{Doubts, LostRowScale};
use crate::bayes::EffectModel;
use crate::bayes::approximate::{Approximate, estimate_sd, information};
use crate::diagnostic::Result;
use crate::numeric::median;
use crate::parallel;
use crate::results::{Loss, Method};
use crate::source::{Feature, LocusData, LostRow, Statistics, Strength, Unusable};
use crate::spec::{SourceSpec, TraitType};

/// `borrowed` has, for each of the locus's variants, the other source's frequency or NaN.
pub fn profiles(
    source: &SourceSpec,
    data: &LocusData,
    borrowed: Option<&[f64]>,
) -> Result<Vec<Profile>> {
    const FEATURES_A_TASK: usize = 16;
    let count = data.features.len();
    let batches = parallel::try_map((0..count).step_by(FEATURES_A_TASK), |first| {
        let mut profiles = Vec::new();
        for index in first..count.min(first + FEATURES_A_TASK) {
            let maker = ProfileMaker { source, data, feature: &data.features[index], index };
            maker.add_profiles(borrowed, &mut profiles)?;
        }
        Ok(profiles)
    })?;
    Ok(batches.into_iter().flatten().collect())
}

/// Signals that were fitted to a feature's rows lack whatever those rows lack.
pub fn pass_doubts_to_signals(profiles: &mut [Profile]) {
    for of_feature in profiles.chunk_by_mut(|a, b| a.feature == b.feature) {
        if let [own, signals @ ..] = of_feature
            && own.signal.is_none()
        {
            for signal in signals {
                signal.doubts = own.doubts.clone();
            }
        }
    }
}

struct ProfileMaker<'a> {
    source: &'a SourceSpec,
    data: &'a LocusData,
    feature: &'a Feature,
    index: usize,
}

impl ProfileMaker<'_> {
    fn add_profiles(&self, borrowed: Option<&[f64]>, profiles: &mut Vec<Profile>) -> Result<()> {
        match &self.feature.statistics {
            Statistics::LnBayesFactors(ln) => {
                profiles.push(self.with_doubts(
                    self.whole(ln.clone(), Method::Given),
                    &[],
                    None,
                    &[],
                ));
            }
            Statistics::Signals(signals) => {
                profiles.extend(signals.iter().map(|(number, ln)| self.signal(*number, ln)));
            }
            Statistics::Modelled(model, method) => {
                profiles.push(self.modelled(model.clone(), *method))
            }
            Statistics::Estimates { se } => profiles.push(self.estimates(se)?),
            Statistics::Scores => profiles.push(self.scores(borrowed)),
        }
        Ok(())
    }

    fn whole(&self, ln_factors: Arc<[f64]>, method: Method) -> Profile {
        let profile = Profile::new(
            self.index,
            self.feature.variants.clone(),
            ln_factors,
            method,
            self.feature.dropped,
        );
        Profile { weights: self.feature.weight.clone(), ..profile }
    }

    fn modelled(&self, model: Arc<dyn EffectModel>, method: Method) -> Profile {
        let profile =
            self.whole(model.ln_bayes_factors(self.source.effect_sd_value()).into(), method);
        Profile { model: Some(model), ..profile }
    }

    /// `variances` are the usable rows', and `per_unit` carries an effect to their scale.
    fn with_doubts(
        &self,
        profile: Profile,
        variances: &[f64],
        per_unit: Option<f64>,
        more_lost: &[LostRow],
    ) -> Profile {
        let is_given = profile.method == Method::Given && !self.feature.quality.lost.is_empty();
        let given_lead = || {
            let lead = profile.lead()?;
            Some((*self.z().get(lead)?, profile.factors.ln()[lead]))
        };
        let scale = LostRowScale {
            variances,
            per_unit,
            effect_sd: self.source.effect_sd_value(),
            given_lead: if is_given { given_lead() } else { None },
            signal: profile.signal,
        };
        let row_of = |row: usize| profile.variants.binary_search(&self.feature.variants[row]).ok();
        let doubts = Doubts::of(&self.feature.quality, more_lost, &profile.factors, &scale, row_of);
        Profile { doubts: doubts.map(Arc::new), ..profile }
    }

    /// Narrows a profile, whose factors are already those of `rows`, to these rows of the feature.
    fn only(&self, rows: &[usize], mut profile: Profile) -> Profile {
        profile.dropped.add(Unusable::MissingValue, self.feature.variants.len() - rows.len());
        profile.variants = pick(&self.feature.variants, rows);
        profile.weights = profile.weights.map(|weights| pick(&weights, rows));
        profile
    }

    fn signal(&self, number: u16, ln: &[f64]) -> Profile {
        let rows: Vec<usize> = (0..ln.len()).filter(|&row| !ln[row].is_nan()).collect();
        let profile = self.only(&rows, self.whole(pick(ln, &rows), Method::GivenSignal));
        self.with_doubts(Profile { signal: Some(number), ..profile }, &[], None, &[])
    }

    fn estimates(&self, se: &[f64]) -> Result<Profile> {
        let sd = match (self.source.kind, self.source.sd) {
            (Some(TraitType::CaseControl), _) => None,
            (_, Some(sd)) => Some(sd),
            (_, None) if se.is_empty() => None,
            (_, None) => Some(self.estimated_sd(se)?),
        };
        let per_sd = sd.map_or(1.0, f64::recip);
        let variance =
            se.iter().map(|se| (se * per_sd).powi(2).clamp(f64::MIN_POSITIVE, 1e300)).collect();
        let method = Method::Estimates {
            effect_sd: self.source.effect_sd_value(),
            sd,
            sd_is_estimated: sd.is_some() && self.source.sd.is_none(),
        };
        let mut z = self.z().to_vec();
        for &(row, size) in &self.feature.quality.unsigned {
            z[row] = size;
        }
        let model = Arc::new(Approximate { z, variance });
        let profile = self.modelled(model.clone(), method);
        Ok(self.with_doubts(profile, &model.variance, Some(per_sd), &[]))
    }

    fn estimated_sd(&self, se: &[f64]) -> Result<f64> {
        let rows = se
            .iter()
            .enumerate()
            .map(|(row, &se)| (information(self.n(row), at(&self.feature.frequency, row)), se));
        estimate_sd(rows).ok_or_else(|| {
            let cause = format!(
                "the `sd` of `{}` cannot be estimated: no row in the locus has a frequency and a \
                 sample size",
                self.source.name
            );
            self.source.place.error(cause).remedy(
                "give the trait's standard deviation as `sd`; it is 1 if the trait was \
                 standardised",
            )
        })
    }

    fn scores(&self, borrowed: Option<&[f64]>) -> Profile {
        let count = self.feature.variants.len();
        let largest_n = (0..count).map(|row| self.n(row)).fold(f64::NAN, f64::max);
        let variance_of = |row: usize| {
            let frequency = borrowed.map_or_else(
                || at(&self.feature.frequency, row),
                |all| all[self.feature.variants[row] as usize],
            );
            let balance = match self.source.kind {
                Some(TraitType::CaseControl) => self.case_fraction(row, largest_n),
                _ => return information(self.n(row), frequency).recip(),
            };
            (information(self.n(row), frequency) * balance * (1.0 - balance)).recip()
        };
        let mut variance: Vec<f64> = (0..count).map(variance_of).collect();
        let is_usable = |variance: &f64| variance.is_finite() && *variance > 0.0;
        if borrowed.is_some() {
            let typical = median(variance.iter().copied().filter(is_usable)).unwrap_or(f64::NAN);
            for unknown in variance.iter_mut().filter(|variance| !is_usable(variance)) {
                *unknown = typical;
            }
        }
        let (rows, unusable): (Vec<usize>, Vec<usize>) =
            (0..count).partition(|&row| is_usable(&variance[row]));
        let model =
            Arc::new(Approximate { z: pick(self.z(), &rows), variance: pick(&variance, &rows) });
        let method = Method::Scores { effect_sd: self.source.effect_sd_value() };
        let profile = self.only(&rows, self.modelled(model.clone(), method));
        let lost: Vec<LostRow> = unusable.into_iter().map(|row| self.lost_score(row)).collect();
        self.with_doubts(profile, &model.variance, None, &lost)
    }

    fn lost_score(&self, row: usize) -> LostRow {
        let frequency = at(&self.feature.frequency, row);
        LostRow {
            variant: self.data.variants[self.feature.variants[row] as usize].clone(),
            loss: if frequency == 0.0 || frequency == 1.0 {
                Loss::NoVariation
            } else {
                Loss::MissingValue
            },
            strength: Strength::Test { z: self.z()[row].abs() },
        }
    }

    fn case_fraction(&self, row: usize, largest_n: f64) -> f64 {
        let own = at(&self.feature.cases, row) / self.n(row);
        if own.is_nan() {
            self.data.cases.unwrap_or(f64::NAN) / self.data.n.unwrap_or(largest_n)
        } else {
            own
        }
    }

    fn n(&self, row: usize) -> f64 {
        Some(at(&self.feature.n, row)).filter(|n| !n.is_nan()).or(self.data.n).unwrap_or(f64::NAN)
    }

    fn z(&self) -> &[f64] {
        self.feature.z.as_deref().unwrap_or_default()
    }
}

fn at(column: &Option<Vec<f64>>, row: usize) -> f64 {
    column.as_ref().map_or(f64::NAN, |column| column[row])
}

fn pick<T: Copy, List: FromIterator<T>>(column: &[T], rows: &[usize]) -> List {
    rows.iter().map(|&row| column[row]).collect()
}
