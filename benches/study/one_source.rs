//! One player's rows: how near the fit comes, and whether its intervals hold the truth.

use rand::RngExt;
use tamefit::fit::{AdviceInput, Quantity, QuantityFit, suggest};
use tamefit::game::Game;

use crate::report::{ANY, Report, quantile};
use crate::simulated::{Player, SPECIES, TORPOR_HEADER, hyperbolic, power};
use crate::{CATALOGS, curve_error, fitted, torpor};

pub fn accuracy(report: &mut Report) {
    report.table("Median error of the `power` curve from one source", 1000);
    let cases = [
        ("8 rows", 8, 0.0, 0.25),
        ("30 rows", 30, 0.0, 0.085),
        ("30 rows, a tenth of them slips", 30, 0.1, 0.09),
    ];
    for (case, rows, slips, at_most) in cases {
        let errors = report.trials(1, |player| {
            let mut player = Player { slips, ..player };
            let (exponent, coefficient) = player.random_power_curve();
            let truth = power(exponent, coefficient);
            curve_error(&fitted(&player.torpor_table(rows, truth)), truth)
        });
        report.quantile(case, errors, 0.5, at_most);
    }
}

fn holds(fit: &QuantityFit, model: &str, parameter: &str, truth: f64) -> bool {
    let found = fit.model(model).unwrap().parameters.get(parameter);
    found.is_some_and(|found| (found.low..=found.high).contains(&truth))
}

pub fn coverage(report: &mut Report) {
    report.table("95% intervals that hold the truth", 2000);
    let noises = [
        ("clean", 0.3, 0.0, 0.0),
        ("slips", 0.3, 0.0, 0.1),
        ("1% scatter", 0.3, 0.01, 0.0),
        ("slips, 1% scatter, 0.6 s thumbs", 0.6, 0.01, 0.1),
    ];
    let mut good_rows_set_aside = Vec::new();
    for (rows, target) in [(8, 93.0..=99.0), (60, 93.0..=98.0)] {
        for (noise, reaction, lag, slips) in noises {
            let trials = report.trials(2, |player| {
                let mut player = Player {
                    reaction,
                    lag,
                    slips,
                    ..player
                };
                let (exponent, coefficient) = player.random_power_curve();
                let table = player.torpor_table(rows, power(exponent, coefficient));
                let outcome = fitted(&table);
                let truths = [("exponent", exponent), ("coefficient", coefficient)];
                let held =
                    truths.map(|(name, truth)| holds(torpor(&outcome), "power", name, truth));
                let good_lines = (1..)
                    .zip(table.lines())
                    .skip(1)
                    .filter(|(_, row)| !row.ends_with("slip"));
                let is_set_aside = |(line, _)| {
                    outcome
                        .diagnosis
                        .set_aside
                        .iter()
                        .any(|row| row.place.line == line)
                };
                (held, good_lines.map(is_set_aside).collect::<Vec<bool>>())
            });
            let held = trials.iter().flat_map(|(held, _)| *held);
            report.share(
                &format!("Torpor, {rows} rows, {noise}"),
                held,
                target.clone(),
            );
            good_rows_set_aside.extend(trials.into_iter().flat_map(|(_, set_aside)| set_aside));
        }
        let held = report.trials(3, |mut player| {
            let scale = player.random.random_range(0.7..1.4);
            let outcome = fitted(&player.feeding_table(rows, 50, hyperbolic(scale)));
            holds(
                outcome.of(Game::Asa, Quantity::Effectiveness),
                "hyperbolic",
                "scale",
                scale,
            )
        });
        report.share(
            &format!("Effectiveness read to a tenth, {rows} rows"),
            held,
            target,
        );
    }
    report.share(
        "Good torpor rows set aside, over all these cases",
        good_rows_set_aside,
        0.0..=1.0,
    );
}

pub fn advice(report: &mut Report) {
    report.table("Median error after ten readings", 400);
    let input = AdviceInput {
        count: 10,
        ..AdviceInput::default()
    };
    let advice = suggest(&fitted(""), CATALOGS.of(Game::Asa), &input).unwrap();
    let advised_seconds: f64 = advice.suggestions.iter().map(|next| next.seconds).sum();
    let errors = report.trials(8, |mut player| {
        let (exponent, coefficient) = player.random_power_curve();
        let truth = power(exponent, coefficient);
        let advised = format!(
            "game,{TORPOR_HEADER}{}",
            player.follow(&advice, &CATALOGS, truth)
        );
        let random = player.torpor_table(10, truth);
        let seconds = |row: &str| row.split(',').nth(4).unwrap().parse::<f64>().unwrap();
        let mut as_long = random.clone();
        while as_long.lines().skip(1).map(seconds).sum::<f64>() < advised_seconds {
            as_long += &player.random_reading(&SPECIES, truth);
        }
        [advised, random, as_long].map(|table| curve_error(&fitted(&table), truth))
    });
    let [advised, random, as_long] =
        [0, 1, 2].map(|case| quantile(errors.iter().map(|errors| errors[case]), 0.5));
    report.row("Chosen by `suggest`", advised, ANY, 0.0);
    report.row("Chosen at random", random, ANY, 0.0);
    report.row(
        "At random, with more readings until the total timing is equal",
        as_long,
        ANY,
        0.0,
    );
    report.row(
        "`suggest`'s error as a share of the random ten's",
        100.0 * advised / random,
        0.0..=50.0,
        0.0,
    );
}
