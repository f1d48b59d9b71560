//! The luck in a wild creature's stats: each level past the first puts a point in one at random.

use statrs::distribution::{Binomial, DiscreteCDF};

use super::Calculator;
use crate::game::{Creature, Game, Level};

/// A stat's median, and the ends of its middle 95%.
#[derive(Debug, Clone, Copy)]
pub(super) struct Spread {
    pub low: f64,
    pub median: f64,
    pub high: f64,
}

impl Spread {
    pub fn exactly(value: f64) -> Self {
        Self {
            low: value,
            median: value,
            high: value,
        }
    }
}

impl Calculator<'_> {
    /// The points that land in any one stat.
    fn points(&self, creature: &Creature, level: Level) -> Option<Binomial> {
        let in_speed_too =
            self.rates.speed_leveling && self.game == Game::Asa && creature.has_speed();
        let stats = f64::from(creature.wild_stats) + f64::from(u8::from(in_speed_too));
        Binomial::new(1.0 / stats, level.get() as u64 - 1).ok()
    }

    /// The chance, from 0 to 1, that `damage` is all the health it has; `None` if its health isn't known.
    pub(super) fn death_chance(
        &self,
        creature: &Creature,
        level: Level,
        damage: f64,
    ) -> Option<f64> {
        let points = self
            .points(creature, level)
            .filter(|_| creature.health > 0.0)?;
        let beyond_base = damage / creature.health - 1.0 + 1e-12;
        let gain = creature.health_gain * self.rates.wild_health.get();
        Some(if beyond_base < 0.0 {
            0.0
        } else {
            points.cdf((beyond_base / gain) as u64)
        })
    }

    /// Its maximum food; `None` if that isn't known.
    pub(super) fn food_stat(&self, creature: &Creature, level: Level) -> Option<Spread> {
        let points = self
            .points(creature, level)
            .filter(|_| creature.food > 0.0)?;
        let gain = creature.food_gain * self.rates.wild_food.get();
        let quantile = |share| creature.food * (1.0 + gain * points.inverse_cdf(share) as f64);
        Some(Spread {
            low: quantile(0.025),
            median: quantile(0.5),
            high: quantile(0.975),
        })
    }
}
