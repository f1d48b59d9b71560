//! Values that are checked once, where they enter, and can't be invalid afterwards.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::names;
use super::number::{DecimalMark, LONGEST_SECONDS, UNITS, parse_number, parse_seconds};
use crate::error::{Error, ErrorKind, Result, quoted};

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

    /// The game that this one isn't.
    pub fn other(self) -> Self {
        match self {
            Self::Asa => Self::Ase,
            Self::Ase => Self::Asa,
        }
    }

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
            )
            .of_kind(ErrorKind::UnknownName))
        }
    }
}

impl TryFrom<String> for Game {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

/// How a kind of number is typed.
#[derive(Clone, Copy)]
enum Notation {
    /// Digits, and perhaps one of these units.
    Plain(&'static [char]),
    /// The same with no fraction, so that a comma parts the thousands.
    Whole(&'static [char]),
    /// As the game shows a stat. That has one decimal at most, so a comma before three digits parts the thousands.
    Stat,
    /// Seconds, or a clock.
    Time,
}

impl Notation {
    /// `None` if it is no number of this kind. It is an error only if it can be read in two ways.
    fn read(self, typed: &str, most: f64) -> Result<Option<f64>> {
        let typed = typed.trim();
        let has_other_unit = |units: &[char]| typed.trim_matches(units).contains(UNITS);
        let number = match self {
            Self::Plain(units) | Self::Whole(units) if has_other_unit(units) => return Ok(None),
            Self::Stat if has_other_unit(&[]) => return Ok(None),
            Self::Plain(_) => parse_number(typed, most, || DecimalMark::PointByDefault),
            Self::Whole(_) => parse_number(typed, most, || DecimalMark::Point),
            Self::Stat if typed.contains(',') => parse_number(typed, most, || DecimalMark::Point),
            Self::Stat => parse_number(typed, most, || DecimalMark::Unknown),
            Self::Time if typed == "0" => Ok(0.0),
            Self::Time => parse_seconds(typed, || DecimalMark::PointByDefault),
        };
        match number {
            Err(error) if error.kind() == ErrorKind::Ambiguous => Err(error),
            number => Ok(number.ok()),
        }
    }
}

/// A number in a request or a file: as a number, or as someone typed it.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a number is needed")]
enum NumberOrText {
    Number(f64),
    Text(String),
}

/// Declares a number that always lies in a range.
macro_rules! bounded {
    ($(#[$doc:meta])* $name:ident, $what:literal, $least:literal..=$most:expr, whole: $whole:literal, $notation:expr) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, PartialOrd, Serialize, Deserialize)]
        #[serde(try_from = "NumberOrText")]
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
                .of_kind(ErrorKind::BadNumber)
            }
        }

        impl TryFrom<f64> for $name {
            type Error = Error;

            fn try_from(value: f64) -> Result<Self> {
                Self::new(value)
            }
        }

        impl TryFrom<NumberOrText> for $name {
            type Error = Error;

            fn try_from(given: NumberOrText) -> Result<Self> {
                match given {
                    NumberOrText::Number(number) => Self::new(number),
                    NumberOrText::Text(text) => text.parse(),
                }
            }
        }

        impl FromStr for $name {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                let number = $notation.read(text, Self::MAX)?;
                number.and_then(|value| Self::new(value).ok()).ok_or_else(|| Self::refuse(text))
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
    Level, "a level", 1.0..=100_000.0, whole: true, Notation::Whole(&[])
);
bounded!(
    /// A server rate, where 1 is the official one.
    Multiplier, "a rate", 0.0..=1_000_000.0, whole: false, Notation::Plain(&['x', 'X', '×'])
);
bounded!(
    /// A stat as the game shows it: 100 is the standard.
    Percent, "a percentage", 1.0..=1_000_000.0, whole: false, Notation::Plain(&['%'])
);
bounded!(
    /// So much torpor, food, armor, damage or time: finite and not negative.
    Amount, "an amount", 0.0..=1e12, whole: false, Notation::Stat
);
bounded!(
    /// A part of a whole, in percent.
    Share, "a percentage", 0.0..=100.0, whole: false, Notation::Plain(&['%'])
);
bounded!(
    /// A length of time.
    Seconds, "a time in seconds", 0.0..=LONGEST_SECONDS, whole: false, Notation::Time
);
bounded!(
    /// A number of items.
    Count, "a count of items", 1.0..=1_000_000.0, whole: true, Notation::Whole(&['x', 'X', '×'])
);

impl From<Share> for Amount {
    fn from(share: Share) -> Self {
        Self(share.0)
    }
}

impl From<Seconds> for Amount {
    fn from(seconds: Seconds) -> Self {
        Self(seconds.0)
    }
}

impl Multiplier {
    /// The official rate.
    pub const ONE: Self = Self(1.0);

    /// The product of two rates, kept in range.
    pub(crate) fn times(self, factor: f64) -> Self {
        Self((self.0 * factor).min(Self::MAX))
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

impl Amount {
    /// Reads a percentage, which may pass 100.
    pub fn percentage(text: &str) -> Result<Self> {
        let number = Notation::Plain(&['%']).read(text, Self::MAX)?;
        Self::new(number.ok_or_else(|| Self::refuse(text))?)
    }
}

impl Default for Amount {
    fn default() -> Self {
        Self(0.0)
    }
}
