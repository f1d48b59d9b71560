//! Torpor through time, as doses are given.

use serde::Serialize;

use super::{Calculator, Note, Present};
use crate::error::{Error, Result};
use crate::game::{Amount, Creature, Level, Narcotic};

/// Drain stays paused this long after the last queued dose has acted.
const PAUSE_AFTER_DOSES: f64 = 1.0;

/// Some doses, given together.
#[derive(Debug, Clone, Copy)]
pub struct Dose {
    /// Seconds after the timer's start.
    pub seconds: f64,
    /// What was given.
    pub narcotic: &'static Narcotic,
    /// How many.
    pub count: u32,
}

/// A creature's torpor from a timer's start until it wakes.
#[derive(Debug, Clone, Serialize)]
pub struct Timeline {
    /// Its maximum torpor.
    pub max_torpor: f64,
    /// (seconds, torpor) at each change of pace. Torpor runs straight between them.
    pub points: Vec<(f64, f64)>,
    /// When the last dose, and the pause after it, is over.
    pub dosed_until: f64,
    /// When it wakes; `None` if it never does.
    pub wake_seconds: Option<f64>,
    /// When it wakes at the fastest likely drain.
    pub earliest_wake_seconds: Option<f64>,
}

impl Calculator<'_> {
    /// Follows a creature's torpor from `torpor`, or from its maximum. Doses queue, pause the drain
    /// while they act, and can't raise torpor past its maximum.
    pub fn timer(&self, creature: &Creature, level: Level, torpor: Option<Amount>, doses: &[Dose]) -> Result<Timeline> {
        let max_torpor = creature.max_torpor(level.get());
        Present { torpor, ..Present::default() }.validate(creature, max_torpor)?;
        let no_drain = || Error::new("there can be no timer", Note::DrainUnknown.to_string().trim_end_matches('.'));
        let drain = self.drain(creature, level.get()).ok_or_else(no_drain)?;
        let mut doses = doses.to_vec();
        doses.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let start = torpor.map_or(max_torpor, Amount::get).min(max_torpor);
        let mut timeline = follow(start, max_torpor, drain.per_second, &doses);
        timeline.earliest_wake_seconds = follow(start, max_torpor, drain.fastest(), &doses).wake_seconds;
        Ok(timeline)
    }
}

fn follow(mut torpor: f64, max_torpor: f64, drain: f64, doses: &[Dose]) -> Timeline {
    let mut points = vec![(0.0, torpor)];
    let (mut queue_ends, mut drain_resumes) = (0.0_f64, 0.0_f64);
    for dose in doses.iter().filter(|dose| dose.count > 0) {
        let begins = dose.seconds.max(queue_ends);
        let drained = drain * (begins - drain_resumes).max(0.0);
        if drained >= torpor {
            break;
        }
        points.push((drain_resumes.min(begins), torpor));
        torpor -= drained;
        points.push((begins, torpor));

        let (count, room) = (f64::from(dose.count), max_torpor - torpor);
        let rise = room.min(count * dose.narcotic.torpor);
        torpor += rise;
        points.push((begins + rise / dose.narcotic.torpor * dose.narcotic.seconds, torpor));
        queue_ends = begins + count * dose.narcotic.seconds;
        drain_resumes = queue_ends + PAUSE_AFTER_DOSES;
    }
    points.push((drain_resumes, torpor));
    let wake_seconds = (drain > 0.0).then(|| drain_resumes + torpor / drain);
    points.extend(wake_seconds.map(|seconds| (seconds, 0.0)));
    points.dedup();
    Timeline { max_torpor, points, dosed_until: drain_resumes, wake_seconds, earliest_wake_seconds: wake_seconds }
}
