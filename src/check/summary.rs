//! Bias and RMSE by quantity, creature and level band, and the worst rows.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::{Comparison, Measure};
use crate::game::Game;

const WORST_ROWS: usize = 3;
/// The highest level of each band but the last.
const BANDS: [u32; 4] = [50, 100, 150, 300];

/// The errors of one group of rows.
#[derive(Debug, Clone, Serialize)]
pub struct Summary {
    /// The game.
    pub game: Game,
    /// What is compared.
    pub quantity: Measure,
    /// Which rows.
    #[serde(flatten)]
    pub group: Group,
    /// How many they are.
    pub rows: usize,
    /// How many of them the constants were fitted to.
    pub fitted_rows: usize,
    /// The errors with the current constants.
    #[serde(flatten)]
    pub current: Option<Errors>,
    /// The errors with the published constants.
    pub published: Option<Errors>,
}

/// Which rows a summary covers.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "by", content = "group", rename_all = "lowercase")]
pub enum Group {
    /// All that show the quantity.
    All,
    /// Those of one creature.
    Creature(String),
    /// Those from one level to another; the last band has no end.
    Levels(u32, Option<u32>),
}

/// Prediction minus reading, over the rows that have a prediction.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Errors {
    /// The mean, in the quantity's own unit.
    pub bias: f64,
    /// The root mean square, in that unit.
    pub rmse: f64,
    /// The mean, as a percentage of the reading.
    pub bias_percent: f64,
    /// The root mean square, as a percentage of the reading.
    pub rmse_percent: f64,
}

/// Rows, fitted rows, and for each set of constants the count and sums behind [`Errors`].
#[derive(Debug, Clone, Copy, Default)]
struct Tally {
    rows: usize,
    fitted: usize,
    sums: [[f64; 5]; 2],
}

impl Tally {
    #[inline]
    fn add(&mut self, other: Self) {
        self.rows += other.rows;
        self.fitted += other.fitted;
        self.sums
            .as_flattened_mut()
            .iter_mut()
            .zip(other.sums.as_flattened())
            .for_each(|(sum, term)| *sum += term);
    }
}

#[derive(Debug, Default)]
pub(super) struct Tallies<'a> {
    /// Keyed by game, quantity, creature and band.
    groups: FxHashMap<(Game, Measure, &'a str, usize), Tally>,
    pub worst: [Vec<Comparison<'a>>; Measure::COUNT],
    pub sample: Vec<Comparison<'a>>,
    pub largest_excess: f64,
}

impl<'a> Tallies<'a> {
    #[inline]
    pub fn add(&mut self, comparison: Comparison<'a>) {
        let per_unit = comparison.scale().recip();
        let terms = |predicted: Option<f64>| match predicted
            .map(|predicted| predicted - comparison.observed)
        {
            Some(error) => [
                1.0,
                error,
                error * error,
                error * per_unit,
                (error * per_unit).powi(2),
            ],
            None => [0.0; 5],
        };
        let sums = [terms(comparison.predicted), terms(comparison.published)];
        let band = BANDS
            .iter()
            .filter(|&&highest| comparison.level > f64::from(highest))
            .count();
        let group = self
            .groups
            .entry((
                comparison.game,
                comparison.quantity,
                comparison.creature,
                band,
            ))
            .or_default();
        group.add(Tally {
            rows: 1,
            fitted: comparison.fitted.into(),
            sums,
        });
        if comparison.is_off() {
            self.largest_excess = self
                .largest_excess
                .max(sums[0][3].abs() - comparison.allowance * per_unit);
            self.rank(comparison);
        }
        if comparison.sampled {
            self.sample.push(comparison);
        }
    }

    fn rank(&mut self, comparison: Comparison<'a>) {
        let size = |comparison: &Comparison| comparison.error().unwrap_or_default().abs();
        let worst = &mut self.worst[comparison.quantity as usize];
        let place = worst
            .iter()
            .take_while(|other| size(other) >= size(&comparison))
            .count();
        if place < WORST_ROWS {
            worst.insert(place, comparison);
            worst.truncate(WORST_ROWS);
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        other
            .groups
            .into_iter()
            .for_each(|(key, tally)| self.groups.entry(key).or_default().add(tally));
        other
            .worst
            .into_iter()
            .flatten()
            .for_each(|comparison| self.rank(comparison));
        self.sample.extend(other.sample);
        self.largest_excess = self.largest_excess.max(other.largest_excess);
        self
    }

    pub fn summary(&self) -> Vec<Summary> {
        let mut totals: BTreeMap<(Game, Measure, Group), Tally> = BTreeMap::new();
        for ((game, quantity, creature, band), tally) in
            self.groups.iter().collect::<BTreeMap<_, _>>()
        {
            let levels = Group::Levels(
                band.checked_sub(1).map_or(1, |below| BANDS[below] + 1),
                BANDS.get(*band).copied(),
            );
            for group in [Group::All, Group::Creature((*creature).to_owned()), levels] {
                totals
                    .entry((*game, *quantity, group))
                    .or_default()
                    .add(*tally);
            }
        }
        let errors = |[count, sum, squares, relative_sum, relative_squares]: [f64; 5]| {
            (count > 0.0).then(|| Errors {
                bias: sum / count,
                rmse: (squares / count).sqrt(),
                bias_percent: 100.0 * relative_sum / count,
                rmse_percent: 100.0 * (relative_squares / count).sqrt(),
            })
        };
        let summary = |((game, quantity, group), tally): ((Game, Measure, Group), Tally)| {
            let [current, published] = tally.sums.map(errors);
            Summary {
                game,
                quantity,
                group,
                rows: tally.rows,
                fitted_rows: tally.fitted,
                current,
                published,
            }
        };
        totals.into_iter().map(summary).collect()
    }
}
