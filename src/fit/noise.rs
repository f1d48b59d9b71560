//! What a source may be like before any of its rows are seen: the prior over its states.

use std::sync::LazyLock;

use serde::Serialize;

use super::policy::AGAINST_PROOF;
use crate::stats::random_offsets::{OffsetPrior, State};

/// The standard deviation of a typical press of a stopwatch, in seconds. Timed rows state their
/// variance for it.
pub const REACTION_SECONDS: f64 = 0.3;

/// What a source's rows show of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    /// They are what its stated rates predict.
    Sound,
    /// They are all off by one factor.
    Rate,
    /// They are slow, by a few percent.
    Laggy,
    /// They disagree among themselves.
    Scattered,
    /// They don't yet tell.
    Unclear,
}

/// What is known of a group's offset from outside its readings.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Trust {
    /// Nothing.
    Unknown,
    /// The server's settings, or its finished counts, show that its rates are as stated.
    Checked,
    /// Its finished counts show that they aren't.
    Contradicted,
    /// Its creature's figure is unknown, so the offset may be anything.
    Untied,
}

/// The states that sources of one kind of reading may be in.
pub(crate) struct NoiseModel {
    /// Scatter that a sound source's rows may have, in looking for slips.
    pub(super) generous_scatter: f64,
    /// Whether readings are timed, so that lag slows them and a repeat has fresh noise.
    pub(super) is_timed: bool,
    /// By [`Trust`], each state and what it means.
    priors: [(Vec<State>, Vec<Status>); 4],
}

/// A status, the offset's mean and deviation, the scatter, and the prior probability.
type Condition = (Status, f64, f64, f64, f64);

/// Readings against a clock.
pub(super) static TIMED: LazyLock<NoiseModel> = LazyLock::new(|| {
    use Status::*;
    let conditions = [
        (Sound, 0.0, 0.0, 0.0, 0.435),
        (Sound, -0.003, 0.003, 0.003, 0.04),
        (Scattered, 0.0, 0.0, 0.009, 0.09),
        (Scattered, 0.0, 0.0, 0.02, 0.025),
        (Scattered, 0.0, 0.0, 0.06, 0.005),
        (Scattered, 0.0, 0.6, 0.2, 0.005),
        (Laggy, -0.012, 0.01, 0.008, 0.04),
        (Laggy, -0.035, 0.025, 0.02, 0.12),
        (Laggy, -0.07, 0.05, 0.04, 0.02),
        (Laggy, -0.038, 0.021, 0.0, 0.03),
        (Rate, 0.0, 0.6, 0.0, 0.16),
        (Rate, 0.0, 0.6, 0.02, 0.025),
        (Rate, 0.0, 3.0, 0.0, 0.003),
        (Rate, 0.0, 3.0, 0.02, 0.002),
    ];
    // Reaction times in seconds, and their prior probabilities.
    let reactions = [
        (0.1, 0.05),
        (0.15, 0.13),
        (0.22, 0.23),
        (0.31, 0.28),
        (0.44, 0.17),
        (0.62, 0.1),
        (0.9, 0.04),
    ];
    let factors = reactions.map(|(seconds, prior)| (seconds / REACTION_SECONDS, prior));
    NoiseModel::new(&conditions, &factors, 0.007, true)
});

/// Figures that a player read off the screen, which are exact but for rounding.
pub(super) static SHOWN: LazyLock<NoiseModel> = LazyLock::new(|| {
    untimed(
        &[
            (0.0, 0.85),
            (0.003, 0.06),
            (0.01, 0.04),
            (0.04, 0.03),
            (0.2, 0.02),
        ],
        0.005,
    )
});

/// Figures that the game stored, in single precision.
pub(super) static SAVED: LazyLock<NoiseModel> = LazyLock::new(|| {
    untimed(
        &[
            (0.0, 0.8),
            (2e-6, 0.06),
            (4e-5, 0.04),
            (1e-3, 0.04),
            (0.01, 0.03),
            (0.1, 0.03),
        ],
        1e-5,
    )
});

/// `scatters` are sizes of scatter with their prior probabilities. Each comes with and without a rate.
fn untimed(scatters: &[(f64, f64)], generous_scatter: f64) -> NoiseModel {
    let mut conditions = Vec::new();
    for &(scatter, prior) in scatters {
        let without_rate = if scatter < 0.005 {
            Status::Sound
        } else {
            Status::Scattered
        };
        let with_rate = if scatter < 0.05 {
            Status::Rate
        } else {
            Status::Scattered
        };
        conditions.push((without_rate, 0.0, 0.0, scatter, 0.8 * prior));
        conditions.push((with_rate, 0.0, 0.8, scatter, 0.19 * prior));
        conditions.push((with_rate, 0.0, 3.0, scatter, 0.01 * prior));
    }
    NoiseModel::new(&conditions, &[(1.0, 1.0)], generous_scatter, false)
}

impl NoiseModel {
    /// Crosses each condition with each factor on the stated noise.
    fn new(
        conditions: &[Condition],
        factors: &[(f64, f64)],
        generous_scatter: f64,
        is_timed: bool,
    ) -> Self {
        let prior_for = |trust: Trust| {
            let weight =
                |&(_, _, deviation, _, prior): &Condition| prior * trust.allowance(deviation > 0.5);
            let total: f64 = conditions.iter().map(weight).sum();
            let (mut states, mut statuses) = (Vec::new(), Vec::new());
            for condition in conditions
                .iter()
                .filter(|condition| weight(condition) > 0.0)
            {
                let &(status, mean, deviation, scatter, _) = condition;
                for &(noise_factor, factor_prior) in factors {
                    let log_prior = (weight(condition) / total * factor_prior).ln();
                    states.push(State {
                        offset: OffsetPrior { mean, deviation },
                        noise_factor,
                        scatter,
                        log_prior,
                    });
                    statuses.push(status);
                }
            }
            (states, statuses)
        };
        let priors = [
            Trust::Unknown,
            Trust::Checked,
            Trust::Contradicted,
            Trust::Untied,
        ]
        .map(prior_for);
        Self {
            generous_scatter,
            is_timed,
            priors,
        }
    }

    pub(super) fn states(&self, trust: Trust) -> &[State] {
        &self.priors[trust as usize].0
    }

    /// What each of [`Self::states`] means.
    pub(super) fn statuses(&self, trust: Trust) -> &[Status] {
        &self.priors[trust as usize].1
    }
}

impl Trust {
    /// What it multiplies the prior of a state by.
    fn allowance(self, has_unnoted_rate: bool) -> f64 {
        match (self, has_unnoted_rate) {
            (Self::Checked, true) | (Self::Contradicted, false) => AGAINST_PROOF,
            (Self::Untied, false) => 0.0,
            _ => 1.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chance(model: &NoiseModel, trust: Trust, of: impl Fn(Status) -> bool) -> f64 {
        let states = model.states(trust).iter().zip(model.statuses(trust));
        states
            .filter(|(_, status)| of(**status))
            .map(|(state, _)| state.log_prior.exp())
            .sum()
    }

    #[test]
    fn every_prior_sums_to_one_and_checked_rates_are_seldom_wrong() {
        for model in [&*TIMED, &*SHOWN, &*SAVED] {
            for trust in [
                Trust::Unknown,
                Trust::Checked,
                Trust::Contradicted,
                Trust::Untied,
            ] {
                assert!((chance(model, trust, |_| true) - 1.0).abs() < 1e-9);
            }
            assert!(chance(model, Trust::Checked, |status| status == Status::Rate) < 0.005);
            assert_eq!(
                chance(model, Trust::Untied, |status| status == Status::Sound),
                0.0
            );
        }
    }
}
