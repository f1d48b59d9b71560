//! The calculator's predictions beside the measurements: how far off it is, and where.
//!
//! [`diagnose`](crate::fit::diagnose) says why.

mod compare;
mod comparison;
mod fitted;
mod predictors;
mod summary;
mod whole_meals;
mod wild_points;

pub use comparison::{Comparison, Measure, NoPrediction};
pub use predictors::PredictorScore;
pub use summary::{Errors, Group, Summary};
pub use whole_meals::{WholeMeals, whole_meals};
pub use wild_points::{StatMismatch, WildPoints};

use rayon::prelude::*;
use serde::Serialize;

use crate::fit::Quantity;
use crate::game::Game;
use crate::measurement::Measurements;
use crate::model::Constants;
use compare::{Comparer, Slice};
use summary::Tallies;

/// A plot draws on about this many rows of each kind.
const SAMPLE: usize = 250;

/// How the calculator does on a set of measurements.
#[derive(Debug)]
pub struct Check<'a> {
    /// The errors by quantity, by creature and by level band.
    pub summary: Vec<Summary>,
    /// Other calculators beside ours and the published one, if their columns were read.
    pub predictors: Vec<PredictorScore>,
    /// Ours and the published one on the bundled rows, if those were added.
    pub on_bundled: Vec<PredictorScore>,
    /// The few rows of each quantity that are furthest off.
    pub worst: Vec<Comparison<'a>>,
    /// How the fitted curves do on the rows that they were fitted to.
    pub fitted: Vec<FittedOn>,
    /// How creatures' levels fell among their stats, for each game that has such rows.
    pub wild_points: Vec<WildPoints>,
    /// A sample of the comparisons that doesn't depend on their order.
    pub(crate) sample: Vec<Comparison<'a>>,
    largest_excess: f64,
    comparer: Comparer<'a>,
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

/// Runs the calculator on every row, with `constants` and with the published ones.
pub fn check<'a>(all: &'a Measurements<'a>, constants: &'a Constants) -> Check<'a> {
    let comparer = Comparer::new(all, constants);
    let tally = |slice: Slice<'a>| {
        let of_its_kind = match slice {
            Slice::Torpor(_) => all.torpor.len(),
            Slice::Hunger(_) => all.hunger.len(),
            Slice::Feeding(_) => all.feeding.len(),
            Slice::Knockout(_) => all.knockout.len(),
            Slice::Wild(_) => all.wild.len(),
        };
        let last_sampled = (SAMPLE as f64 / of_its_kind as f64 * u64::MAX as f64) as u64;
        let mut tallies = Tallies::default();
        comparer.compare(slice, |comparison| {
            tallies.add(comparison);
            if !comparison.others.is_empty() {
                tallies.contests.add(&comparison);
            }
            if all.bundled.contains(&comparison.fingerprint) {
                tallies.on_bundled.add(&comparison);
            }
            if comparison.fingerprint <= last_sampled {
                tallies.sample.push(comparison);
            }
        });
        tallies
    };
    let by_slice: Vec<Tallies> = comparer.slices().into_par_iter().map(tally).collect();
    let mut tallies = by_slice
        .into_iter()
        .fold(Tallies::default(), Tallies::merge);
    tallies
        .sample
        .sort_by_key(|comparison| (comparison.fingerprint, comparison.quantity));

    let summary = tallies.summary();
    Check {
        fitted: summary
            .iter()
            .filter_map(|row| fitted_on(row, constants))
            .collect(),
        summary,
        predictors: tallies.contests.scores(&all.predictors),
        on_bundled: tallies.on_bundled.scores(&[]),
        worst: tallies.worst.into_iter().flatten().collect(),
        wild_points: wild_points::wild_points(all),
        sample: tallies.sample,
        largest_excess: tallies.largest_excess,
        comparer,
    }
}

fn fitted_on(summary: &Summary, constants: &Constants) -> Option<FittedOn> {
    let curves = constants.of(summary.game);
    let (quantity, support) = match (summary.quantity, &summary.group) {
        (Measure::Drain, Group::All) => (Quantity::Torpor, &curves.torpor.support),
        (Measure::Effectiveness, Group::All) => {
            (Quantity::Effectiveness, &curves.effectiveness.support)
        }
        _ => return None,
    };
    (summary.fitted_rows > 0 && !support.digest.is_empty()).then_some(FittedOn {
        game: summary.game,
        quantity,
        rows: summary.fitted_rows,
        rmse: support.rmse,
        cv_rmse: support.cv_rmse,
    })
}

impl<'a> Check<'a> {
    /// Every prediction beside its reading, by kind of row and then in the order read. They are made
    /// as they are asked for, and never all held at once.
    pub fn rows(&self) -> impl Iterator<Item = Comparison<'a>> {
        self.comparer.slices().into_iter().flat_map(|slice| {
            let mut comparisons = Vec::new();
            self.comparer
                .compare(slice, |comparison| comparisons.push(comparison));
            comparisons
        })
    }

    /// The error in percent that a limit is held against: the largest RMS error of any quantity, or
    /// any one row's error beyond its own noise, whichever is larger. It is infinite if a creature
    /// dropped that the calculator says never does.
    pub fn largest_error(&self) -> f64 {
        let wholes = self.summary.iter().filter(|row| row.group == Group::All);
        wholes
            .filter_map(|row| Some(row.current?.rmse_percent))
            .fold(100.0 * self.largest_excess, f64::max)
    }
}
