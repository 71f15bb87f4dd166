//! Everything that the report shows of one chosen comparison.

use super::Stance;
use super::unit::Unit;
use crate::evidence::{Overlap, Track, credible_set};
use crate::findings::{
    Accounting, Comparison, CredibleSet, Detail, Direction, EffectSdCurve, MatchedBy, Method,
    Point, SharedVariant, TraitDetail,
};
use crate::genome::{Fate, Link, Orientation};
use crate::sums::Scaled;

/// The curve runs from this many times below the declared `effect_sd` to as far above.
const CURVE_REACH: f64 = 5.0;
const CURVE_STEPS: u32 = 24;

impl Unit {
    pub fn detail(&self, entrants: [usize; 2], comparison: &Comparison) -> Detail {
        let tracks = self.tracks(entrants);
        let overlap = self.overlap(tracks);
        let links: Vec<&Link> = overlap.rows[0]
            .iter()
            .filter_map(|&row| self.matching.link(tracks[0].variants[row as usize]))
            .collect();
        let factors = [0, 1].map(|side| overlap.factors(side, tracks[side], None, true));
        let both =
            Scaled::new(factors[0].ln().iter().zip(factors[1].ln()).map(|(a, b)| a + b).collect());
        let sensitivity = comparison.sensitivity();
        let mut shared: Vec<SharedVariant> = (0..overlap.count())
            .map(|nth| SharedVariant {
                points: [0, 1].map(|side| overlap.rows[side][nth] as usize),
                orientation: links[nth].orientation,
                given_h4: sensitivity.map_or(f64::NAN, |_| (both.ln()[nth] - both.ln_sum()).exp()),
                is_credible: false,
            })
            .collect();
        credible_set(&both)
            .into_iter()
            .for_each(|nth| shared[nth].is_credible = sensitivity.is_some());
        let traits = [0, 1].map(|side| self.trait_detail(side, entrants[side], &overlap, &links));
        let has_weights = tracks.iter().any(|track| track.weights.is_some());
        let equal_weights = Stance { uses_weights: [false; 2], ..self.stance.clone() };
        let with_curves =
            (0..2).filter(|&side| sensitivity.is_some() && tracks[side].model.is_some());
        Detail {
            comparison: comparison.clone(),
            matched_by: self.matching.by,
            direction: both
                .strongest(|_| true)
                .map_or(Direction::UnknownUnsigned, |nth| self.direction(&shared[nth], &traits)),
            effect_sd_curves: with_curves
                .map(|side| self.effect_sd_curve(side, tracks[side], &overlap, &factors))
                .collect(),
            unweighted: sensitivity.filter(|_| has_weights).map(|weighted| {
                equal_weights
                    .weigh(&self.stance, *weighted.evidence(), tracks, || self.overlap(tracks))
            }),
            traits,
            shared,
        }
    }

    fn trait_detail(
        &self,
        side: usize,
        entrant: usize,
        overlap: &Overlap,
        links: &[&Link],
    ) -> TraitDetail {
        let (track, data) = (self.track(side, entrant), self.data()[side]);
        let z_of = |variant: &u32| {
            let feature = data.features.get(track.feature)?;
            Some(feature.z.as_ref()?[feature.variants.binary_search(variant).ok()?])
                .filter(|z| z.is_finite())
        };
        let point = |(variant, &ln_bf): (&u32, &f64)| {
            // The other source may have this variant, but not for this feature.
            let fate = Some(self.matching.pairing.fates[side][*variant as usize])
                .filter(|&fate| fate != Fate::Paired)
                .unwrap_or(Fate::Absent);
            Point {
                variant: data.variants[*variant as usize].clone(),
                ln_bf,
                z: z_of(variant),
                fate,
                is_credible: false,
            }
        };
        let mut points: Vec<Point> =
            track.variants.iter().zip(track.factors.ln()).map(point).collect();
        overlap.rows[side].iter().for_each(|&row| points[row as usize].fate = Fate::Paired);
        let credible = credible_set(&track.factors);
        credible.iter().for_each(|&row| points[row].is_credible = true);
        TraitDetail {
            accounting: self.accounting(side, track, &points, links),
            lead: track.lead(),
            has_signal: self.entrants[side][entrant].has_signal,
            credible_set: credible.len(),
            method: track.method,
            linkage: track.linkage.clone(),
            sets: self.credible_sets(side, track),
            fit: track.fit.clone(),
            points,
        }
    }

    /// The sets of all signals of this track's feature, placed among this track's variants.
    fn credible_sets(&self, side: usize, track: &Track) -> Vec<CredibleSet> {
        let set_of = |signal: &Track| {
            let members = credible_set(&signal.factors);
            let share = |row: usize| (signal.factors.ln()[row] - signal.factors.ln_sum()).exp();
            let place = |&row: &usize| {
                Some((track.variants.binary_search(&signal.variants[row]).ok()?, share(row)))
            };
            let lead = *members.first()?;
            Some(CredibleSet {
                signal: signal.signal?,
                size: members.len(),
                lead: self.data()[side].variants[signal.variants[lead] as usize].name(),
                lead_share: share(lead),
                members: members.iter().filter_map(place).collect(),
            })
        };
        let all = (0..self.entrants[side].len()).map(|entrant| self.track(side, entrant));
        all.filter(|it| it.feature == track.feature && it.signal.is_some())
            .filter_map(set_of)
            .collect()
    }

    fn accounting(
        &self,
        side: usize,
        track: &Track,
        points: &[Point],
        links: &[&Link],
    ) -> Accounting {
        let mut dropped: Vec<(String, usize)> = track
            .dropped
            .in_words()
            .filter(|(_, rows)| *rows > 0)
            .map(|(reason, rows)| (reason.to_owned(), rows))
            .collect();
        let is_fitted = track.method == Method::FineMapped;
        let without_ld = track
            .fit
            .as_ref()
            .filter(|fit| is_fitted && fit.without_ld > 0 && !fit.purities.is_empty());
        dropped.extend(without_ld.map(|fit| ("no LD".to_owned(), fit.without_ld)));
        for (point, &variant) in points.iter().zip(track.variants.iter()) {
            let reason = match point.fate {
                Fate::Paired => continue,
                _ if point.variant.position.is_none()
                    && self.matching.by == MatchedBy::Position =>
                {
                    "no position on the other build"
                }
                _ if !self.data()[side].inside.contains(&(variant as usize)) => {
                    "fitted, but outside the locus"
                }
                Fate::Absent => "not in the other trait",
                Fate::AllelesDiffer => "the other trait has other alleles",
                Fate::Ambiguous => "ambiguous: more than one partner fits",
            };
            match dropped.iter_mut().find(|(own, _)| own == reason) {
                Some((_, rows)) => *rows += 1,
                None => dropped.push((reason.to_owned(), 1)),
            }
        }
        Accounting {
            rows: links.len() + dropped.iter().map(|(_, rows)| rows).sum::<usize>(),
            matched: links.len(),
            swapped: links
                .iter()
                .filter(|link| link.orientation == Some(Orientation::Swapped))
                .count(),
            other_strand: links.iter().filter(|link| link.other_strand).count(),
            dropped,
        }
    }

    fn direction(&self, shared: &SharedVariant, traits: &[TraitDetail; 2]) -> Direction {
        let points = [0, 1].map(|side| &traits[side].points[shared.points[side]]);
        let [first, second] =
            [0, 1].map(|side| points[side].z.filter(|&z| z != 0.0 && self.data()[side].is_signed));
        let Some(((first, second), orientation)) = first.zip(second).zip(shared.orientation) else {
            return Direction::UnknownUnsigned;
        };
        if points.iter().any(|point| point.variant.alleles.is_palindromic()) {
            Direction::UnknownPalindromic
        } else if first * second * orientation.sign() > 0.0 {
            Direction::Same
        } else {
            Direction::Opposite
        }
    }

    fn effect_sd_curve(
        &self,
        side: usize,
        track: &Track,
        overlap: &Overlap,
        declared: &[Scaled; 2],
    ) -> EffectSdCurve {
        let (value, [low, high]) = self.stance.effect_sds[side];
        let (first, last) =
            ((value / CURVE_REACH).min(low / 1.5), (value * CURVE_REACH).max(high * 1.5));
        let at_step = |step: u32| {
            let effect_sd = first * (last / first).powf(f64::from(step) / f64::from(CURVE_STEPS));
            let moved = overlap.factors(side, track, Some(effect_sd), true);
            let factors = [0, 1].map(|each| if each == side { &moved } else { &declared[each] });
            (effect_sd, self.stance.choice.weigh(Overlap::evidence(factors)).h4())
        };
        EffectSdCurve { side, points: (0..=CURVE_STEPS).map(at_step).collect() }
    }
}
