//! What players know of how each creature is tamed, and the game data doesn't say.

use std::{collections::HashMap, sync::LazyLock};

use serde::Deserialize;

use super::{Creature, Game, Rules, bundled, names};

#[derive(Deserialize)]
struct KnownMethod {
    creature: String,
    game: Option<Game>,
    rules: Rules,
    own_knockout: Option<bool>,
    note: Option<String>,
    doubt: Option<String>,
}

#[derive(Deserialize)]
struct HandFeeding {
    creature: String,
    least_feed_interval: Option<f64>,
    least_player_level: Option<u32>,
}

static METHODS: LazyLock<HashMap<String, KnownMethod>> = LazyLock::new(|| {
    let rows: Vec<KnownMethod> = bundled::rows(include_str!("../../data/taming.csv"));
    rows.into_iter()
        .map(|row| (row.creature.clone(), row))
        .collect()
});

static HAND_FEEDING: LazyLock<Vec<HandFeeding>> =
    LazyLock::new(|| bundled::rows(include_str!("../../data/hand-feeding.csv")));

/// Whether a creature belongs in the catalog whatever the game's flags say.
pub(super) fn is_listed(name: &str) -> bool {
    METHODS.contains_key(name)
}

impl Creature {
    /// Takes on what is known of how it, or its species, is tamed.
    pub(super) fn apply_known_method(&mut self, game: Game) {
        let species = names::species(&self.name);
        if let Some(row) = HAND_FEEDING
            .iter()
            .find(|row| row.creature == species)
            .filter(|_| self.passive)
        {
            self.least_feed_interval = row.least_feed_interval;
            self.least_player_level = row.least_player_level;
        }
        let known = METHODS.get(&self.name).or_else(|| METHODS.get(species));
        let Some(known) = known.filter(|known| known.game.is_none_or(|only| only == game)) else {
            return;
        };
        if !known.rules.is_fed() || self.has_feeding_figures() {
            self.rules = known.rules;
        }
        self.own_knockout = known.own_knockout.unwrap_or(false);
        self.note.clone_from(&known.note);
        self.doubt.clone_from(&known.doubt);
    }
}
