//! The result of a fit, as one value that every output is made from.

use std::{collections::BTreeMap, fmt, sync::Arc};

use serde::Serialize;

use super::{Mark, Picture, Slip, measured::significant};
use crate::game::Game;
use crate::measurement::{Kind, Origin};
use crate::model::{Constants, Evidence, Figure, Formula};
use crate::solver::{Estimate, Sizes};

/// Everything that a fit found.
#[derive(Debug, Clone, Serialize)]
pub struct Outcome {
    /// One for each game and quantity.
    pub fits: Vec<QuantityFit>,
    /// The figures that the rows supply or correct.
    pub figures: Vec<Figure>,
    /// Rows that were set aside in fitting hunger and food values.
    pub set_aside: Vec<SetAside>,
    /// What the calculator needs of all this.
    #[serde(skip)]
    pub constants: Constants,
}

/// The two quantities that have curves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Quantity {
    /// Torpor drain by level.
    Torpor,
    /// Taming effectiveness by what was eaten.
    Effectiveness,
}

/// The models of one quantity in one game.
#[derive(Debug, Clone, Serialize)]
pub struct QuantityFit {
    /// The game.
    pub game: Game,
    /// The quantity.
    pub quantity: Quantity,
    /// How many rows there are, counting those set aside.
    pub rows: usize,
    /// How many rows the models are fitted to and compared on.
    pub rows_compared: usize,
    /// The origin of those rows.
    pub compared_on: Option<Origin>,
    /// The name of the adopted model.
    pub adopted: &'static str,
    /// Why it was adopted.
    pub reason: String,
    /// What it rests on.
    pub evidence: Evidence,
    /// How players' readings stand with the `save` rows, where there are both.
    pub verdict: Option<String>,
    /// Whether they contradict them.
    pub in_conflict: bool,
    /// The slope of 1 + slope·L through the fitted `power` curve, over levels 1 to 120.
    pub linearized_slope: Option<f64>,
    /// Every model.
    pub models: Vec<ModelFit>,
    /// The noise that the timed rows show.
    pub noise: Option<Noise>,
    /// The rows that look like slips.
    pub set_aside: Vec<SetAside>,
    #[serde(skip)]
    pub(crate) picture: Picture,
    /// The levels that players have read, each with the weight of its readings.
    #[serde(skip)]
    pub(super) precision: Vec<(f64, f64)>,
}

/// One model's fit.
#[derive(Debug, Clone, Serialize)]
pub struct ModelFit {
    /// Its name.
    pub name: &'static str,
    /// Its formula.
    pub formula: String,
    /// Its unweighted error: in multiples of the level-1 drain, or in points of effectiveness.
    pub rmse: Option<f64>,
    /// The same, with each row predicted by a fit without it.
    pub cv_rmse: Option<f64>,
    /// Its lead over `published` in log-likelihood, less 2 for each parameter.
    pub score: Option<f64>,
    /// Its parameters.
    pub parameters: BTreeMap<&'static str, Estimate>,
    /// Why a figure is missing.
    pub reason: Option<String>,
}

/// The likeliest sizes of a stopwatch reading's noise.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Noise {
    /// The standard deviation of each press.
    pub reaction_seconds: f64,
    /// The standard deviation of the server's pace, as a share.
    pub lag: f64,
}

/// A row that was left out of the fit.
#[derive(Debug, Clone, Serialize)]
pub struct SetAside {
    /// Its file.
    pub file: Arc<str>,
    /// Its line.
    pub line: u32,
    /// Why.
    pub reason: Slip,
}

impl Outcome {
    /// The fit of one quantity in one game.
    pub fn of(&self, game: Game, quantity: Quantity) -> &QuantityFit {
        self.fits
            .iter()
            .find(|fit| fit.game == game && fit.quantity == quantity)
            .expect("every pair is fitted")
    }

    /// Every row that was set aside.
    pub fn slips(&self) -> impl Iterator<Item = &SetAside> {
        self.fits
            .iter()
            .flat_map(|fit| &fit.set_aside)
            .chain(&self.set_aside)
    }
}

impl Quantity {
    /// The kind of row that measures it.
    pub fn kind(self) -> Kind {
        match self {
            Self::Torpor => Kind::Torpor,
            Self::Effectiveness => Kind::Feeding,
        }
    }

    /// The abscissas that a plot of these readings covers.
    pub(super) fn span(self, marks: &[Mark]) -> (f64, f64) {
        let places = marks.iter().map(|mark| mark.x);
        let (low, high) = (places.clone().reduce(f64::min), places.reduce(f64::max));
        match self {
            Self::Torpor => (1.0, 1.06 * high.unwrap_or(0.0).max(150.0)),
            Self::Effectiveness => (low.unwrap_or(0.002) / 2.0, high.unwrap_or(0.5) * 2.0),
        }
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Torpor => "torpor",
            Self::Effectiveness => "effectiveness",
        })
    }
}

impl QuantityFit {
    /// The model called `name`.
    pub fn model(&self, name: &str) -> Option<&ModelFit> {
        self.models.iter().find(|model| model.name == name)
    }
}

impl ModelFit {
    pub(super) fn unfitted<X>(formula: &Formula<X>, reason: String) -> Self {
        let (name, formula, reason) = (formula.name, formula.expression.to_string(), Some(reason));
        Self {
            name,
            formula,
            rmse: None,
            cv_rmse: None,
            score: None,
            parameters: BTreeMap::new(),
            reason,
        }
    }
}

impl Noise {
    pub(super) fn of([reaction_seconds, lag]: Sizes) -> Self {
        Self {
            reaction_seconds: significant(reaction_seconds, 3),
            lag: significant(lag, 3),
        }
    }
}
