//! What the calculator takes from a game's save rows and its players' readings.
//!
//! The save rows are held against the published curve, and players' readings against whatever stands
//! after that. Save rows are far more precise, but players measure the very thing that the calculator
//! predicts. So the two are never pooled, and the players have the last word.

use super::assessment::Assessment;
use super::outcome::{ModelFit, QuantityFit, Unfitted, Verdict};
use super::plot_data::PlotData;
use super::quantities::{Curved, Quantity};
use super::selection::Decision;
use super::significant;
use crate::game::Game;
use crate::measurement::Origin;
use crate::model::{Adopted, Curve, Evidence, Predictor, Support};

/// Levels within this factor, or this many levels, of a reading have one near them.
const NEAR_FACTOR: f64 = 1.2;
const NEAR_LEVELS: f64 = 5.0;

/// The assessments of one game and quantity.
pub(super) struct Testimony<X: 'static> {
    pub save: Option<Assessment<X>>,
    pub player: Option<Assessment<X>>,
}

impl<X: Predictor> Testimony<X> {
    fn both(&self) -> impl DoubleEndedIterator<Item = (Origin, &Assessment<X>)> {
        let save = self.save.iter().map(|save| (Origin::Save, save));
        save.chain(self.player.iter().map(|player| (Origin::Player, player)))
    }

    /// The curve that stands.
    pub fn curve(&self) -> Curve<X> {
        self.both()
            .next_back()
            .map_or(Curve::published(), |(_, last)| last.curve)
    }

    /// The rows that the curve's parameters come from, if they come from any.
    pub fn fitted_on(&self) -> Option<(Origin, &Assessment<X>)> {
        self.both()
            .find(|(_, rows)| rows.is_fitted && rows.curve == self.curve())
    }

    fn evidence(&self) -> Evidence {
        let save = self.save.as_ref().filter(|save| save.is_tested);
        let player = self.player.as_ref().filter(|player| player.is_tested);
        match (save, player) {
            (None, None) => Evidence::None,
            (Some(_), None) => Evidence::Save,
            (None, Some(_)) => Evidence::Player,
            (Some(save), Some(player)) if save.curve == player.curve => Evidence::Confirmed,
            (Some(_), Some(_)) => Evidence::Conflict,
        }
    }

    pub fn adopted(&self) -> Adopted<X> {
        let (curve, evidence) = (self.curve(), self.evidence());
        let of_save = self.save.iter().flat_map(|save| &save.rivals).copied();
        let of_player = self
            .player
            .iter()
            .flat_map(|player| &player.rivals)
            .copied();
        let mut rivals: Vec<Curve<X>> = match evidence {
            Evidence::None => Vec::new(),
            Evidence::Save => of_save.chain([Curve::published()]).collect(),
            Evidence::Confirmed => of_save.collect(),
            Evidence::Player | Evidence::Conflict => of_player.collect(),
        };
        let challenger = self.player.as_ref().and_then(|player| player.challenger);
        let overruled = self
            .save
            .as_ref()
            .filter(|_| evidence == Evidence::Conflict)
            .map(|save| save.curve);
        for known in challenger.into_iter().chain(overruled) {
            rivals.retain(|rival| *rival != known);
            rivals.push(known);
        }
        rivals.retain(|rival| *rival != curve);

        let trusted = self
            .both()
            .filter(|&(origin, _)| evidence != Evidence::Conflict || origin == Origin::Player);
        let mut support = support(trusted.map(|(_, rows)| rows).collect());
        support.evidence = evidence;
        if let Some((model, _)) = self.fitted_on().and_then(|(_, rows)| {
            rows.models
                .iter()
                .find(|(model, _)| model.name == curve.name())
        }) {
            support.rmse = model.rmse;
            support.cv_rmse = model.cv_rmse;
        }
        Adopted {
            curve,
            support,
            rivals,
        }
    }

    /// The rows whose table of models is shown: players', once they are enough to compare models on.
    fn shown(&self) -> Option<(Origin, &Assessment<X>)> {
        let has_enough = |rows: &Assessment<X>| {
            !matches!(rows.decision, Decision::TooFew { .. } | Decision::OnePlace)
        };
        self.both()
            .rfind(|(_, rows)| has_enough(rows))
            .or(self.both().next_back())
    }

    fn verdict(&self) -> Option<Verdict> {
        let save_curve = self
            .save
            .as_ref()
            .filter(|save| save.is_tested)?
            .curve
            .name();
        let readings = self.player.as_ref()?.readings;
        Some(match self.evidence() {
            Evidence::Confirmed => Verdict::Confirmed {
                readings,
                save_curve,
            },
            Evidence::Conflict => Verdict::Conflict {
                readings,
                save_curve,
            },
            _ => Verdict::Unsettled {
                readings,
                save_curve,
            },
        })
    }

    pub fn summary<Q: Curved<X = X>>(&self, game: Game, rows: usize) -> QuantityFit {
        let shown = self.shown().map(|(_, rows)| rows);
        let unfitted = || {
            X::formulas()
                .iter()
                .map(|formula| (ModelFit::unfitted(formula, Unfitted::NoRows), None))
                .collect()
        };
        let models: Vec<(ModelFit, Option<Curve<X>>)> =
            shown.map_or_else(unfitted, |rows| rows.models.clone());
        let marks = self
            .both()
            .flat_map(|(_, rows)| &rows.marks)
            .cloned()
            .collect();
        let curves: Vec<Option<Curve<X>>> = models.iter().map(|(_, curve)| *curve).collect();
        let is_torpor = Q::QUANTITY == Quantity::Torpor;
        let timed = self.player.as_ref().filter(|_| is_torpor);
        QuantityFit {
            game,
            quantity: Q::QUANTITY,
            rows,
            rows_compared: shown.map_or(0, |rows| rows.coverage.rows_compared),
            compared_on: self.shown().map(|(origin, _)| origin),
            adopted: self.curve().name(),
            standing: shown
                .map_or(Curve::published(), |rows| rows.standing)
                .name(),
            decision: shown.map_or(Decision::NoRows, |rows| rows.decision),
            evidence: self.evidence(),
            verdict: self.verdict(),
            linearized_slope: curves[1]
                .filter(|_| is_torpor)
                .map(|power| linearized_slope::<Q>(&power)),
            models: models.into_iter().map(|(model, _)| model).collect(),
            noise: timed.map(|rows| rows.noise),
            lowest: self
                .both()
                .filter_map(|(_, rows)| rows.coverage.lowest)
                .reduce(f64::min),
            plot: PlotData::new::<Q>(marks, &curves, &self.curve()),
            precision: timed.map_or(Vec::new(), |rows| rows.coverage.levels.clone()),
        }
    }
}

/// How many rows there are, and which levels have one near them.
fn support<X>(assessments: Vec<&Assessment<X>>) -> Support {
    let readings = assessments.iter().flat_map(|rows| &rows.coverage.levels);
    let mut levels: Vec<f64> = readings.map(|&(level, _)| level).collect();
    levels.sort_unstable_by(f64::total_cmp);
    let mut covered: Vec<[f64; 2]> = Vec::new();
    for &level in &levels {
        let low = (level / NEAR_FACTOR)
            .min(level - NEAR_LEVELS)
            .max(1.0)
            .round();
        let high = (level * NEAR_FACTOR).max(level + NEAR_LEVELS).round();
        match covered.last_mut() {
            Some([_, end]) if low <= *end + 1.0 => *end = high,
            _ => covered.push([low, high]),
        }
    }
    let to_a_tenth = |level: &f64| (level * 10.0).round() / 10.0;
    Support {
        rows: assessments.iter().map(|rows| rows.coverage.rows).sum(),
        levels: levels
            .first()
            .zip(levels.last())
            .map(|(low, high)| [low, high].map(to_a_tenth)),
        covered,
        ..Support::default()
    }
}

/// The least-squares slope of 1 + slope·L through a curve, over levels 1 to 120.
fn linearized_slope<Q: Curved>(curve: &Curve<Q::X>) -> f64 {
    let levels = (1..=120).map(f64::from);
    let rise: f64 = levels
        .clone()
        .map(|level| level * (curve.at(&Q::usual(level)) - 1.0))
        .sum();
    significant(rise / levels.map(|level| level * level).sum::<f64>(), 8)
}
