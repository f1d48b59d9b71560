//! Each of the calculator's notes as a sentence. A caveat fits on one line.

use std::fmt;

use super::format::{number, time_left};
use crate::calculator::{Assumption, Note};
use crate::game::{Method, names};

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            Self::OwnMethod(Some(text)) | Self::Unusual(text) | Self::Doubt(text) => {
                &format!("{text}.")
            }
            Self::OwnMethod(None) => {
                "It isn't tamed by ordinary feeding, and we don't know how it is."
            }
            Self::Untameable => "It can't be tamed.",
            Self::TamingOff => "Nothing can be tamed at a taming speed of 0.",
            Self::DietUnknown(Method::Knockout) => {
                "It is knocked out and fed, but we don't know its diet well enough for a plan."
            }
            Self::DietUnknown(Method::Passive) => {
                "It is fed while awake, but we don't know its diet well enough for a plan."
            }
            Self::Eats(foods) => &format!(
                "It is reported to take {}, in amounts that we don't know.",
                names::list(foods, "or")
            ),
            Self::TamedAwake => "It is not tamed by knocking it out.",
            Self::OwnKnockout => "Tranquillisers don't drop it.",
            Self::OutOfDate => {
                "The constants are out of date: the measurements or game data have changed."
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
            Self::FoodValuesAssumed => {
                "Assumed: the game data lacks its diet, so its foods' figures are taken from elsewhere."
            }
            Self::DietBorrowed(lender) => &format!("Assumed: it eats as {lender} does."),
            Self::Untimed => "Hunger doesn't set the pace of this tame, so no time is given.",
            Self::HungerUnknown => "Its hunger isn't known, so no time is given.",
            Self::NeverHungry => {
                "Its food doesn't fall on this server, so it never gets hungry enough to eat."
            }
            Self::FirstWaitUnknown => {
                "Its maximum food isn't known, so its first wait may be longer."
            }
            Self::DrainUnknown => "Its torpor drain isn't known.",
            Self::HealthUnknown => "Its health isn't known, so neither is the chance that it dies.",
            Self::Frenetic => {
                "Frenetic makes its torpor drain 7.5% faster. Higher tiers of the trait are unmeasured."
            }
            Self::NeverWakes => "Its torpor doesn't fall, so it never wakes.",
            Self::Fitted(figure) => {
                let (owner, kind, value) = (figure.owner(), figure.figure, number(figure.value, 4));
                &match figure.replaces.map(|old| number(old, 4)) {
                    Some(old) => format!(
                        "Your measurements overrule the game data: {owner}'s {kind} is {value}, not {old}."
                    ),
                    None => format!("{owner}'s {kind} ({value}) is fitted from measurements."),
                }
            }
            Self::SavesOverruled(quantity) => {
                &format!("Your {quantity} readings overrule the game's own figures in save files.")
            }
            Self::RivalCurve(rival) => &format!(
                "Two rival torpor curves: by the {} one it wakes in {}. The doses cover both.",
                if rival.curve == "published" {
                    "published"
                } else {
                    "other"
                },
                time_left(rival.wake_seconds)
            ),
            Self::CurveUntested => "No readings test this torpor curve.",
            Self::CurveFromSaves => {
                "The torpor curve comes from save files, and timed readings have yet to confirm it."
            }
            Self::NoReadingNear(level) => &format!("No torpor reading lies near level {level}."),
            Self::Unconfirmed(assumption) => &format!("Assumed, not confirmed: {assumption}."),
            Self::MaxFoodAssumed => {
                "Its maximum food is assumed to be what it has now. Give the maximum if it has lost some."
            }
            Self::PresentIgnored => {
                "It is fed awake, so its present torpor and food don't come into the plan."
            }
            Self::ResistancesAssumed => {
                "Its resistances aren't on record: its species', or those that all creatures share, are assumed."
            }
            Self::DrainIgnored => {
                "These are the fewest hits, with no drain between them. Give your interval to count it in."
            }
            Self::NeverAtThisPace => {
                "Never, at this pace: it loses more torpor between hits than a hit adds."
            }
            Self::NeverAtAnyPace => {
                "Nobody hits fast enough with this to beat its drain: alone, it never drops it."
            }
            Self::NoDamage => "Never: these hits do no damage, and so add no torpor.",
            Self::WildDamage => {
                "The base damage is the wild creature's, in ASE. A few hit for less once tamed."
            }
            Self::StatIgnored(stat) => {
                &format!("This attack doesn't scale with {stat}, so that is left out.")
            }
            Self::RatesNotApplied(rates) => &format!(
                "Not applied, since it depends on who hits whom: the server's {}.",
                names::list(rates, "and")
            ),
        };
        f.write_str(text)
    }
}

impl fmt::Display for Assumption {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Food(food) => write!(f, "the figures for {food}"),
            Self::Weapon(weapon) => write!(f, "the {weapon}'s figures"),
            Self::PassiveInterval => {
                write!(f, "that the server's passive interval multiplies each wait")
            }
            Self::ClassResistance => write!(
                f,
                "that the server's resistance for its class divides the damage"
            ),
            Self::SinglePlayerDamage(factor) => write!(f, "single player's ×{factor}"),
        }
    }
}
