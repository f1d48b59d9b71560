//! Noise of unknown size, and the grid of sizes that likelihoods are averaged over.

use std::array;
use std::ops::Range;

/// Two unknown standard deviations: one that each reading scales by its own factor, one common to all.
pub(crate) type Sizes = [f64; 2];

/// What a reading's variance is made of.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct NoiseShape {
    /// The part that is known, such as rounding.
    pub floor: f32,
    /// The factor on the square of the first size.
    pub exposure: f32,
}

impl NoiseShape {
    #[inline]
    pub fn variance(self, sizes: Sizes) -> f64 {
        f64::from(self.floor) + f64::from(self.exposure) * sizes[0] * sizes[0] + sizes[1] * sizes[1]
    }
}

/// What is believed of a size beforehand: log-flat where it is usual, and falling off to its limits.
#[derive(Debug, Clone)]
pub(crate) struct SizePrior {
    pub usual: Range<f64>,
    pub limits: Range<f64>,
    /// The density, as a share of the usual one, that it keeps below: the size may well be nil.
    pub chance_of_less: f64,
}

impl SizePrior {
    /// A size that plays no part.
    pub const ABSENT: Self = Self::new(1.0..1.0, 1.0..1.0);

    pub const fn new(usual: Range<f64>, limits: Range<f64>) -> Self {
        Self {
            usual,
            limits,
            chance_of_less: 0.0,
        }
    }

    pub fn typical(&self) -> f64 {
        (self.usual.start * self.usual.end).sqrt()
    }

    fn log_density(&self, log_size: f64) -> f64 {
        const FALL_OFF: f64 = 2.0;
        let beyond = log_size - log_size.clamp(self.usual.start.ln(), self.usual.end.ln());
        if beyond < 0.0 {
            (FALL_OFF * beyond).max(self.chance_of_less.ln())
        } else {
            -FALL_OFF * beyond
        }
    }
}

/// One point of the grid.
#[derive(Debug, Clone, Copy)]
pub(super) struct Node {
    pub sizes: Sizes,
    /// The log of the prior's mass around it.
    pub log_prior: f64,
}

/// A grid over the sizes that matter: it closes in on the peak of `log_likelihood` for as long as
/// the peak is much narrower than the grid.
pub(super) fn grid(priors: &[SizePrior; 2], log_likelihood: impl Fn(Sizes) -> f64) -> Vec<Node> {
    const NEGLIGIBLE: f64 = 9.0;
    const MAX_ROUNDS: usize = 6;
    let steps = if priors[0].limits.is_empty() {
        [1, 40]
    } else {
        [11, 11]
    };
    let mut spans: [Range<f64>; 2] =
        array::from_fn(|axis| priors[axis].limits.start.ln()..priors[axis].limits.end.ln());
    let width = |span: &Range<f64>| span.end - span.start;
    for round in 1.. {
        let step: [f64; 2] = array::from_fn(|axis| width(&spans[axis]) / steps[axis] as f64);
        let log_area: f64 = step
            .iter()
            .filter(|&&step| step > 0.0)
            .map(|step| step.ln())
            .sum();
        let node = |cell: [usize; 2]| {
            let logs: [f64; 2] =
                array::from_fn(|axis| spans[axis].start + (cell[axis] as f64 + 0.5) * step[axis]);
            let log_prior =
                log_area + priors[0].log_density(logs[0]) + priors[1].log_density(logs[1]);
            Node {
                sizes: logs.map(f64::exp),
                log_prior,
            }
        };
        let nodes: Vec<Node> = (0..steps[0])
            .flat_map(|a| (0..steps[1]).map(move |b| [a, b]))
            .map(node)
            .collect();
        let heights: Vec<f64> = nodes
            .iter()
            .map(|node| node.log_prior + log_likelihood(node.sizes))
            .collect();
        let peak = heights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let high: Vec<Node> = nodes
            .into_iter()
            .zip(heights)
            .filter(|(_, h)| *h > peak - NEGLIGIBLE)
            .map(|n| n.0)
            .collect();

        let narrowed: [Range<f64>; 2] = array::from_fn(|axis| {
            let logs = high.iter().map(|node| node.sizes[axis].ln());
            let (low, high) = (
                logs.clone().fold(f64::INFINITY, f64::min),
                logs.fold(f64::NEG_INFINITY, f64::max),
            );
            (low - step[axis]).max(spans[axis].start)..(high + step[axis]).min(spans[axis].end)
        });
        if high.is_empty()
            || round == MAX_ROUNDS
            || (0..2).all(|axis| width(&narrowed[axis]) >= 0.6 * width(&spans[axis]))
        {
            return high;
        }
        spans = narrowed;
    }
    unreachable!("the last round returns")
}

/// The log of the sum of the exponentials, and each term's share of that sum.
pub(super) fn normalise(logs: impl Iterator<Item = f64> + Clone) -> (f64, Vec<f64>) {
    let peak = logs.clone().fold(f64::NEG_INFINITY, f64::max);
    let terms: Vec<f64> = logs.map(|log| (log - peak).exp()).collect();
    let sum: f64 = terms.iter().sum();
    (
        peak + sum.ln(),
        terms.iter().map(|term| term / sum).collect(),
    )
}
