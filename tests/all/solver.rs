//! The solver, against NIST's certified nonlinear regressions and against problems with no answer.

use std::{f64::consts::PI, fs};

use nalgebra::Complex;
use tamefit::model::OwnModel;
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

/// One of NIST's problems.
struct Certified {
    name: String,
    /// For each parameter: two starts, the certified value and its standard deviation.
    table: Vec<Vec<f64>>,
    data: Vec<Observation<Vec<f64>>>,
}

impl Certified {
    fn all() -> Vec<Self> {
        let paths = fs::read_dir(shared("nist"))
            .unwrap()
            .map(|entry| entry.unwrap().path());
        paths
            .map(|path| {
                Self::read(
                    path.file_stem().unwrap().to_str().unwrap(),
                    &fs::read_to_string(&path).unwrap(),
                )
            })
            .collect()
    }

    fn read(name: &str, text: &str) -> Self {
        let numbers = |line: &str| {
            line.split_whitespace()
                .filter_map(|word| word.parse().ok())
                .collect::<Vec<f64>>()
        };
        let observation = |row: Vec<f64>| Observation {
            y: if name == "Nelson" {
                row[0].ln()
            } else {
                row[0]
            },
            x: row[1..].to_vec(),
            weight: 1.0,
        };
        Self {
            name: name.to_owned(),
            table: text
                .lines()
                .skip(40)
                .map(numbers)
                .take_while(|row| row.len() == 4)
                .collect(),
            data: text
                .lines()
                .skip(60)
                .map(numbers)
                .filter(|row| !row.is_empty())
                .map(observation)
                .collect(),
        }
    }

    /// Solves it from both starts, to four digits in each parameter and its standard error.
    fn assert_solved(&self, model: impl Fn(&Vec<f64>, &[f64], &mut [f64]) -> f64 + Copy) {
        // Lanczos1's residuals are at the limit of double precision, which leaves its errors two or three digits.
        let error_tolerance = if self.name == "Lanczos1" { 1e-2 } else { 1e-4 };
        for start in [0, 1] {
            println!("{} from start {}", self.name, start + 1);
            let start: Vec<f64> = self.table.iter().map(|row| row[start]).collect();
            let solution = fit_curve(&self.data, &start, model).unwrap();
            let errors = Statistics::of(&solution).unwrap().standard_errors;
            for (slot, row) in self.table.iter().enumerate() {
                assert_near(solution.parameters[slot] / row[2], 1.0, 1e-4);
                assert_near(errors[slot] / row[3], 1.0, error_tolerance);
            }
        }
    }
}

#[test]
#[ignore = "needs the reference data"]
fn shared_nist_problems_reach_four_digits() {
    const STEP: f64 = 1e-60;
    let problems = Certified::all();
    assert_eq!(problems.len(), 27);
    for problem in &problems {
        // A step along the imaginary axis gives derivatives that are exact to rounding.
        problem.assert_solved(|x, parameters, gradient| {
            let stepped = |moved| {
                parameters
                    .iter()
                    .enumerate()
                    .map(|(at, &b)| C::new(b, if at == moved { STEP } else { 0.0 }))
                    .collect::<Vec<_>>()
            };
            (0..parameters.len())
                .for_each(|at| gradient[at] = nist_model(&problem.name, &stepped(at), x).im / STEP);
            nist_model(&problem.name, &stepped(usize::MAX), x).re
        });
    }
}

#[test]
#[ignore = "needs the reference data"]
fn shared_nist_problems_typed_as_text_reach_four_digits() {
    let mut problems = Certified::all();
    problems.retain(|problem| problem.table.len() <= 6 && problem.name != "Nelson");
    assert_eq!(problems.len(), 20);
    for mut problem in problems {
        let text = match problem.name.as_str() {
            "Bennett5" => "b1 * (b2 + x)^(-1 / b3)",
            "BoxBOD" | "Misra1a" => "b1 * (1 - exp(-b2 * x))",
            "Chwirut1" | "Chwirut2" => "exp(-b1 * x) / (b2 + b3 * x)",
            "DanWood" => "b1 * x**b2",
            "Eckerle4" => "(b1 / b2) * exp(-0.5 * ((x - b3) / b2)^2)",
            "Kirby2" => "(b1 + b2 * x + b3 * x^2) / (1 + b4 * x + b5 * x^2)",
            "Lanczos1" | "Lanczos2" | "Lanczos3" => {
                "b1 * exp(-b2 * x) + b3 * exp(-b4 * x) + b5 * exp(-b6 * x)"
            }
            "MGH09" => "b1 * (x^2 + x * b2) / (x^2 + x * b3 + b4)",
            "MGH10" => "b1 * exp(b2 / (x + b3))",
            "MGH17" => "b1 + b2 * exp(-x * b4) + b3 * exp(-x * b5)",
            "Misra1b" => "b1 * (1 - (1 + b2 * x / 2)^-2)",
            "Misra1c" => "b1 * (1 - (1 + 2 * b2 * x)^-.5)",
            "Misra1d" => "b1 * b2 * x * (1 + b2 * x)^-1",
            "Rat42" => "b1 / (1 + exp(b2 - b3 * x))",
            "Rat43" => "b1 / (1 + exp(b2 - b3 * x))^(1 / b4)",
            "Roszman1" => "b1 - b2 * x - atan(b3 / (x - b4)) / pi",
            other => panic!("{other} has no text"),
        };
        let model: OwnModel = format!("nist: {text}").parse().unwrap();
        let expression = &model.formula.expression;
        let certified_row =
            |name: &String| problem.table[name[1..].parse::<usize>().unwrap() - 1].clone();
        problem.table = expression.parameters.iter().map(certified_row).collect();
        problem.assert_solved(|x, parameters, gradient| {
            expression.with_slopes(x, parameters, gradient)
        });
    }
}
