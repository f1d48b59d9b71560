//! What to measure next: the few torpor readings that would teach the most.
//!
//! While timed readings haven't chosen among the curves, a low and a high level of one species come
//! first. Then each reading is the one that most shrinks the `power` curve's error over the levels
//! that players meet.

use nalgebra::{Matrix2, Vector2};
use serde::Serialize;

use super::measured::Candidate;
use super::study::{CLEAR_LEAD, PARAMETER_COST};
use super::{Outcome, Quantity, QuantityFit, fall_noise};
use crate::calculator::Calculator;
use crate::error::{Error, Result};
use crate::game::{Catalog, Creature, Game, Level, Multiplier, Rules};
use crate::measurement::{Fall, Origin};
use crate::model::{Curve, Evidence, Predictor, Size};
use crate::solver::Sizes;

const LONGEST_SECONDS: f64 = 300.0;
/// The share of its torpor that a creature may lose during a reading.
const USABLE_TORPOR: f64 = 0.8;
/// Reaction time and lag to plan for until timed rows show the player's own.
const TYPICAL_NOISE: Sizes = [0.3, 0.002];
/// How far the exponent and the log of the coefficient may lie from the published ones, before any reading.
const PRIOR_DEVIATIONS: [f64; 2] = [0.1, 0.5];
/// Wild levels come in this many equal steps, up to the highest on a server.
const LEVELS: usize = 30;

/// What the player can measure.
#[derive(Debug, Clone)]
pub struct AdviceInput<'a> {
    /// How many readings to advise.
    pub count: usize,
    /// The species to use; if `None`, an easy one is picked.
    pub creature: Option<&'a Creature>,
    /// The highest wild level on the player's server.
    pub max_level: Level,
    /// The server's multiplier on torpor drain.
    pub torpor_drain: Multiplier,
}

/// The readings worth taking, the best first.
#[derive(Debug, Clone, Serialize)]
pub struct Advice {
    /// The game.
    pub game: Game,
    /// What they are for.
    pub purpose: String,
    /// The curve's likely relative error now, by timed readings alone.
    pub error_now: f64,
    /// The readings.
    pub suggestions: Vec<Suggestion>,
    /// Other measurements that would help.
    pub also: Vec<String>,
}

/// One reading to take.
#[derive(Debug, Clone, Serialize)]
pub struct Suggestion {
    /// The species.
    pub creature: String,
    /// Its wild level.
    pub level: u32,
    /// How long to time it.
    pub seconds: f64,
    /// What each curve still in the running predicts.
    pub predictions: Vec<Prediction>,
    /// The curve's likely relative error after this reading and those before it.
    pub error_after: f64,
}

/// What one curve says that a reading will show.
#[derive(Debug, Clone, Serialize)]
pub struct Prediction {
    /// The curve's name.
    pub model: &'static str,
    /// Torpor lost per second.
    pub drain: f64,
    /// Torpor lost in the suggested time.
    pub drop: f64,
}

/// A reading that could be taken.
struct Possible {
    level: f64,
    seconds: f64,
    weight: f64,
}

impl Default for AdviceInput<'_> {
    fn default() -> Self {
        let max_level = Level::new(150).expect("150 is a level");
        Self {
            count: 4,
            creature: None,
            max_level,
            torpor_drain: Multiplier::ONE,
        }
    }
}

/// Advises on the next torpor readings for the catalog's game.
pub fn suggest(outcome: &Outcome, catalog: &Catalog, input: &AdviceInput) -> Result<Advice> {
    let game = catalog.game();
    let fit = outcome.of(game, Quantity::Torpor);
    let mut calculator = Calculator::new(game, &outcome.constants);
    calculator.rates.torpor_drain = input.torpor_drain;
    let levels = levels_met(input.max_level.get());
    let noise = fit
        .noise
        .filter(|_| fit.precision.len() >= 5)
        .map_or(TYPICAL_NOISE, |noise| [noise.reaction_seconds, noise.lag]);
    let options = |creature| {
        levels
            .iter()
            .map(|&level| option(&calculator, creature, level, noise))
            .collect::<Option<Vec<_>>>()
    };
    let creature = input
        .creature
        .or_else(|| easiest(catalog, outcome, options));
    let (creature, options) = creature
        .and_then(|creature| Some((creature, options(creature)?)))
        .ok_or_else(|| {
            Error::new(
                "that creature's drain isn't known, so its readings can't test the curve",
                "Name another, or none",
            )
        })?;

    let undecided = matches!(fit.evidence, Evidence::None | Evidence::Save);
    let rivals = rivals(fit, outcome);
    let mut design = Design::new(&levels, &fit.precision);
    let error_now = design.error();
    let mut suggestions = Vec::new();
    for number in 0..input.count {
        let chosen = match number {
            0 if undecided => &options[0],
            1 if undecided => &options[options.len() - 1],
            _ => options
                .iter()
                .min_by(|a, b| design.with(a).error().total_cmp(&design.with(b).error()))
                .unwrap_or(&options[0]),
        };
        design = design.with(chosen);
        let drain = calculator
            .drain(creature, chosen.level)
            .map_or(0.0, |drain| drain.per_second);
        let size = Size::new(chosen.level, creature.torpor_gain);
        let predict = |curve: &Curve<Size>| {
            let drain = drain * curve.at(&size) / outcome.constants.of(game).torpor.curve.at(&size);
            Prediction {
                model: curve.formula.name,
                drain,
                drop: drain * chosen.seconds,
            }
        };
        suggestions.push(Suggestion {
            creature: creature.name.clone(),
            level: chosen.level as u32,
            seconds: chosen.seconds,
            predictions: rivals.iter().map(predict).collect(),
            error_after: design.error(),
        });
    }
    Ok(Advice {
        game,
        purpose: purpose(fit),
        error_now,
        suggestions,
        also: other_advice(outcome, game),
    })
}

fn levels_met(max_level: f64) -> Vec<f64> {
    let mut levels: Vec<f64> = (1..=LEVELS)
        .map(|step| (max_level * step as f64 / LEVELS as f64).round().max(1.0))
        .collect();
    levels.dedup();
    levels
}

fn option(
    calculator: &Calculator,
    creature: &Creature,
    level: f64,
    noise: Sizes,
) -> Option<Possible> {
    let drain = calculator
        .drain(creature, level)
        .filter(|drain| drain.per_second > 0.0)?;
    let seconds = (USABLE_TORPOR * creature.max_torpor(level) / drain.fastest())
        .clamp(1.0, LONGEST_SECONDS)
        .floor();
    let (per_second, drop) = (drain.per_second, (drain.per_second * seconds) as f32);
    let fall = Fall {
        level,
        per_second,
        multiplier: Multiplier::ONE,
        start: drop,
        drop,
    };
    Some(Possible {
        level,
        seconds,
        weight: fall_noise(&fall, Origin::Player, per_second)
            .variance(noise)
            .recip(),
    })
}

/// Of the long-known species that give nearly the most precise readings, the quickest to knock out
/// among the plant-eaters that are neither armored nor frail.
fn easiest<'c>(
    catalog: &'c Catalog,
    outcome: &Outcome,
    options: impl Fn(&'c Creature) -> Option<Vec<Possible>>,
) -> Option<&'c Creature> {
    let ordinary = |creature: &&Creature| {
        let refitted = outcome
            .figures
            .iter()
            .any(|figure| figure.owner() == creature.name);
        creature.knockout
            && creature.rules == Rules::Usual
            && creature.resistances_known()
            && !refitted
    };
    let weakest = |creature| {
        Some((
            creature,
            options(creature)?
                .iter()
                .map(|option| option.weight)
                .reduce(f64::min)?,
        ))
    };
    let rated: Vec<(&Creature, f64)> = catalog
        .creatures()
        .iter()
        .filter(ordinary)
        .filter_map(weakest)
        .collect();
    let best = rated.iter().map(|(_, weight)| *weight).fold(0.0, f64::max);
    let precise = rated
        .into_iter()
        .filter(|(_, weight)| *weight >= 0.85 * best)
        .map(|(creature, _)| creature);
    let easy = |creature: &&Creature| {
        let armored = creature.zones.iter().any(|(_, factor)| factor < 1.0);
        creature.find_food("Berries").is_ok() && !armored && creature.health >= creature.torpor
    };
    precise.min_by(|a, b| easy(b).cmp(&easy(a)).then(a.torpor.total_cmp(&b.torpor)))
}

/// The adopted curve, and those that timed readings haven't ruled out.
fn rivals(fit: &QuantityFit, outcome: &Outcome) -> Vec<Curve<Size>> {
    let mut rivals = vec![outcome.constants.of(fit.game).torpor.curve];
    if matches!(fit.evidence, Evidence::None | Evidence::Save) {
        rivals.push(Curve::published());
        rivals.extend(&outcome.constants.of(fit.game).torpor.rivals);
        rivals.extend(Game::ALL.map(|game| outcome.constants.of(game).torpor.curve));
    } else if fit.compared_on == Some(Origin::Player) {
        let top = fit
            .models
            .iter()
            .filter_map(|model| model.score)
            .fold(0.0, f64::max);
        for (model, formula) in fit.models.iter().zip(Size::FORMULAS) {
            let in_the_running = model
                .score
                .is_some_and(|score| score > top - CLEAR_LEAD + PARAMETER_COST / 2.0);
            let values = formula
                .parameters
                .iter()
                .map(|parameter| model.parameters[parameter.name].value);
            rivals
                .extend(in_the_running.then(|| Curve::exact(formula, &values.collect::<Vec<_>>())));
        }
    }
    let mut names = Vec::new();
    rivals.retain(|curve| {
        !names.contains(&curve.formula.name) && {
            names.push(curve.formula.name);
            true
        }
    });
    rivals
}

fn purpose(fit: &QuantityFit) -> String {
    let game = fit.game;
    match fit.evidence {
        Evidence::Save => format!(
            "{game}'s torpor curve comes from save files of tamed creatures. Time one wild species at a low and a high \
             level, and the next fit will confirm it or overturn it."
        ),
        Evidence::None => format!(
            "Nothing tests {game}'s torpor curve yet. Time one wild species at low and high levels; with three \
             readings or more, the next fit will keep the published curve or replace it."
        ),
        _ => format!(
            "Timed readings have chosen {game}'s torpor curve. These would sharpen it the most."
        ),
    }
}

fn other_advice(outcome: &Outcome, game: Game) -> Vec<String> {
    let feeding = &outcome.of(game, Quantity::Effectiveness).picture.marks;
    let poor_meal = feeding.iter().all(|mark| mark.y > 80.0).then_some(
        "Tame something on raw meat or berries, and log its effectiveness: no reading is below 80%, which is where the \
         effectiveness models part.",
    );
    let kibble = !outcome
        .figures
        .iter()
        .any(|figure| figure.game == game && figure.food.is_some());
    let kibble = kibble.then_some(
        "Time three kibble tames without starving, and log their seconds: sources disagree on kibble's food value.",
    );
    [poor_meal, kibble]
        .into_iter()
        .flatten()
        .map(str::to_owned)
        .collect()
}

/// What a set of readings tells about the `power` curve's two parameters.
#[derive(Clone, Copy)]
struct Design {
    information: Matrix2<f64>,
    /// The mean, over the levels that matter, of the product of the curve's slopes.
    interest: Matrix2<f64>,
}

impl Design {
    fn new(levels: &[f64], readings: &[(f64, f64)]) -> Self {
        let prior = Matrix2::from_diagonal(
            &Vector2::from(PRIOR_DEVIATIONS).map(|deviation| deviation.powi(-2)),
        );
        Self {
            information: readings.iter().fold(prior, |sum, &(level, weight)| {
                sum + Self::slopes_squared(level) * weight
            }),
            interest: levels
                .iter()
                .map(|&level| Self::slopes_squared(level))
                .sum::<Matrix2<f64>>()
                / levels.len() as f64,
        }
    }

    fn slopes_squared(level: f64) -> Matrix2<f64> {
        let power = Candidate::free(&Size::FORMULAS[1]);
        let slopes = power
            .tangent(&Size::usual(level), &power.start(), 0.0)
            .slopes
            .xy();
        slopes * slopes.transpose()
    }

    fn with(self, reading: &Possible) -> Self {
        Self {
            information: self.information + Self::slopes_squared(reading.level) * reading.weight,
            ..self
        }
    }

    /// The root mean square of the curve's relative standard error.
    fn error(&self) -> f64 {
        self.information.try_inverse().map_or(0.0, |covariance| {
            (covariance * self.interest).trace().max(0.0).sqrt()
        })
    }
}
