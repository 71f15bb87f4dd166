//! Brent's search for a minimum in one dimension.

/// Where a search ended.
#[derive(Clone, Copy, Debug)]
pub struct Minimum {
    pub at: f64,
    pub value: f64,
}

/// A local minimum of `f` strictly inside `[low, high]`, to within `tolerance`.
///
/// The steps are those of Brent (1973), as in R's `optimize`, so that a fit which
/// depends on where the search stops agrees with R's.
pub fn minimise(mut f: impl FnMut(f64) -> f64, bounds: [f64; 2], tolerance: f64) -> Minimum {
    // Through `dyn`, the search is compiled only once.
    search(&mut f, bounds, tolerance)
}

fn search(f: &mut dyn FnMut(f64) -> f64, [mut low, mut high]: [f64; 2], tolerance: f64) -> Minimum {
    let golden = (3.0 - 5.0_f64.sqrt()) / 2.0;
    let mut probe = |at| Minimum { at, value: f(at) };
    let mut best = probe(low + golden * (high - low));
    let (mut second, mut third) = (best, best);
    let (mut step, mut earlier_step) = (0.0_f64, 0.0_f64);
    loop {
        let middle = (low + high) / 2.0;
        let least_step = f64::EPSILON.sqrt() * best.at.abs() + tolerance / 3.0;
        if (best.at - middle).abs() <= 2.0 * least_step - (high - low) / 2.0 {
            return best;
        }
        let to_vertex = parabola_vertex(best, second, third);
        let target = best.at + to_vertex;
        let converging =
            earlier_step.abs() > least_step && to_vertex.abs() < earlier_step.abs() / 2.0;
        if converging && low < target && target < high {
            earlier_step = step;
            let at_edge = (target - low).min(high - target) < 2.0 * least_step;
            let inwards = if best.at < middle { least_step } else { -least_step };
            step = if at_edge { inwards } else { to_vertex };
        } else {
            earlier_step = if best.at < middle { high } else { low } - best.at;
            step = golden * earlier_step;
        }
        let length = step.abs().max(least_step);
        let next = probe(best.at + if step > 0.0 { length } else { -length });
        if next.value <= best.value {
            (low, high) = if next.at < best.at { (low, best.at) } else { (best.at, high) };
            (best, second, third) = (next, best, second);
        } else {
            (low, high) = if next.at < best.at { (next.at, high) } else { (low, next.at) };
            if next.value <= second.value || second.at == best.at {
                (second, third) = (next, second);
            } else if next.value <= third.value || third.at == best.at || third.at == second.at {
                third = next;
            }
        }
    }
}

/// The step from `a` to the vertex of the parabola through three points; not finite if they are in line.
fn parabola_vertex(a: Minimum, b: Minimum, c: Minimum) -> f64 {
    let r = (a.at - b.at) * (a.value - c.value);
    let q = (a.at - c.at) * (a.value - b.value);
    ((a.at - b.at) * r - (a.at - c.at) * q) / (2.0 * (q - r))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_bottom_of_a_cosine() {
        let found = minimise(f64::cos, [0.0, 5.0], 1e-10);
        assert!((found.at - std::f64::consts::PI).abs() < 1e-7);
    }

    #[test]
    fn ends_on_a_function_that_is_never_a_number() {
        assert!(minimise(|_| f64::NAN, [0.0, 1.0], 1e-8).value.is_nan());
    }
}
