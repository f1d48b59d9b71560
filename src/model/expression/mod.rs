//! Formulas as text: read once into a tree, which gives the value, its derivatives, and source code.

mod parse;
mod source;

pub use source::Language;

use super::{Dual, MAX_PARAMETERS};
use crate::error::Result;

/// Arithmetic over some variables and parameters.
///
/// ```
/// use tamefit::model::Expression;
///
/// let expression = Expression::parse("1 + gain * x^2", &["x"])?;
/// assert_eq!(expression.parameters, ["gain"]);
/// let mut slopes = [0.0];
/// assert_eq!(expression.with_slopes(&[3.0], &[2.0], &mut slopes), 19.0);
/// assert_eq!(slopes, [9.0]);
/// # Ok::<(), tamefit::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Expression {
    /// As it was typed.
    pub text: String,
    /// The names that aren't variables, in the order that they first appear.
    pub parameters: Vec<String>,
    /// The names that it may be evaluated at.
    variables: &'static [&'static str],
    root: Node,
}

#[derive(Debug, Clone, PartialEq)]
enum Node {
    Number(f64),
    /// By its place among the variables.
    Variable(usize),
    /// By its place among the parameters.
    Parameter(usize),
    Applied(Function, Box<Node>),
    Combined(Operator, Box<[Node; 2]>),
}

#[derive(Debug, Clone, Copy, PartialEq, strum::EnumString, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum Function {
    #[strum(serialize = "-")]
    Negate,
    Exp,
    Log,
    Sqrt,
    Abs,
    Sin,
    Cos,
    Atan,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
    Min,
    Max,
}

impl Expression {
    /// Reads `text`. Its variables may be in any letter case, and every other name is a parameter.
    pub fn parse(text: &str, variables: &'static [&'static str]) -> Result<Self> {
        let (root, parameters) = parse::parse(text, variables)?;
        Ok(Self {
            text: text.to_owned(),
            parameters,
            variables,
            root,
        })
    }

    /// Whether this variable appears in it.
    pub fn uses(&self, variable: &str) -> bool {
        let place = self.variables.iter().position(|name| *name == variable);
        place.is_some_and(|place| self.root.uses(place))
    }

    /// Its value, with the derivatives that the variables and parameters carry.
    #[inline]
    pub fn evaluate(&self, variables: &[Dual], parameters: &[Dual; MAX_PARAMETERS]) -> Dual {
        self.root.evaluate(variables, parameters)
    }

    /// Its value, with its derivative by each parameter put into `slopes`.
    pub fn with_slopes(&self, variables: &[f64], parameters: &[f64], slopes: &mut [f64]) -> f64 {
        let variables: Vec<Dual> = variables.iter().copied().map(Dual::from).collect();
        let result = self.evaluate(&variables, &Dual::variables(parameters));
        slopes
            .iter_mut()
            .zip(result.slopes)
            .for_each(|(out, slope)| *out = slope);
        result.value
    }
}

impl Node {
    fn uses(&self, variable: usize) -> bool {
        match self {
            Self::Number(_) | Self::Parameter(_) => false,
            Self::Variable(place) => *place == variable,
            Self::Applied(_, inner) => inner.uses(variable),
            Self::Combined(_, operands) => operands.iter().any(|operand| operand.uses(variable)),
        }
    }

    /// Most nodes are leaves, which cost no call.
    #[inline(always)]
    fn evaluate(&self, variables: &[Dual], parameters: &[Dual; MAX_PARAMETERS]) -> Dual {
        match self {
            Self::Number(number) => Dual::from(*number),
            Self::Variable(place) => variables[*place],
            Self::Parameter(place) => parameters[*place],
            Self::Applied(function, inner) => function.apply(inner, variables, parameters),
            Self::Combined(operator, operands) => operator.apply(operands, variables, parameters),
        }
    }
}

impl Function {
    fn apply(self, inner: &Node, variables: &[Dual], parameters: &[Dual; MAX_PARAMETERS]) -> Dual {
        let inner = inner.evaluate(variables, parameters);
        let x = inner.value;
        match self {
            Self::Negate => 0.0 - inner,
            Self::Exp => inner.exp(),
            Self::Log => inner.ln(),
            Self::Sqrt => inner.through(x.sqrt(), 0.5 / x.sqrt()),
            Self::Abs => inner.through(x.abs(), x.signum()),
            Self::Sin => inner.through(x.sin(), x.cos()),
            Self::Cos => inner.through(x.cos(), -x.sin()),
            Self::Atan => inner.through(x.atan(), 1.0 / (1.0 + x * x)),
        }
    }
}

impl Operator {
    fn apply(
        self,
        [left, right]: &[Node; 2],
        variables: &[Dual],
        parameters: &[Dual; MAX_PARAMETERS],
    ) -> Dual {
        let left = left.evaluate(variables, parameters);
        let right = right.evaluate(variables, parameters);
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Power => Dual::pow(left, right),
            // What is undefined stays so.
            Self::Min if left.value.is_nan() || left.value <= right.value => left,
            Self::Max if left.value.is_nan() || left.value >= right.value => left,
            Self::Min | Self::Max => right,
        }
    }
}
