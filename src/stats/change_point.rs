//! The likeliest single change in the mean and variance of a series, by the normal likelihood ratio.
//!
//! ```text
//! gain(k) = ½ (n ln s² − k ln s₁² − (n − k) ln s₂²)
//! ```
//!
//! s₁² and s₂² are the variances before and from k.
//!
//! Chen and Gupta, "Parametric Statistical Change Point Analysis" (2012), section 2.3.

use super::Moments;

/// A place to cut a series.
#[derive(Debug, PartialEq)]
pub(crate) struct ChangePoint {
    /// The index of the first value after it.
    pub first_after: usize,
    /// The gain in log-likelihood.
    pub gain: f64,
}

/// The best of the cuts that `allowed` holds for. `least_variance` keeps a few values that happen to
/// agree from passing for a change.
pub(crate) fn likeliest_change(
    series: &[f64],
    least_variance: f64,
    allowed: impl Fn(usize) -> bool,
) -> Option<ChangePoint> {
    let running_costs = |values: &mut dyn Iterator<Item = &f64>| -> Vec<f64> {
        let mut moments = Moments::default();
        let cost_so_far = |&value: &f64| {
            moments.add(value);
            0.5 * moments.count * (moments.squares / moments.count + least_variance).ln()
        };
        values.map(cost_so_far).collect()
    };
    let of_first = running_costs(&mut series.iter());
    let of_last = running_costs(&mut series.iter().rev());
    let whole = *of_first.last()?;
    let cut = |first_after: usize| ChangePoint {
        first_after,
        gain: whole - of_first[first_after - 1] - of_last[series.len() - first_after - 1],
    };
    (1..series.len())
        .filter(|&at| allowed(at))
        .map(cut)
        .max_by(|a, b| a.gain.total_cmp(&b.gain))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_found_with_its_likelihood_ratio() {
        let series = [1.0, -1.0, 1.0, -1.0, 7.0, 5.0, 7.0, 5.0];
        let change = likeliest_change(&series, 0.0, |at| (2..7).contains(&at)).unwrap();
        assert_eq!(change.first_after, 4);
        assert!((change.gain - 4.0 * 10_f64.ln()).abs() < 1e-12);
    }
}
