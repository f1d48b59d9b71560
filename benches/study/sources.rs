//! Rows as people really gather them: from several servers, and with ordinary mistakes.

use rand::RngExt;
use tamefit::calculator::{Calculator, TameInput};
use tamefit::fit::{Quantity, Status};
use tamefit::game::{Game, Level, Portion};
use tamefit::model::{Constants, Size};

use crate::report::Report;
use crate::simulated::tribe::{self, Server};
use crate::simulated::{mistakes::MISTAKES, power};
use crate::{CATALOGS, curve_error, fitted, fitted_with_bundled};

struct TribeTrial {
    curve_error: f64,
    /// Each server, with the status and factor that it was given.
    findings: Vec<(Server, Status, f64)>,
    /// With the rows alone, and in a workspace.
    range_holds: [bool; 2],
}

pub fn tribe(report: &mut Report) {
    report.table("Five friends' rows", 1000);
    let truth = power(0.87, 26.0);
    let trials = report.trials(10, |mut player| {
        let servers = tribe::servers(&mut player);
        let table = tribe::table(&mut player, &servers, truth);
        let outcomes = [fitted(&table), fitted_with_bundled(&table)];
        let finding = |(index, &server): (usize, &Server)| {
            let mut sources = outcomes[1].diagnosis.sources.iter();
            let found = sources.find(|found| {
                found.quantity == Quantity::Torpor
                    && *found.source.name == format!("server-{index}")
            });
            (server, found.unwrap().status, found.unwrap().factor.value)
        };
        TribeTrial {
            curve_error: curve_error(&outcomes[1], truth),
            findings: servers.iter().enumerate().map(finding).collect(),
            range_holds: outcomes.each_ref().map(|outcome| {
                let range = outcome.constants.asa.torpor.range(&Size::usual(150.0));
                range.is_some_and(|(low, high)| (low..=high).contains(&truth(150.0)))
            }),
        }
    });
    for (name, share, at_most) in [
        ("median", 0.5, 0.07),
        ("90th percentile", 0.9, 0.15),
        ("99th percentile", 0.99, 0.4),
    ] {
        report.quantile(
            &format!("Error of the `power` curve: {name}"),
            trials.iter().map(|trial| trial.curve_error),
            share,
            at_most,
        );
    }
    let findings = trials.iter().flat_map(|trial| &trial.findings);
    let rates = findings
        .clone()
        .filter_map(|&(server, status, factor)| match server {
            Server::Rate(rate) => {
                Some(status == Status::Rate && (factor / rate - 1.0).abs() < 0.01)
            }
            _ => None,
        });
    let statuses = |kind: Server| {
        findings
            .clone()
            .filter(move |finding| finding.0 == kind)
            .map(|finding| finding.1)
    };
    report.share("Unnoted rates found, each within 1%", rates, 98.0..=100.0);
    report.share(
        "Laggy sources found",
        statuses(Server::Laggy).map(|status| status == Status::Laggy),
        90.0..=100.0,
    );
    report.share(
        "Sound sources called anything else",
        statuses(Server::Sound).map(|status| status != Status::Sound),
        0.0..=1.0,
    );
    for (place, index) in [("with the rows alone", 0), ("in a workspace", 1)] {
        let case = format!("The calculator's range at level 150 holds the truth, {place}");
        report.share(
            &case,
            trials.iter().map(|trial| trial.range_holds[index]),
            92.0..=99.0,
        );
    }
}

/// The sleep, taming time and effectiveness of a high Rex and a low Raptor on raw meat, in both games.
fn answers(constants: &Constants) -> Vec<f64> {
    let input = TameInput {
        meal: Portion::parse_meal("Raw Meat").unwrap(),
        ..TameInput::default()
    };
    let mut answers = Vec::new();
    for game in Game::ALL {
        for (name, level) in [("Rex", 150), ("Raptor", 30)] {
            let creature = CATALOGS.of(game).find(name).unwrap();
            let tame = Calculator::new(game, constants)
                .tame(creature, Level::new(level).unwrap(), &input)
                .unwrap();
            answers.extend([
                tame.wake_seconds.unwrap(),
                tame.plans[0].seconds.unwrap(),
                tame.plans[0].effectiveness,
            ]);
        }
    }
    answers
}

pub fn mistakes(report: &mut Report) {
    report.table(
        "`tame` stays within 1% after a mistake in 3 to 30 rows",
        1000,
    );
    let truth = answers(&Constants::bundled());
    for (name, mistake) in MISTAKES {
        let unmoved = report.trials(11, |mut player| {
            let rows = player.random.random_range(3..=30);
            let table = mistake(&mut player, rows);
            let found = answers(&fitted_with_bundled(&table).constants);
            found
                .iter()
                .zip(&truth)
                .all(|(found, truth)| (found / truth - 1.0).abs() < 0.01)
        });
        report.share(name, unmoved, 98.0..=100.0);
    }
}
