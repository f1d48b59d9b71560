//! Values that are checked once, where they enter, and can't be invalid afterwards.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::names;
use crate::error::{Error, Result, quoted};

/// Which ARK.
#[derive(
    Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Game {
    /// ARK: Survival Ascended.
    #[default]
    Asa,
    /// ARK: Survival Evolved.
    Ase,
}

impl Game {
    /// Both games.
    pub const ALL: [Self; 2] = [Self::Asa, Self::Ase];

    /// `asa` or `ase`, as files and flags spell it.
    pub fn key(self) -> &'static str {
        match self {
            Self::Asa => "asa",
            Self::Ase => "ase",
        }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.key().to_uppercase())
    }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is =
            |spellings: [&str; 3]| spellings.iter().any(|spelling| names::same(text, spelling));
        if is(["asa", "ascended", "ark survival ascended"]) {
            Ok(Self::Asa)
        } else if is(["ase", "evolved", "ark survival evolved"]) {
            Ok(Self::Ase)
        } else {
            Err(Error::new(
                format!("there is no game {}", quoted(text)),
                "Use asa or ase",
            ))
        }
    }
}

impl TryFrom<String> for Game {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

/// A typed number without its unit, and with a decimal comma made a point.
fn without_dressing(typed: &str) -> Result<String> {
    let text = typed.trim().trim_end_matches(['%', 'x', '×']);
    if text.split_once(',').is_some_and(|(whole, rest)| {
        whole != "0" && rest.split('.').next().is_some_and(|group| group.len() == 3)
    }) {
        let cause = format!(
            "the comma in {} may be decimal or may part the thousands",
            quoted(typed)
        );
        return Err(Error::new(
            cause,
            "Leave out thousands separators, and use a point for decimals",
        ));
    }
    Ok(text.replace(',', "."))
}

/// Declares a number that always lies in a range.
macro_rules! bounded {
    ($(#[$doc:meta])* $name:ident, $what:literal, $least:literal..=$most:literal, whole: $whole:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
        #[serde(try_from = "f64")]
        pub struct $name(f64);

        impl $name {
            /// The largest value allowed.
            pub const MAX: f64 = $most;

            /// Checks that `value` is in range.
            pub fn new(value: impl Into<f64>) -> Result<Self> {
                let value = value.into();
                if ($least..=$most).contains(&value) && (!$whole || value == f64::from(value as u32)) {
                    Ok(Self(value.abs()))
                } else {
                    Err(Self::refuse(&value.to_string()))
                }
            }

            /// The number itself.
            pub fn get(self) -> f64 {
                self.0
            }

            fn refuse(text: &str) -> Error {
                let number = if $whole { "whole number" } else { "number" };
                Error::new(
                    format!("{} can't be {}", $what, quoted(text)),
                    format!("Use a {number} from {} to {}", $least, $most),
                )
            }
        }

        impl TryFrom<f64> for $name {
            type Error = Error;

            fn try_from(value: f64) -> Result<Self> {
                Self::new(value)
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                let number = without_dressing(text)?.parse::<f64>();
                number.ok().and_then(|value| Self::new(value).ok()).ok_or_else(|| Self::refuse(text))
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    };
}

bounded!(
    /// A creature's wild level.
    Level, "a level", 1.0..=100_000.0, whole: true
);
bounded!(
    /// A server rate, where 1 is the official one.
    Multiplier, "a rate", 0.0001..=1_000_000.0, whole: false
);
bounded!(
    /// A stat as the game shows it: 100 is the standard.
    Percent, "a percentage", 1.0..=1_000_000.0, whole: false
);
bounded!(
    /// So much torpor, food, armor, damage or time: finite and not negative.
    Amount, "an amount", 0.0..=1e12, whole: false
);

impl Multiplier {
    /// The official rate.
    pub const ONE: Self = Self(1.0);

    /// The product of two rates, kept in range.
    pub(crate) fn times(self, factor: f64) -> Self {
        Self((self.0 * factor).clamp(0.0001, Self::MAX))
    }
}

impl Default for Multiplier {
    fn default() -> Self {
        Self::ONE
    }
}

impl Percent {
    /// The stat as a factor: 400% is 4.
    pub fn factor(self) -> f64 {
        self.0 / 100.0
    }
}

impl Default for Percent {
    fn default() -> Self {
        Self(100.0)
    }
}

impl Default for Amount {
    fn default() -> Self {
        Self(0.0)
    }
}
