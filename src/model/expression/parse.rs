//! From a formula's text to its tree, or to an error that points at its place.

use std::cell::RefCell;
use std::f64::consts::{E, PI};

use winnow::ascii::{float, multispace0};
use winnow::combinator::{
    Infix, Prefix, alt, cut_err, delimited, expression, opt, peek, preceded, separated,
};
use winnow::error::{ContextError, ErrMode, FromExternalError};
use winnow::prelude::*;
use winnow::stream::Stateful;
use winnow::token::{one_of, take_while};

use super::{Function, Node, Operator};
use crate::error::{Error, Result, quoted};
use crate::model::MAX_PARAMETERS;

/// This also bounds how deep a formula can nest.
const LONGEST: usize = 400;
const FUNCTIONS: &str = "exp, log, log10, log2, sqrt, abs, sin, cos, atan, pow, min or max";

#[derive(Debug)]
struct Names {
    variables: &'static [&'static str],
    parameters: RefCell<Vec<String>>,
}

type Input<'i> = Stateful<&'i str, &'i Names>;

/// The tree, and its parameters' names.
pub(super) fn parse(text: &str, variables: &'static [&'static str]) -> Result<(Node, Vec<String>)> {
    if text.len() > LONGEST {
        return Err(Error::new(
            format!("it is longer than the limit of {LONGEST} characters"),
            "Shorten it",
        ));
    }
    let names = Names {
        variables,
        parameters: RefCell::default(),
    };
    let root = sum
        .parse(Input {
            input: text,
            state: &names,
        })
        .map_err(|error| {
            let (before, after) = text.split_at(error.offset());
            let ours = error
                .inner()
                .cause()
                .and_then(|cause| cause.downcast_ref::<Error>());
            let mut error = ours.cloned().unwrap_or_else(|| misplaced(after));
            let place = format!(
                " at character {}, {}",
                before.chars().count() + 1,
                pointer(before, after)
            );
            error.problems[0].cause += &place;
            error
        })?;
    Ok((root, names.parameters.into_inner()))
}

/// The text on either side of a place, with a mark there.
fn pointer(before: &str, after: &str) -> String {
    const CONTEXT: usize = 25;
    let start = before
        .char_indices()
        .rev()
        .nth(CONTEXT)
        .map_or(0, |(at, _)| at);
    quoted(&format!(
        "{}▶{}",
        &before[start..],
        after.chars().take(CONTEXT).collect::<String>()
    ))
}

/// Why a formula can't go on with `rest`.
fn misplaced(rest: &str) -> Error {
    match rest.chars().next() {
        Some(')') => Error::new(
            "a bracket is closed that isn't open",
            "Remove it, or open it",
        ),
        Some(',') => Error::new("a comma is out of place", "Use a point for decimals"),
        Some('=') => Error::new(
            "an = is out of place",
            "Give only the right-hand side, and starting values after a ;",
        ),
        Some(next) if next.is_ascii_alphanumeric() || next == '(' => {
            Error::new("an operator is missing", "Write * to multiply")
        }
        _ => Error::new(
            "there is a sign that formulas don't have",
            "Use + - * / ^ and round brackets",
        ),
    }
}

fn refusal(
    input: &Input,
    cause: impl Into<String>,
    remedy: impl Into<String>,
) -> ErrMode<ContextError> {
    ErrMode::Cut(ContextError::from_external_error(
        input,
        Error::new(cause, remedy),
    ))
}

fn combined(operator: Operator, left: Node, right: Node) -> Node {
    Node::Combined(operator, Box::new([left, right]))
}

fn sum<'i>(input: &mut Input<'i>) -> ModalResult<Node> {
    let sign = alt((
        one_of(['-', '−']).value(Prefix(3, |_, inner| {
            Ok(Node::Applied(Function::Negate, Box::new(inner)))
        })),
        '+'.value(Prefix(3, |_, inner| Ok(inner))),
    ));
    let operator = alt((
        alt(("^", "**")).value(Infix::Right(5, |_, a, b| {
            Ok(combined(Operator::Power, a, b))
        })),
        one_of(['*', '×']).value(Infix::Left(2, |_, a, b| {
            Ok(combined(Operator::Multiply, a, b))
        })),
        one_of(['/', '÷']).value(Infix::Left(2, |_, a, b| {
            Ok(combined(Operator::Divide, a, b))
        })),
        '+'.value(Infix::Left(0, |_, a, b| Ok(combined(Operator::Add, a, b)))),
        one_of(['-', '−']).value(Infix::Left(0, |_, a, b| {
            Ok(combined(Operator::Subtract, a, b))
        })),
    ));
    expression(delimited(multispace0, operand, multispace0))
        .prefix(preceded(multispace0, sign))
        .infix(operator)
        .parse_next(input)
}

fn operand(input: &mut Input) -> ModalResult<Node> {
    match input.chars().next() {
        Some('(') => delimited('(', sum, closing_bracket).parse_next(input),
        Some('0'..='9' | '.') => cut_err(float.verify(|number: &f64| number.is_finite()))
            .map(Node::Number)
            .parse_next(input),
        Some(letter) if letter.is_ascii_alphabetic() => named(input),
        Some('-' | '−' | '+') => Err(ErrMode::Backtrack(ContextError::new())),
        _ => Err(refusal(
            input,
            "a number, name or opening bracket is missing",
            "Put one there",
        )),
    }
}

fn closing_bracket(input: &mut Input) -> ModalResult<()> {
    match opt(')').parse_next(input)? {
        Some(_) => Ok(()),
        None if input.is_empty() => Err(refusal(input, "a bracket isn't closed", "Add a )")),
        None => Err(ErrMode::Cut(ContextError::new())),
    }
}

/// A call, a variable, a constant or a parameter.
fn named(input: &mut Input) -> ModalResult<Node> {
    let start = input.checkpoint();
    let name = take_while(1.., |letter: char| {
        letter.is_ascii_alphanumeric() || letter == '_'
    })
    .parse_next(input)?;
    let node = match opt(preceded(multispace0, peek('('))).parse_next(input)? {
        Some(_) => call(
            name,
            delimited('(', separated(1.., sum, ','), closing_bracket).parse_next(input)?,
        ),
        None => input.state.meaning(name),
    };
    node.map_err(|error| {
        input.reset(&start);
        ErrMode::Cut(ContextError::from_external_error(input, error))
    })
}

fn call(name: &str, arguments: Vec<Node>) -> Result<Node> {
    let log = |inner: &Node| Node::Applied(Function::Log, Box::new(inner.clone()));
    let lower = name.to_lowercase();
    Ok(
        match (lower.as_str(), lower.parse::<Function>(), &arguments[..]) {
            (_, Ok(function), [inner]) => Node::Applied(function, Box::new(inner.clone())),
            ("ln", _, [inner]) => log(inner),
            ("log10", _, [inner]) => {
                combined(Operator::Divide, log(inner), log(&Node::Number(10.0)))
            }
            ("log2", _, [inner]) => combined(Operator::Divide, log(inner), log(&Node::Number(2.0))),
            ("pow" | "power", _, [a, b]) => combined(Operator::Power, a.clone(), b.clone()),
            ("min", _, [a, b]) => combined(Operator::Min, a.clone(), b.clone()),
            ("max", _, [a, b]) => combined(Operator::Max, a.clone(), b.clone()),
            _ => {
                let cause = format!(
                    "there is no function {} of {} value(s)",
                    quoted(name),
                    arguments.len()
                );
                return Err(Error::new(
                    cause,
                    format!("Use {FUNCTIONS}, or write * to multiply"),
                ));
            }
        },
    )
}

impl Names {
    fn meaning(&self, name: &str) -> Result<Node> {
        if let Some(place) = self
            .variables
            .iter()
            .position(|variable| variable.eq_ignore_ascii_case(name))
        {
            return Ok(Node::Variable(place));
        }
        let mut parameters = self.parameters.borrow_mut();
        match (name, parameters.iter().position(|known| known == name)) {
            ("pi", _) => Ok(Node::Number(PI)),
            ("e", _) => Ok(Node::Number(E)),
            (_, Some(place)) => Ok(Node::Parameter(place)),
            _ if parameters.len() == MAX_PARAMETERS => Err(Error::new(
                format!("there are more than {MAX_PARAMETERS} parameters"),
                "Check the names' spelling, or put numbers in place of some",
            )),
            _ => {
                parameters.push(name.to_owned());
                Ok(Node::Parameter(parameters.len() - 1))
            }
        }
    }
}
