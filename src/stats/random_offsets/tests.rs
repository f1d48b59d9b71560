use super::*;

const fn state(deviation: f64, noise_factor: f64) -> State {
    State {
        offset: OffsetPrior {
            mean: 0.0,
            deviation,
        },
        noise_factor,
        scatter: 0.0,
        log_prior: 0.0,
    }
}

const EXACT: State = state(0.0, 1.0);
const SHIFTED: State = state(10.0, 1.0);

/// Works on (group, x, y) with a line through the origin, and a stated deviation of 0.01.
fn with_line<R>(points: &[(usize, f64, f64)], work: impl FnOnce(&Problem) -> R) -> R {
    let data: Vec<Datum> = points
        .iter()
        .map(|&(group, _, y)| Datum::single(group, y, 1e-4))
        .collect();
    let predict = |slope: &[f64]| {
        let tangent = |&(_, x, _): &(usize, f64, f64)| Tangent {
            value: slope[0] * x,
            slopes: Vector::x() * x,
        };
        points.iter().map(tangent).collect()
    };
    let groups = 1 + data.iter().map(|datum| datum.group).max().unwrap();
    work(&Problem {
        data: &data,
        groups,
        predict: &predict,
    })
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() < tolerance,
        "{found} is not {expected}"
    );
}

#[test]
fn one_state_with_no_offset_is_ordinary_least_squares() {
    let points = [(0, 1.0, 2.01), (0, 2.0, 3.98), (0, 2.0, 4.0)];
    let fit = with_line(&points, |problem| problem.fit(&[1.0], &[&[EXACT]])).unwrap();
    // Σxy ÷ Σx², with a standard error of 0.01 ÷ √Σx².
    assert_near(fit.parameters[0], 17.97 / 9.0, 1e-9);
    assert_near(
        fit.estimate(0).high - fit.parameters[0],
        1.959964 * 0.01 / 3.0,
        1e-7,
    );
}

#[test]
fn the_offset_integrates_out_to_a_normal_density() {
    let points = [(0, 0.0, 3.0)];
    let sums = with_line(&points, |problem| problem.group_sums::<1>(&[1.0]));
    let variance: f64 = 100.0001;
    let density = (-4.5 / variance).exp() / (std::f64::consts::TAU * variance).sqrt();
    assert_near(
        sums[0].in_state(&SHIFTED).likelihood.here(),
        density.ln(),
        1e-12,
    );
}

#[test]
fn a_shifted_group_is_told_from_the_others_and_moves_nothing() {
    let line = |group, shift: f64| [1.0, 2.0, 3.0].map(|x| (group, x, 2.0 * x + shift));
    let points = [line(0, 0.0), line(1, 0.7), line(2, 0.0)].concat();
    let states = [&[EXACT, SHIFTED][..]; 3];
    let fit = with_line(&points, |problem| problem.fit(&[2.001], &states)).unwrap();
    let modes: Vec<usize> = fit.groups.iter().map(|group| group.mode).collect();
    assert_eq!(modes, [0, 1, 0]);
    assert_near(fit.parameters[0], 2.0, 1e-6);
    assert_near(fit.groups[1].mean_residual, 0.7, 1e-5);
}

#[test]
fn averaging_over_unknown_noise_gives_students_interval() {
    // Under a log-flat prior on the noise, the mean of five values has t(4)'s interval.
    let points = [0.98, 0.99, 1.0, 1.01, 1.02].map(|y| (0, 1.0, y));
    let states: Vec<State> = (-30..50)
        .map(|step| state(0.0, (0.1 * f64::from(step)).exp()))
        .collect();
    let fit = with_line(&points, |problem| problem.fit(&[1.0], &[&states])).unwrap();
    assert_near(
        fit.estimate(0).high - 1.0,
        2.776445 * 0.00005_f64.sqrt(),
        3e-5,
    );
}

#[test]
fn cauchy_loss_ignores_an_outlier_and_a_shifted_group() {
    let points = [
        (0, 1.0, 2.0),
        (0, 2.0, 4.0),
        (0, 3.0, 6.0),
        (0, 4.0, 80.0),
        (1, 1.0, 5.0),
        (1, 2.0, 7.0),
    ];
    let fit = with_line(&points, |problem| {
        problem.cauchy_fit(&[1.9], &[true; 2], 0.01)
    })
    .unwrap();
    assert_near(fit.parameters[0], 2.0, 1e-3);
    assert_near(fit.offsets[1], 3.0, 1e-2);
    assert_near(fit.residuals[3], 72.0, 1e-2);
}
