//! Where hits on a creature count for more or less.

use serde::{Deserialize, Serialize};

use super::names;
use crate::error::{Error, ErrorKind, Result, quoted};

/// Hit zones by their plain names, each with its factor on damage. Written `head:3 tail:0.5`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Zones(pub(super) Vec<(String, f64)>);

impl Zones {
    /// Each zone that the game data lists.
    pub fn iter(&self) -> impl Iterator<Item = (&str, f64)> + Clone {
        self.0.iter().map(|(zone, factor)| (zone.as_str(), *factor))
    }

    /// The zone that `typed` names, and its factor. Parts that every creature has count 1 unless listed.
    pub fn find(&self, typed: &str) -> Result<(&str, f64)> {
        const COMMON: [&str; 4] = ["body", "head", "back", "tail"];
        let listed = |wanted: &str| self.iter().find(|(zone, _)| names::same(zone, wanted));
        let other_word = [("back", "shell"), ("shell", "back")]
            .into_iter()
            .find(|(word, _)| names::same(word, typed));
        listed(typed)
            .or_else(|| listed(other_word?.1))
            .or_else(|| {
                COMMON
                    .into_iter()
                    .find(|zone| names::same(zone, typed))
                    .map(|zone| (zone, 1.0))
            })
            .ok_or_else(|| {
                let own = self
                    .iter()
                    .map(|(zone, _)| zone)
                    .filter(|zone| !COMMON.contains(zone));
                let zones: Vec<&str> = COMMON.into_iter().chain(own).collect();
                Error::new(
                    format!("it has no hit zone {}", quoted(typed)),
                    format!("Use {}", names::list(&zones, "or")),
                )
                .of_kind(ErrorKind::UnknownName)
            })
    }
}

impl TryFrom<String> for Zones {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let zone = |entry: &str| {
            let (name, factor) = entry.split_once(':')?;
            let factor = factor
                .parse()
                .ok()
                .filter(|factor| (0.0..=1000.0).contains(factor))?;
            Some((names::key(name), factor))
        };
        let zones = text.split_whitespace().map(zone).collect::<Option<_>>();
        zones.map(Self).ok_or_else(|| {
            Error::new(
                format!("{} is no list of hit zones", quoted(&text)),
                "Write it like \"head:3 tail:0.5\"",
            )
        })
    }
}

impl From<Zones> for String {
    fn from(zones: Zones) -> Self {
        zones
            .iter()
            .map(|(zone, factor)| format!("{zone}:{factor}"))
            .collect::<Vec<_>>()
            .join(" ")
    }
}
