//! The tails of the normal distribution in logs, so that p = 1e-400 keeps its value.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, LN_2, PI};

/// A 95% interval reaches this many standard errors to each side.
pub const Z_95: f64 = 1.959963984540054;

/// ln P(|Z| > |z|).
pub fn ln_two_sided_p(z: f64) -> f64 {
    let x = z.abs() * FRAC_1_SQRT_2;
    if x < 0.5 {
        (-libm::erf(x)).ln_1p()
    } else if x < 25.0 {
        libm::erfc(x).ln()
    } else {
        // The asymptotic series of erfc, which underflows a little further on.
        let t = 0.5 / (x * x);
        let series =
            [13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0].iter().fold(1.0, |sum, odd| 1.0 - odd * t * sum);
        -x * x - (x * PI.sqrt()).ln() + series.ln()
    }
}

/// The |z| whose two-sided p-value has this logarithm.
pub fn z_from_ln_p(ln_p: f64) -> f64 {
    if ln_p >= 0.0 {
        return 0.0;
    }
    // Abramowitz and Stegun 26.2.23 is good to 5e-4, and Halley's method triples the digits.
    let t = (2.0 * (LN_2 - ln_p)).sqrt();
    let correction = (2.515517 + t * (0.802853 + t * 0.010328))
        / (1.0 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
    let mut z = (t - correction).max(0.0);
    for _ in 0..6 {
        let ln_tail = ln_two_sided_p(z);
        let hazard = if z < 1e4 { (-0.5 * z * z - ln_tail).exp() / FRAC_PI_2.sqrt() } else { z };
        let newton = (ln_tail - ln_p) / hazard;
        let step = newton / (1.0 + 0.5 * newton * (hazard - z));
        z = (z + step).max(0.0);
        if step.abs() < 1e-6 {
            break;
        }
    }
    z
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_match_r() {
        // -qnorm(ln_p - log(2), log.p = TRUE)
        let ln_10 = std::f64::consts::LN_10;
        for (ln_p, z) in [
            (0.999_f64.ln(), 0.0012533144654325557),
            (0.05_f64.ln(), 1.959963984540054),
            (5e-8_f64.ln(), 5.451310437845478),
            (-400.0 * ln_10, 42.82640649117117),
        ] {
            assert!(
                (z_from_ln_p(ln_p) / z - 1.0).abs() < 1e-12,
                "{} is not {z}",
                z_from_ln_p(ln_p)
            );
            assert!((ln_two_sided_p(z) / ln_p - 1.0).abs() < 1e-12);
        }
    }
}
