//! Torpor through time, as doses are given and the real figure is read.

use std::collections::VecDeque;

use serde::Serialize;

use super::narcotics::Asleep;
use super::{Calculator, Dosing, PerNarcotic, Plan, Present};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Amount, Creature, Level, Narcotic};

/// Drain stays paused this long after the last queued dose has acted.
const PAUSE_AFTER_DOSES: f64 = 1.0;

/// Something that happens to a knocked-out creature.
#[derive(Debug, Clone, Copy)]
pub enum Event {
    /// So many doses are given together.
    Doses(&'static Narcotic, u32),
    /// Its real torpor is read.
    Reading(Amount),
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
    /// The drain that the last reading shows, if it shows one.
    pub observed: Option<ObservedDrain>,
    /// When the last event has had its effect, and how the creature is then at the fastest drain.
    #[serde(skip)]
    settled: (f64, Asleep),
}

impl Timeline {
    /// The doses that a plan which began with the timer still needs, by the timer's clock.
    pub fn doses_left(&self, plan: &Plan) -> Option<PerNarcotic<Dosing>> {
        let (now, asleep) = self.settled;
        let seconds = plan
            .longest_seconds()
            .filter(|_| plan.dosing.is_some() && asleep.torpor >= 0.0)?;
        Some(
            asleep
                .dosing(seconds - now)
                .map(|dosing| dosing.delayed(now)),
        )
    }
}

/// What happened between a reading and the one before it, or the start.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct ObservedDrain {
    /// The torpor before.
    pub start: f64,
    /// The torpor read.
    pub end: f64,
    /// The torpor that doses added meanwhile.
    pub added: f64,
    /// The seconds in which it was draining.
    pub seconds: f64,
}

impl ObservedDrain {
    /// Torpor lost per second.
    pub fn per_second(&self) -> f64 {
        (self.start + self.added - self.end) / self.seconds
    }
}

impl Calculator<'_> {
    /// Follows a creature's torpor from its maximum, through events given in seconds from the start.
    /// Doses queue, pause the drain while they act, and can't raise torpor past its maximum.
    pub fn timer(
        &self,
        creature: &Creature,
        level: Level,
        events: &[(Amount, Event)],
    ) -> Result<Timeline> {
        let max_torpor = creature.max_torpor(level.get());
        for (_, event) in events {
            if let Event::Reading(torpor) = event {
                Present {
                    torpor: Some(*torpor),
                    ..Present::default()
                }
                .validate(creature, max_torpor)?;
            }
        }
        let no_drain = || {
            let cause = format!(
                "there can be no timer, since {}'s torpor drain isn't known",
                creature.name
            );
            Error::new(cause, "Time its drain, and refit").of_kind(ErrorKind::MissingFigure)
        };
        let drain = self.drain(creature, level.get()).ok_or_else(no_drain)?;
        let mut events = events.to_vec();
        events.sort_by(|a, b| a.0.get().total_cmp(&b.0.get()));
        let follow = |drain| Sleeper::new(max_torpor, drain).follow(&events);
        let fastest = follow(drain.fastest());
        Ok(Timeline {
            earliest_wake_seconds: fastest.wake_seconds,
            settled: fastest.settled,
            ..follow(drain.per_second)
        })
    }
}

struct Sleeper {
    drain: f64,
    now: f64,
    /// Below zero once it should have woken.
    torpor: f64,
    /// Each queued batch's end, and the torpor that it adds per second.
    queue: VecDeque<(f64, f64)>,
    /// The account since the last reading; `None` if doses may have been wasted.
    since_reading: Option<ObservedDrain>,
    timeline: Timeline,
}

impl Sleeper {
    fn new(max_torpor: f64, drain: f64) -> Self {
        let points = vec![(0.0, max_torpor)];
        let timeline = Timeline {
            max_torpor,
            points,
            dosed_until: 0.0,
            wake_seconds: None,
            earliest_wake_seconds: None,
            observed: None,
            settled: (
                0.0,
                Asleep {
                    torpor: max_torpor,
                    max_torpor,
                    drain,
                },
            ),
        };
        let mut sleeper = Self {
            drain,
            now: 0.0,
            torpor: max_torpor,
            queue: VecDeque::new(),
            since_reading: None,
            timeline,
        };
        sleeper.read(max_torpor);
        sleeper
    }

    fn follow(mut self, events: &[(Amount, Event)]) -> Timeline {
        for &(seconds, event) in events {
            self.advance_to(seconds.get());
            match event {
                Event::Reading(torpor) => self.read(torpor.get()),
                Event::Doses(_, 0) => {}
                Event::Doses(..) if self.torpor <= 0.0 => self.since_reading = None,
                Event::Doses(narcotic, count) => {
                    let ends = self.queue.back().map_or(self.now, |last| last.0)
                        + f64::from(count) * narcotic.seconds;
                    self.queue
                        .push_back((ends, narcotic.torpor / narcotic.seconds));
                    self.timeline.dosed_until = ends + PAUSE_AFTER_DOSES;
                }
            }
        }
        self.advance_to(self.timeline.dosed_until);
        let (_, start) = self.timeline.settled;
        self.timeline.settled = (
            self.now,
            Asleep {
                torpor: self.torpor,
                ..start
            },
        );
        self.timeline.wake_seconds =
            (self.drain > 0.0).then(|| self.now + self.torpor / self.drain);
        self.timeline.points.extend(
            self.timeline
                .wake_seconds
                .filter(|_| self.torpor > 0.0)
                .map(|seconds| (seconds, 0.0)),
        );
        self.timeline.points.dedup();
        self.timeline
    }

    fn read(&mut self, torpor: f64) {
        let account = self.since_reading.map(|account| ObservedDrain {
            end: torpor,
            ..account
        });
        self.timeline.observed =
            account.filter(|account| account.seconds >= 1.0 && account.per_second() > 0.0);
        self.since_reading = Some(ObservedDrain {
            start: torpor,
            end: torpor,
            added: 0.0,
            seconds: 0.0,
        });
        self.step_to(self.now, torpor.min(self.timeline.max_torpor));
    }

    fn advance_to(&mut self, seconds: f64) {
        while let Some(&(ends, rise)) = self.queue.front().filter(|_| self.now < seconds) {
            let (until, max) = (ends.min(seconds), self.timeline.max_torpor);
            let added = rise * (until - self.now);
            if self.torpor + added > max {
                self.step_to(self.now + (max - self.torpor) / rise, max);
                self.since_reading = None;
            }
            self.since_reading
                .iter_mut()
                .for_each(|account| account.added += added);
            self.step_to(until, max.min(self.torpor + added));
            self.queue.retain(|batch| batch.0 > until);
        }
        self.step_to(
            self.timeline.dosed_until.min(seconds).max(self.now),
            self.torpor,
        );
        let draining = (seconds - self.now).max(0.0);
        if self.torpor > 0.0 && self.torpor < self.drain * draining {
            self.timeline
                .points
                .push((self.now + self.torpor / self.drain, 0.0));
        }
        self.since_reading
            .iter_mut()
            .for_each(|account| account.seconds += draining);
        self.step_to(self.now + draining, self.torpor - self.drain * draining);
    }

    fn step_to(&mut self, seconds: f64, torpor: f64) {
        (self.now, self.torpor) = (seconds, torpor);
        self.timeline.points.push((seconds, torpor.max(0.0)));
    }
}
