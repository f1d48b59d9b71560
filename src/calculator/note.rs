//! What the calculator says beside its figures: what is missing, assumed or unsure.
//!
//! `present` has the words.

use serde::{Serializer, ser::SerializeMap};

use super::Rival;
use crate::game::{Level, Method};
use crate::model::{Figure, UnnotedRate};

/// A remark on a result. It displays as a sentence for players.
#[derive(Debug, Clone, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Note {
    /// The creature is tamed in a way of its own, described here if known.
    OwnMethod(Option<String>),
    /// Something unusual about taming the creature.
    Unusual(String),
    /// The creature can't be tamed.
    Untameable,
    /// The server's taming speed is 0.
    TamingOff,
    /// It is fed in this way, on a diet that isn't known.
    DietUnknown(Method),
    /// It is reported to eat these foods, for which there is no plan.
    Eats(Vec<&'static str>),
    /// The creature is not tamed by a knock-out.
    TamedAwake,
    /// Tranquillisers don't drop it.
    OwnKnockout,
    /// The measurements or game data have changed since the constants were fitted.
    OutOfDate,
    /// The measurements point to these server rates, and the answer assumes others.
    UnnotedRates(Vec<UnnotedRate>),
    /// Why the creature's plan may be wrong.
    Doubt(String),
    /// Its foods' figures are assumed.
    FoodValuesAssumed,
    /// It is assumed to eat as this creature does.
    DietBorrowed(String),
    /// Hunger doesn't set the pace of its taming.
    Untimed,
    /// Its hunger isn't in the game data.
    HungerUnknown,
    /// Its food doesn't fall.
    NeverHungry,
    /// Its food stat, and so its first wait by hand, isn't known.
    FirstWaitUnknown,
    /// Its level-1 drain isn't in the game data.
    DrainUnknown,
    /// Its health isn't known.
    HealthUnknown,
    /// It has the Frenetic trait.
    Frenetic,
    /// Its torpor doesn't fall.
    NeverWakes,
    /// A fitted figure is in use.
    Fitted(Figure),
    /// Players' readings of this quantity overrule the game's save files.
    SavesOverruled(&'static str),
    /// The evidence leaves another torpor curve in play.
    RivalCurve(Rival),
    /// No rows test the torpor curve in use.
    CurveUntested,
    /// The torpor curve rests on `save` rows.
    CurveFromSaves,
    /// No reading lies near this level.
    NoReadingNear(Level),
    /// The answer rests on this.
    Unconfirmed(Assumption),
    /// The maximum food was taken to be the present food.
    MaxFoodAssumed,
    /// A present torpor or food was given for a creature that is fed awake.
    PresentIgnored,
    /// The creature's resistances aren't on record.
    ResistancesAssumed,
    /// Hit counts leave out drain.
    DrainIgnored,
    /// The hits come too slowly to beat the drain.
    NeverAtThisPace,
    /// Nobody can hit fast enough to beat the drain.
    NeverAtAnyPace,
    /// The hits do no damage, and so add no torpor.
    NoDamage,
    /// The base damage is the wild creature's.
    WildDamage,
    /// This stat has no effect on the attack.
    StatIgnored(&'static str),
    /// These server rates depend on who hits whom, and are left out.
    RatesNotApplied(Vec<&'static str>),
}

/// A rule or figure that is inferred or disputed.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Assumption {
    /// This food's figures.
    Food(String),
    /// This weapon's figures.
    Weapon(&'static str),
    /// That the server's passive interval multiplies each wait.
    PassiveInterval,
    /// That a class's resistance divides the damage that it takes.
    ClassResistance,
    /// That single player multiplies damage by this.
    SinglePlayerDamage(f64),
}

/// How much a note bears on an answer, from the most to the least.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bearing {
    /// It is part of the answer.
    Answer,
    /// The answer may be for the wrong constants or rates.
    WrongInput,
    /// The whole answer may be wrong.
    Doubt,
    /// It says why a figure is missing or is not the game's.
    Figure,
    /// A figure is less sure than it looks.
    Unsure,
    /// It changes nothing that a player would do.
    Background,
}

impl Note {
    /// Its stable name in JSON.
    pub fn code(&self) -> &'static str {
        self.into()
    }

    /// How much it bears on the answer that it comes with.
    pub fn bearing(&self) -> Bearing {
        match self {
            Self::OwnMethod(_)
            | Self::Unusual(_)
            | Self::Untameable
            | Self::TamingOff
            | Self::DietUnknown(_)
            | Self::Eats(_)
            | Self::TamedAwake
            | Self::OwnKnockout => Bearing::Answer,
            Self::OutOfDate | Self::UnnotedRates(_) => Bearing::WrongInput,
            Self::Doubt(_) | Self::FoodValuesAssumed | Self::DietBorrowed(_) => Bearing::Doubt,
            Self::Fitted(figure) if figure.replaces.is_none() => Bearing::Background,
            Self::Fitted(_)
            | Self::SavesOverruled(_)
            | Self::Untimed
            | Self::HungerUnknown
            | Self::NeverHungry
            | Self::FirstWaitUnknown
            | Self::DrainUnknown
            | Self::HealthUnknown
            | Self::MaxFoodAssumed
            | Self::PresentIgnored
            | Self::NeverAtThisPace
            | Self::NeverAtAnyPace
            | Self::NoDamage
            | Self::StatIgnored(_)
            | Self::RatesNotApplied(_) => Bearing::Figure,
            Self::RivalCurve(_) | Self::Unconfirmed(_) | Self::DrainIgnored | Self::WildDamage => {
                Bearing::Unsure
            }
            Self::Frenetic
            | Self::NeverWakes
            | Self::CurveUntested
            | Self::CurveFromSaves
            | Self::NoReadingNear(_)
            | Self::ResistancesAssumed => Bearing::Background,
        }
    }
}

/// Writes the keys `reason` and `code`.
pub(super) fn reason_and_code<S: Serializer>(
    reason: &Option<Note>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut keys = serializer.serialize_map(None)?;
    keys.serialize_entry("reason", &reason.as_ref().map(Note::to_string))?;
    keys.serialize_entry("code", &reason.as_ref().map(Note::code))?;
    keys.end()
}

/// Writes the keys `notes` and `note_codes`.
pub(super) fn notes_and_codes<S: Serializer>(
    notes: &[Note],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut keys = serializer.serialize_map(None)?;
    keys.serialize_entry(
        "notes",
        &notes.iter().map(Note::to_string).collect::<Vec<_>>(),
    )?;
    keys.serialize_entry(
        "note_codes",
        &notes.iter().map(Note::code).collect::<Vec<_>>(),
    )?;
    keys.end()
}
