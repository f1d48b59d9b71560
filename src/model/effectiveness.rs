//! How feeding lowers taming effectiveness. Each formula gives a share, from 1 down.
//!
//! Each item has k = the creature's ineffectiveness ÷ the item's affinity, and x is the sum of k.

use std::sync::Arc;

use super::Expression::{PerItem, Whole};
use super::{Dual, Formula, Parameter, Predictor};

/// Everything that a creature has eaten.
#[derive(Debug, Clone, PartialEq)]
pub struct Intake {
    /// The creature's ineffectiveness.
    pub ineffectiveness: Dual,
    /// What it ate, in order.
    pub servings: Arc<[Serving]>,
}

/// A run of feeds of one food.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Serving {
    /// The affinity of one feed, after all multipliers.
    pub affinity: f64,
    /// How many feeds.
    pub feeds: u64,
}

impl Intake {
    /// So many equal feeds whose k add up to `x`.
    pub fn of_sum(x: f64, feeds: u64) -> Self {
        Self {
            ineffectiveness: x.into(),
            servings: [Serving {
                affinity: feeds as f64,
                feeds,
            }]
            .into(),
        }
    }

    /// The sum of k over all feeds.
    pub fn x(&self) -> Dual {
        self.ineffectiveness
            * self
                .servings
                .iter()
                .map(|serving| serving.feeds as f64 / serving.affinity)
                .sum::<f64>()
    }
}

impl Predictor for Intake {
    const FORMULAS: &'static [Formula<Self>] = &[
        Formula {
            name: "published",
            parameters: &[],
            expression: Whole("1 / (1 + x)"),
            evaluate: |intake, _| hyperbolic(intake, 1.0.into()),
        },
        Formula {
            name: "hyperbolic",
            parameters: &[SCALE],
            expression: Whole("1 / (1 + scale * x)"),
            evaluate: |intake, [scale, ..]| hyperbolic(intake, scale),
        },
        Formula {
            name: "stepwise",
            parameters: &[SCALE, Parameter::any("power", 2.0)],
            expression: PerItem("scale * k * pow(e, power)"),
            evaluate: |intake, [scale, power, ..]| {
                let take = |e, serving: &Serving| {
                    after_steps(
                        e,
                        scale * intake.ineffectiveness / serving.affinity,
                        power,
                        serving.feeds,
                    )
                };
                intake.servings.iter().fold(1.0.into(), take)
            },
        },
        Formula {
            name: "exponential",
            parameters: &[SCALE],
            expression: Whole("exp(-scale * x)"),
            evaluate: |intake, [scale, ..]| (0.0 - scale * intake.x()).exp(),
        },
        Formula {
            name: "linear",
            parameters: &[SCALE],
            expression: Whole("1 - scale * x"),
            evaluate: |intake, [scale, ..]| 1.0 - scale * intake.x(),
        },
    ];
}

const SCALE: Parameter = Parameter::positive("scale", 1.0).mimicking_a_rate();

fn hyperbolic(intake: &Intake, scale: Dual) -> Dual {
    1.0 / (1.0 + scale * intake.x())
}

/// `e` after `steps` steps that each take `k`·e^`power` from it. Large steps are taken one by one
/// and small ones all at once, so a million items cost no more than a hundred.
fn after_steps(mut e: Dual, k: Dual, power: Dual, mut steps: u64) -> Dual {
    const SMALL_SHARE: f64 = 0.01;
    const NOTHING_LEFT: f64 = 1e-9;
    while steps > 0 && e.value > NOTHING_LEFT {
        let share = k * Dual::pow(e, power - 1.0);
        if share.value < SMALL_SHARE {
            return after_small_steps(e, share, power, steps as f64);
        }
        e = e * (1.0 - share);
        steps -= 1;
    }
    if e.value > NOTHING_LEFT {
        e
    } else {
        0.0.into()
    }
}

/// The continuous decay that the steps approach, with the first two corrections for their size
/// (from the Abel function of the step). `share` is the part of `e` that the first step takes.
fn after_small_steps(e: Dual, share: Dual, power: Dual, steps: f64) -> Dual {
    let (mut corrected_steps, mut decay) = (Dual::from(steps), Dual::from(0.0));
    for _ in 0..4 {
        let travel = share * corrected_steps;
        let bend = (power - 1.0) * travel;
        if bend.value <= -1.0 {
            return 0.0.into();
        }
        let straight = bend.value.abs() < 1e-4;
        decay = travel
            * if straight {
                1.0 - bend / 2.0 + bend * bend / 3.0
            } else {
                (1.0 + bend).ln() / bend
            };
        let second_order = power * (2.0 * power - 1.0) / 12.0 * share * travel / (1.0 + bend);
        corrected_steps = steps + power / 2.0 * decay + second_order;
    }
    e / decay.exp()
}
