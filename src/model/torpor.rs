//! How torpor drain grows with level. Each formula gives drain ÷ the creature's level-1 drain.

use super::{Dual, Expression::Whole, Formula, Parameter, Predictor};

/// Crumplecorn's stopwatch fit of 2015 and 2016, which the other calculators share.
const PUBLISHED_EXPONENT: f64 = 0.800403041;
const PUBLISHED_COEFFICIENT: f64 = 22.39671632;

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
    const FORMULAS: &'static [Formula<Self>] = &[
        Formula {
            name: "published",
            parameters: &[],
            expression: Whole("1 + pow(level - 1, 0.800403041) / 22.39671632"),
            evaluate: |size, _| {
                power(
                    size,
                    PUBLISHED_EXPONENT.into(),
                    PUBLISHED_COEFFICIENT.into(),
                )
            },
        },
        Formula {
            name: "power",
            parameters: &[
                Parameter::any("exponent", PUBLISHED_EXPONENT),
                Parameter::positive("coefficient", PUBLISHED_COEFFICIENT),
            ],
            expression: Whole("1 + pow(level - 1, exponent) / coefficient"),
            evaluate: |size, [exponent, coefficient, ..]| power(size, exponent, coefficient),
        },
        Formula {
            name: "pool",
            parameters: &[Parameter::any("exponent", 0.5)],
            expression: Whole("pow(pool, exponent)"),
            evaluate: |size, [exponent, ..]| Dual::pow(size.pool, exponent),
        },
        Formula {
            name: "linear",
            parameters: &[Parameter::any("slope", 0.02)],
            expression: Whole("1 + slope * level"),
            evaluate: |size, [slope, ..]| 1.0 + slope * size.level,
        },
        Formula {
            name: "affine",
            parameters: &[
                Parameter::any("intercept", 1.0).mimicking_a_rate(),
                Parameter::any("slope", 0.02),
            ],
            expression: Whole("intercept + slope * level"),
            evaluate: |size, [intercept, slope, ..]| intercept + slope * size.level,
        },
    ];
}

fn power(size: &Size, exponent: Dual, coefficient: Dual) -> Dual {
    1.0 + Dual::pow(size.level - 1.0, exponent) / coefficient
}
