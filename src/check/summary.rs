//! Bias and RMSE by quantity, creature and level band, and the worst rows.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::predictors::Contests;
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

/// The sums behind [`Errors`].
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct ErrorSums {
    count: f64,
    errors: f64,
    squares: f64,
    relative_errors: f64,
    relative_squares: f64,
}

#[derive(Debug, Clone, Copy, Default)]
struct Tally {
    rows: usize,
    fitted: usize,
    current: ErrorSums,
    published: ErrorSums,
}

impl ErrorSums {
    #[inline]
    pub fn of(comparison: &Comparison, predicted: Option<f64>) -> Self {
        let Some(predicted) = predicted else {
            return Self::default();
        };
        let error = predicted - comparison.observed;
        let relative = error / comparison.scale();
        Self {
            count: 1.0,
            errors: error,
            squares: error * error,
            relative_errors: relative,
            relative_squares: relative * relative,
        }
    }

    #[inline]
    pub fn add(&mut self, other: Self) {
        self.count += other.count;
        self.errors += other.errors;
        self.squares += other.squares;
        self.relative_errors += other.relative_errors;
        self.relative_squares += other.relative_squares;
    }

    pub fn errors(self) -> Option<Errors> {
        (self.count > 0.0).then(|| Errors {
            bias: self.errors / self.count,
            rmse: (self.squares / self.count).sqrt(),
            bias_percent: 100.0 * self.relative_errors / self.count,
            rmse_percent: 100.0 * (self.relative_squares / self.count).sqrt(),
        })
    }
}

impl Tally {
    #[inline]
    fn add(&mut self, other: Self) {
        self.rows += other.rows;
        self.fitted += other.fitted;
        self.current.add(other.current);
        self.published.add(other.published);
    }
}

#[derive(Debug, Default)]
pub(super) struct Tallies<'a> {
    /// Keyed by game, quantity, creature and band.
    groups: FxHashMap<(Game, Measure, &'a str, usize), Tally>,
    pub worst: [Vec<Comparison<'a>>; Measure::COUNT],
    pub sample: Vec<Comparison<'a>>,
    /// On the rows that have other calculators' predictions, and on the bundled rows.
    pub contests: Contests,
    pub on_bundled: Contests,
    /// The largest relative error that a row's own noise can't account for.
    pub largest_excess: f64,
}

impl<'a> Tallies<'a> {
    #[inline]
    pub fn add(&mut self, comparison: Comparison<'a>) {
        let band = BANDS
            .iter()
            .filter(|&&highest| comparison.level > f64::from(highest))
            .count();
        let key = (
            comparison.game,
            comparison.quantity,
            comparison.creature,
            band,
        );
        self.groups.entry(key).or_default().add(Tally {
            rows: 1,
            fitted: comparison.fitted.into(),
            current: ErrorSums::of(&comparison, comparison.predicted),
            published: ErrorSums::of(&comparison, comparison.published),
        });
        if comparison.is_off() {
            let excess = size_of_error(&comparison) - comparison.allowance / comparison.scale();
            self.largest_excess = self.largest_excess.max(excess);
            self.rank(comparison);
        }
    }

    fn rank(&mut self, comparison: Comparison<'a>) {
        let worst = &mut self.worst[comparison.quantity as usize];
        let place =
            worst.partition_point(|other| size_of_error(other) >= size_of_error(&comparison));
        if place < WORST_ROWS {
            worst.insert(place, comparison);
            worst.truncate(WORST_ROWS);
        }
    }

    pub fn merge(mut self, other: Self) -> Self {
        for (key, tally) in other.groups {
            self.groups.entry(key).or_default().add(tally);
        }
        for comparison in other.worst.into_iter().flatten() {
            self.rank(comparison);
        }
        self.sample.extend(other.sample);
        self.contests.merge(other.contests);
        self.on_bundled.merge(other.on_bundled);
        self.largest_excess = self.largest_excess.max(other.largest_excess);
        self
    }

    pub fn summary(&self) -> Vec<Summary> {
        let in_order: BTreeMap<_, _> = self.groups.iter().collect();
        let mut totals: BTreeMap<(Game, Measure, Group), Tally> = BTreeMap::new();
        for (&(game, quantity, creature, band), tally) in in_order {
            let lowest = band.checked_sub(1).map_or(1, |below| BANDS[below] + 1);
            let levels = Group::Levels(lowest, BANDS.get(band).copied());
            for group in [Group::All, Group::Creature(creature.to_owned()), levels] {
                totals
                    .entry((game, quantity, group))
                    .or_default()
                    .add(*tally);
            }
        }
        let summary = |((game, quantity, group), tally): ((Game, Measure, Group), Tally)| Summary {
            game,
            quantity,
            group,
            rows: tally.rows,
            fitted_rows: tally.fitted,
            current: tally.current.errors(),
            published: tally.published.errors(),
        };
        totals.into_iter().map(summary).collect()
    }
}

/// A creature that drops where the calculator says "never" is further off than any other.
fn size_of_error(comparison: &Comparison) -> f64 {
    comparison.error().map_or(f64::INFINITY, f64::abs)
}
