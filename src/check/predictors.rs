//! Calculators side by side on the same rows: another's predictions, ours, and the published ones.

use std::collections::BTreeMap;

use serde::Serialize;

use super::summary::ErrorSums;
use super::{Comparison, Errors, Measure};
use crate::game::Game;
use crate::measurement::Column;

/// One calculator's errors on the rows of one quantity.
#[derive(Debug, Clone, Serialize)]
pub struct PredictorScore {
    /// Its column, `tamefit` or `published`.
    pub name: String,
    /// The game.
    pub game: Game,
    /// What is compared.
    pub quantity: Measure,
    /// How many rows it is scored on, which is the same for all.
    pub rows: usize,
    /// How many of them tamefit's constants were fitted to.
    pub fitted_rows: usize,
    /// Its errors.
    #[serde(flatten)]
    pub errors: Errors,
}

/// The sums for each set of calculators that have answered for the same rows.
#[derive(Debug, Default)]
pub(super) struct Contests(BTreeMap<(Game, Measure, Vec<usize>), Contest>);

#[derive(Debug, Default)]
struct Contest {
    rows: usize,
    fitted_rows: usize,
    /// The others', then ours, then the published ones.
    sums: Vec<ErrorSums>,
}

impl Contests {
    /// Counts a row that both our calculators answer for.
    pub fn add(&mut self, comparison: &Comparison) {
        if comparison.predicted.is_none() || comparison.published.is_none() {
            return;
        }
        let others = comparison
            .others
            .iter()
            .filter(|other| is_of(other.of, comparison.quantity));
        let answers = others
            .clone()
            .map(|other| Some(other.value))
            .chain([comparison.predicted, comparison.published]);
        let key = (
            comparison.game,
            comparison.quantity,
            others.map(|other| other.predictor).collect(),
        );
        let sums = answers
            .map(|answer| ErrorSums::of(comparison, answer))
            .collect();
        self.0.entry(key).or_default().add(Contest {
            rows: 1,
            fitted_rows: comparison.fitted.into(),
            sums,
        });
    }

    pub fn merge(&mut self, other: Self) {
        for (key, contest) in other.0 {
            self.0.entry(key).or_default().add(contest);
        }
    }

    /// For each quantity, on the rows that the most calculators answer for. `columns` names the others.
    pub fn scores(&self, columns: &[String]) -> Vec<PredictorScore> {
        let all: Vec<_> = self
            .0
            .iter()
            .filter(|((.., others), _)| others.is_empty() == columns.is_empty())
            .collect();
        let by_quantity = all.chunk_by(|(a, _), (b, _)| (a.0, a.1) == (b.0, b.1));
        let fullest = by_quantity.filter_map(|contests| {
            contests
                .iter()
                .max_by_key(|((.., others), contest)| (others.len(), contest.rows))
        });
        let mut scores = Vec::new();
        for ((game, quantity, others), contest) in fullest {
            let names = others
                .iter()
                .map(|&other| columns[other].as_str())
                .chain(["tamefit", "published"]);
            scores.extend(names.zip(&contest.sums).filter_map(|(name, sums)| {
                Some(PredictorScore {
                    name: name.to_owned(),
                    game: *game,
                    quantity: *quantity,
                    rows: contest.rows,
                    fitted_rows: contest.fitted_rows,
                    errors: sums.errors()?,
                })
            }));
        }
        scores
    }
}

impl Contest {
    fn add(&mut self, other: Self) {
        self.rows += other.rows;
        self.fitted_rows += other.fitted_rows;
        self.sums.resize(other.sums.len(), ErrorSums::default());
        self.sums
            .iter_mut()
            .zip(other.sums)
            .for_each(|(own, other)| own.add(other));
    }
}

/// Whether a prediction of this column's figure is one of this quantity.
fn is_of(column: Column, quantity: Measure) -> bool {
    column
        == match quantity {
            Measure::Drain | Measure::Hunger => Column::Rate,
            Measure::Count => Column::Count,
            Measure::Time => Column::Seconds,
            Measure::Effectiveness => Column::Effectiveness,
            Measure::BonusLevels => Column::BonusLevels,
            Measure::Narcotics => Column::Narcotics,
            Measure::RequiredAffinity => Column::RequiredAffinity,
            Measure::Hits => Column::Hits,
        }
}
