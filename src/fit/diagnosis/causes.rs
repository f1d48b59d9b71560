//! The likely cause of a source's readings being off.

use super::slips::SlipCause;
use crate::fit::hypothesis::{Candidate, Split};
use crate::fit::noise::{Status, Trust};
use crate::fit::observations::{Layout, Observation};
use crate::fit::policy::{FEWEST_WITNESSES, HIGHEST_USUAL_LEVEL, SURE_ENOUGH, TAMED_FACTORS};
use crate::fit::quantities::{Measured, Quantity};
use crate::fit::significant;
use crate::fit::sources::{Explanation, Group};
use crate::measurement::{Measurements, Origin, Place, Row};
use crate::model::{Constants, ServerRate};

/// Why a source isn't sound.
#[derive(Debug, Clone, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs, reason = "the fields are as the variants describe them")]
pub enum Cause {
    /// Its server's `rate` has this `value`, and its rows don't say so.
    UnnotedRate { rate: ServerRate, value: f64 },
    /// It is off by one factor, though its rates were checked.
    OffThoughChecked,
    /// It is off by one factor that no server rate gives.
    OffByNoRate,
    /// It has one reading, at `place`, which a slip would explain, or `rate` at `value`.
    OneReading {
        place: Place,
        rate: ServerRate,
        value: Option<f64>,
    },
    /// Its times are off by a factor that a misread clock gives.
    MisreadClock(SlipCause),
    /// Its slow readings are all above the highest usual wild level.
    TamedLevels,
    /// Its server runs slow.
    Lag,
    /// Its rows scatter by about this `share`.
    Scatter { share: f64 },
    /// Its rows have two `factors`. Those at `places` have the second.
    TwoServers {
        factors: [f64; 2],
        places: Vec<Place>,
    },
    /// It would be sound if the `rival` model were right.
    FavoursCurve { rival: &'static str },
    /// It has too few precise readings to tell.
    TooFewToTell,
}

/// One source, with all that bears on its diagnosis.
pub(super) struct Suspect<'s, 'a, Q: Measured> {
    pub all: &'s Measurements<'a>,
    pub layout: &'s Layout<'a, Q>,
    pub constants: &'s Constants,
    pub leader: &'s Explanation<Q::X>,
    pub group: &'s Group,
    /// Some of its rows, unless it is sound.
    pub rows: Vec<&'s Row<'a, Q::Reading>>,
}

impl<Q: Measured> Suspect<'_, '_, Q> {
    pub fn status_and_cause(&self) -> (Status, Option<Cause>) {
        let cause = self.cause();
        let status = match &cause {
            None => Status::Sound,
            Some(Cause::UnnotedRate { .. }) => Status::Rate,
            Some(Cause::Lag) => Status::Laggy,
            Some(Cause::Scatter { .. } | Cause::TwoServers { .. }) => Status::Scattered,
            Some(_) => Status::Unclear,
        };
        (status, cause)
    }

    fn cause(&self) -> Option<Cause> {
        let group = self.group;
        if let Some(split) = self.leader.hypothesis().splits.get(&group.key.source) {
            return Some(self.cause_of_split(split));
        }
        if group.status == Status::Sound {
            return None;
        }
        if let Some(misread) = SlipCause::of_misread_clock(Q::QUANTITY, Q::factor(group.offset))
            .filter(|_| self.layout.noise.is_timed)
        {
            return Some(Cause::MisreadClock(misread));
        }
        if self.look_tamed(group.kept.iter(), group.offset) {
            return Some(Cause::TamedLevels);
        }
        let other_rate = Q::other_rate(&self.rows, self.constants);
        let (rate, value) = other_rate.map_or_else(
            || (Q::RATE, self.true_rate()),
            |(rate, value)| (rate, Some(value)),
        );
        if group.runs() < FEWEST_WITNESSES {
            let place = self.place(group.kept.first()?);
            return Some(Cause::OneReading { place, rate, value });
        }
        // A taming speed that gives each row exactly is sure, however the odds scatter.
        let is_exact = rate == ServerRate::TamingSpeed && value.is_some();
        Some(match group.status {
            _ if group.certainty < SURE_ENOUGH && !is_exact => Cause::TooFewToTell,
            Status::Laggy => Cause::Lag,
            Status::Scattered if !is_exact => Cause::Scatter {
                share: group.state.scatter,
            },
            _ if group.trust == Trust::Checked => Cause::OffThoughChecked,
            _ => value.map_or(Cause::OffByNoRate, |value| Cause::UnnotedRate {
                rate,
                value,
            }),
        })
    }

    fn cause_of_split(&self, split: &Split) -> Cause {
        /// So many rows are enough to find the rest by.
        const MOST_NAMED: usize = 6;
        if let Some(value) = self
            .true_rate()
            .filter(|_| Q::QUANTITY == Quantity::Effectiveness)
        {
            return Cause::UnnotedRate {
                rate: Q::RATE,
                value,
            };
        }
        let mut predict = Candidate::Held(self.leader.curve()).at_points(self.layout, &[]);
        let is_far = |kept: &&Observation| split.is_far(kept.value - predict(kept.point()).value);
        let far: Vec<&Observation> = self.group.kept.iter().filter(is_far).collect();
        if self.look_tamed(far.iter().copied(), split.far) {
            return Cause::TamedLevels;
        }
        let mut places: Vec<Place> = far
            .into_iter()
            .map(|observation| self.place(observation))
            .collect();
        places.sort();
        places.truncate(MOST_NAMED);
        Cause::TwoServers {
            factors: [split.near, split.far].map(Q::factor),
            places,
        }
    }

    /// A tamed creature's level counts the levels that taming added, which gave it no torpor.
    fn look_tamed<'o>(
        &self,
        mut observations: impl Iterator<Item = &'o Observation>,
        offset: f64,
    ) -> bool {
        let is_high = |observation: &Observation| {
            self.layout.point(observation.point()).level > HIGHEST_USUAL_LEVEL
        };
        Q::QUANTITY == Quantity::Torpor
            && self.layout.origin == Origin::Player
            && TAMED_FACTORS.contains(&offset.exp())
            && observations.all(is_high)
    }

    /// The rate that would make it sound, unless its rows state that one already.
    fn true_rate(&self) -> Option<f64> {
        let value = Q::true_rate(&self.rows, self.group.offset, self.constants)?;
        let is_stated = self
            .rows
            .iter()
            .all(|row| Q::stated_rate(&row.reading) == value);
        (!is_stated).then(|| roundest(value, self.group.offset_variance.sqrt()))
    }

    fn place(&self, observation: &Observation) -> Place {
        Place {
            file: self.all.files[usize::from(observation.file)].clone(),
            line: observation.line,
        }
    }
}

/// The value with the fewest digits that is within its relative `error`, as a server's admin would type it.
fn roundest(value: f64, error: f64) -> f64 {
    let tolerance = (3.0 * error).clamp(0.006, 0.02);
    let mut rounded = (1..=2).map(|digits| significant(value, digits));
    rounded
        .find(|round| (round / value - 1.0).abs() < tolerance)
        .unwrap_or(significant(value, 3))
}

#[cfg(test)]
mod tests {
    use super::roundest;

    #[test]
    fn a_rate_is_rounded_no_further_than_its_error_allows() {
        let rates = [0.4987, 0.7512, 1.2491, 1.236].map(|value| roundest(value, 0.001));
        assert_eq!(rates, [0.5, 0.75, 1.25, 1.24]);
    }
}
