//! Formulas given as text, from the typing to the exported code.

use serde_json::Value;
use tamefit::model::{Expression, Language, OwnModel};

use crate::simulated::{Player, in_turn, power};
use crate::support::{Folder, assert_near, assert_says};

const SATURATING: &str = "1 + top * (level - 1) / (half + level - 1)";

fn saturating(level: f64) -> f64 {
    1.0 + 6.0 * (level - 1.0) / (80.0 + level - 1.0)
}

fn model<'f>(fit: &'f Value, name: &str) -> &'f Value {
    fit["models"]
        .as_array()
        .unwrap()
        .iter()
        .find(|model| model["name"] == name)
        .unwrap()
}

fn keep(folder: &Folder, name: &str, formula: &str) {
    folder.write(
        "custom.toml",
        format!("[[model]]\nname = '{name}'\nformula = '{formula}'"),
    );
}

#[test]
fn arithmetic_has_its_usual_order_and_every_slope_matches_a_numeric_one() {
    for (text, expected) in [
        ("a - x - 1", -2.0),
        ("-x^2 + a", -7.0),
        ("a^x^2 / 2 / 4", 64.0),
        ("a ** -1 * - -x", 1.5),
        ("(a - X)^3", -1.0),
        ("log10(50 * a) + log2(a) + ln(e) + 1.5e1", 19.0),
        ("min(a, x) + max(a, x) + abs(a - x) + sqrt(8 * a)", 10.0),
        ("sin(a * pi / 4) + cos(a * pi) + atan(a / 2) * 4 / pi", 3.0),
        ("pow(x - 3, a) + sqrt(x - 3) * a + exp(a - 2)", 1.0),
    ] {
        let expression = Expression::parse(text, &["x"]).unwrap();
        let (at, mut slope) = (
            |a: f64| expression.with_slopes(&[3.0], &[a], &mut []),
            [0.0],
        );
        assert_near(
            expression.with_slopes(&[3.0], &[2.0], &mut slope),
            expected,
            1e-12,
        );
        assert_near(slope[0], (at(2.0 + 1e-6) - at(2.0 - 1e-6)) / 2e-6, 1e-6);
    }
    let source = Expression::parse("1/2 - (a - x) * -(x + 1)", &["x"])
        .unwrap()
        .to_source(Language::CSharp, &["b".into()]);
    assert_eq!(source, "1.0 / 2.0 - (b - x) * -(x + 1.0)");
}

#[test]
fn a_typing_error_points_at_its_place() {
    for (text, phrase) in [
        (
            "m: 1 + 2level",
            "an operator is missing at character 6, \"1 + 2▶level\"",
        ),
        ("m: 1 + * level", "is missing at character 5"),
        ("m: 1 + level +", "is missing at character 12"),
        ("m: (1 + level", "a bracket isn't closed at character 11"),
        ("m: 1 + level)", "isn't open at character 10"),
        (
            "m: 1 + lg(level)",
            "no function \"lg\" of 1 value(s) at character 5",
        ),
        (
            "m: 1 + 0,5 * level",
            "a comma is out of place at character 6",
        ),
        ("m: y = level", "an = is out of place"),
        (
            "m: a+b+c+d+f+g+h*level",
            "more than 6 parameters at character 13",
        ),
        ("m: 1 + a * L", "there is no variable"),
        ("m: x * level", "two quantities"),
        ("m: a * level; b = 1", "can't start from that \"b\""),
        ("1 + a * level", "has no name"),
        ("pool: a * level", "a built-in model is called pool"),
        ("<b>: a * level", "can't be called"),
        (
            &format!("m: {}level", "(".repeat(500)),
            "longer than the limit",
        ),
    ] {
        assert_says(text.parse::<OwnModel>().unwrap_err(), &[phrase]);
    }
    let folder = Folder::started();
    keep(&folder, "m", "1 + level +");
    assert_says(
        folder.refusal("fit"),
        &["custom.toml:1: in the model \"m\""],
    );
}

#[test]
fn a_curve_that_isnt_shipped_is_recovered_from_its_text_and_wins() {
    let mut covered = 0;
    for seed in 0..10 {
        let folder = Folder::with_rows(&Player::new(seed).torpor_table(40, saturating));
        keep(&folder, "saturating", SATURATING);
        let fit = &folder.json("fit measurements/rows.csv")["fits"][0];
        assert_eq!(fit["adopted"], "saturating");
        let parameters = &model(fit, "saturating")["parameters"];
        let holds = |name: &str, truth: f64| {
            parameters[name]["low"].as_f64() < Some(truth)
                && parameters[name]["high"].as_f64() > Some(truth)
        };
        covered += usize::from(holds("top", 6.0)) + usize::from(holds("half", 80.0));
    }
    assert!(covered >= 17, "{covered} of 20 intervals hold the truth");
}

#[test]
fn a_formula_on_trial_changes_no_constant_and_a_kept_one_reaches_the_calculator() {
    let folder = Folder::with_rows(&Player::new(1).torpor_table(40, saturating));
    folder.ok("fit");
    let without = folder.read("constants.toml");
    assert_says(
        folder.ok(&format!("fit --model \"saturating: {SATURATING}\"")),
        &["saturating scores best, and is only on trial"],
    );
    assert_eq!(folder.read("constants.toml"), without);
    assert_says(folder.read("reports/torpor.svg"), &["saturating"]);

    keep(&folder, "saturating", SATURATING);
    assert_eq!(
        folder.json("tame rex 150")["constants"]["out_of_date"],
        true
    );
    folder.ok("fit");
    folder.ok("fit --check");
    assert_near(
        &folder.json("tame rex 150")["torpor_drain"],
        0.725 * saturating(150.0),
        0.02,
    );
}

#[test]
fn built_in_formulas_typed_as_text_give_their_own_figures() {
    let folder = Folder::with_rows(&Player::new(2).torpor_table(40, power(0.87, 26.0)));
    let fit = folder.json(
        "fit measurements/rows.csv --model \"old: 1 + (level - 1)^0.800403041 / 22.39671632\" --model \"free: 1 + (level - 1)^exponent / coefficient\"",
    );
    let of = |name| model(&fit["fits"][0], name);
    for figure in ["rmse", "cv_rmse", "score"] {
        assert_eq!(of("old")[figure], of("published")[figure]);
    }
    assert_near(
        &of("free")["parameters"]["exponent"]["value"],
        of("power")["parameters"]["exponent"]["value"]
            .as_f64()
            .unwrap(),
        1e-5,
    );
    let bundled = Folder::started().json("fit --model \"old: 1 / (1 + x)\"");
    assert_eq!(
        model(&bundled["fits"][1], "old")["rmse"],
        model(&bundled["fits"][1], "published")["rmse"]
    );
}

#[test]
fn a_formula_with_a_gap_is_never_adopted() {
    let folder = Folder::with_rows(&Player::new(1).torpor_table(40, saturating));
    keep(
        &folder,
        "gap",
        &format!("{SATURATING} + 0 * sqrt(1500 - level)"),
    );
    assert_says(
        folder.ok("fit"),
        &["gap can't be adopted: as fitted, it has no usable value at level 1,501"],
    );
    assert!(!folder.read("constants.toml").contains("gap"));
}

#[test]
fn a_free_scale_takes_a_second_source() {
    let table = Player::new(3).torpor_table(40, |level| 0.5 * saturating(level));
    let adopted = |table: &str| {
        let folder = Folder::with_rows(table);
        keep(&folder, "scaled", &format!("scale * ({SATURATING})"));
        folder.json("fit measurements/rows.csv")["fits"][0]["adopted"].clone()
    };
    assert_ne!(adopted(&table), "scaled");
    assert_eq!(
        adopted(&in_turn("source", &["one", "two"], &table)),
        "scaled"
    );
}

#[test]
fn a_fit_of_named_files_goes_to_its_own_folder_alone() {
    let folder = Folder::started();
    folder.ok("fit measurements/torpor.csv --out trial/a");
    assert!(folder.path("trial/a/torpor.png").exists() && !folder.path("constants.toml").exists());
    assert_eq!(
        folder.json("tame rex 1 --constants trial/a/constants.toml")["constants"]["torpor"],
        "pool"
    );
    for own in [".", "measurements/new"] {
        assert_says(
            folder.refusal(&format!("fit measurements/torpor.csv --out {own}")),
            &["the workspace's own"],
        );
    }
}
