//! Whether the allele that raises one trait raises the other.

use super::matched_variant::MatchedVariant;
use crate::per_trait::Trait;
use crate::results::Direction;

/// An effect under this many standard errors has no sign worth stating.
const LEAST_Z: f64 = 2.0;
/// A frequency tells the strands apart only when it is at least this far from a half, the usual
/// bound in harmonising studies (a minor allele frequency under 0.42).
const LEAST_DISTANCE_FROM_HALF: f64 = 0.08;
/// Another variant stands in for the lead when it has this share of its ln Bayes factor in both
/// traits. That takes an r² of about as much, so the two carry the same signal.
const SHARE_OF_A_PROXY: f64 = 0.6;
/// Fewer variants than this could contradict each other's alleles by chance.
const FEWEST_TELLING_FREQUENCIES: usize = 10;

/// The direction at the lead `variant` among `all` the matched variants, and the factor that carries
/// trait 2's effect there to trait 1's effect allele.
pub(super) fn direction(
    all: &[MatchedVariant<'_>],
    variant: &MatchedVariant<'_>,
) -> (Direction, Option<f64>) {
    let Some((product, written)) = product_of_signs(variant).zip(variant.written_sign()) else {
        return (
            Direction::UnknownUnsigned,
            variant.written_sign().filter(|_| !variant.is_palindromic()),
        );
    };
    if frequencies_contradict_alleles(all) || variant.looks_flipped() {
        return (Direction::UnknownContradicted, None);
    }
    let sign = if variant.is_palindromic() { strand(all, variant, product) } else { Some(written) };
    let direction = match sign {
        _ if !shows_both_effects(variant) => Direction::UnknownNoEffect,
        None => Direction::UnknownPalindromic,
        Some(sign) if product * sign > 0.0 => Direction::Same,
        Some(_) => Direction::Opposite,
    };
    (direction, sign)
}

/// Whether the allele that one source calls rare is, variant after variant, the one that the other
/// calls common. A column such as `A1` is then not the effect allele that its name suggests.
fn frequencies_contradict_alleles(all: &[MatchedVariant<'_>]) -> bool {
    let (mut telling, mut opposed) = (0, 0);
    for variant in all.iter().filter(|variant| !variant.is_palindromic()) {
        let distance_from_half = |side| {
            let distance = variant.frequency(side)? - 0.5;
            (distance.abs() >= LEAST_DISTANCE_FROM_HALF).then_some(distance)
        };
        if let [Some(first), Some(second)] = Trait::BOTH.map(distance_from_half)
            && let Some(sign) = variant.written_sign()
        {
            telling += 1;
            opposed += usize::from(first * second * sign < 0.0);
        }
    }
    // A minor allele frequency under another name opposes only some of them.
    telling >= FEWEST_TELLING_FREQUENCIES && 5 * opposed > 4 * telling
}

/// Each sign is for its own source's effect allele.
fn product_of_signs(variant: &MatchedVariant<'_>) -> Option<f64> {
    let [first, second] = Trait::BOTH.map(|side| variant.signal_effect(side));
    Some(first?.beta.signum() * second?.beta.signum())
}

fn shows_both_effects(variant: &MatchedVariant<'_>) -> bool {
    let shows = |side| variant.signal_effect(side).is_some_and(|it| it.z().abs() >= LEAST_Z);
    Trait::BOTH.into_iter().all(shows)
}

/// The true sign at an A/T or C/G lead. A variant in LD with it tells more surely than its
/// frequency, which may differ between populations.
fn strand(all: &[MatchedVariant<'_>], lead: &MatchedVariant<'_>, product: f64) -> Option<f64> {
    let (mut same, mut opposite) = (0, 0);
    for proxy in all {
        let is_close =
            |side: Trait| proxy.ln_factor(side) >= SHARE_OF_A_PROXY * lead.ln_factor(side).abs();
        if Trait::BOTH.into_iter().all(is_close)
            && !proxy.is_palindromic()
            && shows_both_effects(proxy)
            && let Some((own, sign)) = product_of_signs(proxy).zip(proxy.written_sign())
        {
            if own * sign > 0.0 { same += 1 } else { opposite += 1 }
        }
    }
    // One variant in many may have its alleles mislabelled.
    if same > 4 * opposite {
        return Some(product);
    } else if opposite > 4 * same {
        return Some(-product);
    } else if same > 0 {
        return None;
    }
    let [first, second] = Trait::BOTH.map(|side| Some(lead.frequency(side)? - 0.5));
    let (first, second) = (first?, second?);
    let is_telling = first.abs().min(second.abs()) >= LEAST_DISTANCE_FROM_HALF;
    is_telling.then_some((first * second).signum())
}
