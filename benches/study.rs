//! The seeded accuracy study behind `docs/accuracy.md`. It prints that page's tables, and fails if a target is missed.
//!
//!     cargo bench --bench study

#[path = "../tests/all/simulated.rs"]
mod simulated;

use std::ops::RangeInclusive;
use std::process::ExitCode;
use std::sync::LazyLock;

use rand::RngExt;
use rayon::prelude::*;
use simulated::{Player, SPECIES, TORPOR_HEADER, hyperbolic, pool, power, published};
use tamefit::fit::{AdviceInput, Outcome, Quantity, QuantityFit, fit, suggest};
use tamefit::game::{Catalogs, Game};
use tamefit::measurement::Measurements;
use tamefit::model::Size;

const LEVELS: [f64; 6] = [5.0, 30.0, 60.0, 90.0, 120.0, 150.0];
const ANY: RangeInclusive<f64> = 0.0..=100.0;
static CATALOGS: LazyLock<Catalogs> = LazyLock::new(Catalogs::bundled);

fn fitted(table: &str) -> Outcome {
    fit(&Measurements::parse("simulated", table, &CATALOGS).unwrap())
}

fn torpor(outcome: &Outcome) -> &QuantityFit {
    outcome.of(Game::Asa, Quantity::Torpor)
}

/// One result for each of so many data sets, each from its own seed.
fn over<T: Send>(sets: u64, series: u64, trial: impl Fn(Player) -> T + Sync) -> Vec<T> {
    (0..sets)
        .into_par_iter()
        .map(|set| trial(Player::new(series << 32 | set)))
        .collect()
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn percent(outcomes: impl IntoIterator<Item = bool>) -> f64 {
    let (yes, all) = outcomes.into_iter().fold((0, 0), |(yes, all), outcome| {
        (yes + u32::from(outcome), all + 1)
    });
    100.0 * f64::from(yes) / f64::from(all)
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
    let squared = |level: &f64| {
        (power(exponent.value, coefficient.value)(*level) / truth(*level) - 1.0).powi(2)
    };
    100.0 * (LEVELS.iter().map(squared).sum::<f64>() / LEVELS.len() as f64).sqrt()
}

fn holds(fit: &QuantityFit, model: &str, parameter: &str, truth: f64) -> bool {
    fit.model(model)
        .unwrap()
        .parameters
        .get(parameter)
        .is_some_and(|found| (found.low..=found.high).contains(&truth))
}

#[derive(Default)]
struct Report {
    missed: bool,
}

impl Report {
    fn section(&self, title: &str) {
        println!("\n| {title} | Result | Target |\n|---|---|---|");
    }

    fn row(&mut self, case: &str, value: f64, target: RangeInclusive<f64>) {
        let wanted = match target.clone().into_inner() {
            _ if target == ANY => String::new(),
            (0.0, high) => format!("at most {high}%"),
            (low, 100.0) => format!("at least {low}%"),
            (low, high) => format!("{low}% to {high}%"),
        };
        let verdict = if target.contains(&value) {
            ""
        } else {
            " **missed**"
        };
        self.missed |= !target.contains(&value);
        println!(
            "| {case} | {value:.0$}%{verdict} | {wanted} |",
            if value < 1.0 { 3 } else { 1 }
        );
    }

    fn accuracy(&mut self) {
        self.section("Median error of the `power` curve, 400 data sets");
        for (case, rows, slips, target) in [
            ("8 rows", 8, 0.0, 0.28),
            ("30 rows", 30, 0.0, 0.10),
            ("30 rows, a tenth of them slips", 30, 0.1, 0.13),
        ] {
            let errors = over(400, 1, |player| {
                let mut player = Player { slips, ..player };
                let (exponent, coefficient) = player.random_power_curve();
                curve_error(
                    &fitted(&player.torpor_table(rows, power(exponent, coefficient))),
                    power(exponent, coefficient),
                )
            });
            self.row(case, median(errors), 0.0..=target);
        }
    }

    fn coverage(&mut self) {
        self.section("95% intervals that hold the truth, 2,000 data sets");
        let mut good_rows_set_aside = Vec::new();
        for (rows, target) in [(8, 93.0..=99.0), (60, 93.0..=98.0)] {
            let noises = [
                ("clean", 0.3, 0.0, 0.0),
                ("slips", 0.3, 0.0, 0.1),
                ("1% lag", 0.3, 0.01, 0.0),
                ("slips, 1% lag, 0.6 s thumbs", 0.6, 0.01, 0.1),
            ];
            for (noise, reaction, lag, slips) in noises {
                let trials = over(2000, 2, |player| {
                    let mut player = Player {
                        reaction,
                        lag,
                        slips,
                        ..player
                    };
                    let (exponent, coefficient) = player.random_power_curve();
                    let table = player.torpor_table(rows, power(exponent, coefficient));
                    let (outcome, lines) = (fitted(&table), table.lines().collect::<Vec<_>>());
                    let good = |line: &str| !line.ends_with("slip");
                    let wronged = outcome
                        .slips()
                        .filter(|slip| good(lines[slip.line as usize - 1]))
                        .count();
                    let held = [("exponent", exponent), ("coefficient", coefficient)]
                        .map(|(name, truth)| holds(torpor(&outcome), "power", name, truth));
                    (
                        held,
                        wronged,
                        lines[1..].iter().filter(|line| good(line)).count(),
                    )
                });
                self.row(
                    &format!("Torpor, {rows} rows, {noise}"),
                    percent(trials.iter().flat_map(|trial| trial.0)),
                    target.clone(),
                );
                let (wronged, good) = trials
                    .iter()
                    .fold((0, 0), |sum, trial| (sum.0 + trial.1, sum.1 + trial.2));
                good_rows_set_aside.push(100.0 * wronged as f64 / good as f64);
            }
            let held = over(2000, 3, |mut player| {
                let scale = player.random.random_range(0.7..1.4);
                let outcome = fitted(&player.feeding_table(rows, 50, hyperbolic(scale)));
                holds(
                    outcome.of(Game::Asa, Quantity::Effectiveness),
                    "hyperbolic",
                    "scale",
                    scale,
                )
            });
            self.row(
                &format!("Effectiveness read to a tenth, {rows} rows"),
                percent(held),
                target,
            );
        }
        self.row(
            "Good torpor rows set aside, in the worst of these cases",
            good_rows_set_aside.into_iter().fold(0.0, f64::max),
            0.0..=1.0,
        );
    }

    fn adoption(&mut self) {
        self.section("Choosing a model, 1,000 data sets");
        for (rows, lag) in [(5, 0.0), (30, 0.0), (30, 0.01), (200, 0.0)] {
            let replaced = over(1000, 4, |player| {
                torpor(&fitted(
                    &Player { lag, ..player }.torpor_table(rows, published),
                ))
                .adopted
                    != "published"
            });
            self.row(
                &format!(
                    "A true `published` is replaced, {rows} rows{}",
                    if lag > 0.0 { ", 1% lag" } else { "" }
                ),
                percent(replaced),
                0.0..=5.0,
            );
        }
        let replaced = over(1000, 5, |mut player| {
            torpor(&fitted(&player.torpor_table(5, pool))).adopted != "published"
        });
        self.row(
            "A true `pool` replaces `published`, 5 rows",
            percent(replaced),
            95.0..=100.0,
        );
        let trials = over(1000, 6, |mut player| {
            let outcome = fitted(&player.torpor_table(30, pool));
            let (low, high) = outcome
                .constants
                .asa
                .torpor
                .range(&Size::usual(150.0))
                .unwrap();
            (
                torpor(&outcome).adopted == "pool",
                (low..=high).contains(&pool(150.0)),
                !outcome.figures.is_empty(),
            )
        });
        self.row(
            "A true `pool` is itself adopted, 30 rows",
            percent(trials.iter().map(|trial| trial.0)),
            ANY,
        );
        self.row(
            "The calculator's range at level 150 then holds the truth",
            percent(trials.iter().map(|trial| trial.1)),
            93.0..=100.0,
        );
        self.row(
            "A sound creature figure is then replaced",
            percent(trials.iter().map(|trial| trial.2)),
            0.0..=1.0,
        );
    }

    fn stale_figure(&mut self) {
        self.section("One creature's drain is 3% off, 60 rows, 400 data sets");
        let trials = over(400, 7, |mut player| {
            let (exponent, coefficient) = player.random_power_curve();
            let (mut species, stale) = (SPECIES, player.random.random_range(0..SPECIES.len()));
            species[stale].2 *= if player.random.random() { 1.03 } else { 0.97 };
            let outcome =
                fitted(&player.torpor_table_of(&species, 60, power(exponent, coefficient)));
            let owners: Vec<&str> = outcome
                .figures
                .iter()
                .map(|figure| figure.owner())
                .collect();
            (
                owners == [species[stale].0],
                curve_error(&outcome, power(exponent, coefficient)),
            )
        });
        self.row(
            "It is found, and no other",
            percent(trials.iter().map(|trial| trial.0)),
            95.0..=100.0,
        );
        self.row(
            "Median error of the curve",
            median(trials.iter().map(|trial| trial.1).collect()),
            0.0..=0.15,
        );
    }

    fn advice(&mut self) {
        self.section("Median error after ten readings, 400 data sets");
        let catalog = CATALOGS.of(Game::Asa);
        let advice = suggest(
            &fitted(TORPOR_HEADER),
            catalog,
            &AdviceInput {
                count: 10,
                ..AdviceInput::default()
            },
        )
        .unwrap();
        let errors = over(400, 8, |mut player| {
            let (exponent, coefficient) = player.random_power_curve();
            let (truth, mut advised) = (power(exponent, coefficient), TORPOR_HEADER.to_owned());
            for next in &advice.suggestions {
                let creature = catalog.find(&next.creature).unwrap();
                let species = (
                    &*creature.name,
                    creature.torpor,
                    creature.torpor_rate.unwrap(),
                );
                advised += &player.reading(species, next.level.into(), next.seconds, truth);
            }
            let timing = |table: &str| {
                table
                    .lines()
                    .skip(1)
                    .map(|row| row.split(',').nth(4).unwrap().parse::<f64>().unwrap())
                    .sum::<f64>()
            };
            let random = player.torpor_table(10, truth);
            let mut as_long = random.clone();
            while timing(&as_long) < timing(&advised) {
                as_long += &player.random_reading(&SPECIES, truth);
            }
            [advised, random, as_long].map(|table| curve_error(&fitted(&table), truth))
        });
        let [advised, random, as_long] =
            [0, 1, 2].map(|case| median(errors.iter().map(|errors| errors[case]).collect()));
        self.row("Chosen by `suggest`", advised, ANY);
        self.row("Chosen at random", random, ANY);
        self.row(
            "At random, with more readings until the total timing is equal",
            as_long,
            ANY,
        );
        self.row(
            "`suggest`'s error as a share of the random ten's",
            100.0 * advised / random,
            0.0..=50.0,
        );
        self.row(
            "The same, for equal total timing",
            100.0 * advised / as_long,
            ANY,
        );
    }
}

fn main() -> ExitCode {
    let mut report = Report::default();
    report.accuracy();
    report.coverage();
    report.adoption();
    report.stale_figure();
    report.advice();
    ExitCode::from(u8::from(report.missed))
}
