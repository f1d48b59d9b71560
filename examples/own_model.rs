//! Fits a model of your own to the bundled torpor rows: drain = level-1 drain × (1 + gain·(L−1))^exponent.
//!
//!     cargo run --example own_model

use tamefit::game::Catalogs;
use tamefit::measurement::{Fall, Measurements, Row};
use tamefit::stats::{Observation, Statistics, fit_curve};

/// The logarithm of the drain's multiple, and its derivatives by the two parameters.
fn model(level: &f64, parameters: &[f64], gradient: &mut [f64]) -> f64 {
    let (gain, exponent) = (parameters[0], parameters[1]);
    let size = 1.0 + gain * (level - 1.0);
    gradient.copy_from_slice(&[exponent * (level - 1.0) / size, size.ln()]);
    exponent * size.ln()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let catalogs = Catalogs::bundled();
    let rows = Measurements::parse(
        "torpor.csv",
        include_str!("../measurements/torpor.csv"),
        &catalogs,
    )?;
    let observe = |row: &Row<Fall>| {
        let multiple = row.reading.official_rate() / row.creature.torpor_rate?;
        Some(Observation {
            x: row.reading.level,
            y: multiple.ln(),
            weight: 1.0,
        })
    };
    let observations: Vec<_> = rows.torpor.iter().filter_map(observe).collect();

    let statistics = Statistics::of(&fit_curve(&observations, &[0.1, 0.5], model)?)?;
    for (name, estimate) in ["gain", "exponent"].iter().zip(statistics.estimates) {
        println!(
            "{name}: {:.7} (95% interval {:.7} to {:.7})",
            estimate.value, estimate.low, estimate.high
        );
    }
    Ok(())
}
