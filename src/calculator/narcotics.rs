//! How many doses keep a creature down, and how often.

use std::array;

use serde::{Serialize, Serializer};

use super::steps_to_reach;
use crate::game::Narcotic;

/// One value for each of the four narcotics, in the order of [`Narcotic::all`].
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PerNarcotic<T>(pub [T; 4]);

impl<T: Copy> PerNarcotic<T> {
    fn from_fn(value: impl Fn(&Narcotic) -> T) -> Self {
        Self(array::from_fn(|at| value(&Narcotic::all()[at])))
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

/// A dose adds its own torpor, and saves what would have drained while it acts.
fn worth(narcotic: &Narcotic, drain: f64) -> f64 {
    narcotic.torpor + narcotic.seconds * drain
}

/// The fewest doses that keep a creature with `torpor` down for `seconds`.
pub(super) fn least(drain: f64, seconds: f64, torpor: f64) -> PerNarcotic<u64> {
    PerNarcotic::from_fn(|narcotic| {
        steps_to_reach((drain * seconds - torpor).max(0.0), worth(narcotic, drain))
    })
}

/// The seconds between single doses that hold torpor level.
pub(super) fn intervals(drain: f64) -> Option<PerNarcotic<f64>> {
    (drain > 0.0).then(|| PerNarcotic::from_fn(|narcotic| worth(narcotic, drain) / drain))
}

/// The most doses that fit into `room` below the maximum with none wasted.
pub(super) fn top_up(room: f64) -> PerNarcotic<u64> {
    PerNarcotic::from_fn(|narcotic| (room / narcotic.torpor + 1e-9) as u64)
}
