//! How fast a knocked-out creature loses torpor, and how sure that is.

use serde::Serialize;

use super::{Calculator, Note};
use crate::game::{Creature, Level};
use crate::model::{Evidence, FigureKind, ServerRate, Size, UnnotedRate};

/// A curve carried far past its readings is kept within these multiples of the level-1 drain.
const PLAUSIBLE_RATIO: (f64, f64) = (0.01, 1e6);
/// A rival curve is named if it is further than this share from the adopted one.
const NOTICEABLE: f64 = 0.02;

/// Torpor lost per second.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Drain {
    /// By the adopted curve.
    pub per_second: f64,
    /// What the evidence allows at 95%; `None` where there is none.
    pub range: Option<Range>,
}

/// The two ends of a range.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Range {
    /// The low end.
    pub low: f64,
    /// The high end.
    pub high: f64,
}

/// Another torpor curve that the evidence leaves in play.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Rival {
    /// Its name.
    pub curve: &'static str,
    /// Seconds until the creature wakes by it.
    pub wake_seconds: f64,
}

impl Drain {
    /// The fastest that the evidence allows, which a safe plan assumes.
    pub fn fastest(&self) -> f64 {
        self.range.map_or(self.per_second, |range| range.high)
    }

    /// Seconds to lose `torpor`; `None` if it never does.
    pub fn seconds_to_lose(&self, torpor: f64) -> Option<f64> {
        (self.per_second > 0.0).then(|| torpor / self.per_second)
    }

    /// The range of those seconds.
    pub fn range_to_lose(&self, torpor: f64) -> Option<Range> {
        self.range
            .filter(|range| range.low > 0.0)
            .map(|range| Range {
                low: torpor / range.high,
                high: torpor / range.low,
            })
    }
}

impl Calculator<'_> {
    /// The drain at a wild level, which may be fractional; `None` if its level-1 drain isn't known.
    pub fn drain(&self, creature: &Creature, level: f64) -> Option<Drain> {
        let fitted = self.constants.figure(
            self.game,
            FigureKind::TorporRate,
            &creature.name,
            creature.torpor_rate,
        );
        let base = fitted.map(|figure| figure.value).or(creature.torpor_rate)?;
        // The game's own figure stays within the range while measurements overrule it.
        let in_game = creature.torpor_rate.unwrap_or(base);
        let (low, high) = fitted.map_or((base, base), |figure| {
            (figure.low.min(in_game), figure.high.max(in_game))
        });
        let (torpor, size) = (
            &self.constants.of(self.game).torpor,
            Size::new(level, creature.torpor_gain),
        );
        let scaled = |ratio: f64| plausible(ratio) * self.rates.torpor_drain.get();
        let ratio = Some(torpor.curve.at(&size)).filter(|ratio| !ratio.is_nan())?;
        let ratios = torpor.range(&size).or(fitted.map(|_| (ratio, ratio)));
        Some(Drain {
            per_second: base * scaled(ratio),
            range: ratios.map(|(least, most)| Range {
                low: low * scaled(least),
                high: high * scaled(most),
            }),
        })
    }

    /// The rival curve that is furthest from the adopted one, for a creature that wakes in `wake_seconds`.
    pub(super) fn rival(
        &self,
        creature: &Creature,
        level: Level,
        wake_seconds: f64,
    ) -> Option<Rival> {
        let torpor = &self.constants.of(self.game).torpor;
        let size = Size::new(level.get(), creature.torpor_gain);
        let adopted = plausible(torpor.curve.at(&size));
        let rivals = torpor.rivals.iter().map(|curve| Rival {
            curve: curve.name(),
            wake_seconds: wake_seconds * adopted / plausible(curve.at(&size)),
        });
        let gap = |rival: &Rival| (rival.wake_seconds - wake_seconds).abs();
        rivals
            .filter(|rival| gap(rival) > NOTICEABLE * wake_seconds)
            .max_by(|a, b| gap(a).total_cmp(&gap(b)))
    }

    /// What a player should know about the drain of this creature at this level.
    pub(super) fn drain_notes(&self, creature: &Creature, level: Level) -> Vec<Note> {
        let torpor = &self.constants.of(self.game).torpor;
        let Some(drain) = self.drain(creature, level.get()) else {
            return vec![Note::DrainUnknown];
        };
        if drain.per_second == 0.0 {
            return vec![Note::NeverWakes];
        }
        let mut notes =
            self.figure_note(FigureKind::TorporRate, &creature.name, creature.torpor_rate);
        match torpor.support.evidence {
            Evidence::None => notes.push(Note::CurveUntested),
            Evidence::Save => notes.push(Note::CurveFromSaves),
            Evidence::Conflict => notes.push(Note::SavesOverruled("torpor")),
            Evidence::Player | Evidence::Confirmed => {}
        }
        if torpor.support.evidence != Evidence::None && !torpor.support.covers(level.get()) {
            notes.push(Note::NoReadingNear(level));
        }
        notes
    }

    /// A note that the measurements point to other values of these rates, if they do.
    pub(super) fn rates_note(&self, relevant: &[ServerRate]) -> Option<Note> {
        const MOST_NAMED: usize = 4;
        let of_game = self
            .constants
            .unnoted_rates
            .iter()
            .filter(|found| found.game == self.game);
        let is_in_use = |rate: ServerRate| {
            of_game
                .clone()
                .any(|found| found.rate == rate && found.value == rate.of(&self.rates))
        };
        let unused = of_game
            .clone()
            .filter(|found| relevant.contains(&found.rate) && !is_in_use(found.rate));
        let rates: Vec<UnnotedRate> = unused.take(MOST_NAMED).copied().collect();
        (!rates.is_empty()).then_some(Note::UnnotedRates(rates))
    }

    /// A note that a figure was fitted, if it was.
    pub(super) fn figure_note(
        &self,
        kind: FigureKind,
        owner: &str,
        game_data: Option<f64>,
    ) -> Vec<Note> {
        self.constants
            .figure(self.game, kind, owner, game_data)
            .cloned()
            .map(Note::Fitted)
            .into_iter()
            .collect()
    }
}

fn plausible(ratio: f64) -> f64 {
    ratio.max(PLAUSIBLE_RATIO.0).min(PLAUSIBLE_RATIO.1)
}
