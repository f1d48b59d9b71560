//! The calculator's predictions beside the measurements: how far off it is, where, and why.

mod compare;
mod patterns;
mod summary;

pub use compare::{Comparison, Measure};
pub use summary::{Errors, Group, Summary};

use rayon::prelude::*;
use serde::{Serialize, Serializer};

use crate::fit::Quantity;
use crate::game::Game;
use crate::measurement::Measurements;
use crate::model::Constants;
use compare::Comparer;
use summary::Tallies;

/// Patterns are sought in, and plots show, about this many comparisons of each kind of row.
const SAMPLE: usize = 2000;

/// How the calculator does on a set of measurements.
#[derive(Debug, Serialize)]
pub struct Check<'a> {
    /// Every prediction beside its reading.
    pub rows: Comparisons<'a>,
    /// The errors by quantity, by creature and by level band.
    pub summary: Vec<Summary>,
    /// The few rows of each quantity that are furthest off.
    pub worst: Vec<Comparison<'a>>,
    /// How the fitted curves do on the rows that they were fitted to.
    pub fitted: Vec<FittedOn>,
    /// What would explain the errors.
    pub patterns: Vec<String>,
    /// A sample of the comparisons that doesn't depend on their order.
    #[serde(skip)]
    pub(crate) sample: Vec<Comparison<'a>>,
    /// The largest relative error that a row's own noise can't account for.
    #[serde(skip)]
    largest_excess: f64,
}

/// A fitted curve's error on its own rows, which flatters it, and on the same rows held out.
#[derive(Debug, Clone, Serialize)]
pub struct FittedOn {
    /// The game.
    pub game: Game,
    /// The quantity.
    pub quantity: Quantity,
    /// How many of the checked rows the curve was fitted to.
    pub rows: usize,
    /// Its RMSE on all the rows that it was fitted to.
    pub rmse: Option<f64>,
    /// The same, with each row predicted by a fit without it.
    pub cv_rmse: Option<f64>,
}

/// The comparisons of every row. They are made as they are asked for, and never all held at once.
#[derive(Debug)]
pub struct Comparisons<'a>(Comparer<'a>);

impl<'a> Comparisons<'a> {
    /// Each comparison, by kind of row and then in the order read.
    pub fn iter(&self) -> impl Iterator<Item = Comparison<'a>> {
        (0..self.0.batches()).flat_map(|batch| {
            let mut comparisons = Vec::new();
            self.0
                .compare_batch(batch, |comparison| comparisons.push(comparison));
            comparisons
        })
    }
}

impl Serialize for Comparisons<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

/// Runs the calculator on every row, with `constants` and with the published ones.
pub fn check<'a>(measurements: &'a Measurements<'a>, constants: &'a Constants) -> Check<'a> {
    let comparer = Comparer::new(measurements, constants);
    let tally_batch = |batch| {
        let mut tallies = Tallies::default();
        comparer.compare_batch(batch, |comparison| tallies.add(comparison));
        tallies
    };
    let batches: Vec<Tallies> = (0..comparer.batches())
        .into_par_iter()
        .map(tally_batch)
        .collect();
    let mut tallies = batches.into_iter().fold(Tallies::default(), Tallies::merge);
    tallies
        .sample
        .sort_by_key(|comparison| (comparison.fingerprint, comparison.quantity));

    let summary = tallies.summary();
    let mut fitted = Vec::new();
    for game in Game::ALL {
        let curves = constants.of(game);
        let supports = [
            (Quantity::Torpor, Measure::Drain, &curves.torpor.support),
            (
                Quantity::Effectiveness,
                Measure::Effectiveness,
                &curves.effectiveness.support,
            ),
        ];
        for (quantity, measure, support) in supports {
            let whole = summary
                .iter()
                .find(|row| (row.game, row.quantity, &row.group) == (game, measure, &Group::All));
            let rows = whole.map_or(0, |row| row.fitted_rows);
            fitted.extend((rows > 0).then_some(FittedOn {
                game,
                quantity,
                rows,
                rmse: support.rmse,
                cv_rmse: support.cv_rmse,
            }));
        }
    }
    Check {
        patterns: patterns::explain(&tallies.sample, measurements, constants),
        rows: Comparisons(comparer),
        summary,
        worst: tallies.worst.into_iter().flatten().collect(),
        fitted,
        sample: tallies.sample,
        largest_excess: tallies.largest_excess,
    }
}

impl Check<'_> {
    /// The error in percent that a limit is held against: the largest RMS error of any quantity,
    /// or any one row's error beyond its own noise, whichever is larger.
    pub fn largest_error(&self) -> f64 {
        let wholes = self.summary.iter().filter(|row| row.group == Group::All);
        wholes
            .filter_map(|row| Some(row.current?.rmse_percent))
            .fold(100.0 * self.largest_excess, f64::max)
    }
}
