//! The formulas, their derivatives, and the constants file.

use tamefit::model::{Constants, Curve, Dual, Intake, Predictor, Serving, Size};

use crate::support::{assert_near, assert_says};

fn intake(k: f64, feeds: u64) -> Intake {
    Intake {
        ineffectiveness: k.into(),
        servings: [Serving {
            affinity: 1.0,
            feeds,
        }]
        .into(),
    }
}

fn assert_slopes_match_differences<X: Predictor>(places: &[X]) {
    const STEP: f64 = 1e-6;
    for (formula, x) in X::formulas()
        .iter()
        .flat_map(|formula| places.iter().map(move |x| (formula, x)))
    {
        let values: Vec<f64> = formula
            .parameters
            .iter()
            .map(|parameter| 1.1 * parameter.start)
            .collect();
        let curve = Curve::exact(formula, &values);
        let slopes = x.evaluate(formula, &Dual::variables(&curve.values)).slopes;
        for (slot, slope) in slopes.into_iter().enumerate().take(values.len()) {
            let moved = |step: f64| {
                let mut moved = curve;
                moved.values[slot] += step;
                moved.at(x)
            };
            assert_near(
                slope,
                (moved(STEP) - moved(-STEP)) / (2.0 * STEP),
                1e-6 * slope.abs().max(1.0),
            );
        }
    }
}

#[test]
fn every_jacobian_matches_a_numeric_one() {
    assert_slopes_match_differences(&[1.0, 2.0, 150.0, 1500.0].map(Size::usual));
    assert_slopes_match_differences(&[intake(0.1, 3), intake(0.05, 200), intake(1e-5, 100_000)]);
}

#[test]
fn torpor_formulas_give_the_known_multiples() {
    let at_150 = |name, values: &[f64]| Curve::named(name, values).unwrap().at(&Size::usual(150.0));
    assert_near(at_150("published", &[]), 3.45, 0.005);
    assert_near(at_150("pool", &[0.625]), 4.20, 0.005);
    assert_near(at_150("linear", &[0.02]), 4.0, 1e-12);
    assert_near(at_150("affine", &[0.5, 0.02]), 3.5, 1e-12);
}

#[test]
fn stepwise_matches_feeding_one_item_at_a_time() {
    for power in [1.0, 1.5, 2.0, 3.0] {
        for (k, feeds) in [
            (0.3, 5),
            (0.0099, 1),
            (0.0099, 300),
            (0.05, 1000),
            (1e-5, 200_000),
        ] {
            let one_by_one = (0..feeds).fold(1.0_f64, |e, _| e - k * e.powf(power));
            assert_near(
                Curve::named("stepwise", &[1.0, power])
                    .unwrap()
                    .at(&intake(k, feeds)),
                one_by_one,
                1e-6,
            );
        }
    }
}

#[test]
fn constants_survive_being_written_and_read() {
    let text = Constants::bundled().to_toml();
    assert_eq!(Constants::from_toml(&text).unwrap().to_toml(), text);
    assert!(!Constants::bundled().agrees_with(&Constants::published()));
}

#[test]
fn unusable_constants_are_refused() {
    let refusal = |text: &str| Constants::from_toml(text).unwrap_err();
    assert_says(refusal("format = 2"), &["format 2", "Update tamefit"]);
    assert_says(
        refusal("format = 1\n[asa.torpor]\nmodel = 'cubic'"),
        &["no model \"cubic\""],
    );
    assert_says(
        refusal("format = 1\n[asa.torpor]\nmodel = 'pool'\nparameters.exponent = nan"),
        &["no usable exponent"],
    );
}
