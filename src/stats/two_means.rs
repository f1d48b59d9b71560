//! Two centres for values that fall into two clusters: trimmed, weighted 2-means.
//!
//! ```text
//! minimise Σ min((value − nearest centre)² ÷ variance, cap)
//! ```
//!
//! The best pair of quantiles starts it, and one of Lloyd's steps ends it.
//!
//! Cuesta-Albertos, Gordaliza and Matrán, "Trimmed k-means", Annals of Statistics 25 (1997).

/// A value further than this many squared standard deviations from both centres is an outlier.
const CAP: f64 = 25.0;
const QUANTILES: usize = 12;

/// The two centres of (value, variance) pairs, the lower first.
pub(crate) fn two_means(data: &[(f64, f64)]) -> Option<[f64; 2]> {
    let mut values: Vec<f64> = data.iter().map(|&(value, _)| value).collect();
    values.sort_unstable_by(f64::total_cmp);
    let starts = values.len().min(QUANTILES);
    let start = |rank: usize| values[(2 * rank + 1) * values.len() / (2 * starts)];
    let distance =
        |&(value, variance): &(f64, f64), centre: f64| (value - centre).powi(2) / variance;
    let loss = |[low, high]: [f64; 2]| -> f64 {
        data.iter()
            .map(|datum| distance(datum, low).min(distance(datum, high)).min(CAP))
            .sum()
    };
    let pairs = (0..starts).flat_map(|high| (0..high).map(move |low| [low, high]));
    let scored = pairs
        .map(|pair| pair.map(start))
        .map(|centres| (loss(centres), centres));
    let (_, [low, high]) = scored.min_by(|a, b| a.0.total_cmp(&b.0))?;

    let mean_near = |centre: f64, other: f64| {
        let members = data
            .iter()
            .filter(|datum| distance(datum, centre) <= distance(datum, other).min(CAP));
        let weight: f64 = members.clone().map(|(_, variance)| variance.recip()).sum();
        members
            .map(|(value, variance)| value / variance)
            .sum::<f64>()
            / weight
    };
    Some([mean_near(low, high), mean_near(high, low)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_clusters_are_found_beside_an_outlier() {
        let data = [0.9, 1.1, 5.0, 5.5, 4.5, 90.0].map(|value| (value, 0.25));
        assert_eq!(two_means(&data), Some([1.0, 5.0]));
        assert_eq!(two_means(&data[..1]), None);
    }
}
