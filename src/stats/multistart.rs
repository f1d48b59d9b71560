//! A first guess for a model that has none: the best of many starts, each of a few briefly improved.
//!
//! The starts spread evenly over sign and order of magnitude, by the additive recurrence
//! `frac(n · √prime)`, so no seed is needed.
//!
//! Martí, Resende and Ribeiro, "Multi-start methods for combinatorial optimization" (2013), section 2.

use super::least_squares::{Observation, improve, linearised};

const PRIMES: [f64; 6] = [2.0, 3.0, 5.0, 7.0, 11.0, 13.0];
const STARTS_PER_PARAMETER: usize = 40;
const IMPROVED_PER_PARAMETER: usize = 2;
/// Starts lie between these powers of ten.
const MAGNITUDES: (f64, f64) = (-3.0, 2.5);
const NEGATIVE_SHARE: f64 = 0.2;

/// Values from which `model` fits well. Those that are `given` are where every search starts.
pub fn first_guess<X>(
    observations: &[Observation<X>],
    given: &[Option<f64>],
    model: impl Fn(&X, &[f64], &mut [f64]) -> f64,
) -> Vec<f64> {
    if let Some(all) = given.iter().copied().collect() {
        return all;
    }
    let linearise = |parameters: &[f64]| linearised(observations, parameters, &model);
    let scored = |start: Vec<f64>| {
        let cost = linearise(&start).0.norm_squared();
        (if cost.is_nan() { f64::INFINITY } else { cost }, start)
    };
    let start = |number: usize| -> Vec<f64> {
        let slots = given.iter().zip(PRIMES.into_iter().cycle());
        slots
            .map(|(given, prime)| {
                given.unwrap_or_else(|| spread((number as f64 * prime.sqrt()).fract()))
            })
            .collect()
    };
    let ones = given.iter().map(|given| given.unwrap_or(1.0)).collect();
    let starts = (1..=STARTS_PER_PARAMETER * given.len())
        .map(start)
        .chain([ones]);
    let mut starts: Vec<(f64, Vec<f64>)> = starts.map(scored).collect();
    starts.sort_by(|a, b| a.0.total_cmp(&b.0));
    let promising = starts.iter().take(IMPROVED_PER_PARAMETER * given.len());
    let improved = promising.map(|(_, start)| scored(improve(start, &linearise)));
    improved
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, best)| best)
        .unwrap_or_default()
}

/// A start for each share from 0 to 1.
fn spread(share: f64) -> f64 {
    let magnitude = |share: f64| 10_f64.powf(MAGNITUDES.0 + share * (MAGNITUDES.1 - MAGNITUDES.0));
    if share < NEGATIVE_SHARE {
        -magnitude(share / NEGATIVE_SHARE)
    } else {
        magnitude((share - NEGATIVE_SHARE) / (1.0 - NEGATIVE_SHARE))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saturating_curve_is_found_from_no_start() {
        let data = [1.0, 10.0, 50.0, 200.0, 900.0].map(|x| Observation {
            x,
            y: 40.0 * x / (300.0 + x),
            weight: 1.0,
        });
        let guess = first_guess(&data, &[None, None], |x, p, slopes| {
            slopes.copy_from_slice(&[x / (p[1] + x), -p[0] * x / (p[1] + x).powi(2)]);
            p[0] * x / (p[1] + x)
        });
        assert!(
            (guess[0] - 40.0).abs() < 0.1 && (guess[1] - 300.0).abs() < 1.0,
            "{guess:?}"
        );
    }
}
