//! How many doses keep a creature down, and when to give them.

use std::array;

use serde::{Serialize, Serializer};

use super::steps_to_reach;
use crate::game::Narcotic;

/// Doses are due when the creature has this share of its torpor left, or this long to sleep if that is more.
const RESERVE_SHARE: f64 = 0.1;
const RESERVE_SECONDS: f64 = 60.0;
/// A creature too small for a whole dose above that reserve is dosed later, but never later than this.
const LEAST_RESERVE_SECONDS: f64 = 10.0;

/// One value for each of the four narcotics, in the order of [`Narcotic::all`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PerNarcotic<T>(pub [T; 4]);

impl<T: Copy> PerNarcotic<T> {
    fn from_fn(value: impl Fn(&Narcotic) -> T) -> Self {
        Self(array::from_fn(|at| value(&Narcotic::all()[at])))
    }

    /// Each value, changed.
    pub fn map<U>(self, change: impl FnMut(T) -> U) -> PerNarcotic<U> {
        PerNarcotic(self.0.map(change))
    }

    /// The value for Narcotic itself.
    pub fn narcotic(&self) -> T {
        self.0[0]
    }

    /// Each narcotic with its value.
    pub fn iter(&self) -> impl Iterator<Item = (&'static Narcotic, T)> + use<T> {
        Narcotic::all().iter().zip(self.0)
    }
}

impl<T: Copy + Serialize> Serialize for PerNarcotic<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter().map(|(narcotic, value)| (&narcotic.key, value)))
    }
}

/// The doses of one narcotic that keep a creature down, in batches that each fill its torpor.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Dosing {
    /// How many in all.
    pub count: u64,
    /// The torpor at which a batch is due.
    pub at_torpor: f64,
    /// When the first batch is due.
    pub first_seconds: f64,
    /// The doses in it.
    pub first_batch: u64,
    /// When the second is due, if there is one.
    pub second_seconds: f64,
    /// The doses in each later batch but the last.
    pub batch: u64,
    /// The seconds between later batches.
    pub every_seconds: f64,
}

impl Dosing {
    /// When each batch is due, and the doses in it.
    pub fn batches(self) -> impl Iterator<Item = (f64, u64)> {
        let later = self.count - self.first_batch;
        let later_batch = move |number: u64| {
            let seconds = self.second_seconds + number as f64 * self.every_seconds;
            (seconds, self.batch.min(later - number * self.batch))
        };
        let first = (self.count > 0).then_some((self.first_seconds, self.first_batch));
        first
            .into_iter()
            .chain((0..later.div_ceil(self.batch.max(1))).map(later_batch))
    }

    /// The same, on a clock that started so much earlier.
    pub(super) fn delayed(self, seconds: f64) -> Self {
        Self {
            first_seconds: self.first_seconds + seconds,
            second_seconds: self.second_seconds + seconds,
            ..self
        }
    }
}

/// A knocked-out creature, as narcotics see it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Asleep {
    pub torpor: f64,
    pub max_torpor: f64,
    /// Torpor lost per second.
    pub drain: f64,
}

impl Asleep {
    /// The fewest doses that keep it down for `seconds`.
    pub fn dosing(self, seconds: f64) -> PerNarcotic<Dosing> {
        PerNarcotic::from_fn(|narcotic| self.dosing_with(narcotic, seconds))
    }

    /// The seconds between single doses that hold its torpor level.
    pub fn dose_intervals(self) -> Option<PerNarcotic<f64>> {
        let interval =
            |narcotic: &Narcotic| self.worth(narcotic, self.reserve(narcotic)) / self.drain;
        (self.drain > 0.0).then(|| PerNarcotic::from_fn(interval))
    }

    /// The most doses that fit below its maximum with none wasted.
    pub fn top_up(self) -> PerNarcotic<u64> {
        PerNarcotic::from_fn(|narcotic| self.doses_that_fit(narcotic, self.torpor))
    }

    fn dosing_with(self, narcotic: &Narcotic, seconds: f64) -> Dosing {
        let missing = self.drain * seconds - self.torpor;
        if missing <= 0.0 {
            return Dosing::default();
        }
        let reserve = self.reserve(narcotic);
        let first_at = self.torpor.min(reserve);
        let (first_worth, worth) = (
            self.worth(narcotic, first_at),
            self.worth(narcotic, reserve),
        );
        let count = steps_to_reach((missing - first_worth).max(0.0), worth).saturating_add(1);
        let first_seconds = (self.torpor - first_at) / self.drain;
        let first_batch = self.doses_that_fit(narcotic, first_at).clamp(1, count);
        let batch = self.doses_that_fit(narcotic, reserve).max(1);
        Dosing {
            count,
            at_torpor: reserve,
            first_seconds,
            first_batch,
            second_seconds: first_seconds
                + (first_at + first_batch as f64 * first_worth - reserve) / self.drain,
            batch,
            every_seconds: batch as f64 * worth / self.drain,
        }
    }

    /// The torpor at which doses are due.
    fn reserve(self, narcotic: &Narcotic) -> f64 {
        let usual = (RESERVE_SECONDS * self.drain).max(RESERVE_SHARE * self.max_torpor);
        let room_for_one = self.max_torpor - narcotic.torpor;
        let reserve = usual
            .min(room_for_one)
            .max(LEAST_RESERVE_SECONDS * self.drain);
        reserve.min(self.max_torpor / 2.0)
    }

    /// A dose given at `torpor` adds its own, up to the maximum, and saves what would have drained while it acts.
    fn worth(self, narcotic: &Narcotic, torpor: f64) -> f64 {
        narcotic.torpor.min(self.max_torpor - torpor) + narcotic.seconds * self.drain
    }

    fn doses_that_fit(self, narcotic: &Narcotic, torpor: f64) -> u64 {
        ((self.max_torpor - torpor) / narcotic.torpor + 1e-9) as u64
    }
}
