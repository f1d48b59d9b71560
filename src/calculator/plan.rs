//! The figures for one meal: time, effectiveness and narcotics.

use serde::Serialize;

use super::{
    Calculator, Drain, Meal, Note, PerNarcotic, Present, Range, Remaining, narcotics, wild_points,
};
use crate::game::{Creature, Food, Level, Method, Rules};

/// A creature fed by hand takes its second feed once it has lost this share of its food.
const HUNGRY_AGAIN: f64 = 0.1;

/// One way to tame a creature.
#[derive(Debug, Clone, Serialize)]
pub struct Plan {
    /// How it is fed.
    pub method: Method,
    /// What it eats.
    pub foods: Vec<Eaten>,
    /// How long that takes; by hand, the least it can take.
    pub seconds: Option<f64>,
    /// Seconds between feeds; in a mixed meal, the average.
    pub feed_interval: Option<f64>,
    /// By hand, the wait for the second feed, which depends on the creature's food stat.
    pub first_wait: Option<Range>,
    /// Taming effectiveness, in percent.
    pub effectiveness: f64,
    /// The levels that it gains when tamed.
    pub bonus_levels: u32,
    /// The fewest doses that keep it down, from full torpor.
    pub narcotics: Option<PerNarcotic<u64>>,
    /// The doses that keep it down even at the fastest likely drain.
    pub narcotics_safe: Option<PerNarcotic<u64>>,
    /// The food that the meal restores, and so what it must lose before starve taming.
    pub food_restored: f64,
    /// What is left to do, if its present state was given.
    pub remaining: Option<Remaining>,
    /// By how much the meal fails to tame it, if it does.
    pub shortfall: Option<Shortfall>,
    /// Why a figure is missing.
    pub reason: Option<Note>,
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
        let by_hand = method == Method::Passive;
        let (max_torpor, drain) = (
            creature.max_torpor(level.get()),
            self.drain(creature, level.get()),
        );
        let hunger = self.hunger_while_fed(creature, method);
        let interval = |food: &Food| hunger.map(|hunger| self.food_value(food) / hunger);
        let food_restored: f64 = meal
            .courses
            .iter()
            .map(|c| self.food_value(c.food) * c.feeds as f64)
            .sum();
        let first_food = meal
            .courses
            .iter()
            .find(|course| course.feeds > 0)
            .map(|course| course.food);
        let free_feed = first_food
            .filter(|_| by_hand)
            .map_or(0.0, |food| self.food_value(food));
        let seconds = hunger.map(|hunger| (food_restored - free_feed) / hunger);
        let doses = |drain: Option<f64>, seconds: Option<f64>| match by_hand {
            true => Some(PerNarcotic([0; 4])),
            false => Some(narcotics::least(drain?, seconds?, max_torpor)),
        };
        let longest = seconds.map(|seconds| seconds.max(self.seconds_by_game_data(creature, meal)));
        let effectiveness = self.effectiveness(creature, meal);
        let eaten = meal.courses.iter().map(|course| Eaten {
            name: course.food.name.clone(),
            count: course.items(),
            feeds: course.feeds,
            spare: course.spare,
            feed_interval: interval(course.food),
        });
        Plan {
            method,
            foods: eaten.collect(),
            seconds,
            feed_interval: hunger.map(|hunger| food_restored / hunger / meal.feeds().max(1) as f64),
            first_wait: hunger
                .filter(|_| by_hand && meal.feeds() > 1)
                .and_then(|hunger| {
                    let waits = wild_points::food_range(creature, level)?
                        .map(|food| (food * HUNGRY_AGAIN).max(free_feed));
                    Some(Range {
                        low: waits[0] / hunger,
                        high: waits[1] / hunger,
                    })
                }),
            effectiveness,
            bonus_levels: bonus_levels(level, effectiveness),
            narcotics: doses(drain.map(|drain| drain.per_second), seconds),
            narcotics_safe: doses(drain.as_ref().map(Drain::fastest), longest),
            food_restored,
            remaining: hunger
                .filter(|_| !by_hand)
                .and_then(|h| present.remaining(food_restored, h, drain, max_torpor)),
            shortfall: shortfall(meal),
            reason: match (hunger, drain) {
                (None, _) if creature.rules != Rules::Usual => Some(Note::Untimed),
                (None, _) => Some(Note::HungerUnknown),
                (_, None) if !by_hand => Some(Note::DrainUnknown),
                _ => None,
            },
        }
    }

    /// How long a knocked-out creature would take by the game's own figures, which a safe count also covers.
    fn seconds_by_game_data(&self, creature: &Creature, meal: &Meal) -> f64 {
        let food: f64 = meal
            .courses
            .iter()
            .map(|course| course.food.food_value * course.feeds as f64)
            .sum();
        let hunger = creature
            .food_rate
            .map(|rate| rate * self.rates.food_drain.get())
            .or(self.hunger(creature));
        hunger.map_or(0.0, |hunger| food / hunger)
    }

    /// The food that must be lost per second between feeds.
    fn hunger_while_fed(&self, creature: &Creature, method: Method) -> Option<f64> {
        let hunger = self
            .hunger(creature)
            .filter(|_| creature.rules == Rules::Usual)?;
        Some(match method {
            Method::Knockout => hunger,
            Method::Passive => {
                hunger * creature.passive_hunger.unwrap_or(1.0) / self.rates.passive_interval.get()
            }
        })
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
