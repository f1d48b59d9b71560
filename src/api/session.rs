//! What questions are answered with.

use serde::Serialize;

use crate::calculator::{Calculator, Note};
use crate::error::Result;
use crate::game::{Catalog, Creature, Settings};
use crate::model::Constants;

/// The game data, constants and settings that questions are answered with.
#[derive(Debug, Clone)]
pub struct Session {
    /// The creatures of the game that is played.
    pub catalog: Catalog,
    /// The curves and fitted figures.
    pub constants: Constants,
    /// Where those are from, in words.
    pub source: String,
    /// Whether the measurements or game data have changed since they were fitted.
    pub out_of_date: bool,
    /// The server's settings.
    pub settings: Settings,
}

/// A result that rests on fitted constants.
#[derive(Debug, Clone, Serialize)]
pub struct Response<T> {
    /// The result.
    #[serde(flatten)]
    pub result: T,
    /// The constants.
    pub constants: ConstantsInUse,
}

/// Which constants gave a result.
#[derive(Debug, Clone, Serialize)]
pub struct ConstantsInUse {
    /// Where they are from.
    pub source: String,
    /// The torpor curve's name.
    pub torpor: &'static str,
    /// The effectiveness curve's name.
    pub effectiveness: &'static str,
    /// Whether a refit is due.
    pub out_of_date: bool,
}

impl Session {
    /// With the game data and constants that are compiled in.
    pub fn bundled(settings: Settings) -> Self {
        Self {
            catalog: Catalog::bundled(settings.game.unwrap_or_default()),
            constants: Constants::bundled(),
            source: "built in".to_owned(),
            out_of_date: false,
            settings,
        }
    }

    pub(super) fn calculator(&self, creature: &Creature, frenetic: bool) -> Result<Calculator<'_>> {
        let calculator = Calculator {
            game: self.catalog.game(),
            constants: &self.constants,
            rates: self.settings.rates_for(creature),
        };
        if frenetic {
            calculator.frenetic()
        } else {
            Ok(calculator)
        }
    }

    /// What the calculator can't know of its own answer.
    pub(super) fn notes(&self, frenetic: bool) -> impl Iterator<Item = Note> {
        let out_of_date = self.out_of_date.then_some(Note::OutOfDate);
        out_of_date
            .into_iter()
            .chain(frenetic.then_some(Note::Frenetic))
    }

    pub(super) fn respond<T>(&self, result: T) -> Response<T> {
        let curves = self.constants.of(self.catalog.game());
        let constants = ConstantsInUse {
            source: self.source.clone(),
            torpor: curves.torpor.curve.name(),
            effectiveness: curves.effectiveness.curve.name(),
            out_of_date: self.out_of_date,
        };
        Response { result, constants }
    }
}
