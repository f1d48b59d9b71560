//! The seeded accuracy study behind `docs/accuracy.md`. It prints that page's tables, and fails if a
//! target is missed. Every row in it is simulated.
//!
//!     cargo bench --bench study
//!     cargo bench --bench study -- --short    # a fifth of the data sets, with room for chance

mod adoption;
mod one_source;
mod report;
#[path = "../../tests/all/simulated/mod.rs"]
mod simulated;
mod sources;

use std::process::ExitCode;
use std::sync::LazyLock;

use report::Report;
use simulated::power;
use tamefit::fit::{Outcome, Quantity, QuantityFit, fit};
use tamefit::game::{Catalogs, Game};
use tamefit::measurement::{Measurements, Reader};

const LEVELS: [f64; 6] = [5.0, 30.0, 60.0, 90.0, 120.0, 150.0];
static CATALOGS: LazyLock<Catalogs> = LazyLock::new(Catalogs::bundled);

/// The fit of a table alone.
fn fitted(table: &str) -> Outcome {
    fit(&Measurements::parse("simulated", table, &CATALOGS).unwrap())
}

/// The fit of a workspace that holds a table.
fn fitted_with_bundled(table: &str) -> Outcome {
    let own = Measurements::parse("simulated", table, &CATALOGS).unwrap();
    fit(&Reader::new(&CATALOGS).add_bundled(own).unwrap())
}

fn torpor(outcome: &Outcome) -> &QuantityFit {
    outcome.of(Game::Asa, Quantity::Torpor)
}

/// The RMS relative error of the fitted `power` curve, in percent.
fn curve_error(outcome: &Outcome, truth: impl Fn(f64) -> f64) -> f64 {
    let parameters = &torpor(outcome).model("power").unwrap().parameters;
    let Some((exponent, coefficient)) = parameters
        .get("exponent")
        .zip(parameters.get("coefficient"))
    else {
        return 100.0;
    };
    let found = power(exponent.value, coefficient.value);
    let squares = LEVELS.map(|level| (found(level) / truth(level) - 1.0).powi(2));
    100.0 * (squares.iter().sum::<f64>() / LEVELS.len() as f64).sqrt()
}

fn main() -> ExitCode {
    let mut report = Report::new(std::env::args().any(|argument| argument == "--short"));
    sources::tribe(&mut report);
    sources::mistakes(&mut report);
    adoption::real_changes(&mut report);
    adoption::true_curves(&mut report);
    adoption::wrong_figure(&mut report);
    one_source::accuracy(&mut report);
    one_source::coverage(&mut report);
    one_source::advice(&mut report);
    ExitCode::from(u8::from(report.missed))
}
