//! Real changes get through, and true curves stay.

use rand::RngExt;
use tamefit::fit::{AdviceInput, Outcome, suggest};
use tamefit::game::Game;
use tamefit::model::Size;

use crate::report::{ANY, Report};
use crate::simulated::{
    Player, SPECIES, TORPOR_HEADER, hyperbolic, in_turn, linear, pool, power, published,
};
use crate::{CATALOGS, curve_error, fitted, fitted_with_bundled, torpor};

fn uses(outcome: &Outcome, game: Game, truth: impl Fn(f64) -> f64) -> bool {
    let curve = outcome.constants.of(game).torpor.curve;
    (curve.at(&Size::usual(150.0)) / truth(150.0) - 1.0).abs() < 0.01
}

pub fn real_changes(report: &mut Report) {
    report.table("A real change reaches `tame`, to within 1%", 500);
    type Shape = (&'static str, fn(f64) -> f64);
    let shapes: [Shape; 3] = [
        ("published", published),
        ("power", |level| power(0.87, 26.0)(level)),
        ("linear", linear),
    ];
    for (name, truth) in shapes {
        let reached = report.trials(12, |mut player| {
            uses(
                &fitted_with_bundled(&player.torpor_table(30, truth)),
                Game::Asa,
                truth,
            )
        });
        report.share(
            &format!("Thirty rows of one source follow `{name}`"),
            reached,
            95.0..=100.0,
        );
    }

    let cases: [(Game, usize, Shape); 3] = [
        (Game::Ase, 5, ("pool", pool)),
        (Game::Asa, 4, shapes[0]),
        (Game::Asa, 6, shapes[1]),
    ];
    for (game, count, (name, truth)) in cases {
        let input = AdviceInput {
            count,
            ..AdviceInput::default()
        };
        let advice = suggest(&fitted_with_bundled(""), CATALOGS.of(game), &input).unwrap();
        let reached = report.trials(13, |mut player| {
            let table = format!(
                "game,{TORPOR_HEADER}{}",
                player.follow(&advice, &CATALOGS, truth)
            );
            uses(&fitted_with_bundled(&table), game, truth)
        });
        report.share(
            &format!("`suggest`'s first {count} readings in {game} follow `{name}`"),
            reached,
            95.0..=100.0,
        );
    }

    let proofs = [
        ("two sources", "source", &["a", "b"][..], 95.0..=100.0),
        (
            "one source with `rates_checked`",
            "rates_checked",
            &["yes"],
            95.0..=100.0,
        ),
        ("one source without", "source", &["a"], 0.0..=2.0),
    ];
    for (proof, column, cells, target) in proofs {
        let reached = report.trials(14, |mut player| {
            let scale = player.pick(&[0.7, 0.8, 1.2, 1.3, 1.5]);
            let outcome = fitted_with_bundled(&in_turn(
                column,
                cells,
                &player.feeding_table(12, 100, hyperbolic(scale)),
            ));
            let curve = outcome.constants.asa.effectiveness.curve;
            !curve.is_published() && (curve.values[0] / scale - 1.0).abs() < 0.01
        });
        report.share(
            &format!("Another effectiveness scale, in twelve rows of {proof}"),
            reached,
            target,
        );
    }
}

pub fn true_curves(report: &mut Report) {
    report.table("Choosing a model from one source alone", 1000);
    for (rows, lag) in [(5, 0.0), (30, 0.0), (30, 0.01), (200, 0.0)] {
        let replaced = report.trials(4, |player| {
            let table = Player { lag, ..player }.torpor_table(rows, published);
            torpor(&fitted(&table)).adopted != "published"
        });
        let noise = if lag > 0.0 { ", 1% scatter" } else { "" };
        report.share(
            &format!("A true `published` is replaced, {rows} rows{noise}"),
            replaced,
            0.0..=5.0,
        );
    }
    let replaced = report.trials(5, |mut player| {
        torpor(&fitted(&player.torpor_table(5, pool))).adopted != "published"
    });
    report.share(
        "A true `pool` replaces `published`, 5 rows at random",
        replaced,
        ANY,
    );

    let outcomes = report.trials(6, |mut player| fitted(&player.torpor_table(30, pool)));
    let holds_truth = |outcome: &Outcome| {
        let range = outcome.constants.asa.torpor.range(&Size::usual(150.0));
        range.is_some_and(|(low, high)| (low..=high).contains(&pool(150.0)))
    };
    report.share(
        "A true `pool` is itself adopted, 30 rows",
        outcomes
            .iter()
            .map(|outcome| torpor(outcome).adopted == "pool"),
        ANY,
    );
    report.share(
        "The calculator's range at level 150 then holds the truth",
        outcomes.iter().map(holds_truth),
        93.0..=100.0,
    );
    let replaced = outcomes
        .iter()
        .map(|outcome| !outcome.constants.figures.is_empty());
    report.share(
        "A sound creature's figure is then replaced",
        replaced,
        0.0..=1.0,
    );
}

pub fn wrong_figure(report: &mut Report) {
    report.table("One creature's drain is 3% off in 60 rows", 400);
    let trials = report.trials(7, |mut player| {
        let (exponent, coefficient) = player.random_power_curve();
        let truth = power(exponent, coefficient);
        let wrong = player.random.random_range(0..SPECIES.len());
        let mut species = SPECIES;
        species[wrong].2 *= player.pick(&[0.97, 1.03]);
        let table = player.torpor_table_of(&species, 60, truth);
        let outcome = fitted(&table);
        let owners: Vec<&str> = outcome
            .constants
            .figures
            .iter()
            .map(|figure| figure.owner())
            .collect();
        let is_only_change = owners == [species[wrong].0];
        (is_only_change, curve_error(&outcome, truth))
    });
    report.share(
        "It is found, and no other",
        trials.iter().map(|&(found, _)| found),
        95.0..=100.0,
    );
    report.quantile(
        "Median error of the curve",
        trials.iter().map(|&(_, error)| error),
        0.5,
        0.15,
    );
}
