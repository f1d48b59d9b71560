//! The figures for one meal: time, effectiveness and narcotics.

use serde::Serialize;

use super::narcotics::Asleep;
use super::{Calculator, Course, Dosing, Drain, Meal, Note, PerNarcotic, Present, Range, note};
use crate::game::{Creature, Level, Method, Rules};

/// One way to tame a creature, from its present state. Times run from now.
#[derive(Debug, Clone, Serialize)]
pub struct Plan {
    /// How it is fed.
    pub method: Method,
    /// What it eats, in order.
    pub foods: Vec<Eaten>,
    /// Whether the figures of any of those foods are assumed.
    pub assumed: bool,
    /// The affinity that tames it, after any elixir.
    pub affinity_needed: f64,
    /// When it is tame; by hand, for the median food stat.
    pub seconds: Option<f64>,
    /// By hand, that time for the middle 95% of food stats. Knocked out, it runs up to the time by
    /// the game's own figures, where fitted ones are quicker.
    pub seconds_range: Option<Range>,
    /// Seconds between feeds; in a mixed meal, the average.
    pub feed_interval: Option<f64>,
    /// By hand, the wait for the second feed, which depends on the creature's food stat.
    pub first_wait: Option<Range>,
    /// Taming effectiveness, in percent.
    pub effectiveness: f64,
    /// The levels that it gains when tamed.
    pub bonus_levels: u32,
    /// The fewest doses that keep it down.
    pub narcotics: Option<PerNarcotic<u64>>,
    /// The doses that keep it down even at the fastest drain that the evidence allows.
    pub narcotics_safe: Option<PerNarcotic<u64>>,
    /// When to give those.
    pub dosing: Option<PerNarcotic<Dosing>>,
    /// The food that the meal restores, and so what it must lose before starve taming.
    pub food_restored: f64,
    /// The same plan as a starve tame.
    pub remaining: Option<Remaining>,
    /// By how much the meal fails to tame it, if it does.
    pub shortfall: Option<Shortfall>,
    /// Why a figure is missing.
    #[serde(flatten, serialize_with = "note::reason_and_code")]
    pub reason: Option<Note>,
}

/// What is left of a starve tame.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Remaining {
    /// When to give it the meal: it is hungry enough for all of it, or may have no food left.
    pub starve_seconds: f64,
    /// When it is tame.
    pub seconds: f64,
    /// The safe count of doses.
    pub narcotics: Option<PerNarcotic<u64>>,
}

/// One food of a plan.
#[derive(Debug, Clone, Serialize)]
pub struct Eaten {
    /// Its full name.
    pub name: String,
    /// Items eaten.
    pub count: u64,
    /// The feeds that those make; fewer than `count` for a creature that eats stacks.
    pub feeds: u64,
    /// Items offered and not needed.
    pub spare: u64,
    /// The affinity of one feed, after all multipliers.
    pub affinity: f64,
    /// The food that one feed restores.
    pub food_value: f64,
    /// Seconds between feeds of it.
    pub feed_interval: Option<f64>,
}

/// What a meal lacks.
#[derive(Debug, Clone, Serialize)]
pub struct Shortfall {
    /// The affinity missing.
    pub affinity: f64,
    /// That, as a percentage of the taming bar.
    pub percent: f64,
    /// The meal's last food.
    pub food: String,
    /// How many more items of it would finish the tame.
    pub count: u64,
}

impl Plan {
    /// The longest that it may take, which the safe doses cover.
    pub fn longest_seconds(&self) -> Option<f64> {
        self.seconds_range.map(|range| range.high).or(self.seconds)
    }
}

impl Calculator<'_> {
    /// The figures for one meal.
    pub fn plan(
        &self,
        creature: &Creature,
        level: Level,
        meal: &Meal,
        method: Method,
        present: Present,
    ) -> Plan {
        let effectiveness = self.effectiveness(creature, meal);
        let no_doses = (method == Method::Passive).then_some(PerNarcotic([0; 4]));
        let mut plan = Plan {
            method,
            foods: meal
                .courses
                .iter()
                .map(|course| self.eaten(course))
                .collect(),
            assumed: meal.courses.iter().any(|course| course.food.assumed),
            affinity_needed: meal.affinity_needed,
            seconds: None,
            seconds_range: None,
            feed_interval: None,
            first_wait: None,
            effectiveness,
            bonus_levels: bonus_levels(level, effectiveness),
            narcotics: no_doses,
            narcotics_safe: no_doses,
            dosing: None,
            food_restored: meal.food_restored(|food| self.food_value(food)),
            remaining: None,
            shortfall: shortfall(meal),
            reason: None,
        };
        match (self.hunger(creature), method) {
            _ if creature.rules != Rules::Usual => plan.reason = Some(Note::Untimed),
            (None, _) => plan.reason = Some(Note::HungerUnknown),
            (Some(0.0), _) => plan.reason = Some(Note::NeverHungry),
            (Some(hunger), Method::Passive) => {
                self.time_by_hand(&mut plan, creature, level, hunger, present)
            }
            (Some(hunger), Method::Knockout) => {
                self.time_knocked_out(&mut plan, creature, meal, hunger, present);
                self.add_doses(&mut plan, creature, level, present);
                plan.remaining = self.starving(&plan, creature, level, hunger, present);
            }
        }
        let feeding_time: Option<f64> = plan
            .foods
            .iter()
            .map(|food| Some(food.feed_interval? * food.feeds as f64))
            .sum();
        plan.feed_interval = feeding_time.map(|seconds| seconds / meal.feeds().max(1) as f64);
        plan
    }

    fn eaten(&self, course: &Course) -> Eaten {
        Eaten {
            name: course.food.name.clone(),
            count: course.items(),
            feeds: course.feeds,
            spare: course.spare,
            affinity: course.affinity,
            food_value: self.food_value(course.food),
            feed_interval: None,
        }
    }

    /// It eats an item each time that it has lost that item's food.
    fn time_knocked_out(
        &self,
        plan: &mut Plan,
        creature: &Creature,
        meal: &Meal,
        hunger: f64,
        present: Present,
    ) {
        let seconds_to_eat =
            |food: f64, hunger: f64| (food - present.food_lost()).max(0.0) / hunger;
        for food in &mut plan.foods {
            food.feed_interval = Some(food.food_value / hunger);
        }
        let seconds = seconds_to_eat(plan.food_restored, hunger);
        let by_game_data = seconds_to_eat(
            meal.food_restored(|food| food.food_value),
            creature
                .food_rate
                .map_or(hunger, |rate| rate * self.rates.food_drain.get()),
        );
        plan.seconds = Some(seconds);
        plan.seconds_range = (by_game_data > seconds).then_some(Range {
            low: seconds,
            high: by_game_data,
        });
    }

    fn add_doses(&self, plan: &mut Plan, creature: &Creature, level: Level, present: Present) {
        let Some(drain) = self.drain(creature, level.get()) else {
            plan.reason = Some(Note::DrainUnknown);
            return;
        };
        let safe = asleep(creature, level, drain, present);
        let likely = Asleep {
            drain: drain.per_second,
            ..safe
        };
        let counts = |dosing: PerNarcotic<Dosing>| dosing.map(|doses| doses.count);
        plan.narcotics = plan.seconds.map(|seconds| counts(likely.dosing(seconds)));
        plan.dosing = plan.longest_seconds().map(|seconds| safe.dosing(seconds));
        plan.narcotics_safe = plan.dosing.map(counts);
    }

    /// Starving past its last food would lose time, so an unknown food stat is taken to be a low one.
    fn starving(
        &self,
        plan: &Plan,
        creature: &Creature,
        level: Level,
        hunger: f64,
        present: Present,
    ) -> Option<Remaining> {
        let seconds = plan.seconds?;
        let food = present
            .food_left()
            .or_else(|| Some(self.food_stat(creature, level)?.low));
        Some(Remaining {
            starve_seconds: food.map_or(seconds, |food| seconds.min(food / hunger)),
            seconds,
            narcotics: plan.narcotics_safe,
        })
    }
}

/// The creature now, at the fastest drain that the evidence allows.
pub(super) fn asleep(creature: &Creature, level: Level, drain: Drain, present: Present) -> Asleep {
    let max_torpor = creature.max_torpor(level.get());
    Asleep {
        torpor: present.torpor_of(max_torpor),
        max_torpor,
        drain: drain.fastest(),
    }
}

/// The levels that a creature gains when it is tamed at this effectiveness, in percent.
pub fn bonus_levels(level: Level, effectiveness: f64) -> u32 {
    (level.get() * effectiveness / 100.0 / 2.0 + 1e-9) as u32
}

fn shortfall(meal: &Meal) -> Option<Shortfall> {
    let last = meal.courses.last()?;
    let (affinity, feeds) = (
        meal.affinity_needed - meal.affinity(),
        meal.feeds_short(last.affinity),
    );
    (feeds > 0).then(|| Shortfall {
        affinity,
        percent: 100.0 * affinity / meal.affinity_needed,
        food: last.food.name.clone(),
        count: feeds.saturating_mul(last.food.stack.into()) - last.spare,
    })
}
