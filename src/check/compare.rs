//! Running the calculator on one row, for every quantity that the row has.

use std::collections::HashSet;
use std::{fmt, num::Wrapping, ptr};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::SAMPLE;
use crate::calculator::{Calculator, KnockoutInput, Present};
use crate::fit::{GENEROUS_STOPWATCH, fall_noise, fingerprint_text};
use crate::game::{Creature, Game};
use crate::measurement::{Fall, Feeding, Hits, Measurements, Origin, Row, Rows};
use crate::model::{Constants, Support};

/// The things that the calculator predicts and a row can show.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// Torpor lost per second.
    Drain,
    /// Food lost per second.
    Hunger,
    /// Items that a tame takes.
    Count,
    /// Seconds that feeding takes.
    Time,
    /// Taming effectiveness, in percent.
    Effectiveness,
    /// Bonus levels.
    BonusLevels,
    /// Narcotics used.
    Narcotics,
    /// Hits to knock out.
    Hits,
}

/// One reading beside its prediction.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Comparison<'a> {
    /// The row's file.
    pub file: &'a str,
    /// Its line.
    pub line: u32,
    /// The game.
    pub game: Game,
    /// The creature.
    pub creature: &'a str,
    /// Its level.
    pub level: f64,
    /// What is compared.
    pub quantity: Measure,
    /// The reading.
    pub observed: f64,
    /// The calculator's answer.
    pub predicted: Option<f64>,
    /// Its answer with the published constants.
    pub published: Option<f64>,
    /// Whether the constants were fitted to this row.
    pub fitted: bool,
    /// Why there is no prediction.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
    /// How far an honest reading may lie from the truth, in the quantity's own unit.
    #[serde(skip)]
    pub(crate) allowance: f64,
    #[serde(skip)]
    pub(crate) origin: Origin,
    #[serde(skip)]
    pub(super) fingerprint: u64,
    #[serde(skip)]
    pub(super) sampled: bool,
}

impl Measure {
    /// How many there are.
    pub(super) const COUNT: usize = Self::Hits as usize + 1;

    /// Whether its readings are whole numbers.
    pub fn is_whole(self) -> bool {
        matches!(
            self,
            Self::Count | Self::BonusLevels | Self::Narcotics | Self::Hits
        )
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Drain => "drain",
            Self::Hunger => "hunger",
            Self::Count => "count",
            Self::Time => "time",
            Self::Effectiveness => "effectiveness",
            Self::BonusLevels => "bonus levels",
            Self::Narcotics => "narcotics",
            Self::Hits => "hits",
        })
    }
}

impl Comparison<'_> {
    /// What errors are relative to: the reading, but at least 1 for things that are counted.
    #[inline]
    pub(super) fn scale(&self) -> f64 {
        self.observed
            .max(if self.quantity.is_whole() { 1.0 } else { 1e-6 })
    }

    /// The prediction's error as a share of the reading.
    #[inline]
    pub fn error(&self) -> Option<f64> {
        Some((self.predicted? - self.observed) / self.scale())
    }

    /// Whether the reading lies further from the prediction than its own noise allows.
    pub fn is_off(&self) -> bool {
        self.predicted
            .is_some_and(|predicted| (predicted - self.observed).abs() > self.allowance)
    }
}

/// Which rows a curve was fitted to.
#[derive(Debug, Default)]
struct FittedRows {
    /// The origin whose rows it was fitted to, if these are exactly those.
    all_of: Option<Origin>,
    listed: HashSet<String>,
}

impl FittedRows {
    fn new<T: Sync>(rows: &Rows<T>, game: Game, support: &Support) -> Self {
        let digest = |origin: Origin| {
            let own = |batch: &Vec<Row<T>>| -> Wrapping<u64> {
                batch
                    .iter()
                    .filter(|row| (row.game, row.origin) == (game, origin))
                    .map(|row| Wrapping(row.fingerprint))
                    .sum()
            };
            rows.batches.par_iter().map(own).sum::<Wrapping<u64>>().0
        };
        let matches = |origin: &Origin| {
            !support.digest.is_empty() && fingerprint_text(digest(*origin)) == support.digest
        };
        let listed = support
            .fingerprints
            .split_whitespace()
            .map(str::to_owned)
            .collect();
        Self {
            all_of: [Origin::Player, Origin::Save].into_iter().find(matches),
            listed,
        }
    }

    #[inline]
    fn holds<T>(&self, row: &Row<T>) -> bool {
        match self.all_of {
            Some(origin) => origin == row.origin,
            None => {
                !self.listed.is_empty() && self.listed.contains(&fingerprint_text(row.fingerprint))
            }
        }
    }
}

#[derive(Debug)]
pub(super) struct Comparer<'a> {
    all: &'a Measurements<'a>,
    current: &'a Constants,
    published: Constants,
    /// By game, the rows behind the torpor curve and the effectiveness curve.
    fitted: [[FittedRows; 2]; 2],
}

impl<'a> Comparer<'a> {
    pub fn new(all: &'a Measurements<'a>, current: &'a Constants) -> Self {
        let fitted = Game::ALL.map(|game| {
            let curves = current.of(game);
            [
                FittedRows::new(&all.torpor, game, &curves.torpor.support),
                FittedRows::new(&all.feeding, game, &curves.effectiveness.support),
            ]
        });
        Self {
            all,
            current,
            published: Constants::published(),
            fitted,
        }
    }

    fn batches_by_kind(&self) -> [usize; 4] {
        let Measurements {
            torpor,
            hunger,
            feeding,
            knockout,
            ..
        } = self.all;
        [
            torpor.batches.len(),
            hunger.batches.len(),
            feeding.batches.len(),
            knockout.batches.len(),
        ]
    }

    pub fn batches(&self) -> usize {
        self.batches_by_kind().iter().sum()
    }

    /// Compares one batch of rows, counting through all the kinds.
    pub fn compare_batch(&self, batch: usize, mut take: impl FnMut(Comparison<'a>)) {
        let (all, [torpor, hunger, feeding, _]) = (self.all, self.batches_by_kind());
        if let Some(rows) = all.torpor.batches.get(batch) {
            let drain = |calculator: Calculator, row: &Row<Fall>| {
                Some(
                    calculator
                        .drain(row.creature, row.reading.level)?
                        .per_second,
                )
            };
            self.falls(rows, &all.torpor, Measure::Drain, drain, take);
        } else if let Some(rows) = all.hunger.batches.get(batch - torpor) {
            self.falls(
                rows,
                &all.hunger,
                Measure::Hunger,
                |calculator, row| calculator.hunger(row.creature),
                take,
            );
        } else if let Some(rows) = all.feeding.batches.get(batch - torpor - hunger) {
            let cut = sample_cut(&all.feeding);
            rows.iter()
                .for_each(|row| self.feeding(row, cut, &mut take));
        } else if let Some(rows) = all.knockout.batches.get(batch - torpor - hunger - feeding) {
            let cut = sample_cut(&all.knockout);
            rows.iter().for_each(|row| take(self.knockout(row, cut)));
        }
    }

    #[inline]
    fn comparison<T>(
        &self,
        row: &'a Row<'a, T>,
        level: f64,
        cut: u64,
        (quantity, observed, allowance): (Measure, f64, f64),
        [predicted, published]: [Option<f64>; 2],
    ) -> Comparison<'a> {
        let fitted = match quantity {
            Measure::Drain => self.fitted[row.game as usize][0].holds(row),
            Measure::Effectiveness => self.fitted[row.game as usize][1].holds(row),
            _ => false,
        };
        let missing = if quantity == Measure::Hits {
            "the calculator says that it never drops"
        } else {
            "the game data lacks a figure for this creature"
        };
        Comparison {
            file: self.all.file_of(row),
            line: row.line,
            game: row.game,
            creature: &row.creature.name,
            level,
            quantity,
            observed,
            predicted,
            published,
            fitted,
            reason: predicted.is_none().then_some(missing),
            allowance,
            origin: row.origin,
            fingerprint: row.fingerprint,
            sampled: row.fingerprint <= cut,
        }
    }

    fn falls(
        &self,
        rows: &'a [Row<'a, Fall>],
        of_kind: &Rows<Fall>,
        quantity: Measure,
        predict: impl Fn(Calculator, &Row<Fall>) -> Option<f64>,
        mut take: impl FnMut(Comparison<'a>),
    ) {
        /// Standard deviations of generous noise that an honest reading stays within.
        const DEVIATIONS: f64 = 3.0;
        let cut = sample_cut(of_kind);
        let mut known: FxHashMap<(*const Creature, u64, u64), [Option<f64>; 2]> =
            FxHashMap::default();
        for row in rows {
            let Fall {
                level,
                per_second,
                multiplier,
                ..
            } = row.reading;
            let predictions = *known
                .entry((
                    ptr::from_ref(row.creature),
                    level.to_bits(),
                    multiplier.get().to_bits(),
                ))
                .or_insert_with(|| {
                    [self.current, &self.published].map(|constants| {
                        let mut calculator = Calculator::new(row.game, constants);
                        (calculator.rates.torpor_drain, calculator.rates.food_drain) =
                            (multiplier, multiplier);
                        predict(calculator, row)
                    })
                });
            let sizes = [
                GENEROUS_STOPWATCH[0],
                if row.origin == Origin::Save {
                    1e-5
                } else {
                    0.003
                },
            ];
            let noise = fall_noise(&row.reading, row.origin, row.reading.official_rate())
                .variance(sizes)
                .sqrt();
            take(self.comparison(
                row,
                level,
                cut,
                (quantity, per_second, DEVIATIONS * noise * per_second),
                predictions,
            ));
        }
    }

    fn feeding(&self, row: &'a Row<'a, Feeding>, cut: u64, take: &mut impl FnMut(Comparison<'a>)) {
        let [current, published] = [self.current, &self.published]
            .map(|constants| predict_feeding(row, &row.calculator(constants)));
        for (at, observation) in observe_feeding(row).into_iter().enumerate() {
            if let Some(observation) = observation {
                take(self.comparison(
                    row,
                    row.reading.level.get(),
                    cut,
                    observation,
                    [current[at], published[at]],
                ));
            }
        }
    }

    fn knockout(&self, row: &'a Row<'a, Hits>, cut: u64) -> Comparison<'a> {
        let Hits {
            level,
            weapon,
            hits,
            weapon_damage,
            melee_damage,
            ref zone,
            interval,
            rates,
        } = row.reading;
        let input = KnockoutInput {
            weapon: Some(weapon),
            weapon_damage,
            melee_damage,
            zone: zone.clone(),
            interval,
        };
        let predictions = [self.current, &self.published].map(|constants| {
            let calculator = Calculator {
                game: row.game,
                constants,
                rates,
            };
            Some(
                calculator
                    .hits(row.creature, level, weapon, &input)
                    .ok()?
                    .hits? as f64,
            )
        });
        self.comparison(
            row,
            level.get(),
            cut,
            (Measure::Hits, hits.into(), 1.0),
            predictions,
        )
    }
}

/// The largest fingerprint that is in the sample.
pub(super) fn sample_cut<T>(rows: &Rows<T>) -> u64 {
    (SAMPLE as f64 / rows.len() as f64 * u64::MAX as f64) as u64
}

/// What a feeding row shows: each quantity, its reading and that reading's allowance.
pub(super) fn observe_feeding(row: &Row<Feeding>) -> [Option<(Measure, f64, f64)>; 5] {
    let reading = &row.reading;
    let rounding = if row.origin == Origin::Save {
        1e-4
    } else {
        Creature::DISPLAY_STEP
    };
    [
        Some((Measure::Effectiveness, reading.effectiveness, rounding)),
        reading
            .count()
            .filter(|_| reading.finished)
            .map(|count| (Measure::Count, count as f64, 0.0)),
        reading
            .bonus_levels
            .map(|levels| (Measure::BonusLevels, levels.into(), 0.0)),
        reading
            .seconds
            .map(|seconds| (Measure::Time, seconds, 30_f64.min(0.05 * seconds))),
        reading
            .narcotics
            .map(|doses| (Measure::Narcotics, doses.into(), 1.0)),
    ]
}

/// The calculator's answers for a feeding row, in the order of [`observe_feeding`].
pub(super) fn predict_feeding(row: &Row<Feeding>, calculator: &Calculator) -> [Option<f64>; 5] {
    let mut meal = row.meal(calculator);
    let plan = calculator.plan(
        row.creature,
        row.reading.level,
        &meal,
        row.reading.method,
        Present::default(),
    );
    meal.stop_when_tame();
    let needed = meal.items() + plan.shortfall.map_or(0, |shortfall| shortfall.count);
    let narcotics = plan.narcotics.map(|doses| doses.narcotic() as f64);
    [
        Some(plan.effectiveness),
        Some(needed as f64),
        Some(plan.bonus_levels.into()),
        plan.seconds,
        narcotics,
    ]
}
