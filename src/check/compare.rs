//! Running the calculator on each row, for every quantity that the row shows.

use rustc_hash::FxHashMap;

use super::fitted::FittedRows;
use super::{Comparison, Measure};
use crate::calculator::{Calculator, Present, bonus_levels};
use crate::fit::fall_variance;
use crate::fit::provenance::{FigureOwners, has_fitted_food};
use crate::game::{Creature, Game};
use crate::measurement::{Fall, Feeding, Hits, Measurements, Origin, Row, Wild};
use crate::model::{Constants, FigureKind};

/// An honest timed reading stays within this many of its standard deviations,
const DEVIATIONS: f64 = 4.0;
/// beside this much lag for a player's, or this much rounding for the game's own.
const LAG: f64 = 0.009;
const ROUNDING: f64 = 3e-5;

/// Some rows of one kind.
#[derive(Clone, Copy)]
pub(super) enum Slice<'a> {
    Torpor(&'a [Row<'a, Fall>]),
    Hunger(&'a [Row<'a, Fall>]),
    Feeding(&'a [Row<'a, Feeding>]),
    Knockout(&'a [Row<'a, Hits>]),
    Wild(&'a [Row<'a, Wild>]),
}

/// What a row shows of one quantity.
struct Reading {
    quantity: Measure,
    level: f64,
    observed: f64,
    allowance: f64,
}

/// An answer under the current constants, and under the published ones.
type Predictions = [Option<f64>; 2];

#[derive(Debug)]
pub(super) struct Comparer<'a> {
    all: &'a Measurements<'a>,
    current: &'a Constants,
    published: Constants,
    /// By game.
    behind_torpor: [FittedRows<'a>; 2],
    behind_effectiveness: [FittedRows<'a>; 2],
    behind_figures: FittedRows<'a>,
    figure_owners: FigureOwners<'a>,
}

impl<'a> Comparer<'a> {
    pub fn new(all: &'a Measurements<'a>, current: &'a Constants) -> Self {
        Self {
            all,
            current,
            published: Constants::published(),
            behind_torpor: Game::ALL.map(|game| {
                FittedRows::of_curve(&all.torpor, game, &current.of(game).torpor.support)
            }),
            behind_effectiveness: Game::ALL.map(|game| {
                FittedRows::of_curve(&all.feeding, game, &current.of(game).effectiveness.support)
            }),
            behind_figures: FittedRows::of_figures(&current.inputs.behind_figures),
            figure_owners: FigureOwners::of(current),
        }
    }

    /// Every row, by kind and then in the order read.
    pub fn slices(&self) -> Vec<Slice<'a>> {
        let Measurements {
            torpor,
            hunger,
            feeding,
            knockout,
            wild,
            ..
        } = self.all;
        let falls = torpor
            .slices()
            .map(Slice::Torpor)
            .chain(hunger.slices().map(Slice::Hunger));
        falls
            .chain(feeding.slices().map(Slice::Feeding))
            .chain(knockout.slices().map(Slice::Knockout))
            .chain(wild.slices().map(Slice::Wild))
            .collect()
    }

    pub fn compare(&self, slice: Slice<'a>, mut take: impl FnMut(Comparison<'a>)) {
        match slice {
            Slice::Torpor(rows) => self.falls(rows, Measure::Drain, take),
            Slice::Hunger(rows) => self.falls(rows, Measure::Hunger, take),
            Slice::Feeding(rows) => rows.iter().for_each(|row| self.feeding(row, &mut take)),
            Slice::Knockout(rows) => rows.iter().for_each(|row| take(self.knockout(row))),
            Slice::Wild(rows) => rows.iter().filter_map(|row| self.wild(row)).for_each(take),
        }
    }

    fn with_both<R>(&self, predict: impl Fn(&Constants) -> R) -> [R; 2] {
        [self.current, &self.published].map(predict)
    }

    fn falls(
        &self,
        rows: &'a [Row<'a, Fall>],
        quantity: Measure,
        mut take: impl FnMut(Comparison<'a>),
    ) {
        let mut known: FxHashMap<(Game, &str, u64, u64), Predictions> = FxHashMap::default();
        for row in rows {
            let Fall {
                level,
                per_second,
                multiplier,
                ..
            } = row.reading;
            let predict = |constants: &Constants| {
                let mut calculator = Calculator::new(row.game, constants);
                calculator.rates.torpor_drain = multiplier;
                calculator.rates.food_drain = multiplier;
                match quantity {
                    Measure::Drain => calculator
                        .drain(row.creature, level)
                        .map(|drain| drain.per_second),
                    _ => calculator.hunger(row.creature),
                }
            };
            let key = (
                row.game,
                row.creature.name.as_str(),
                level.to_bits(),
                multiplier.get().to_bits(),
            );
            let predictions = *known.entry(key).or_insert_with(|| self.with_both(predict));
            let slack = if row.origin == Origin::Save {
                ROUNDING
            } else {
                LAG
            };
            let share = (DEVIATIONS.powi(2) * fall_variance(&row.reading, row.origin)
                + slack.powi(2))
            .sqrt();
            let reading = Reading {
                quantity,
                level,
                observed: per_second,
                allowance: share * per_second,
            };
            let fitted = match quantity {
                Measure::Drain => {
                    self.behind_torpor[row.game as usize].hold(row)
                        || self.gave_figure(row, FigureKind::TorporRate)
                }
                _ => self.gave_figure(row, FigureKind::FoodRate),
            };
            take(self.comparison(row, reading, predictions, fitted));
        }
    }

    fn feeding(&self, row: &'a Row<'a, Feeding>, take: &mut impl FnMut(Comparison<'a>)) {
        let feeding = &row.reading;
        let mut compare =
            |quantity, observed: Option<f64>, allowance, predictions: Predictions, fitted| {
                if let Some(observed) = observed {
                    let reading = Reading {
                        quantity,
                        level: feeding.level.get(),
                        observed,
                        allowance,
                    };
                    take(self.comparison(row, reading, predictions, fitted));
                }
            };

        let effectiveness =
            self.with_both(|constants| row.predicted_effectiveness(&row.calculator(constants)));
        let rounding = if row.origin == Origin::Save {
            1e-4
        } else {
            Creature::DISPLAY_STEP
        };
        let is_behind_curve = || {
            self.behind_effectiveness[row.game as usize].hold(row)
                || self.gave_figure(row, FigureKind::Ineffectiveness)
        };
        let fitted = !feeding.inferred && is_behind_curve();
        compare(
            Measure::Effectiveness,
            feeding.effectiveness,
            rounding,
            effectiveness.map(Some),
            fitted,
        );

        if let Some(count) = feeding.count().filter(|_| feeding.finished) {
            let needed = self
                .with_both(|constants| Some(row.items_needed(&row.calculator(constants)) as f64));
            compare(Measure::Count, Some(count as f64), 0.0, needed, false);
        }

        let bonus = effectiveness.map(|percent| Some(bonus_levels(feeding.level, percent).into()));
        compare(
            Measure::BonusLevels,
            feeding.bonus_levels.map(f64::from),
            0.0,
            bonus,
            fitted && feeding.effectiveness.is_none(),
        );

        if feeding.meal.is_empty() || (feeding.seconds.is_none() && feeding.narcotics.is_none()) {
            return;
        }
        let plans = self.with_both(|constants| {
            let calculator = row.calculator(constants);
            calculator.plan(
                row.creature,
                feeding.level,
                &row.meal(&calculator),
                feeding.method,
                Present::default(),
            )
        });
        let allowance = feeding
            .seconds
            .map_or(0.0, |seconds| 30_f64.min(0.05 * seconds));
        let fitted = has_fitted_food(row, self.current) && self.behind_figures.hold(row);
        compare(
            Measure::Time,
            feeding.seconds,
            allowance,
            plans.each_ref().map(|plan| plan.seconds),
            fitted,
        );
        let doses = plans.map(|plan| plan.narcotics.map(|doses| doses.narcotic() as f64));
        compare(
            Measure::Narcotics,
            feeding.narcotics.map(f64::from),
            1.0,
            doses,
            false,
        );
    }

    fn wild(&self, row: &'a Row<'a, Wild>) -> Option<Comparison<'a>> {
        let (level, observed) = (row.reading.level, row.reading.required_affinity?);
        let reading = Reading {
            quantity: Measure::RequiredAffinity,
            level: level.get(),
            observed,
            allowance: ROUNDING * observed,
        };
        Some(self.comparison(
            row,
            reading,
            [Some(row.creature.affinity_needed(level)); 2],
            false,
        ))
    }

    fn knockout(&self, row: &'a Row<'a, Hits>) -> Comparison<'a> {
        let predictions =
            self.with_both(|constants| row.predicted_hits(constants).map(|hits| hits as f64));
        let reading = Reading {
            quantity: Measure::Hits,
            level: row.reading.level.get(),
            observed: row.reading.hits.into(),
            allowance: 1.0,
        };
        self.comparison(row, reading, predictions, false)
    }

    /// Whether a figure of the row's creature was fitted to it.
    #[inline]
    fn gave_figure<T>(&self, row: &Row<T>, kind: FigureKind) -> bool {
        self.figure_owners.has_creature_of(row, kind) && self.behind_figures.hold(row)
    }

    #[inline]
    fn comparison<T>(
        &self,
        row: &'a Row<'a, T>,
        reading: Reading,
        [predicted, published]: Predictions,
        fitted: bool,
    ) -> Comparison<'a> {
        Comparison {
            file: self.all.file_of(row),
            line: row.line,
            game: row.game,
            creature: &row.creature.name,
            level: reading.level,
            quantity: reading.quantity,
            observed: reading.observed,
            predicted,
            published,
            fitted,
            allowance: reading.allowance,
            origin: row.origin,
            fingerprint: row.fingerprint,
            others: row
                .details
                .as_ref()
                .map_or(&[], |details| &details.predictions),
        }
    }
}
