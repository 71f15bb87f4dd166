//! Newton's method for the highest point of a smooth function of both traits' `effect_sd`.

use crate::per_trait::{PerTrait, Trait};
use crate::sums::{Derivatives, SurfacePoint};

const MOST_STEPS: usize = 200;
/// In ln `effect_sd`, as are the next two.
const LONGEST_STEP: f64 = 0.3;
const SHORT_STEP: f64 = 0.004;
/// Longer steps end on multiples of this, so that many climbs use the same Bayes factors.
const LATTICE: f64 = 1.0 / 256.0;
/// Extremes are promised to 1e-6.
const TOLERANCE: f64 = 5e-8;
const NEGLIGIBLE_GAIN: f64 = 1e-8;
/// A step may gain this many times what is expected. On a slope that only levels off, twice the
/// expected gain is still to come, so a climb there gives up at once.
const OPTIMISM: f64 = 1.5;

/// The height of the nearest peak, or of the edge of the `bounds` on the way to it.
/// The climb ends early when it has no prospect of reaching `give_up_below`.
pub(super) fn climb(
    mut point: SurfacePoint,
    bounds: PerTrait<[f64; 2]>,
    give_up_below: f64,
    objective: &dyn Fn(SurfacePoint) -> Derivatives,
) -> f64 {
    let (mut here, mut reach) = (objective(point), LONGEST_STEP);
    // The function at the point tried last, and how far away that is.
    let mut nearby: Option<(Derivatives, f64)> = None;
    for _ in 0..MOST_STEPS {
        let room = Trait::BOTH.map(|side| {
            let [low, high] = bounds[side].map(|end| (end - point[side]).clamp(-reach, reach));
            // Unless the function curves down, only its slope says which way to go.
            if here.curvatures[side] < 0.0 && low < 0.0 && high > 0.0 {
                [low, high]
            } else if here.slopes[side] > 0.0 {
                [0.0, high]
            } else {
                [low, 0.0]
            }
        });
        let step = best_step(&here, room);
        let (gain, length) = (expected_gain(&here, step), step[0].abs().max(step[1].abs()));
        if here.value + OPTIMISM * gain < give_up_below {
            break;
        }
        // A short last step need not be taken, if the curvature changes too slowly to alter its gain.
        let doubt = nearby.map_or(gain, |(there, distance)| {
            let change = Derivatives { slopes: [0.0; 2], ..there - here };
            gain * (length + gain.sqrt()) + expected_gain(&change, step).abs() * length / distance
        });
        if length < SHORT_STEP.min(reach) && doubt < TOLERANCE {
            return here.value + gain;
        }
        let next = Trait::BOTH.map(|side| {
            // A hair more makes sure that a step to the edge ends on the edge.
            let ([low, high], to) = (bounds[side], point[side] + step[side] * (1.0 + 1e-12));
            let is_inside = low + LATTICE < to && to < high - LATTICE;
            if step[side].abs() > SHORT_STEP && is_inside {
                (to / LATTICE).round() * LATTICE
            } else {
                to.clamp(low, high)
            }
        });
        let there = objective(next);
        if there.value > here.value {
            nearby = Some((here, length));
            (point, here, reach) = (next, there, (2.0 * length).clamp(reach, LONGEST_STEP));
        } else {
            (nearby, reach) = (Some((there, length)), length / 3.0);
        }
    }
    here.value
}

/// By Taylor's series, up to the second derivatives.
fn expected_gain(here: &Derivatives, step: PerTrait<f64>) -> f64 {
    let own =
        |side: Trait| step[side] * (here.slopes[side] + here.curvatures[side] * step[side] / 2.0);
    own(Trait::One) + own(Trait::Two) + here.cross * step[0] * step[1]
}

/// The step with the most expected gain, within each trait's `room`. It moves one trait alone if
/// the other adds nothing, since each move calls for new Bayes factors.
fn best_step(here: &Derivatives, room: PerTrait<[f64; 2]>) -> PerTrait<f64> {
    let Derivatives { slopes, curvatures, cross, .. } = *here;
    let mut best = [0.0; 2];
    let mut consider = |step: PerTrait<f64>| {
        if expected_gain(here, step) > expected_gain(here, best) + NEGLIGIBLE_GAIN {
            best = step;
        }
    };
    let along = |side: Trait, other_step: f64| {
        let ([low, high], slope) = (room[side], slopes[side] + cross * other_step);
        let mut step = [other_step; 2];
        step[side] = (slope / (-curvatures[side]).max(f64::MIN_POSITIVE)).clamp(low, high);
        step
    };
    for side in Trait::BOTH {
        consider(along(side, 0.0));
    }
    for side in Trait::BOTH {
        for end in room[side.other()] {
            consider(along(side, end));
        }
    }
    let determinant = curvatures[0] * curvatures[1] - cross * cross;
    let newton = Trait::BOTH.map(|side| {
        (cross * slopes[side.other()] - curvatures[side.other()] * slopes[side]) / determinant
    });
    consider(Trait::BOTH.map(|side| newton[side].clamp(room[side][0], room[side][1])));
    best
}
