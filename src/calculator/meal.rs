//! What a creature eats of a meal, and what that does to its affinity and effectiveness.

use super::{Calculator, steps_to_reach};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Creature, Food, Level, Method, Portion};
use crate::model::{FigureKind, Intake, Serving};

/// The share of the affinity that is still needed after a Sanguine Elixir.
const AFTER_ELIXIR: f64 = 0.7;

/// A meal as one creature eats it.
#[derive(Debug, Clone)]
pub struct Meal<'a> {
    /// Each food, in the order eaten.
    pub courses: Vec<Course<'a>>,
    /// The affinity that tames the creature.
    pub affinity_needed: f64,
}

/// One food of a meal.
#[derive(Debug, Clone)]
pub struct Course<'a> {
    /// The food.
    pub food: &'a Food,
    /// The affinity of one feed, after all multipliers.
    pub affinity: f64,
    /// How many feeds it makes.
    pub feeds: u64,
    /// Items that were offered and not needed.
    pub spare: u64,
}

impl Meal<'_> {
    /// The affinity that the meal gives.
    pub fn affinity(&self) -> f64 {
        self.courses
            .iter()
            .map(|course| course.affinity * course.feeds as f64)
            .sum()
    }

    /// How many more feeds of `affinity` each would finish the tame.
    pub fn feeds_short(&self, affinity: f64) -> u64 {
        let missing = self.affinity_needed * (1.0 - 1e-12) - self.affinity();
        steps_to_reach(missing.max(0.0), affinity)
    }

    /// How many feeds it makes.
    pub fn feeds(&self) -> u64 {
        self.courses.iter().map(|course| course.feeds).sum()
    }

    /// How many items are eaten.
    pub fn items(&self) -> u64 {
        self.courses.iter().map(Course::items).sum()
    }

    /// The meal as the effectiveness formulas see it.
    pub fn intake(&self, ineffectiveness: f64) -> Intake {
        let servings = self.courses.iter().map(|course| Serving {
            affinity: course.affinity,
            feeds: course.feeds,
        });
        Intake {
            ineffectiveness: ineffectiveness.into(),
            servings: servings.collect(),
        }
    }

    /// Puts the courses in the order that a creature picks them from its inventory.
    pub(super) fn sort_best_first(&mut self) {
        self.courses.sort_by(|a, b| {
            b.affinity
                .total_cmp(&a.affinity)
                .then(a.food.name.cmp(&b.food.name))
        });
    }

    /// The food that it restores, at these food values.
    pub(super) fn food_restored(&self, food_value: impl Fn(&Food) -> f64) -> f64 {
        self.courses
            .iter()
            .map(|course| food_value(course.food) * course.feeds as f64)
            .sum()
    }

    /// Takes back the feeds that come after the creature is tame.
    pub fn stop_when_tame(&mut self) {
        for mut course in std::mem::take(&mut self.courses) {
            let eaten = course.feeds.min(self.feeds_short(course.affinity));
            course.spare += (course.feeds - eaten) * u64::from(course.food.stack);
            course.feeds = eaten;
            self.courses.push(course);
        }
    }
}

impl Course<'_> {
    /// How many items are eaten.
    pub fn items(&self) -> u64 {
        self.feeds.saturating_mul(self.food.stack.into())
    }
}

impl Calculator<'_> {
    /// Feeds `creature` every counted portion, the best food first, then as much of the one
    /// without a count as finishes the tame.
    pub fn meal<'c>(
        &self,
        creature: &'c Creature,
        level: Level,
        portions: &[Portion],
        method: Method,
        elixir: bool,
    ) -> Result<Meal<'c>> {
        let by_hand = creature
            .passive_affinity
            .filter(|_| method == Method::Passive)
            .unwrap_or(1.0);
        let multiplier =
            self.rates.taming_speed.get() * self.rates.hidden_multiplier.get() * by_hand;
        let needed = creature.affinity_needed(level) * if elixir { AFTER_ELIXIR } else { 1.0 };
        let (mut meal, mut filler) = (
            Meal {
                courses: Vec::new(),
                affinity_needed: needed,
            },
            None,
        );
        for portion in portions {
            let food = creature.find_food(&portion.food)?;
            let (count, stack) = (portion.count.unwrap_or(0), u64::from(food.stack));
            let affinity = food.affinity * stack as f64 * multiplier;
            let course = Course {
                food,
                affinity,
                feeds: count / stack,
                spare: count % stack,
            };
            if portion.count.is_some() {
                meal.courses.push(course);
            } else if filler.replace(course).is_some() {
                let remedy =
                    "Give all but one a count, as in \"Raw Prime Meat:5\"; the last fills the rest";
                return Err(
                    Error::new("two foods have no count", remedy).of_kind(ErrorKind::Ambiguous)
                );
            }
        }
        meal.sort_best_first();
        if let Some(filler) = filler {
            meal.courses.push(Course {
                feeds: meal.feeds_short(filler.affinity),
                ..filler
            });
        }
        Ok(meal)
    }

    /// Taming effectiveness after a meal, in percent.
    pub fn effectiveness(&self, creature: &Creature, meal: &Meal) -> f64 {
        let ineffectiveness = self.figure(
            FigureKind::Ineffectiveness,
            &creature.name,
            Some(creature.ineffectiveness),
        );
        self.effectiveness_after(&meal.intake(ineffectiveness.unwrap_or_default()))
    }

    /// Taming effectiveness after an intake, in percent.
    pub fn effectiveness_after(&self, intake: &Intake) -> f64 {
        100.0
            * self
                .constants
                .of(self.game)
                .effectiveness
                .curve
                .at(intake)
                .clamp(0.0, 1.0)
    }

    /// The food that one feed restores.
    pub fn food_value(&self, food: &Food) -> f64 {
        self.figure(FigureKind::FoodValue, food.family(), Some(food.food_value))
            .unwrap_or_default()
    }
}
