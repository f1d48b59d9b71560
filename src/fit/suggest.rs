//! What to measure next: the few torpor readings that would teach the most.
//!
//! While timed readings haven't chosen among the curves, the first six are of one species: two each
//! at a low, a high and a middle level. That shows a shape which no server rate or single slip could.
//! Each further reading is the one that most shrinks the curve's error.

use serde::Serialize;

use super::candidates::KnownCurves;
use super::design::Design;
use super::noise::REACTION_SECONDS;
use super::quantities::{Torpor, fall_variance};
use super::{Noise, Outcome, Quantity, Question};
use crate::calculator::Calculator;
use crate::error::{Error, Result};
use crate::game::{Catalog, Creature, Game, Level, Multiplier, Rules};
use crate::measurement::{Fall, Origin};
use crate::model::{Curve, Size};

const LONGEST_SECONDS: f64 = 300.0;
/// The share of its torpor that a creature may lose during a reading.
const USABLE_TORPOR: f64 = 0.8;
/// Reaction time and lag to plan for until timed rows show the player's own.
const TYPICAL_NOISE: Noise = Noise {
    reaction_seconds: REACTION_SECONDS,
    lag: 0.002,
};
/// The levels that choose among the curves, each as a share of the way from the lowest to the highest.
const DECIDING_LEVELS: [f64; 6] = [0.0, 1.0, 0.0, 1.0, 0.25, 0.25];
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
    /// The open question that they would settle, if there is one.
    #[serde(skip)]
    pub purpose: Option<Question>,
    /// The curve's likely relative error now, by timed readings alone.
    pub error_now: f64,
    /// The readings.
    pub suggestions: Vec<Suggestion>,
    /// The other open questions.
    #[serde(skip)]
    pub also: Vec<Question>,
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
    if input.torpor_drain.get() == 0.0 {
        return Err(Error::new(
            "there is nothing to time at a torpor drain of 0",
            "Measure on a server where torpor falls",
        ));
    }
    let mut calculator = Calculator::new(game, &outcome.constants);
    calculator.rates.torpor_drain = input.torpor_drain;
    let levels = levels_met(input.max_level.get());
    let noise = fit
        .noise
        .filter(|_| fit.precision.len() >= 5)
        .unwrap_or(TYPICAL_NOISE);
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

    let mut also = outcome.questions(game);
    let is_about_curve = |question: &mut Question| {
        matches!(
            question,
            Question::SaveCurveInPlay | Question::PublishedCurve
        )
    };
    let purpose = also.extract_if(.., is_about_curve).next();
    let known = KnownCurves::in_force::<Torpor>(&outcome.constants, game);
    let mut rivals: Vec<Curve<Size>> = Vec::new();
    for curve in if purpose.is_some() {
        known.all().collect()
    } else {
        outcome.constants.of(game).torpor.curves()
    } {
        if rivals.iter().all(|listed| listed.name() != curve.name()) {
            rivals.push(curve);
        }
    }

    let mut design = Design::new(&levels, &fit.precision);
    let error_now = design.error();
    let mut suggestions = Vec::new();
    for number in 0..input.count {
        let error_with = |option: &Possible| design.with(option.level, option.weight).error();
        let chosen = match DECIDING_LEVELS.get(number).filter(|_| purpose.is_some()) {
            Some(share) => &options[(share * (options.len() - 1) as f64) as usize],
            None => options
                .iter()
                .min_by(|a, b| error_with(a).total_cmp(&error_with(b)))
                .unwrap_or(&options[0]),
        };
        design = design.with(chosen.level, chosen.weight);
        let drain = calculator
            .drain(creature, chosen.level)
            .map_or(0.0, |drain| drain.per_second);
        let size = Size::new(chosen.level, creature.torpor_gain);
        let predict = |curve: &Curve<Size>| {
            let drain = drain * curve.at(&size) / outcome.constants.of(game).torpor.curve.at(&size);
            Prediction {
                model: curve.name(),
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
        purpose,
        error_now,
        suggestions,
        also,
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
    noise: Noise,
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
    let variance = fall_variance(&fall, Origin::Player)
        * (noise.reaction_seconds / REACTION_SECONDS).powi(2)
        + noise.lag.powi(2);
    Some(Possible {
        level,
        seconds,
        weight: variance.recip(),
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
            .constants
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
