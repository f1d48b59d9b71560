//! How feeding lowers taming effectiveness. Each formula gives a share, from 1 down.
//!
//! Each item has k = the creature's ineffectiveness ÷ the item's affinity, and x is the sum of k.

use std::sync::{Arc, LazyLock};

use super::{Dual, Form, Formula, MAX_PARAMETERS, Parameter, Predictor};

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

static FORMULAS: LazyLock<Vec<Formula>> = LazyLock::new(|| {
    let formula = |name, text, parameters: &[Parameter]| {
        Formula::built_in(name, text, Intake::VARIABLES, parameters)
    };
    let scale = || Parameter::positive("scale", 1.0).mimicking_a_rate();
    let stepwise = Formula::built_in(
        "stepwise",
        "scale * k * pow(e, power)",
        &["k", "e"],
        &[scale(), Parameter::any("power", 2.0)],
    );
    vec![
        formula("published", "1 / (1 + x)", &[]),
        formula("hyperbolic", "1 / (1 + scale * x)", &[scale()]),
        Formula {
            form: Form::PerItem,
            ..stepwise
        },
        formula("exponential", "exp(-scale * x)", &[scale()]),
        formula("linear", "1 - scale * x", &[scale()]),
    ]
});

impl Predictor for Intake {
    const VARIABLES: &'static [&'static str] = &["x"];

    fn formulas() -> &'static [Formula] {
        &FORMULAS
    }

    fn evaluate(&self, formula: &Formula, parameters: &[Dual; MAX_PARAMETERS]) -> Dual {
        if formula.form == Form::Whole {
            return formula.expression.evaluate(&[self.x()], parameters);
        }
        let [_, power, ..] = *parameters;
        self.servings.iter().fold(1.0.into(), |e, serving| {
            let k = self.ineffectiveness / serving.affinity;
            after_steps(
                e,
                |e| formula.expression.evaluate(&[k, e], parameters),
                power,
                serving.feeds,
            )
        })
    }

    /// The first loss, as a multiple of x.
    fn scale(formula: &Formula, parameters: &[Dual; MAX_PARAMETERS]) -> Dual {
        const SMALL_X: f64 = 1e-4;
        (1.0 - Self::of_sum(SMALL_X, 1).evaluate(formula, parameters)) / SMALL_X
    }

    fn first_gap(formula: &Formula, parameters: &[Dual; MAX_PARAMETERS]) -> Option<f64> {
        let mut sums = [0.0]
            .into_iter()
            .chain((-160..=120).map(|step| 10_f64.powf(f64::from(step) / 20.0)));
        sums.find(|&x| {
            !formula
                .expression
                .evaluate(&[x.into()], parameters)
                .value
                .is_finite()
        })
    }
}

/// `e` after `steps` steps that each take `loss(e)`, which goes as e^`power`. Large steps are taken
/// one by one and small ones all at once, so a million items cost no more than a hundred.
fn after_steps(mut e: Dual, loss: impl Fn(Dual) -> Dual, power: Dual, mut steps: u64) -> Dual {
    const SMALL_SHARE: f64 = 0.01;
    const NOTHING_LEFT: f64 = 1e-9;
    while steps > 0 && e.value > NOTHING_LEFT {
        let share = loss(e) / e;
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
