//! How long feeding by hand takes.
//!
//! The first feed is free, and fills the creature up. Each later one waits until it is hungry
//! again, has room for the item, and has rested since the last.

use super::wild_points::Spread;
use super::{Calculator, Eaten, Note, Plan, Present, Range};
use crate::game::{Creature, Level};

/// It is hungry again once it has lost this share of its food.
const HUNGRY_AGAIN: f64 = 0.1;
/// The least seconds between feeds, for a creature with no figure of its own.
const USUAL_LEAST_INTERVAL: f64 = 15.0;

struct Appetite {
    /// Food lost per second.
    hunger: f64,
    least_interval: f64,
    /// The server's factor on every wait.
    wait_factor: f64,
}

impl Calculator<'_> {
    pub(super) fn time_by_hand(
        &self,
        plan: &mut Plan,
        creature: &Creature,
        level: Level,
        hunger: f64,
        present: Present,
    ) {
        let appetite = Appetite {
            hunger: hunger * creature.passive_hunger.unwrap_or(1.0),
            least_interval: creature.least_feed_interval.unwrap_or(USUAL_LEAST_INTERVAL),
            wait_factor: self.rates.passive_interval.get(),
        };
        for food in &mut plan.foods {
            food.feed_interval = Some(appetite.interval(food.food_value));
        }
        let given = present.max_food.map(|food| Spread::exactly(food.get()));
        let max_food = given.or_else(|| self.food_stat(creature, level));
        let later = later_feeds(&plan.foods);
        if max_food.is_none() && !later.is_empty() {
            plan.reason = Some(Note::FirstWaitUnknown);
        }
        let max_food = max_food.unwrap_or(Spread::exactly(0.0));
        let range = |feeds: &[Feeds]| Range {
            low: appetite.seconds(feeds, max_food.low),
            high: appetite.seconds(feeds, max_food.high),
        };
        plan.seconds = Some(appetite.seconds(&later, max_food.median));
        plan.seconds_range = Some(range(&later));
        plan.first_wait = later.first().map(|&second| {
            range(&[Feeds {
                count: 1.0,
                ..second
            }])
        });
    }
}

/// So many feeds of one food.
#[derive(Clone, Copy)]
struct Feeds {
    food_value: f64,
    count: f64,
}

/// Every feed but the free one.
fn later_feeds(foods: &[Eaten]) -> Vec<Feeds> {
    let eaten = foods.iter().filter(|food| food.feeds > 0);
    let mut feeds: Vec<Feeds> = eaten
        .map(|food| Feeds {
            food_value: food.food_value,
            count: food.feeds as f64,
        })
        .collect();
    if let Some(first) = feeds.first_mut() {
        first.count -= 1.0;
    }
    feeds.retain(|feeds| feeds.count > 0.0);
    feeds
}

impl Appetite {
    fn interval(&self, food_value: f64) -> f64 {
        (food_value / self.hunger).max(self.least_interval) * self.wait_factor
    }

    /// From the free feed to the last of these.
    fn seconds(&self, later: &[Feeds], max_food: f64) -> f64 {
        let (mut now, mut eaten) = (0.0_f64, 0.0);
        for feeds in later {
            let hungry_at = (eaten + feeds.food_value.max(HUNGRY_AGAIN * max_food)) / self.hunger;
            let first = hungry_at.max(now + self.least_interval);
            let others = feeds.count - 1.0;
            now = (first + others * self.least_interval)
                .max(hungry_at + others * feeds.food_value / self.hunger);
            eaten += feeds.count * feeds.food_value;
        }
        now * self.wait_factor
    }
}
