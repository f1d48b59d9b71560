//! Following a plan as it happens.

use serde::{Deserialize, Serialize};

use super::{Session, TameRequest};
use crate::calculator::{Dosing, Event, ObservedDrain, PerNarcotic, Plan, Timeline};
use crate::error::Result;
use crate::game::{Amount, Method, Narcotic};

/// A reading that is shorter than this, or further off than this factor, corrects the timer but is no evidence.
const LEAST_TELLING_SECONDS: f64 = 60.0;
const MOST_TELLING_FACTOR: f64 = 2.0;

/// Something that the player did, so many seconds after the timer's start.
#[derive(Debug, Clone, Deserialize)]
#[serde(untagged)]
pub enum TimerEvent {
    /// Gave some doses together.
    Doses {
        /// When.
        seconds: Amount,
        /// Of what.
        narcotic: String,
        /// How many.
        count: u16,
    },
    /// Read its real torpor.
    Reading {
        /// When.
        seconds: Amount,
        /// The torpor, as typed.
        torpor: String,
    },
}

/// A plan, and how it stands. Times run from the timer's start.
#[derive(Debug, Clone, Serialize)]
pub struct Timer {
    /// The creature and its level.
    pub name: String,
    /// The best knock-out plan for the request, if there is one.
    pub plan: Option<Plan>,
    /// Its torpor until it wakes.
    pub timeline: Timeline,
    /// The doses that the plan still needs.
    pub doses_left: Option<PerNarcotic<Dosing>>,
    /// The drain that the last reading shows, if that is worth logging.
    pub evidence: Option<ObservedDrain>,
}

impl TimerEvent {
    fn read(&self) -> Result<(Amount, Event)> {
        Ok(match self {
            Self::Doses {
                seconds,
                narcotic,
                count,
            } => (
                *seconds,
                Event::Doses(Narcotic::find(narcotic)?, (*count).into()),
            ),
            Self::Reading { seconds, torpor } => (*seconds, Event::Reading(torpor.parse()?)),
        })
    }
}

impl Session {
    /// Follows a tame from the state in `request` through `events`.
    pub fn timer(&self, request: &TameRequest, events: &[TimerEvent]) -> Result<Timer> {
        let tame = self.tame(request)?.result;
        let start = request
            .current_torpor
            .map(|torpor| Ok((Amount::default(), Event::Reading(torpor))));
        let events = start.into_iter().chain(events.iter().map(TimerEvent::read));
        let events = events.collect::<Result<Vec<_>>>()?;
        let creature = self.catalog.find(&request.creature)?;
        let timeline =
            self.calculator(creature, request.frenetic)?
                .timer(creature, request.level, &events)?;
        let plan = tame
            .plans
            .into_iter()
            .find(|plan| plan.method == Method::Knockout);
        let is_telling = |seen: &ObservedDrain| {
            let factor = seen.per_second() / tame.torpor_drain.unwrap_or_default();
            seen.seconds >= LEAST_TELLING_SECONDS
                && (1.0 / MOST_TELLING_FACTOR..MOST_TELLING_FACTOR).contains(&factor)
        };
        Ok(Timer {
            name: format!("{} {}", tame.creature, tame.level),
            doses_left: plan.as_ref().and_then(|plan| timeline.doses_left(plan)),
            evidence: timeline.observed.filter(is_telling),
            plan,
            timeline,
        })
    }
}
