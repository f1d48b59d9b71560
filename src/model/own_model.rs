//! Formulas that users type: for one fit, or kept in `custom.toml`.

use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::{Mutex, PoisonError};

use serde::Deserialize;
use toml::Spanned;

use super::{Expression, Form, Formula, Intake, Parameter, Predictor, Size};
use crate::error::{Error, Result, quoted};
use crate::game::names;

const LONGEST_NAME: usize = 24;
const MOST_MODELS: usize = 20;
const EXAMPLE: &str = "Write it like \"log: 1 + gain * log(level)\"";

/// A user's formula, as a rival to the built-in ones.
///
/// ```
/// use tamefit::model::{OwnModel, Size};
///
/// let model: OwnModel = "root: 1 + gain * sqrt(level - 1); gain = 0.2".parse()?;
/// assert!(model.is_of::<Size>() && model.starts == [Some(0.2)]);
/// # Ok::<(), tamefit::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct OwnModel {
    /// The formula.
    pub formula: &'static Formula,
    /// The starting value that was given for each parameter, if one was.
    pub starts: Vec<Option<f64>>,
    /// Whether the workspace keeps it, so that it may be adopted.
    pub is_kept: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    name: String,
    formula: String,
    #[serde(default)]
    start: BTreeMap<String, f64>,
}

impl OwnModel {
    /// The `[[model]]` entries in the text of a `custom.toml`.
    pub fn kept_in(custom: &str) -> Result<Vec<Self>> {
        #[derive(Deserialize)]
        struct File {
            #[serde(default)]
            model: Vec<Spanned<Entry>>,
        }
        let remedy = "Give each [[model]] a name and a formula";
        let file: File =
            toml::from_str(custom).map_err(|error| Error::toml(custom, &error, remedy))?;
        let mut models = Vec::new();
        for entry in &file.model {
            let added =
                Self::new(entry.get_ref(), true).and_then(|model| model.add_to(&mut models));
            added.map_err(|error| error.at_offset(custom, entry.span().start))?;
        }
        Ok(models)
    }

    /// Adds it to the models of one fit.
    pub fn add_to(self, models: &mut Vec<Self>) -> Result<()> {
        let name = &self.formula.name;
        if models.len() == MOST_MODELS {
            return Err(Error::new(
                format!("there are more than {MOST_MODELS} models of your own"),
                "Leave some out",
            ));
        }
        match models.iter().find(|model| model.formula.name == *name) {
            None => models.push(self),
            Some(kept) if kept.formula == self.formula => {}
            Some(_) => {
                return Err(Error::new(
                    format!("two models are called {name}"),
                    "Rename one",
                ));
            }
        }
        Ok(())
    }

    /// Whether it is a formula of this predictor's variables.
    pub fn is_of<X: Predictor>(&self) -> bool {
        self.formula.is_of::<X>()
    }

    fn new(entry: &Entry, is_kept: bool) -> Result<Self> {
        let formula = Formula::own(entry.name.trim(), entry.formula.trim())?;
        let known = &formula.expression.parameters;
        if let Some((name, _)) = entry
            .start
            .iter()
            .find(|(name, value)| !known.contains(name) || !value.is_finite())
        {
            let cause = format!(
                "the model {} can't start from that {}",
                formula.name,
                quoted(name)
            );
            return Err(Error::new(
                cause,
                format!(
                    "Give numbers only for its parameters: {}",
                    names::list(known, "and")
                ),
            ));
        }
        let starts = known
            .iter()
            .map(|name| entry.start.get(name).copied())
            .collect();
        Ok(Self {
            formula,
            starts,
            is_kept,
        })
    }
}

/// Reads `NAME: FORMULA`, with any starting values after it: `; gain = 0.5, power = 2`.
impl FromStr for OwnModel {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (name, rest) = text
            .split_once(':')
            .ok_or_else(|| Error::new("the model has no name", EXAMPLE))?;
        let (formula, starts) = rest.split_once(';').unwrap_or((rest, ""));
        let start = |assignment: &str| {
            let read = assignment.split_once('=').and_then(|(name, value)| {
                Some((name.trim().to_owned(), value.trim().parse().ok()?))
            });
            read.ok_or_else(|| {
                Error::new(
                    format!("{} is no starting value", quoted(assignment.trim())),
                    "Write it like gain = 0.5",
                )
            })
        };
        let assignments = starts
            .split([',', ';'])
            .filter(|assignment| !assignment.trim().is_empty());
        let entry = Entry {
            name: name.to_owned(),
            formula: formula.to_owned(),
            start: assignments.map(start).collect::<Result<_>>()?,
        };
        Self::new(&entry, false)
    }
}

impl Formula {
    /// A user's formula. Curves refer to formulas for as long as the program runs, so each is made once and kept.
    pub fn own(name: &str, text: &str) -> Result<&'static Self> {
        static MADE: Mutex<Vec<&'static Formula>> = Mutex::new(Vec::new());
        let expression = own_expression(text)
            .map_err(|error| error.about(format!("in the model {},", quoted(name))))?;
        let formula = Self {
            name: name.to_owned(),
            parameters: expression
                .parameters
                .iter()
                .map(|name| Parameter::any(name, 1.0))
                .collect(),
            expression,
            form: Form::Whole,
            is_own: true,
        };
        formula.check_name()?;
        let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(earlier) = made.iter().find(|earlier| ***earlier == formula) {
            return Ok(earlier);
        }
        made.push(Box::leak(Box::new(formula)));
        Ok(made[made.len() - 1])
    }

    /// Whether it is a formula of this predictor's variables.
    pub fn is_of<X: Predictor>(&self) -> bool {
        X::VARIABLES
            .iter()
            .any(|variable| self.expression.uses(variable))
    }

    /// The name goes into plots and into exported code.
    fn check_name(&self) -> Result<()> {
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_ ".contains(letter);
        if self.name.is_empty()
            || self.name.len() > LONGEST_NAME
            || !self.name.chars().all(is_plain)
        {
            let cause = format!("a model can't be called {}", quoted(&self.name));
            return Err(Error::new(
                cause,
                format!("Use up to {LONGEST_NAME} plain letters, digits and hyphens"),
            ));
        }
        let built_in = if self.is_of::<Size>() {
            Size::formulas()
        } else {
            Intake::formulas()
        };
        if built_in
            .iter()
            .any(|formula| formula.name.eq_ignore_ascii_case(&self.name))
        {
            return Err(Error::new(
                format!("a built-in model is called {}", self.name),
                "Give yours another name",
            ));
        }
        Ok(())
    }
}

/// Its variables tell which quantity it is of.
fn own_expression(text: &str) -> Result<Expression> {
    const VARIABLES: &str = "Use level and pool for torpor, or x for effectiveness";
    let any = Expression::parse(text, &["level", "pool", "x"])?;
    match (any.uses("level") || any.uses("pool"), any.uses("x")) {
        (true, false) => Expression::parse(text, Size::VARIABLES),
        (false, true) => Expression::parse(text, Intake::VARIABLES),
        (true, true) => Err(Error::new("the variables are of two quantities", VARIABLES)),
        (false, false) => Err(Error::new("there is no variable", VARIABLES)),
    }
}
