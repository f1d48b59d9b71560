//! Figures of single creatures and foods, where the game data lacks them or the rows contradict it.

use super::SetAside;
use super::measured::{Measured, Steady, significant};
use super::sample::Sample;
use super::study::{Fit, Study};
use crate::game::Game;
use crate::measurement::Measurements;
use crate::model::{Figure, FigureKind};

impl<X: Measured> Study<'_, X> {
    /// The figures that `fit` left free.
    pub fn figures(&self, game: Game, fit: &Fit) -> Vec<Figure> {
        let Ok(fit) = fit else { return Vec::new() };
        let (kind, subjects) = (self.sample.figure, &self.sample.subjects);
        let offsets: Vec<_> = (0..subjects.len())
            .filter_map(|subject| Some((subject, fit.offset(subject)?)))
            .collect();
        let kept = if offsets.is_empty() {
            Vec::new()
        } else {
            self.sample
                .count_by_subject(|reading, _| !reading.set_aside)
        };
        let figure = |(index, offset): (usize, crate::solver::Estimate)| {
            let (subject, of_food) = (subjects[index], kind == FigureKind::FoodValue);
            let estimate = offset
                .map(|offset| significant(subject.nominal() * offset.clamp(-30.0, 30.0).exp(), 8));
            Figure {
                game,
                creature: (!of_food).then(|| subject.name.to_owned()),
                food: of_food.then(|| subject.name.to_owned()),
                figure: kind,
                value: estimate.value,
                low: estimate.low,
                high: estimate.high,
                replaces: subject.game_data,
                rows: kept[index].0,
            }
        };
        offsets.into_iter().map(figure).collect()
    }
}

/// Fits figures that depend on no curve, and lists the rows set aside on the way.
pub(super) fn steady(
    game: Game,
    sample: Sample<Steady>,
    all: &Measurements,
) -> (Vec<Figure>, Vec<SetAside>) {
    let Some(study) = Study::of(sample, None) else {
        return Default::default();
    };
    let mut figures = study.figures(game, &study.fits[0]);
    // Figures that are all off by one factor point to the server's rates, which `check` will name.
    let factors: Vec<f64> = figures
        .iter()
        .filter_map(|figure| Some(figure.value / figure.replaces?))
        .collect();
    let measured = study
        .sample
        .subjects
        .iter()
        .filter(|subject| subject.is_known())
        .count();
    if factors.len() > 1
        && 2 * factors.len() > measured
        && factors.iter().all(|f| (f / factors[0]).ln().abs() < 0.03)
    {
        figures.retain(|figure| figure.replaces.is_none());
    }
    (figures, study.set_aside(all))
}
