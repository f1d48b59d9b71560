//! The Hampel identifier: an outlier lies more than k robust standard deviations from the centre.
//!
//! ```text
//! limit = k · max(1, 1.4826 · median |z|)
//! ```
//!
//! z is a residual in standard deviations as stated. Data may show more noise than that, but never less.
//!
//! Davies and Gather, "The identification of multiple outliers", JASA 88 (1993).

/// A normal distribution's standard deviation over its median absolute deviation.
const DEVIATION_PER_MAD: f64 = 1.4826;

/// The |z| beyond which a datum is an outlier.
pub(crate) fn hampel_limit(standardised: impl Iterator<Item = f64>, k: f64) -> f64 {
    let mad = median(standardised.map(f64::abs)).unwrap_or(0.0);
    k * (DEVIATION_PER_MAD * mad).max(1.0)
}

/// The median. Of two middle values it is the one nearer to 0, so that one slip in two moves nothing.
pub(crate) fn median(values: impl Iterator<Item = f64>) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    let upper = *values.get(values.len() / 2)?;
    let lower = values[(values.len() - 1) / 2];
    Some(if lower.abs() < upper.abs() {
        lower
    } else {
        upper
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limit_follows_most_data_and_not_the_outliers() {
        let limit = |z: &[f64]| hampel_limit(z.iter().copied(), 3.0);
        assert_eq!(limit(&[0.1, -0.2, 500.0]), 3.0);
        assert_eq!(limit(&[2.0, -1.0, 500.0]), 3.0 * 1.4826 * 2.0);
    }

    #[test]
    fn a_tie_goes_to_the_value_nearer_zero() {
        assert_eq!(median([-9.0, -1.0].into_iter()), Some(-1.0));
        assert_eq!(median([9.0, 1.0].into_iter()), Some(1.0));
        assert_eq!(median([].into_iter()), None);
    }
}
