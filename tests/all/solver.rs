//! The solver, against NIST's certified nonlinear regressions and against problems with no answer.

use std::{f64::consts::PI, fs};

use nalgebra::Complex;
use tamefit::stats::{Observation, SolveError, Statistics, fit_curve};

use crate::support::{assert_near, shared};

fn line(x: &f64, parameters: &[f64], gradient: &mut [f64]) -> f64 {
    gradient.copy_from_slice(&[1.0, *x]);
    parameters[0] + parameters[1] * x
}

#[test]
fn a_straight_line_has_its_textbook_errors_and_interval() {
    // Anscombe's first data set: y = 3.0001 + 0.5001 x, with standard errors 1.1247 and 0.1179.
    let xs = [10.0, 8.0, 13.0, 9.0, 11.0, 14.0, 6.0, 4.0, 12.0, 7.0, 5.0];
    let ys = [
        8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68,
    ];
    let data: Vec<_> = xs
        .into_iter()
        .zip(ys)
        .map(|(x, y)| Observation { x, y, weight: 1.0 })
        .collect();
    let statistics = Statistics::of(&fit_curve(&data, &[0.0, 0.0], line).unwrap()).unwrap();
    assert_near(statistics.estimates[0].value, 3.0001, 1e-4);
    assert_near(statistics.standard_errors[0], 1.1247, 1e-4);
    assert_near(statistics.standard_errors[1], 0.1179, 1e-4);
    assert_near(statistics.estimates[1].high, 0.5001 + 2.2622 * 0.1179, 1e-3);
}

#[test]
fn weights_pull_the_fit() {
    let data = [(1.0, 1.0), (4.0, 3.0)].map(|(y, weight)| Observation { x: (), y, weight });
    let constant = |_: &(), parameters: &[f64], gradient: &mut [f64]| {
        gradient[0] = 1.0;
        parameters[0]
    };
    assert_near(
        fit_curve(&data, &[0.0], constant).unwrap().parameters[0],
        3.25,
        1e-12,
    );
}

#[test]
fn points_at_one_x_determine_no_slope() {
    let data = [1.0, 1.1, 0.9, 1.0].map(|y| Observation {
        x: 5.0,
        y,
        weight: 1.0,
    });
    assert_eq!(
        fit_curve(&data, &[0.0, 1.0], line).unwrap_err(),
        SolveError::RankDeficient
    );
}

type C = Complex<f64>;

fn nist_model(name: &str, b: &[C], xs: &[f64]) -> C {
    let x = C::from(xs[0]);
    let polynomial = |terms: &[C]| {
        terms
            .iter()
            .rev()
            .fold(C::from(0.0), |sum, term| sum * x + term)
    };
    let decay = |size: C, rate: C| size * (-rate * x).exp();
    let bell = |size: C, middle: C, width: C| size * (-((x - middle) / width).powi(2)).exp();
    let wave = |period: C, cosine: C, sine: C| {
        cosine * (2.0 * PI * x / period).cos() + sine * (2.0 * PI * x / period).sin()
    };
    match name {
        "Bennett5" => b[0] * (b[1] + x).powc(-1.0 / b[2]),
        "BoxBOD" | "Misra1a" => b[0] - decay(b[0], b[1]),
        "Chwirut1" | "Chwirut2" => (-b[0] * x).exp() / (b[1] + b[2] * x),
        "DanWood" => b[0] * x.powc(b[1]),
        "ENSO" => {
            b[0] + wave(12.0.into(), b[1], b[2]) + wave(b[3], b[4], b[5]) + wave(b[6], b[7], b[8])
        }
        "Eckerle4" => bell(b[0] / b[1], b[2], b[1] * 2_f64.sqrt()),
        "Gauss1" | "Gauss2" | "Gauss3" => {
            decay(b[0], b[1]) + bell(b[2], b[3], b[4]) + bell(b[5], b[6], b[7])
        }
        "Hahn1" | "Thurber" => polynomial(&b[..4]) / (1.0 + x * polynomial(&b[4..])),
        "Kirby2" => polynomial(&b[..3]) / (1.0 + x * polynomial(&b[3..])),
        "Lanczos1" | "Lanczos2" | "Lanczos3" => {
            decay(b[0], b[1]) + decay(b[2], b[3]) + decay(b[4], b[5])
        }
        "MGH09" => b[0] * (x * x + x * b[1]) / (x * x + x * b[2] + b[3]),
        "MGH10" => b[0] * (b[1] / (x + b[2])).exp(),
        "MGH17" => b[0] + decay(b[1], b[3]) + decay(b[2], b[4]),
        "Misra1b" => b[0] * (1.0 - (1.0 + b[1] * x / 2.0).powi(-2)),
        "Misra1c" => b[0] * (1.0 - (1.0 + 2.0 * b[1] * x).powf(-0.5)),
        "Misra1d" => b[0] * b[1] * x / (1.0 + b[1] * x),
        "Nelson" => b[0] - b[1] * x * (-b[2] * xs[1]).exp(),
        "Rat42" => b[0] / (1.0 + (b[1] - b[2] * x).exp()),
        "Rat43" => b[0] / (1.0 + (b[1] - b[2] * x).exp()).powc(1.0 / b[3]),
        "Roszman1" => {
            // The library's complex arctangent would lose the tiny imaginary step.
            let z = b[2] / (x - b[3]);
            b[0] - b[1] * x - C::new(z.re.atan(), z.im / (1.0 + z.re * z.re)) / PI
        }
        _ => panic!("{name} is no NIST problem"),
    }
}

#[test]
#[ignore = "needs the reference data"]
fn shared_nist_problems_reach_four_digits() {
    const STEP: f64 = 1e-60;
    let (mut cases, mut missed) = (0, Vec::new());
    for path in fs::read_dir(shared("nist"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        let (name, text) = (
            path.file_stem().unwrap().to_str().unwrap(),
            fs::read_to_string(&path).unwrap(),
        );
        let numbers = |line: &str| {
            line.split_whitespace()
                .filter_map(|word| word.parse().ok())
                .collect::<Vec<f64>>()
        };
        // Two starts, the certified value and its standard deviation.
        let table: Vec<_> = text
            .lines()
            .skip(40)
            .map(numbers)
            .take_while(|row| row.len() == 4)
            .collect();
        let observation = |row: Vec<f64>| Observation {
            y: if name == "Nelson" {
                row[0].ln()
            } else {
                row[0]
            },
            x: row[1..].to_vec(),
            weight: 1.0,
        };
        let data: Vec<_> = text
            .lines()
            .skip(60)
            .map(numbers)
            .filter(|row| !row.is_empty())
            .map(observation)
            .collect();
        // A step along the imaginary axis gives derivatives that are exact to rounding.
        let model = |x: &Vec<f64>, parameters: &[f64], gradient: &mut [f64]| {
            let stepped = |moved| {
                parameters
                    .iter()
                    .enumerate()
                    .map(|(at, &b)| C::new(b, if at == moved { STEP } else { 0.0 }))
                    .collect::<Vec<_>>()
            };
            (0..parameters.len())
                .for_each(|at| gradient[at] = nist_model(name, &stepped(at), x).im / STEP);
            nist_model(name, &stepped(usize::MAX), x).re
        };
        for start in [0, 1] {
            cases += 1;
            let solution = fit_curve(
                &data,
                &table.iter().map(|row| row[start]).collect::<Vec<_>>(),
                model,
            )
            .ok();
            let certified = |found: &[f64]| {
                found
                    .iter()
                    .zip(&table)
                    .all(|(found, row)| (found / row[2] - 1.0).abs() < 1e-4)
            };
            let Some(solution) = solution.filter(|solution| certified(&solution.parameters)) else {
                missed.push(format!("{name} from start {}", start + 1));
                continue;
            };
            // Lanczos1's residuals are at the limit of double precision, which leaves its errors two or three digits.
            let tolerance = if name == "Lanczos1" { 1e-2 } else { 1e-4 };
            for (error, row) in Statistics::of(&solution)
                .unwrap()
                .standard_errors
                .iter()
                .zip(&table)
            {
                assert!(
                    (error / row[3] - 1.0).abs() < tolerance,
                    "{name}: standard error {error}, certified {}",
                    row[3]
                );
            }
        }
    }
    println!(
        "{} of {cases} cases; missed: {missed:?}",
        cases - missed.len()
    );
    assert!(cases == 54 && missed.is_empty());
}
