//! The result of a fit, as one value that every output is made from.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Decision, Diagnosis, PlotData, Quantity};
use crate::game::Game;
use crate::measurement::Origin;
use crate::model::{Constants, Evidence, Formula};
use crate::stats::{Estimate, SolveError};

/// Everything that a fit found.
#[derive(Debug, Clone)]
pub struct Outcome {
    /// For each game, the torpor curve's and then the effectiveness curve's.
    pub fits: Vec<QuantityFit>,
    /// What the calculator needs: the adopted curves, and the figures that rows supply or correct.
    pub constants: Constants,
    /// How the rows stand with those constants.
    pub diagnosis: Diagnosis,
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
    /// How many rows the models' errors are taken on.
    pub rows_compared: usize,
    /// The origin of those rows.
    pub compared_on: Option<Origin>,
    /// The name of the adopted model.
    pub adopted: &'static str,
    /// The name of the model that stood before those rows.
    pub standing: &'static str,
    /// Why it stays, or doesn't.
    #[serde(skip)]
    pub decision: Decision,
    /// What the adopted model rests on.
    pub evidence: Evidence,
    /// How players' readings stand with the `save` rows, where there are both.
    #[serde(skip)]
    pub verdict: Option<Verdict>,
    /// The slope of 1 + slope·L through the fitted `power` curve, over levels 1 to 120.
    pub linearized_slope: Option<f64>,
    /// Every model.
    #[serde(skip)]
    pub models: Vec<ModelFit>,
    /// The noise that the timed rows show.
    pub noise: Option<Noise>,
    /// The lowest reading that isn't a slip.
    #[serde(skip)]
    pub lowest: Option<f64>,
    #[serde(skip)]
    pub(crate) plot: PlotData,
    /// The levels that players have read, each with the weight of its readings.
    #[serde(skip)]
    pub(super) precision: Vec<(f64, f64)>,
}

/// How so many `readings` by players stand with the model that the save rows give.
#[derive(Debug, Clone, Copy, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs, reason = "the fields are as the enum describes them")]
pub enum Verdict {
    /// They bear it out.
    Confirmed {
        readings: usize,
        save_curve: &'static str,
    },
    /// They overrule it.
    Conflict {
        readings: usize,
        save_curve: &'static str,
    },
    /// They do neither yet.
    Unsettled {
        readings: usize,
        save_curve: &'static str,
    },
}

/// One model's fit.
#[derive(Debug, Clone, Serialize)]
pub struct ModelFit {
    /// Its name.
    pub name: &'static str,
    /// Its formula.
    pub formula: String,
    /// Whether it may be adopted.
    #[serde(flatten)]
    pub eligibility: Eligibility,
    /// Its unweighted error: in multiples of the level-1 drain, or in points of effectiveness.
    pub rmse: Option<f64>,
    /// The same, with each row predicted by a fit without it.
    pub cv_rmse: Option<f64>,
    /// Its lead over `published` in log-likelihood, less 2 for each parameter.
    pub score: Option<f64>,
    /// Its parameters.
    pub parameters: BTreeMap<&'static str, Estimate>,
    /// Why a figure is missing.
    #[serde(skip)]
    pub lack: Option<Unfitted>,
}

/// Whether a model may be adopted.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(tag = "eligibility", rename_all = "snake_case")]
pub enum Eligibility {
    /// It may: it comes with tamefit.
    BuiltIn,
    /// It may: the workspace keeps it.
    Kept,
    /// It may not: it was given for this fit alone.
    OnTrial,
    /// It may not: as fitted, it has no usable value somewhere.
    Undefined {
        /// The first such level, or x.
        at: f64,
    },
}

/// Why a model lacks some or all of its figures.
#[derive(Debug, Clone, Copy, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Unfitted {
    /// There are no rows.
    NoRows,
    /// The solver found no answer.
    Unsolved(SolveError),
    /// It was fitted, but can't be without some fold.
    NoneToHoldOut,
}

/// The typical sizes of a stopwatch reading's noise.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Noise {
    /// The standard deviation of each press.
    pub reaction_seconds: f64,
    /// The standard deviation of the server's pace, as a share.
    pub lag: f64,
}

impl Outcome {
    /// The fit of one of the two curves in one game.
    ///
    /// # Panics
    /// If the quantity has no curve.
    pub fn of(&self, game: Game, quantity: Quantity) -> &QuantityFit {
        let found = self
            .fits
            .iter()
            .find(|fit| fit.game == game && fit.quantity == quantity);
        found.expect("both curves are fitted for both games")
    }
}

impl QuantityFit {
    /// The model called `name`.
    pub fn model(&self, name: &str) -> Option<&ModelFit> {
        self.models.iter().find(|model| model.name == name)
    }
}

impl ModelFit {
    pub(super) fn unfitted(formula: &'static Formula, why: Unfitted) -> Self {
        Self {
            name: &formula.name,
            eligibility: Eligibility::BuiltIn,
            formula: formula.to_string(),
            rmse: None,
            cv_rmse: None,
            score: None,
            parameters: BTreeMap::new(),
            lack: Some(why),
        }
    }
}
