//! How torpor drain grows with level. Each formula gives drain ÷ the creature's level-1 drain.

use std::sync::LazyLock;

use super::{Dual, Formula, MAX_PARAMETERS, Parameter, Predictor};

/// A curve must give a drain at every level up to this.
const HIGHEST_LEVEL: u32 = 2000;
/// The least gain per level that a creature has.
const LEAST_GAIN: f64 = 0.02;

static FORMULAS: LazyLock<Vec<Formula>> = LazyLock::new(|| {
    let formula = |name, text, parameters: &[Parameter]| {
        Formula::built_in(name, text, Size::VARIABLES, parameters)
    };
    vec![
        // Crumplecorn's stopwatch fit of 2015 and 2016, which the other calculators share.
        formula(
            "published",
            "1 + pow(level - 1, 0.800403041) / 22.39671632",
            &[],
        ),
        formula(
            "power",
            "1 + pow(level - 1, exponent) / coefficient",
            &[
                Parameter::any("exponent", 0.800403041),
                Parameter::positive("coefficient", 22.39671632),
            ],
        ),
        formula(
            "pool",
            "pow(pool, exponent)",
            &[Parameter::any("exponent", 0.5)],
        ),
        formula(
            "linear",
            "1 + slope * level",
            &[Parameter::any("slope", 0.02)],
        ),
        formula(
            "affine",
            "intercept + slope * level",
            &[
                Parameter::any("intercept", 1.0).mimicking_a_rate(),
                Parameter::any("slope", 0.02),
            ],
        ),
    ]
});

/// How big a creature is, in the two ways that the formulas measure it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Size {
    /// Its wild level, which may be fractional.
    pub level: f64,
    /// Its maximum torpor ÷ its maximum torpor at level 1.
    pub pool: f64,
}

impl Size {
    /// The share of its level-1 torpor that a creature gains per level, for all but a few.
    pub const USUAL_GAIN: f64 = 0.06;

    /// A creature that gains `torpor_gain` per level.
    pub fn new(level: f64, torpor_gain: f64) -> Self {
        Self {
            level,
            pool: 1.0 + torpor_gain * (level - 1.0),
        }
    }

    /// A creature with the usual gain.
    pub fn usual(level: f64) -> Self {
        Self::new(level, Self::USUAL_GAIN)
    }
}

impl Predictor for Size {
    const VARIABLES: &'static [&'static str] = &["level", "pool"];

    fn formulas() -> &'static [Formula] {
        &FORMULAS
    }

    #[inline]
    fn evaluate(&self, formula: &Formula, parameters: &[Dual; MAX_PARAMETERS]) -> Dual {
        formula
            .expression
            .evaluate(&[self.level.into(), self.pool.into()], parameters)
    }

    /// The multiple at level 1.
    fn scale(formula: &Formula, parameters: &[Dual; MAX_PARAMETERS]) -> Dual {
        Self::usual(1.0).evaluate(formula, parameters)
    }

    fn first_gap(formula: &Formula, parameters: &[Dual; MAX_PARAMETERS]) -> Option<f64> {
        let gains: &[f64] = if formula.expression.uses("pool") {
            &[Self::USUAL_GAIN, LEAST_GAIN]
        } else {
            &[Self::USUAL_GAIN]
        };
        let has_drain = |level: f64, gain: f64| {
            let multiple = Self::new(level, gain).evaluate(formula, parameters).value;
            multiple.is_finite() && multiple > 0.0
        };
        (1..=HIGHEST_LEVEL)
            .map(f64::from)
            .find(|&level| !gains.iter().all(|&gain| has_drain(level, gain)))
    }
}
