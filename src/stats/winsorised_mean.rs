//! A weighted mean of values that are first pulled in to within two standard deviations of their median.
//!
//! Dixon, "Simplified estimation from censored normal samples", Annals of Mathematical Statistics 31 (1960).

use super::median;

const REACH: f64 = 2.0;

/// The mean of (value, standard deviation) pairs, and its standard error.
pub(crate) fn winsorised_mean(data: &[(f64, f64)]) -> (f64, f64) {
    let middle = median(data.iter().map(|&(value, _)| value)).unwrap_or(0.0);
    let (mut sum, mut total_weight) = (0.0, 0.0);
    for &(value, deviation) in data {
        let weight = deviation.powi(-2);
        sum += weight * (value - middle).clamp(-REACH * deviation, REACH * deviation);
        total_weight += weight;
    }
    (middle + sum / total_weight, total_weight.sqrt().recip())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outlier_counts_as_two_deviations() {
        assert_eq!(
            winsorised_mean(&[(9.0, 1.0), (10.0, 1.0), (10.0, 1.0), (900.0, 1.0)]),
            (10.25, 0.5)
        );
    }
}
