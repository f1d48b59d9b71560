//! What the calculator says beside its figures: what is missing, assumed or unsure, and what to do.

use std::fmt;

use crate::error::serialize_as_text;
use crate::game::{Level, names};
use crate::model::{Figure, UnnotedRate};

/// A remark on a result. Its text is meant for players.
#[derive(Debug, Clone, PartialEq)]
pub enum Note {
    /// The creature is tamed in a way of its own, described here if known.
    OwnMethod(Option<String>),
    /// Something unusual about taming the creature.
    Unusual(String),
    /// Hunger doesn't set the pace of its taming.
    Untimed,
    /// Its diet isn't in the game data.
    DietUnknown,
    /// Its hunger isn't in the game data.
    HungerUnknown,
    /// Its level-1 drain isn't in the game data.
    DrainUnknown,
    /// It has the Frenetic trait.
    Frenetic,
    /// Its torpor doesn't fall.
    NeverWakes,
    /// A fitted figure is in use.
    Fitted(Figure),
    /// Players' readings of this quantity overrule the game's save files.
    SavesOverruled(&'static str),
    /// The measurements point to these server rates, and the answer assumes others.
    UnnotedRates(Vec<UnnotedRate>),
    /// No rows test the torpor curve in use.
    CurveUntested,
    /// The torpor curve rests on `save` rows.
    CurveFromSaves,
    /// No reading lies near this level.
    NoReadingNear(Level),
    /// These figures are unconfirmed.
    Unconfirmed(String),
    /// The maximum food was taken to be the present food.
    MaxFoodAssumed,
    /// The creature's resistances aren't on record.
    ResistancesAssumed,
    /// The creature is tamed awake.
    TamedAwake,
    /// Hit counts leave out drain.
    DrainIgnored,
    /// The hits come too slowly to beat the drain.
    NeverAtThisPace,
    /// The base damage is the wild creature's.
    WildDamage,
    /// This stat has no effect on the attack.
    StatIgnored(&'static str),
}

serialize_as_text!(Note);

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::OwnMethod(how) => &format!(
                "{}, so there is no feeding plan. If feeding does tame it, give it rules = \"usual\" and a diet in \
                 custom.toml.",
                how.as_deref().unwrap_or("It is tamed in a way of its own")
            ),
            Self::Unusual(text) => &format!("{text}."),
            Self::Untimed => "Hunger doesn't set the pace of this tame, so no time is given.",
            Self::DietUnknown => {
                "Its diet isn't in the game data. Give it one in custom.toml: diet = \"Rex\" makes it eat as a Rex \
                 does."
            }
            Self::HungerUnknown => {
                "Its hunger isn't known, so no time is given. Time it with `tamefit log hunger`, then run `tamefit \
                 fit`."
            }
            Self::DrainUnknown => {
                "Its torpor drain isn't in the game data. Time it with `tamefit log torpor`, then run `tamefit fit`."
            }
            Self::Frenetic => {
                "Frenetic makes its torpor drain 7.5% faster. Higher tiers of the trait are unmeasured."
            }
            Self::NeverWakes => "Its torpor doesn't fall, so it stays down.",
            Self::Fitted(figure) => {
                let (owner, kind, value) = (figure.owner(), figure.figure, figure.value);
                &match figure.replaces {
                    Some(old) => format!(
                        "Your measurements overrule the game data: {owner}'s {kind} is {value:.4}, not {old:.4}."
                    ),
                    None => format!("{owner}'s {kind} ({value:.4}) is fitted from measurements."),
                }
            }
            Self::SavesOverruled(quantity) => {
                &format!("Your {quantity} readings overrule the game's own figures in save files.")
            }
            Self::UnnotedRates(rates) => {
                let rates: Vec<String> = rates
                    .iter()
                    .map(|found| format!("{} ×{}", found.rate, found.value))
                    .collect();
                &format!(
                    "Your measurements point to a server rate that this answer doesn't use: {}.",
                    names::list(&rates, "or")
                )
            }
            Self::CurveUntested => {
                "No readings test this torpor curve. `tamefit suggest` says which few would."
            }
            Self::CurveFromSaves => {
                "The torpor curve comes from save files, and timed readings have yet to confirm it, so ranges and safe \
                 counts cover the published curve too."
            }
            Self::NoReadingNear(level) => &format!("No torpor reading lies near level {level}."),
            Self::Unconfirmed(what) => &format!("Assumed, not confirmed: {what}."),
            Self::MaxFoodAssumed => {
                "Its maximum food is assumed to be what it has now. Give the maximum if it has lost some."
            }
            Self::ResistancesAssumed => {
                "Its resistances aren't on record: those of its species, or those that all creatures share, are \
                 assumed."
            }
            Self::TamedAwake => "It is not tamed by knocking it out.",
            Self::DrainIgnored => {
                "These counts ignore drain between hits, so they are minimums. Give your interval to count it in."
            }
            Self::NeverAtThisPace => {
                "Never, at this pace: it loses more torpor between hits than a hit adds."
            }
            Self::WildDamage => {
                "The base damage is the wild creature's, in ASE. A few hit for less once tamed."
            }
            Self::StatIgnored(stat) => {
                &format!("This attack doesn't scale with {stat}, so that is left out.")
            }
        };
        f.write_str(text)
    }
}
