//! Tells whether a signal is only the flank of a stronger peak past the edge of the locus.
//!
//! Call the likeliest shared variant a, and let one trait have a stronger variant b outside. If
//! that trait's z at a is only an echo of b, the ratio of its two z-scores is the LD r(a, b). The
//! other trait is associated with a, so it must then show r times as much at b, or more if its own
//! peak is outside too. If b is an unrelated neighbour, the other trait shows nothing there.

use super::margin::{LocusMargin, score};
use super::matched_variants::MatchedVariants;
use super::pair_at_locus::{PairAtLocus, ProfilePair};
use crate::genome::Variant;
use crate::per_trait::Trait;
use crate::plan::{Edge, MARGIN};
use crate::source::Feature;

/// A peak is stronger when its z² exceeds all inside by this much, which is 20 times the evidence.
/// A close proxy of a variant inside seldom gains so much by chance.
const STRONGER_BY: f64 = 6.0;
/// And it is a peak only from this z on.
const LEAST_PEAK: f64 = 4.0;
/// The other trait must show at least this z at the peak.
const LEAST_ECHO: f64 = 2.5;
/// It may fall short of what a flank predicts by this many standard errors.
const MOST_SHORTFALL: f64 = 3.0;
/// Two peaks are apart when the association dies away between them for this many base pairs and
/// variants. A flank follows a haplotype, which has tagging variants all along it.
const LONG_VALLEY_BASES: u32 = 100_000;
const LONG_VALLEY_VARIANTS: usize = 50;
/// Closer peaks are apart when it dies away for this many variants, and this share of all between.
const WIDE_VALLEY_VARIANTS: usize = 25;
const WIDE_VALLEY_SHARE: f64 = 0.6;
/// They are also apart when under this share of the variants between them is associated at all.
const LEAST_TAGGING: f64 = 0.08;

/// A trait's variants in a margin that are stronger than all of its variants inside.
pub(super) struct Peak<'a> {
    margin: &'a LocusMargin,
    side: Trait,
    /// Each variant's index and score, the strongest first.
    variants: Vec<(u32, f64)>,
}

impl<'a> Peak<'a> {
    pub fn find(
        pair: &PairAtLocus,
        at: ProfilePair,
        side: Trait,
        margin: &'a LocusMargin,
    ) -> Option<Self> {
        let (rows, strongest) = margin.rows_of(side, pair.feature(side, at[side])?)?;
        if strongest < LEAST_PEAK {
            return None;
        }
        let least = (pair.strongest_score(side, at[side]).powi(2) + STRONGER_BY).sqrt();
        if strongest < least {
            return None;
        }
        let scored = |(row, &variant): (usize, &u32)| Some((variant, score(rows, row, None)?));
        let mut variants: Vec<(u32, f64)> =
            rows.variants.iter().enumerate().filter_map(scored).collect();
        variants.retain(|(_, z)| z.abs() >= least);
        variants.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        Some(Self { margin, side, variants })
    }

    pub fn top(&self) -> &'a Variant {
        self.margin.variant(self.side, self.variants[0].0)
    }

    /// Whether the signal that a comparison would call shared is this peak's flank.
    /// `None` when the other trait has no data on the peak, and the peak is far away.
    pub fn has_flank_at(&self, pair: &PairAtLocus, at: ProfilePair) -> Option<bool> {
        let (side, other) = (self.side, self.side.other());
        let matched = MatchedVariants::new(pair, at);
        let shared = matched.all[matched.likeliest()?];
        let (own_inside, other_inside) = (shared.score(side)?, shared.score(other)?);
        if self.is_past_a_valley(pair, at, shared.variant(side), own_inside) {
            return Some(false);
        }
        let echoes =
            self.margin.rows_of(other, pair.feature(other, at[other])?).map(|(rows, _)| rows);
        let mut is_tested = false;
        for &(variant, own_outside) in &self.variants {
            let Some((rows, link)) = echoes.zip(self.margin.link(side, variant)) else { continue };
            let row = rows.variants.binary_search(&link.indices[other]).ok();
            let signal = pair.profile(other, at[other]).signal;
            let Some(other_outside) = row.and_then(|row| score(rows, row, signal)) else {
                continue;
            };
            is_tested = true;
            let r = own_inside / own_outside;
            let is_plain = !shared.is_palindromic()
                && !self.margin.variant(side, variant).alleles.is_palindromic();
            let echo = match shared.written_sign().zip(link.orientation).filter(|_| is_plain) {
                Some((inside, outside)) => {
                    other_outside * (r * other_inside * inside * outside.sign()).signum()
                }
                None => other_outside.abs(),
            };
            let expected = (r * other_inside).abs();
            let error =
                ((1.0 - r * r).max(0.0) * (1.0 + (other_inside / own_outside).powi(2))).sqrt();
            let fits_a_flank =
                echo >= LEAST_ECHO.max(expected / 2.0).max(expected - MOST_SHORTFALL * error);
            if fits_a_flank || other_outside.abs() >= other_inside.abs().max(LEAST_PEAK) {
                return Some(true);
            }
        }
        if is_tested {
            return Some(false);
        }
        let distance = self.top().position?.abs_diff(shared.variant(side).position?);
        (distance <= MARGIN).then_some(true)
    }

    fn is_past_a_valley(
        &self,
        pair: &PairAtLocus,
        at: ProfilePair,
        shared: &Variant,
        height: f64,
    ) -> bool {
        let side = self.side;
        let (Some(from), Some(to), Some(inside)) =
            (shared.position, self.top().position, pair.feature(side, at[side]))
        else {
            return false;
        };
        let Some((outside, _)) = self.margin.rows_of(side, inside) else { return false };
        let mut stretches: [(&Feature, &[Variant]); 2] =
            [(inside, &pair.data()[side].variants), (outside, &self.margin.data[side].variants)];
        if self.margin.edge == Edge::Start {
            stretches.reverse();
        }
        let level = (height.abs() / 2.0).clamp(3.0, LEAST_PEAK);
        let between = from.min(to)..=from.max(to);
        // Where the run of weak variants began, and how many it has.
        let mut run: Option<(u32, usize)> = None;
        let (mut longest_run, mut tagging, mut all) = (0, 0, 0);
        for (feature, variants) in stretches {
            for (row, &variant) in feature.variants.iter().enumerate() {
                let position =
                    variants[variant as usize].position.filter(|it| between.contains(it));
                let Some((position, z)) = position.zip(score(feature, row, None)) else { continue };
                all += 1;
                if z.abs() >= level {
                    tagging += usize::from(position != from && position != to);
                    run = None;
                    continue;
                }
                let (start, count) = run.get_or_insert((position, 0));
                *count += 1;
                longest_run = longest_run.max(*count);
                if position.abs_diff(*start) >= LONG_VALLEY_BASES && *count >= LONG_VALLEY_VARIANTS
                {
                    return true;
                }
            }
        }
        let share = |count: usize| count as f64 / f64::from(all);
        longest_run >= WIDE_VALLEY_VARIANTS
            && (share(longest_run) >= WIDE_VALLEY_SHARE || share(tagging) < LEAST_TAGGING)
    }
}
