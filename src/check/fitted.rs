//! Which rows the constants were fitted to. Their errors flatter the calculator.

use std::collections::HashSet;

use crate::fit::provenance::{digest, fingerprint_text};
use crate::game::Game;
use crate::measurement::{Origin, Row, Rows};
use crate::model::Support;

/// Some rows, known by what `constants.toml` stores of them.
#[derive(Debug)]
pub(super) enum FittedRows<'c> {
    Listed(HashSet<&'c str>),
    /// Every row of this origin.
    Origin(Origin),
    Every,
}

impl<'c> FittedRows<'c> {
    /// Those behind one game's curve.
    pub fn of_curve<T>(rows: &Rows<T>, game: Game, support: &'c Support) -> Self {
        let are_the_same = |origin: &Origin| {
            !support.digest.is_empty() && digest(rows, game, *origin) == support.digest
        };
        match [Origin::Player, Origin::Save]
            .into_iter()
            .find(are_the_same)
        {
            Some(origin) => Self::Origin(origin),
            None => Self::Listed(support.fingerprints.split_whitespace().collect()),
        }
    }

    /// Those behind the fitted figures. Where they were too many to list, any row may be one.
    pub fn of_figures(fingerprints: &'c str) -> Self {
        match fingerprints {
            "" => Self::Every,
            _ => Self::Listed(fingerprints.split_whitespace().collect()),
        }
    }

    #[inline]
    pub fn hold<T>(&self, row: &Row<T>) -> bool {
        match self {
            Self::Listed(listed) => {
                !listed.is_empty() && listed.contains(fingerprint_text(row.fingerprint).as_str())
            }
            Self::Origin(origin) => *origin == row.origin,
            Self::Every => true,
        }
    }
}
