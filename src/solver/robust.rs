//! Estimates that outliers can't drag: a median, a smooth trend, and noise sizes.

use nalgebra::{Matrix4, Vector4};

use super::{NoiseShape, SizePrior, Sizes, noise};

/// The middle value, or the two middle values; reorders `values`.
pub(crate) fn median(values: &mut [f64]) -> Option<(f64, f64)> {
    let (count, last) = (values.len(), values.len().checked_sub(1)?);
    let (_, &mut low, above) = values.select_nth_unstable_by(last / 2, f64::total_cmp);
    Some((
        low,
        if count % 2 == 1 {
            low
        } else {
            above.iter().copied().fold(f64::INFINITY, f64::min)
        },
    ))
}

/// One value for a trend to pass near.
#[derive(Debug, Clone, Copy)]
pub(crate) struct TrendPoint {
    /// Where it lies, on a scale of about 0 to 1.
    pub position: f64,
    pub value: f64,
    pub variance: f64,
}

/// A gentle cubic, fitted under a Cauchy loss.
#[derive(Debug)]
pub(crate) struct RobustTrend {
    coefficients: Vector4<f64>,
    covariance: Matrix4<f64>,
    /// How many times noisier the points are than their variances say; at least 1.
    pub excess: f64,
}

fn powers(position: f64) -> Vector4<f64> {
    Vector4::new(
        1.0,
        position,
        position * position,
        position * position * position,
    )
}

impl RobustTrend {
    pub fn fit(points: &[TrendPoint]) -> Self {
        const CAUCHY_WIDTH: f64 = 2.385;
        const MEDIAN_TO_DEVIATION: f64 = 1.4826;
        /// The loss starts wide and narrows, so that the trend finds the bulk before it ignores the rest.
        const WIDENING: [f64; 8] = [3.0, 2.0, 1.5, 1.0, 1.0, 1.0, 1.0, 1.0];
        let prior = Matrix4::from_diagonal(
            &Vector4::new(0.1, 0.2, 0.15, 0.05).map(|deviation: f64| deviation.powi(-2)),
        );
        let middles = median(&mut points.iter().map(|point| point.value).collect::<Vec<_>>())
            .unwrap_or_default();
        let level = if middles.0.abs() < middles.1.abs() {
            middles.0
        } else {
            middles.1
        };
        let start = Vector4::x() * level;

        let mut trend = Self {
            coefficients: start,
            covariance: Matrix4::zeros(),
            excess: 1.0,
        };
        for widening in WIDENING {
            let misses: Vec<f64> = points
                .iter()
                .map(|p| (p.value - trend.at(p.position).0).abs() / p.variance.sqrt())
                .collect();
            let typical_miss = median(&mut misses.clone()).map_or(0.0, |middles| middles.0);
            trend.excess = (typical_miss * MEDIAN_TO_DEVIATION).max(1.0);
            let (mut information, mut pull) = (prior, prior * start);
            for (point, miss) in points.iter().zip(misses) {
                let belief =
                    1.0 / (1.0 + (miss / (CAUCHY_WIDTH * trend.excess.max(widening))).powi(2));
                let (weight, terms) = (
                    belief / (point.variance * trend.excess * trend.excess),
                    powers(point.position),
                );
                information += (terms * weight) * terms.transpose();
                pull += terms * (weight * point.value);
            }
            if let Some(cholesky) = information.cholesky() {
                (trend.coefficients, trend.covariance) =
                    (cholesky.solve(&pull), cholesky.inverse());
            }
        }
        trend
    }

    /// The trend's value, and the variance of that value.
    pub fn at(&self, position: f64) -> (f64, f64) {
        let terms = powers(position);
        (
            self.coefficients.dot(&terms),
            terms.dot(&(self.covariance * terms)),
        )
    }
}

/// The noise sizes that most of these residuals have, under a Student's t with four degrees of freedom.
pub(crate) fn robust_sizes(residuals: &[(f64, NoiseShape)], priors: &[SizePrior; 2]) -> Sizes {
    let log_likelihood = |sizes: Sizes| {
        let density_squared = |(residual, shape): &(f64, NoiseShape)| {
            let variance = shape.variance(sizes);
            (variance / (variance + residual * residual / 4.0)).powi(5) / variance
        };
        0.5 * residuals
            .chunks(2)
            .map(|pair| pair.iter().map(density_squared).product::<f64>().ln())
            .sum::<f64>()
    };
    let nodes = noise::grid(priors, log_likelihood);
    let heights: Vec<f64> = nodes
        .iter()
        .map(|node| node.log_prior + log_likelihood(node.sizes))
        .collect();
    let (_, shares) = noise::normalise(heights.into_iter());
    [0, 1].map(|axis| {
        nodes
            .iter()
            .zip(&shares)
            .map(|(node, share)| share * node.sizes[axis].powi(2))
            .sum::<f64>()
            .sqrt()
    })
}
