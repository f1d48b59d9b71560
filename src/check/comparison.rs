//! One reading beside its prediction.

use serde::Serialize;

use crate::game::Game;
use crate::measurement::{Origin, Prediction};

/// The things that the calculator predicts and a row can show.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum Measure {
    /// Torpor lost per second.
    Drain,
    /// Food lost per second.
    Hunger,
    /// Items that a tame takes.
    Count,
    /// Seconds that feeding takes.
    Time,
    /// Taming effectiveness, in percent.
    Effectiveness,
    /// Bonus levels.
    #[strum(serialize = "bonus levels")]
    BonusLevels,
    /// Narcotics used.
    Narcotics,
    /// The affinity that tames a creature.
    #[strum(serialize = "required affinity")]
    RequiredAffinity,
    /// Hits to knock out.
    Hits,
}

/// One reading beside its prediction.
#[derive(Debug, Clone, Copy, Serialize)]
pub struct Comparison<'a> {
    /// The row's file.
    pub file: &'a str,
    /// Its line.
    pub line: u32,
    /// The game.
    pub game: Game,
    /// The creature.
    pub creature: &'a str,
    /// Its level.
    pub level: f64,
    /// What is compared.
    pub quantity: Measure,
    /// The reading.
    pub observed: f64,
    /// The calculator's answer.
    pub predicted: Option<f64>,
    /// Its answer with the published constants.
    pub published: Option<f64>,
    /// Whether the constants were fitted to this row.
    pub fitted: bool,
    /// How far an honest reading may lie from the truth, in the quantity's own unit.
    #[serde(skip)]
    pub(crate) allowance: f64,
    #[serde(skip)]
    pub(crate) origin: Origin,
    #[serde(skip)]
    pub(super) fingerprint: u64,
    #[serde(skip)]
    pub(super) others: &'a [Prediction],
}

impl Measure {
    /// How many there are.
    pub(super) const COUNT: usize = Self::Hits as usize + 1;

    /// Whether its readings are whole numbers.
    pub fn is_whole(self) -> bool {
        matches!(
            self,
            Self::Count | Self::BonusLevels | Self::Narcotics | Self::Hits
        )
    }
}

/// Why the calculator has no answer for a row.
#[derive(Debug, Clone, Copy, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum NoPrediction {
    /// It says that the creature never drops, which the row disproves.
    NeverDrops,
    /// The game data lacks a figure.
    MissingFigure,
}

impl Comparison<'_> {
    /// Why there is no prediction, if there is none.
    pub fn lack(&self) -> Option<NoPrediction> {
        match (self.predicted, self.quantity) {
            (Some(_), _) => None,
            (None, Measure::Hits) => Some(NoPrediction::NeverDrops),
            (None, _) => Some(NoPrediction::MissingFigure),
        }
    }

    /// What errors are relative to: the reading, but at least 1 for things that are counted.
    #[inline]
    pub(super) fn scale(&self) -> f64 {
        self.observed
            .max(if self.quantity.is_whole() { 1.0 } else { 1e-6 })
    }

    /// The prediction's error as a share of the reading.
    #[inline]
    pub fn error(&self) -> Option<f64> {
        Some((self.predicted? - self.observed) / self.scale())
    }

    /// Whether the reading lies further from the prediction than its own noise allows.
    pub fn is_off(&self) -> bool {
        match self.predicted {
            Some(predicted) => (predicted - self.observed).abs() > self.allowance,
            None => self.lack() == Some(NoPrediction::NeverDrops),
        }
    }
}
