//! Everything that the report shows of one chosen comparison.

use super::direction::direction;
use super::matched_variants::MatchedVariants;
use super::pair_at_locus::{PairAtLocus, ProfilePair};
use crate::evidence::{FactorSettings, Overlap, Profile, credible_set, resum};
use crate::genome::{Fate, Link, Orientation};
use crate::per_trait::{PerTrait, Trait};
use crate::phrases::phrase;
use crate::results::{
    Accounting, Comparison, CredibleSet, Detail, Direction, EffectSdCurve, MatchedBy, Method,
    SharedVariant, TraitDetail,
};
use crate::sensitivity::Sensitivity;
use crate::sums::{Scaled, sums_of_one_pair};

/// The curve runs from this many times below the declared `effect_sd` to as far above.
const CURVE_REACH: f64 = 5.0;
const CURVE_STEPS: u32 = 24;

/// The curves over `effect_sd` are slow to compute, so they are made only if `has_curves`.
pub fn detail(
    pair: &PairAtLocus,
    at: ProfilePair,
    comparison: &Comparison,
    has_curves: bool,
) -> Detail {
    let profiles = pair.profiles(at);
    let matched = MatchedVariants::new(pair, at);
    let (overlap, sensitivity) = (&matched.overlap, comparison.sensitivity());
    let likeliest = matched.likeliest();
    let (direction, sign_at_likeliest) = match likeliest {
        Some(nth) => direction(&matched.all, &matched.all[nth]),
        None => (Direction::UnknownUnsigned, None),
    };
    let mut shared = Vec::with_capacity(matched.all.len());
    for (nth, variant) in matched.all.iter().enumerate() {
        let written = variant.written_sign().filter(|_| !variant.is_palindromic());
        let sign = if likeliest == Some(nth) { sign_at_likeliest } else { written };
        shared.push(SharedVariant {
            points: Trait::BOTH.map(|side| overlap.rows[side][nth] as usize),
            orientation: variant.link.orientation,
            sign: sign.map(|sign| sign as i8),
            se: Trait::BOTH.map(|side| variant.standard_error(side).unwrap_or(f64::NAN)),
            given_h4: if sensitivity.is_some() { matched.given_h4(nth) } else { f64::NAN },
            is_credible: false,
        });
    }
    for nth in credible_set(&matched.joint) {
        shared[nth].is_credible = sensitivity.is_some();
    }
    let links: Vec<&Link> = matched.all.iter().map(|variant| variant.link).collect();
    let traits = Trait::BOTH.map(|side| trait_detail(pair, side, at[side], overlap, &links));
    let has_weights = profiles.iter().any(|profile| profile.weights.is_some());
    let with_curves = Trait::BOTH
        .into_iter()
        .filter(|&side| has_curves && sensitivity.is_some() && profiles[side].model.is_some());
    Detail {
        comparison: comparison.clone(),
        matched_by: pair.matching.by,
        likeliest,
        ld_rows: Vec::new(),
        r2_with_index: Vec::new(),
        direction,
        effect_sd_curves: with_curves
            .map(|side| effect_sd_curve(pair, side, profiles[side], overlap, &matched.factors))
            .collect(),
        unweighted: if has_weights && sensitivity.is_some() {
            without_weights(pair, at)
        } else {
            None
        },
        traits,
        shared,
    }
}

fn trait_detail(
    pair: &PairAtLocus,
    side: Trait,
    place: usize,
    overlap: &Overlap,
    links: &[&Link],
) -> TraitDetail {
    let profile = pair.profile(side, place);
    TraitDetail {
        accounting: accounting(pair, side, profile, overlap, links),
        lead: profile.lead(),
        has_signal: pair.compared[side][place].has_signal,
        method: profile.method,
        sets: credible_sets(pair, side, profile),
        fit: profile.fit.clone(),
        points: pair.sources[side].points(pair.compared[side][place].profile),
    }
}

/// The sets of all signals of this profile's feature, placed among this profile's variants.
fn credible_sets(pair: &PairAtLocus, side: Trait, profile: &Profile) -> Vec<CredibleSet> {
    let set_of = |signal: &Profile| {
        let members = credible_set(&signal.factors);
        let share = |row: usize| (signal.factors.ln()[row] - signal.factors.ln_sum()).exp();
        let place = |&row: &usize| {
            Some((profile.variants.binary_search(&signal.variants[row]).ok()?, share(row)))
        };
        let lead = *members.first()?;
        Some(CredibleSet {
            signal: signal.signal?,
            size: members.len(),
            lead: pair.data()[side].variants[signal.variants[lead] as usize].name(),
            lead_share: share(lead),
            members: members.iter().filter_map(place).collect(),
        })
    };
    let all = (0..pair.compared[side].len()).map(|place| pair.profile(side, place));
    all.filter(|it| it.feature == profile.feature && it.signal.is_some())
        .filter_map(set_of)
        .collect()
}

fn accounting(
    pair: &PairAtLocus,
    side: Trait,
    profile: &Profile,
    overlap: &Overlap,
    links: &[&Link],
) -> Accounting {
    let mut dropped: Vec<(String, usize)> = profile
        .dropped
        .in_words()
        .filter(|(_, rows)| *rows > 0)
        .map(|(reason, rows)| (reason.to_owned(), rows))
        .collect();
    let is_fitted = profile.method == Method::FineMapped;
    let without_ld = profile
        .fit
        .as_ref()
        .filter(|fit| is_fitted && fit.without_ld > 0 && !fit.purities.is_empty());
    dropped.extend(without_ld.map(|fit| (phrase!("dropped.no-ld").to_owned(), fit.without_ld)));
    let mut is_matched = vec![false; profile.variants.len()];
    for &row in &overlap.rows[side] {
        is_matched[row as usize] = true;
    }
    let data = pair.data()[side];
    for (&variant, is_matched) in profile.variants.iter().zip(is_matched) {
        let variant = variant as usize;
        let reason = match pair.matching.pairing.fates[side][variant] {
            _ if is_matched => continue,
            _ if data.variants[variant].position.is_none()
                && pair.matching.by == MatchedBy::Position =>
            {
                phrase!("dropped.not-lifted")
            }
            _ if !data.inside.contains(&variant) => {
                phrase!("dropped.outside-locus")
            }
            // The other source may have this variant, but not for this feature.
            Fate::Absent | Fate::Paired => phrase!("dropped.absent"),
            Fate::AllelesDiffer => phrase!("dropped.alleles-differ"),
            Fate::Ambiguous => phrase!("dropped.ambiguous"),
        };
        match dropped.iter_mut().find(|(own, _)| own == reason) {
            Some((_, rows)) => *rows += 1,
            None => dropped.push((reason.to_owned(), 1)),
        }
    }
    Accounting {
        rows: links.len() + dropped.iter().map(|(_, rows)| rows).sum::<usize>(),
        matched: links.len(),
        swapped: links.iter().filter(|link| link.orientation == Some(Orientation::Swapped)).count(),
        other_strand: links.iter().filter(|link| link.other_strand).count(),
        dropped,
    }
}

/// The comparison as it would be if every variant had the same weight.
fn without_weights(pair: &PairAtLocus, at: ProfilePair) -> Option<Sensitivity> {
    let (profiles, assumptions) = (pair.profiles(at), &pair.assumptions);
    let overlap = pair.overlap(profiles);
    let [a, b] =
        Trait::BOTH.map(|side| Scaled::new(overlap.pick(side, profiles[side].factors.ln()).into()));
    let declared = assumptions.choice.weigh(sums_of_one_pair([&a, &b]));
    let profiles = profiles.each_ref().map(std::slice::from_ref);
    let settings = assumptions
        .factor_settings(profiles)
        .map(|it| FactorSettings { uses_weights: false, ..it });
    match resum(&pair.matching, profiles, settings, &|it| assumptions.choice.extremes_on(it))
        .pop()??
    {
        Some(extremes) => Some(declared.widened(&extremes)),
        None => Some(declared),
    }
}

fn effect_sd_curve(
    pair: &PairAtLocus,
    side: Trait,
    profile: &Profile,
    overlap: &Overlap,
    declared: &PerTrait<Scaled>,
) -> EffectSdCurve {
    let (value, [low, high]) = pair.assumptions.effect_sds[side];
    let (first, last) =
        ((value / CURVE_REACH).min(low / 1.5), (value * CURVE_REACH).max(high * 1.5));
    let at_step = |step: u32| {
        let effect_sd = first * (last / first).powf(f64::from(step) / f64::from(CURVE_STEPS));
        let moved = overlap.factors(side, profile, Some(effect_sd));
        let factors = Trait::BOTH.map(|each| if each == side { &moved } else { &declared[each] });
        (effect_sd, pair.assumptions.choice.weigh(sums_of_one_pair(factors)).h4())
    };
    EffectSdCurve { side, points: (0..=CURVE_STEPS).map(at_step).collect() }
}
