//! Simulated rows for the stages' unit tests. None of them is a measurement.

use std::sync::LazyLock;

use super::observations::Observations;
use super::quantities::Torpor;
use crate::game::{Catalogs, Game};
use crate::measurement::{Measurements, Origin};
use crate::model::{Constants, Curve, Size};

static CATALOGS: LazyLock<Catalogs> = LazyLock::new(Catalogs::bundled);

/// A source's name, its levels, and the multiple of the level-1 drain that it reads at each.
pub type Simulated<'a> = (&'a str, &'a [f64], &'a dyn Fn(f64) -> f64);

pub const LEVELS: [f64; 8] = [5.0, 20.0, 40.0, 60.0, 80.0, 100.0, 125.0, 150.0];

pub fn pool(level: f64) -> f64 {
    (1.0 + 0.06 * (level - 1.0)).powf(0.625)
}

pub fn published(level: f64) -> f64 {
    1.0 + (level - 1.0).powf(0.800403041) / 22.39671632
}

pub fn pool_curve() -> Curve<Size> {
    Curve::named("pool", &[0.625]).unwrap()
}

/// Exact rates of Direwolves, whose level-1 drain is 0.5.
pub fn rate_rows(sources: &[Simulated]) -> String {
    let mut table = "source,creature,level,rate\n".to_owned();
    for (name, levels, multiple) in sources {
        for &level in *levels {
            table += &format!("{name},Direwolf,{level},{}\n", 0.5 * multiple(level));
        }
    }
    table
}

pub fn torpor(table: &str) -> Observations<'static, Torpor> {
    let rows = Measurements::parse("simulated", table, &CATALOGS).unwrap();
    Observations::gather(&rows, Game::Asa, Origin::Player, &Constants::published())
}
