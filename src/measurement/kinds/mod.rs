//! The kinds of row. Each has one file, with its reading, its columns, its checks and its identity.

pub(super) mod fall;
pub(super) mod feeding;
pub(super) mod hunger;
pub(super) mod knockout;
pub(super) mod torpor;
pub(super) mod wild;

use std::{fmt, str::FromStr};

use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use super::Column;
use crate::error::{Error, quoted};
use crate::game::{Creature, Game, names};

/// What a table measures.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// Torpor drain.
    Torpor,
    /// Effectiveness, and what else a tame shows.
    Feeding,
    /// Food drain.
    Hunger,
    /// Hits to knock out.
    Knockout,
    /// Required affinity and stat points.
    Wild,
}

/// A kind's name and columns.
struct Schema {
    name: &'static str,
    /// The columns that hold the reading, in each of the ways that it can be given.
    readings: &'static [&'static [Column]],
    optional: &'static [Column],
}

/// What the columns that all kinds share say about a row.
pub(super) struct Context<'a> {
    pub creature: &'a Creature,
    pub game: Game,
    /// The days that its date may mean; none if it has no date.
    pub days: &'a [Date],
}

/// What was measured in one row.
pub(super) trait Reading: Send + Sync {
    /// Folds its figures into `hash`. `constants.toml` stores the result, so it must never change.
    fn fingerprint(&self, hash: u64) -> u64;

    /// Whatever else tells two readings with one fingerprint apart.
    fn distinction(&self) -> u64 {
        0
    }
}

impl Kind {
    /// Every kind.
    pub const ALL: [Self; 5] = [
        Self::Torpor,
        Self::Feeding,
        Self::Hunger,
        Self::Knockout,
        Self::Wild,
    ];

    fn schema(self) -> Schema {
        match self {
            Self::Torpor => torpor::SCHEMA,
            Self::Feeding => feeding::SCHEMA,
            Self::Hunger => hunger::SCHEMA,
            Self::Knockout => knockout::SCHEMA,
            Self::Wild => wild::SCHEMA,
        }
    }

    /// Its name in commands.
    pub fn name(self) -> &'static str {
        self.schema().name
    }

    /// The columns that hold its reading, in each of the ways that it can be given.
    pub fn readings(self) -> &'static [&'static [Column]] {
        self.schema().readings
    }

    /// All its columns, in the order that `log` writes them.
    pub fn columns(self) -> Vec<Column> {
        use Column::*;
        let Schema {
            readings, optional, ..
        } = self.schema();
        let leading = [Game, Creature, Level];
        let trailing = [Origin, Date, Source, RatesChecked, Exclude, Note, Id];
        let mut columns = Vec::new();
        for column in [&leading, &*readings.concat(), optional, &trailing].concat() {
            if !columns.contains(&column) {
                columns.push(column);
            }
        }
        columns
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Kind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = Self::ALL
            .into_iter()
            .find(|kind| names::same(kind.name(), text));
        found.ok_or_else(|| {
            let kinds = names::list(&Self::ALL.map(Self::name), "or");
            Error::new(
                format!("there is no kind {}", quoted(text)),
                format!("Use {kinds}"),
            )
        })
    }
}
