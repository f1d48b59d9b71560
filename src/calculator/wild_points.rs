//! The luck in a wild creature's stats: each level past the first puts a point in one at random.

use statrs::distribution::{Binomial, DiscreteCDF};

use crate::game::{Creature, Level};

/// The points that land in any one stat.
fn points(creature: &Creature, level: Level) -> Option<Binomial> {
    Binomial::new(1.0 / f64::from(creature.wild_stats), level.get() as u64 - 1).ok()
}

/// The chance, from 0 to 1, that `damage` is all the health it has; `None` if its health isn't known.
pub(super) fn death_chance(creature: &Creature, level: Level, damage: f64) -> Option<f64> {
    let points = points(creature, level).filter(|_| creature.health > 0.0)?;
    let beyond_base = damage / creature.health - 1.0 + 1e-12;
    Some(if beyond_base < 0.0 {
        0.0
    } else {
        points.cdf((beyond_base / creature.health_gain) as u64)
    })
}

/// The maximum food of all but the least and most gifted 2.5%.
pub(super) fn food_range(creature: &Creature, level: Level) -> Option<[f64; 2]> {
    let points = points(creature, level).filter(|_| creature.food > 0.0)?;
    Some(
        [0.025, 0.975].map(|share| {
            creature.food * (1.0 + creature.food_gain * points.inverse_cdf(share) as f64)
        }),
    )
}
