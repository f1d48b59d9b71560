//! Exported formulas, run in their own languages against the core.

use std::process::Command;

use tamefit::game::Game;
use tamefit::model::{Constants, Curve, Formula, Intake, Predictor, Serving, Size};
use tamefit::report::{ExportFormat, export};

use crate::support::{Folder, assert_near};

fn off_start<X: Predictor>(formula: &'static Formula) -> Curve<X> {
    Curve::exact(
        formula,
        &formula
            .parameters
            .iter()
            .map(|parameter| 1.1 * parameter.start)
            .collect::<Vec<_>>(),
    )
}

/// `print` turns a call of each exported function into a statement that prints its result.
fn assert_matches_the_core(format: ExportFormat, interpreter: &str, print: fn(&str) -> String) {
    let own = |text| Formula::own("own", text).unwrap();
    let torpors = Size::formulas().iter().chain([own(
        "1/2 + end * sqrt(level - 1)^3 / (abs(-pool) - -lambda) + min(sin(level), log10(pool))",
    )]);
    let shares = Intake::formulas()
        .iter()
        .chain([own("max(cos(x), e^-(count * x)) / (1 + atan(x))")]);
    let (torpors, shares): (Vec<_>, Vec<_>) = (torpors.collect(), shares.collect());
    for model in 0..torpors.len().max(shares.len()) {
        let mut constants = Constants::published();
        let torpor = off_start(torpors[model % torpors.len()]);
        let effectiveness = off_start(shares[model % shares.len()]);
        (
            constants.asa.torpor.curve,
            constants.asa.effectiveness.curve,
        ) = (torpor, effectiveness);
        let intake = Intake {
            ineffectiveness: 1.25.into(),
            servings: [Serving {
                affinity: 200.0,
                feeds: 130,
            }]
            .into(),
        };
        let cases = [
            (
                "torpor_drain(0.725, 1)",
                0.725 * torpor.at(&Size::usual(1.0)),
            ),
            (
                "torpor_drain(0.725, 150)",
                0.725 * torpor.at(&Size::usual(150.0)),
            ),
            (
                "torpor_drain(0.325, 600, 0.02)",
                0.325 * torpor.at(&Size::new(600.0, 0.02)),
            ),
            ("effectiveness(1.25, 200, 130)", effectiveness.at(&intake)),
        ];
        let folder = Folder::empty();
        folder.write(
            "script",
            export(&constants, Game::Asa, format)
                + &cases.map(|(call, _)| print(call) + "\n").concat(),
        );
        let output = Command::new(interpreter)
            .arg(folder.path("script"))
            .output()
            .unwrap();
        let printed: Vec<f64> = String::from_utf8_lossy(&output.stdout)
            .lines()
            .map(|line| line.parse().unwrap())
            .collect();
        assert_eq!(
            printed.len(),
            cases.len(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        printed
            .into_iter()
            .zip(cases)
            .for_each(|(found, (_, expected))| assert_near(found, expected, 1e-7));
    }
}

#[test]
#[ignore = "needs node"]
fn javascript_matches_the_core() {
    assert_matches_the_core(ExportFormat::JavaScript, "node", |call| {
        format!("console.log(String({}));", call.replace("_d", "D"))
    });
}

#[test]
#[ignore = "needs python3"]
fn python_matches_the_core() {
    assert_matches_the_core(ExportFormat::Python, "python3", |call| {
        format!("print({call})")
    });
}

#[test]
#[ignore = "needs lua5.4"]
fn lua_matches_the_core() {
    assert_matches_the_core(ExportFormat::Lua, "lua5.4", |call| format!("print({call})"));
}

#[test]
fn json_and_the_table_hold_the_adopted_curve() {
    let folder = Folder::empty();
    assert_near(
        &folder.json("export")["torpor"]["parameters"]["exponent"],
        0.625,
        1e-5,
    );
    let table = folder.ok("export csv");
    let row: Vec<f64> = table
        .lines()
        .nth(150)
        .unwrap()
        .split(',')
        .map(|cell| cell.parse().unwrap())
        .collect();
    row.into_iter()
        .zip([150.0, 4.20, 3.45, 4.20, 3.45])
        .for_each(|(found, expected)| assert_near(found, expected, 0.005));
}
