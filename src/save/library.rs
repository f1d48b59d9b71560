//! ARK Smart Breeding's libraries, which are JSON.

use serde::Deserialize;

use super::creature::{SavedCreature, Stage};
use super::cursor::Damage;
use super::{Contents, Format};
use crate::game::Game;
use crate::measurement::hash::mix_text;

const TORPOR: usize = 2;

#[derive(Deserialize)]
struct Library {
    /// Older libraries are all ASE's, and don't say so.
    #[serde(rename = "Game")]
    game: Option<String>,
    creatures: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    species_blueprint: Option<String>,
    #[serde(default)]
    is_bred: bool,
    /// Points by stat, with -1 for unknown. Torpor's is the level less 1.
    levels_wild: Option<Vec<i64>>,
    /// From 0 to 1, or negative for unknown.
    taming_eff: Option<f64>,
    #[serde(rename = "ArkId", default)]
    ark_id: i64,
    #[serde(rename = "ArkIdImported", default)]
    has_the_games_id: bool,
    guid: Option<String>,
}

pub(super) fn read(bytes: &[u8]) -> Result<Contents, Damage> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    // serde's own message would quote the file.
    let damage = |error: serde_json::Error| {
        if error.is_eof() {
            Damage::Cut
        } else {
            Damage::Unexpected
        }
    };
    let library: Library = serde_json::from_str(&text).map_err(damage)?;
    let game = library
        .game
        .and_then(|game| game.parse().ok())
        .unwrap_or(Game::Ase);
    let mut contents = Contents::new(Format::Library, game);
    for entry in library.creatures {
        contents.add(Ok(entry.into_creature()))?;
    }
    Ok(contents)
}

impl Entry {
    /// `None` for a placeholder, such as an ancestor that is known only by name.
    fn into_creature(self) -> Option<SavedCreature> {
        let levels = self.levels_wild?;
        let base_level = u32::try_from(*levels.get(TORPOR)?).ok()?.checked_add(1)?;
        let points = |stat: usize| {
            levels
                .get(stat)
                .filter(|_| stat != TORPOR)
                .and_then(|&points| u8::try_from(points).ok())
        };
        let effectiveness = self.taming_eff.filter(|&share| share > 0.0 && share < 1.0);
        Some(SavedCreature {
            id: if self.has_the_games_id {
                self.ark_id as u64
            } else {
                mix_text(0, &self.guid?)
            },
            blueprint: self.species_blueprint?.into(),
            stage: if self.is_bred {
                Stage::Raised
            } else {
                Stage::Tamed
            },
            base_level,
            required_affinity: None,
            ineffectiveness_sum: effectiveness.map(|share| 1.0 / share - 1.0),
            points: std::array::from_fn(|stat| points(stat).unwrap_or(0)),
            drain: None,
            frenetic: None,
        })
    }
}
