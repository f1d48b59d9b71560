//! One model of a quantity: a name, an expression and its parameters.

use std::fmt;

use super::{Dual, Expression, MAX_PARAMETERS};

/// What a family of rival formulas is evaluated at.
pub trait Predictor: Sized + 'static {
    /// The names that its formulas may use.
    const VARIABLES: &'static [&'static str];

    /// The built-in rivals, with `published` first, and next its own formula with the parameters set free.
    fn formulas() -> &'static [Formula];

    /// A formula's value here.
    fn evaluate(&self, formula: &Formula, parameters: &[Dual; MAX_PARAMETERS]) -> Dual;

    /// What a server's rate would multiply. It is 1 for a formula that takes the game's figures as they are.
    fn scale(_: &Formula, _: &[Dual; MAX_PARAMETERS]) -> Dual {
        1.0.into()
    }

    /// The first level or x, of those that the calculator must answer for, where a formula gives no answer.
    fn first_gap(_: &Formula, _: &[Dual; MAX_PARAMETERS]) -> Option<f64> {
        None
    }
}

/// One model of a quantity.
#[derive(Debug, PartialEq)]
pub struct Formula {
    /// Its name in reports and in `constants.toml`.
    pub name: String,
    /// The formula itself.
    pub expression: Expression,
    /// What the expression gives.
    pub form: Form,
    /// What a fit may vary, in the expression's order.
    pub parameters: Vec<Parameter>,
    /// Whether a user typed it.
    pub is_own: bool,
}

/// What a formula's expression gives.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// The quantity itself.
    Whole,
    /// What each item in turn takes from the effectiveness `e`.
    PerItem,
}

/// A number in a formula that a fit may vary.
#[derive(Debug, Clone, PartialEq)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// Where a fit starts from.
    pub start: f64,
    /// Whether it must stay above 0.
    pub positive: bool,
    /// Whether a server's rate has the same effect as a change from its start.
    pub mimics_a_rate: bool,
}

impl Parameter {
    /// A parameter that may take any value.
    pub fn any(name: &str, start: f64) -> Self {
        Self {
            name: name.to_owned(),
            start,
            positive: false,
            mimics_a_rate: false,
        }
    }

    /// A parameter that stays above 0.
    pub fn positive(name: &str, start: f64) -> Self {
        Self {
            positive: true,
            ..Self::any(name, start)
        }
    }

    /// The same, where a server's rate has the effect of changing it.
    pub fn mimicking_a_rate(self) -> Self {
        Self {
            mimics_a_rate: true,
            ..self
        }
    }
}

impl Formula {
    /// `parameters` are in the order that `text` names them.
    pub(crate) fn built_in(
        name: &str,
        text: &str,
        variables: &'static [&'static str],
        parameters: &[Parameter],
    ) -> Self {
        let expression =
            Expression::parse(text, variables).expect("built-in formulas are checked by the tests");
        assert!(
            parameters
                .iter()
                .map(|parameter| &parameter.name)
                .eq(&expression.parameters)
        );
        Self {
            name: name.to_owned(),
            expression,
            form: Form::Whole,
            parameters: parameters.to_vec(),
            is_own: false,
        }
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.form {
            Form::Whole => f.write_str(&self.expression.text),
            Form::PerItem => write!(f, "each item takes {}", self.expression.text),
        }
    }
}
