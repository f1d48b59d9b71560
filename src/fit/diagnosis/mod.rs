//! What is wrong with the rows, given the constants: which sources are sound, which rows are slips,
//! and where the constants themselves miss. `fit`, `check` and `log` all show this one diagnosis.

mod causes;
mod examine;
mod slips;

pub use causes::Cause;
pub(super) use examine::examine;
pub use slips::{Slip, SlipCause};

use std::sync::Arc;

use jiff::civil::Date;

use super::{Quantity, Status};
use crate::game::Game;
use crate::measurement::{Origin, Period, Place, Source};
use crate::model::UnnotedRate;
use crate::stats::Estimate;

/// The findings about a set of rows.
#[derive(Debug, Clone, Default)]
pub struct Diagnosis {
    /// Each source, for each game and quantity that it has rows of.
    pub sources: Vec<SourceFinding>,
    /// The dates at which the rows change.
    pub changes: Vec<Change>,
    /// Where the constants miss sound rows.
    pub misfits: Vec<Misfit>,
    /// The rows that look like slips, in the order read.
    pub set_aside: Vec<SetAside>,
    /// The rows that `exclude` leaves out.
    pub excluded: Vec<Place>,
}

/// What one source's rows of one quantity show.
#[derive(Debug, Clone)]
pub struct SourceFinding {
    /// The game.
    pub game: Game,
    /// The quantity.
    pub quantity: Quantity,
    /// Who took the readings.
    pub origin: Origin,
    /// The source.
    pub source: Arc<Source>,
    /// The days that this finding covers, where the source has rows on both sides of a change.
    pub period: Period,
    /// Whether its rows came before a change, so that later ones decide.
    pub is_superseded: bool,
    /// How many rows, counting those set aside.
    pub rows: usize,
    /// What it read, divided by what its stated rates predict. For effectiveness, that is of the odds lost.
    pub factor: Estimate,
    /// What that makes it.
    pub status: Status,
    /// The likely cause, unless it is sound.
    pub cause: Option<Cause>,
}

/// A date at which the rows change from one level or shape to another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Change {
    /// The game.
    pub game: Game,
    /// The quantity.
    pub quantity: Quantity,
    /// The last day with a row before it.
    pub last_before: Date,
    /// The first day with a row after it.
    pub first_after: Date,
}

/// A way in which the constants miss the rows of one game and quantity.
#[derive(Debug, Clone, PartialEq)]
pub struct Misfit {
    /// The game.
    pub game: Game,
    /// The quantity.
    pub quantity: Quantity,
    /// How they miss.
    pub kind: MisfitKind,
}

/// How the constants miss.
#[derive(Debug, Clone, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs, reason = "the fields are as the variants describe them")]
pub enum MisfitKind {
    /// A fit would adopt the `rival` model.
    CurveIsOff { rival: &'static str },
    /// The rows favour the `rival` model, though not enough to adopt it.
    CurveInDoubt { rival: &'static str },
    /// One creature or food reads `factor` times its figure.
    FigureIsOff { owner: String, factor: f64 },
    /// Sources give different `values` for a figure that the game data lacks.
    FigureDisputed { owner: String, values: Vec<f64> },
}

/// A row that was left out of the fit.
#[derive(Debug, Clone)]
pub struct SetAside {
    /// Where it stands.
    pub place: Place,
    /// The game.
    pub game: Game,
    /// Why.
    pub slip: Slip,
}

impl Diagnosis {
    pub(super) fn extend(&mut self, other: Self) {
        self.sources.extend(other.sources);
        self.changes.extend(other.changes);
        self.misfits.extend(other.misfits);
        self.set_aside.extend(other.set_aside);
        self.excluded.extend(other.excluded);
    }

    /// The different rates that players' latest rows point to and don't state.
    pub(super) fn unnoted_rates(&self) -> Vec<UnnotedRate> {
        /// The calculator has room to name no more.
        const MOST: usize = 12;
        let mut rates = Vec::new();
        for finding in self
            .sources
            .iter()
            .filter(|finding| finding.origin == Origin::Player && !finding.is_superseded)
        {
            if let Some(Cause::UnnotedRate { rate, value }) = finding.cause {
                let unnoted = UnnotedRate {
                    game: finding.game,
                    rate,
                    value,
                };
                if rates.len() < MOST && !rates.contains(&unnoted) {
                    rates.push(unnoted);
                }
            }
        }
        rates
    }
}
