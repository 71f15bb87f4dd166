//! Newton's method for the highest point of a smooth function of both traits' `effect_sd`.

use crate::sums::{Derivatives, SurfacePoint};

const MOST_STEPS: usize = 80;
/// A Newton step that promises less than this gains what it promises, to within about 1e-8.
const GAIN_TAKEN_ON_TRUST: f64 = 4e-6;

pub(super) struct Summit {
    /// The last point that was evaluated, and the function there.
    pub point: SurfacePoint,
    pub there: Derivatives,
    pub height: f64,
}

/// The nearest peak, or the edge of the ranges on the way to it. `tolerance` is the error that a
/// height may have. `None` if the climb does not end.
pub(super) fn climb(
    mut point: SurfacePoint,
    mut here: Derivatives,
    tolerance: impl Fn(f64) -> f64,
    mut objective: impl FnMut(SurfacePoint) -> Option<Derivatives>,
) -> Option<Summit> {
    let mut reach = 0.5;
    for _ in 0..MOST_STEPS {
        let (step, is_newton) = step(point, &here, reach);
        let rise = step[0] * here.slopes[0] + step[1] * here.slopes[1];
        if is_newton && rise < GAIN_TAKEN_ON_TRUST && step.iter().all(|it| it.abs() < 0.01) {
            return Some(Summit { point, there: here, height: here.value + rise / 2.0 });
        } else if rise < tolerance(here.value) / 50.0 {
            return Some(Summit { point, there: here, height: here.value });
        }
        let next = [0, 1].map(|side| (point[side] + step[side]).clamp(-1.0, 1.0));
        let there = objective(next)?;
        let length = step[0].abs().max(step[1].abs());
        if there.value > here.value {
            (point, here, reach) = (next, there, reach.max(2.0 * length).min(0.5));
        } else {
            reach = length / 3.0;
        }
    }
    None
}

/// A step uphill of at most `reach`, and whether it is Newton's whole step.
fn step(point: SurfacePoint, here: &Derivatives, reach: f64) -> (SurfacePoint, bool) {
    let Derivatives { slopes, curvatures, cross, .. } = *here;
    let is_free = |side: usize| slopes[side] != 0.0 && point[side] * slopes[side].signum() < 1.0;
    if is_free(0) && is_free(1) {
        // Where the ground does not curve down in every direction, it is made to.
        let mean = f64::midpoint(curvatures[0], curvatures[1]);
        let upmost = mean + (curvatures[0] - mean).hypot(cross);
        let shift = if upmost < 0.0 { 0.0 } else { upmost + slopes[0].hypot(slopes[1]) / 2.0 };
        let bends = curvatures.map(|curvature| curvature - shift);
        let determinant = bends[0] * bends[1] - cross * cross;
        let whole = [0, 1]
            .map(|own| (cross * slopes[1 - own] - bends[1 - own] * slopes[own]) / determinant);
        let room =
            |side: usize| reach.min(1.0 - point[side] * whole[side].signum()) / whole[side].abs();
        let share = room(0).min(room(1)).min(1.0);
        let leaves_at_once = (0..2).any(|side| point[side] * whole[side].signum() > 1.0 - 1e-12);
        if !leaves_at_once && whole.iter().all(|it| it.is_finite()) {
            // Overshooting an edge a little makes sure that the step ends on it.
            let share = if share < 1.0 { share * (1.0 + 1e-9) } else { 1.0 };
            return (whole.map(|it| it * share), shift == 0.0 && share == 1.0);
        }
    }
    let mut is_newton = !(is_free(0) && is_free(1));
    let step = [0, 1].map(|side| {
        let whole = -slopes[side] / curvatures[side];
        if !is_free(side) {
            0.0
        } else if curvatures[side] < 0.0 && whole.abs() < reach && (point[side] + whole).abs() < 1.0
        {
            whole
        } else {
            is_newton = false;
            let size = if curvatures[side] < 0.0 { whole.abs().min(reach) } else { reach };
            size.copysign(slopes[side])
        }
    });
    (step, is_newton)
}
