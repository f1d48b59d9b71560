//! Numbers that carry their own derivatives, so that a formula written once is also its exact Jacobian.

use std::{array, ops};

use super::MAX_PARAMETERS;

/// A value, with its derivative by each variable that it was computed from.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Dual {
    /// The value.
    pub value: f64,
    /// The derivatives, by the slot of each variable.
    pub slopes: [f64; MAX_PARAMETERS],
}

impl Dual {
    /// The variable in `slot`, at `value`.
    pub fn variable(value: f64, slot: usize) -> Self {
        Self {
            value,
            slopes: array::from_fn(|at| f64::from(at == slot)),
        }
    }

    /// A variable for each of `values`, in its slot.
    pub fn variables(values: &[f64]) -> [Self; MAX_PARAMETERS] {
        array::from_fn(|slot| Self::variable(values.get(slot).copied().unwrap_or(0.0), slot))
    }

    /// The chain rule, for a function that has this `value` and `slope` at `self`. What doesn't
    /// move `self` doesn't move the result, even where the slope is infinite.
    #[inline]
    pub(super) fn through(self, value: f64, slope: f64) -> Self {
        Self {
            value,
            slopes: self
                .slopes
                .map(|inner| if inner == 0.0 { 0.0 } else { inner * slope }),
        }
    }

    /// The chain rule, for a function that has this `value` and these slopes at `self` and `other`.
    #[inline]
    fn combine(self, other: Self, value: f64, (by_self, by_other): (f64, f64)) -> Self {
        Self {
            value,
            slopes: array::from_fn(|at| by_self * self.slopes[at] + by_other * other.slopes[at]),
        }
    }

    /// e to this power.
    pub fn exp(self) -> Self {
        let value = self.value.exp();
        self.through(value, value)
    }

    /// The natural logarithm.
    pub fn ln(self) -> Self {
        self.through(self.value.ln(), self.value.recip())
    }

    /// `base` to the power `exponent`.
    #[inline]
    pub fn pow(base: Self, exponent: Self) -> Self {
        let (b, e) = (base.value, exponent.value);
        let log = b.ln();
        // The logarithm is needed anyway, and saves most of a general power's time.
        let value = if b > 0.0 && e != f64::from(e as i32) {
            (e * log).exp()
        } else {
            b.powf(e)
        };
        if b > 0.0 {
            return base.combine(exponent, value, (e * value / b, value * log));
        }
        base.through(value, e * b.powf(e - 1.0))
            + exponent.through(0.0, if b == 0.0 { 0.0 } else { log })
    }
}

impl From<f64> for Dual {
    fn from(value: f64) -> Self {
        Self {
            value,
            slopes: [0.0; MAX_PARAMETERS],
        }
    }
}

/// Defines an operator between duals and plain numbers from its two partial derivatives.
macro_rules! operator {
    ($trait:ident, $method:ident, |$a:ident, $b:ident| $partials:expr) => {
        impl<B: Into<Dual>> ops::$trait<B> for Dual {
            type Output = Dual;

            #[inline]
            fn $method(self, other: B) -> Dual {
                let other = other.into();
                let ($a, $b) = (self.value, other.value);
                self.combine(other, ops::$trait::$method($a, $b), $partials)
            }
        }

        impl ops::$trait<Dual> for f64 {
            type Output = Dual;

            #[inline]
            fn $method(self, other: Dual) -> Dual {
                ops::$trait::$method(Dual::from(self), other)
            }
        }
    };
}

operator!(Add, add, |a, b| (1.0, 1.0));
operator!(Sub, sub, |a, b| (1.0, -1.0));
operator!(Mul, mul, |a, b| (b, a));
operator!(Div, div, |a, b| (1.0 / b, -a / b / b));
