//! The rows of one game, quantity and origin, in the one form that every later step works on.

use std::cmp::Reverse;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::measured::Measured;
use crate::measurement::{Origin, Row, Rows, mix};
use crate::model::FigureKind;
use crate::solver::{Folds, NoiseShape, Pool, PoolBuilder, SizePrior, Sizes};

/// What is believed of one kind of row's noise before any is seen.
#[derive(Debug)]
pub(super) struct NoiseModel {
    pub priors: [SizePrior; 2],
    /// Sizes that nearly any honest reading stays within.
    pub generous: Sizes,
    /// A further allowance, as a share of the creature's figure, while the curve is unknown.
    pub slack: f64,
    /// No reading is called a slip by smaller sizes than these.
    pub least: Sizes,
    /// A curve that leaves more noise than this doesn't explain the readings.
    pub most: Sizes,
    /// Whether the noise is mostly rounding, which a repeat of the same reading shares.
    pub rounding_only: bool,
}

/// The creature or food whose figure a reading depends on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Subject<'a> {
    pub name: &'a str,
    pub game_data: Option<f64>,
}

impl Subject<'_> {
    /// Whether the game data has a figure that readings can be compared with.
    pub fn is_known(&self) -> bool {
        self.game_data.is_some_and(|figure| figure > 0.0)
    }

    /// The figure that its readings are relative to.
    #[inline]
    pub fn nominal(&self) -> f64 {
        self.game_data.filter(|_| self.is_known()).unwrap_or(1.0)
    }
}

/// What one row says.
pub(super) struct Observed<'a> {
    pub subject: Subject<'a>,
    /// Tells apart the points of one subject.
    pub place: u64,
    pub value: f64,
    /// For a timed row, the exposure is that of a creature at its nominal figure.
    pub noise: NoiseShape,
    /// The two readings of a timed row, as its start and drop.
    pub span: (f32, f32),
}

/// Where readings of one subject are expected to agree.
#[derive(Debug, Clone)]
pub(super) struct Point<X> {
    pub x: X,
    pub level: f64,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Reading {
    pub value: f64,
    pub fingerprint: u64,
    pub noise: NoiseShape,
    pub point: u32,
    /// Its place among its batch's laps, if it belongs to a run.
    lap: u32,
    pub line: u32,
    pub file: u16,
    pub set_aside: bool,
}

#[derive(Debug, Clone, Copy)]
struct Lap {
    run: u64,
    start: f32,
    drop: f32,
}

#[derive(Debug, Default)]
pub(super) struct Batch {
    pub readings: Vec<Reading>,
    laps: Vec<Lap>,
}

#[derive(Debug)]
pub(super) struct Sample<'a, X> {
    pub origin: Origin,
    pub figure: FigureKind,
    pub noise: &'static NoiseModel,
    pub subjects: Vec<Subject<'a>>,
    /// Ordered by subject, and never by the order of the rows.
    pub points: Vec<Point<X>>,
    /// Each point's subject.
    pub subject_of: Vec<usize>,
    pub batches: Vec<Batch>,
    pub folds: Folds,
}

impl Reading {
    /// Its noise, given the square of the factor by which it should exceed the nominal figure.
    /// A timed row's length is taken from that and its drop, so that a mistyped time earns no weight.
    #[inline]
    pub fn noise_at(&self, pace: f32) -> NoiseShape {
        NoiseShape {
            floor: self.noise.floor,
            exposure: self.noise.exposure * pace,
        }
    }
}

impl Batch {
    fn lap(&self, reading: &Reading) -> Option<&Lap> {
        self.laps.get(reading.lap as usize)
    }

    /// The hash that decides a reading's fold: laps of one run share it.
    #[inline]
    pub fn fold_hash(&self, reading: &Reading) -> u64 {
        self.lap(reading).map_or(reading.fingerprint, |lap| lap.run)
    }
}

impl<'a, X: Measured> Sample<'a, X> {
    /// Takes in each row that `observe` finds something in.
    pub fn gather<'r, T: Sync>(
        rows: &'r Rows<'a, T>,
        (origin, figure, noise): (Origin, FigureKind, &'static NoiseModel),
        observe: impl Fn(&Row<'a, T>) -> Option<Observed<'a>> + Sync,
        point: impl Fn(&Row<'a, T>) -> Point<X> + Sync,
    ) -> Self {
        let read = |rows: &'r Vec<Row<'a, T>>| {
            let (mut batch, mut numbers, mut found) =
                (Batch::default(), FxHashMap::default(), Vec::new());
            for (row, observed) in rows.iter().filter_map(|row| Some((row, observe(row)?))) {
                let Observed {
                    subject,
                    place,
                    value,
                    noise,
                    span: (start, drop),
                } = observed;
                let point = *numbers
                    .entry((subject.name.as_ptr(), place))
                    .or_insert_with(|| {
                        found.push((
                            (subject.name, subject.nominal().to_bits(), place),
                            subject,
                            row,
                        ));
                        found.len() as u32 - 1
                    });
                let lap = row.run().map_or(u32::MAX, |run| {
                    batch.laps.push(Lap { run, start, drop });
                    batch.laps.len() as u32 - 1
                });
                let Row {
                    fingerprint,
                    line,
                    file,
                    ..
                } = *row;
                batch.readings.reserve_exact(if batch.readings.is_empty() {
                    rows.len()
                } else {
                    0
                });
                batch.readings.push(Reading {
                    value,
                    fingerprint,
                    noise,
                    point,
                    lap,
                    line,
                    file,
                    set_aside: false,
                });
            }
            (batch, found)
        };
        let (mut batches, found): (Vec<Batch>, Vec<Vec<_>>) =
            rows.batches.par_iter().map(read).unzip();

        let mut distinct: Vec<_> = found
            .iter()
            .flatten()
            .map(|point| (point.0, point))
            .collect::<FxHashMap<_, _>>()
            .into_iter()
            .collect();
        distinct.par_sort_unstable_by_key(|(key, _)| *key);
        let ranks: FxHashMap<_, u32> = distinct.iter().map(|(key, _)| *key).zip(0..).collect();
        let distinct: Vec<_> = distinct.into_iter().map(|(_, point)| point).collect();
        batches
            .par_iter_mut()
            .zip(&found)
            .for_each(|(batch, found)| {
                let numbers: Vec<u32> = found.iter().map(|(key, ..)| ranks[key]).collect();
                batch
                    .readings
                    .iter_mut()
                    .for_each(|reading| reading.point = numbers[reading.point as usize]);
            });
        let (mut subjects, mut subject_of) = (Vec::new(), Vec::new());
        for points in distinct.chunk_by(|a, b| a.1 == b.1) {
            subject_of.extend(points.iter().map(|_| subjects.len()));
            subjects.push(points[0].1);
        }
        let folds = Folds::new(batches.iter().flat_map(|batch| {
            batch
                .readings
                .iter()
                .map(|reading| batch.fold_hash(reading))
        }));
        let points = distinct.par_iter().map(|(.., row)| point(row)).collect();
        Self {
            origin,
            figure,
            noise,
            subjects,
            points,
            subject_of,
            batches,
            folds,
        }
    }

    pub fn readings(&self) -> impl Iterator<Item = &Reading> + Clone {
        self.batches.iter().flat_map(|batch| &batch.readings)
    }

    pub fn par_readings(&self) -> impl ParallelIterator<Item = &Reading> {
        self.batches
            .par_iter()
            .flat_map_iter(|batch| &batch.readings)
    }

    /// How many readings aren't set aside.
    pub fn kept(&self) -> usize {
        self.batches
            .par_iter()
            .map(|batch| {
                batch
                    .readings
                    .iter()
                    .filter(|reading| !reading.set_aside)
                    .count()
            })
            .sum()
    }

    pub fn len(&self) -> usize {
        self.batches.iter().map(|batch| batch.readings.len()).sum()
    }

    /// For each subject, how many of its readings `counts` holds for, and how many it has.
    pub fn count_by_subject(
        &self,
        counts: impl Fn(&Reading, usize) -> bool + Sync,
    ) -> Vec<(usize, usize)> {
        let none = || vec![(0, 0); self.subjects.len()];
        let add_batch = |mut tally: Vec<(usize, usize)>, batch: &Batch| {
            for reading in &batch.readings {
                let subject = self.subject_of[reading.point as usize];
                tally[subject].0 += usize::from(counts(reading, subject));
                tally[subject].1 += 1;
            }
            tally
        };
        let add = |a: Vec<(usize, usize)>, b: Vec<(usize, usize)>| {
            a.iter()
                .zip(b)
                .map(|(a, b)| (a.0 + b.0, a.1 + b.1))
                .collect()
        };
        self.batches
            .par_iter()
            .fold(none, add_batch)
            .reduce(none, add)
    }

    /// Sets aside each reading that `keep` doesn't hold for, and says whether that changed any.
    pub fn set_aside_unless(&mut self, keep: impl Fn(&Reading, usize) -> bool + Sync) -> bool {
        let mark = |reading: &mut Reading| {
            let kept = keep(reading, self.subject_of[reading.point as usize]);
            std::mem::replace(&mut reading.set_aside, !kept) == kept
        };
        let mark_batch = |batch: &mut Batch| {
            batch
                .readings
                .iter_mut()
                .map(mark)
                .fold(false, |any, changed| any | changed)
        };
        self.batches
            .par_iter_mut()
            .map(mark_batch)
            .reduce(|| false, |a, b| a | b)
    }

    /// All the readings if there are no more than `most`; else about so many, chosen by their hashes.
    pub fn some_readings(&self, most: usize) -> Vec<Reading> {
        let cut = (most as f64 / self.len() as f64 * u64::MAX as f64) as u64;
        let mut chosen: Vec<Reading> = self
            .par_readings()
            .filter(|reading| reading.fingerprint <= cut)
            .copied()
            .collect();
        chosen.sort_unstable_by_key(|reading| reading.fingerprint);
        if chosen.is_empty() {
            chosen.extend(self.readings().min_by_key(|reading| reading.fingerprint));
        }
        chosen.truncate(2 * most);
        chosen
    }

    /// The kept readings with their fold hashes, one for each value read at each abscissa.
    fn distinct_readings(&self) -> Vec<(&Reading, u64)> {
        let abscissas: Vec<u32> = self
            .points
            .iter()
            .map(|point| (point.x.abscissa(0.0) as f32).to_bits())
            .collect();
        let mut distinct: FxHashMap<(u32, u64), (&Reading, u64)> = FxHashMap::default();
        for batch in &self.batches {
            for reading in batch.readings.iter().filter(|reading| !reading.set_aside) {
                let own = (reading, batch.fold_hash(reading));
                let first = distinct
                    .entry((abscissas[reading.point as usize], reading.value.to_bits()))
                    .or_insert(own);
                if (own.1, reading.point) < (first.1, first.0.point) {
                    *first = own;
                }
            }
        }
        distinct.into_values().collect()
    }

    /// Each subject's kept readings, with a run or a repeat counting once.
    pub fn independent_readings(&self, pool: &Pool) -> Vec<usize> {
        let mut readings = vec![0; self.subjects.len()];
        if self.noise.rounding_only {
            let runs = self
                .distinct_readings()
                .into_iter()
                .map(|(reading, run)| (self.subject_of[reading.point as usize], run));
            runs.collect::<FxHashSet<_>>()
                .into_iter()
                .for_each(|(subject, _)| readings[subject] += 1);
        } else {
            pool.cells.iter().for_each(|cell| {
                readings[self.subject_of[cell.point as usize]] += cell.count as usize
            });
        }
        readings
    }

    /// Pools the readings that are kept. The timed laps of one run count as one long reading.
    pub fn pool(&self, paces: &[f32]) -> Pool {
        let is_timed_lap =
            |batch: &Batch, reading: &Reading| batch.lap(reading).is_some_and(|lap| lap.drop > 0.0);
        let add = |pool: &mut PoolBuilder, reading: &Reading, hash| {
            pool.add(
                reading.point,
                self.folds.of(hash),
                reading.noise_at(paces[reading.point as usize]),
                reading.value,
            );
        };
        if self.noise.rounding_only {
            let mut pool = PoolBuilder::default();
            self.distinct_readings()
                .into_iter()
                .for_each(|(reading, hash)| add(&mut pool, reading, hash));
            return pool.finish(self.points.len());
        }
        let add_batch = |mut pool, batch: &Batch| {
            let alone = batch
                .readings
                .iter()
                .filter(|reading| !reading.set_aside && !is_timed_lap(batch, reading));
            alone.for_each(|reading| add(&mut pool, reading, batch.fold_hash(reading)));
            pool
        };
        let share = self.batches.len().div_ceil(rayon::current_num_threads());
        let pools = self
            .batches
            .par_iter()
            .with_min_len(share)
            .fold(PoolBuilder::default, add_batch);
        let mut pool = pools.reduce(PoolBuilder::default, PoolBuilder::merge);

        let mut laps: Vec<(Lap, Reading)> = Vec::new();
        for batch in self.batches.iter().filter(|batch| !batch.laps.is_empty()) {
            let timed = batch
                .readings
                .iter()
                .filter(|reading| !reading.set_aside && is_timed_lap(batch, reading));
            laps.extend(timed.map(|reading| (batch.laps[reading.lap as usize], *reading)));
        }
        laps.par_sort_unstable_by_key(|(lap, reading)| {
            (
                lap.run,
                reading.point,
                Reverse(lap.start.to_bits()),
                reading.fingerprint,
            )
        });
        for laps in laps.chunk_by(|a, b| (a.0.run, a.1.point) == (b.0.run, b.1.point)) {
            add(&mut pool, &joined(laps), laps[0].0.run);
        }
        pool.finish(self.points.len())
    }
}

/// Laps, in the order taken, as one reading. Where one starts as another ends, the errors of that press cancel.
fn joined(laps: &[(Lap, Reading)]) -> Reading {
    let breaks = laps
        .windows(2)
        .filter(|pair| (pair[0].0.start - pair[0].0.drop - pair[1].0.start).abs() > 0.07)
        .count();
    let drop: f64 = laps.iter().map(|(lap, _)| f64::from(lap.drop)).sum();
    let time: f64 = laps
        .iter()
        .map(|(lap, reading)| f64::from(lap.drop) / reading.value.exp())
        .sum();
    let (first_lap, first) = laps[0];
    let shrink = (1 + breaks) as f32 * (first_lap.drop / drop as f32).powi(2);
    let noise = NoiseShape {
        floor: first.noise.floor * shrink,
        exposure: first.noise.exposure * shrink,
    };
    Reading {
        value: (drop / time).ln(),
        noise,
        ..first
    }
}

/// A fingerprint as `constants.toml` stores it.
pub(crate) fn fingerprint_text(fingerprint: u64) -> String {
    format!("{:010x}", mix(0, fingerprint) >> 24)
}
