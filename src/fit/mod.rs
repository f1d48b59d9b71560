//! From rows to constants: fitting each model, choosing one, and saying what to measure next.
//!
//! For each game and quantity, the rows of each origin become a sample. Its slips are set aside,
//! every model is fitted to the rest, and one is chosen. Players' readings are then set against
//! the `save` rows. `docs/method.md` explains each step.

mod choice;
mod figures;
mod measured;
mod outcome;
mod picture;
mod quantity;
mod rows;
mod sample;
mod scores;
mod slips;
mod stale;
mod standing;
mod study;
mod suggest;
mod yardstick;

pub use outcome::{ModelFit, Noise, Outcome, Quantity, QuantityFit, SetAside};
pub use slips::Slip;
pub use suggest::{Advice, AdviceInput, Suggestion, suggest};

pub(crate) use picture::{Mark, Picture};
pub(crate) use rows::{GENEROUS_STOPWATCH, fall_noise};
pub(crate) use sample::fingerprint_text;

use rayon::prelude::*;

use crate::game::Game;
use crate::measurement::{Measurements, Origin};
use crate::model::{Constants, Figure, GameConstants};

/// Fits every model of both quantities, for both games.
///
/// ```
/// use tamefit::{fit::fit, game::Catalogs, measurement::Measurements};
///
/// let catalogs = Catalogs::bundled();
/// let rows = Measurements::parse("torpor.csv", include_str!("../../measurements/torpor.csv"), &catalogs)?;
/// assert_eq!(fit(&rows).constants.asa.torpor.curve.formula.name, "pool");
/// # Ok::<(), tamefit::Error>(())
/// ```
pub fn fit(measurements: &Measurements) -> Outcome {
    let mut outcome = Outcome {
        fits: Vec::new(),
        figures: Vec::new(),
        set_aside: Vec::new(),
        constants: Constants::default(),
    };
    let games: Vec<_> = Game::ALL
        .par_iter()
        .map(|&game| fit_game(game, measurements))
        .collect();
    for (game, (constants, part)) in Game::ALL.into_iter().zip(games) {
        *outcome.constants.of_mut(game) = constants;
        outcome.fits.extend(part.fits);
        outcome.figures.extend(part.figures);
        outcome.set_aside.extend(part.set_aside);
    }
    outcome.constants.figures.clone_from(&outcome.figures);
    outcome
}

struct Findings {
    fits: [QuantityFit; 2],
    figures: Vec<Figure>,
    set_aside: Vec<SetAside>,
}

fn fit_game(game: Game, all: &Measurements) -> (GameConstants, Findings) {
    let origins = [Origin::Save, Origin::Player];
    let torpor = quantity::fit(
        game,
        Quantity::Torpor,
        origins.map(|origin| rows::torpor(all, game, origin)),
        all,
    );
    let feeding = origins.map(|origin| rows::effectiveness(all, game, origin));
    let effectiveness = quantity::fit(game, Quantity::Effectiveness, feeding, all);

    let (hunger, mut set_aside) = figures::steady(game, rows::hunger(all, game), all);
    let with_hunger = Constants {
        figures: hunger.clone(),
        ..Constants::default()
    };
    let (food_values, more_set_aside) =
        figures::steady(game, rows::food_values(all, game, &with_hunger), all);
    set_aside.extend(more_set_aside);

    let figures = [torpor.figures, effectiveness.figures, hunger, food_values].concat();
    let constants = GameConstants {
        torpor: torpor.adopted,
        effectiveness: effectiveness.adopted,
    };
    (
        constants,
        Findings {
            fits: [torpor.summary, effectiveness.summary],
            figures,
            set_aside,
        },
    )
}
