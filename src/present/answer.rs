//! What every answer has: a heading, what must be read first, and at most one caveat.

use serde::Serialize;

use super::Document;
use super::settings::rates_in_force;
use crate::api::ConstantsInUse;
use crate::calculator::{Bearing, Note};
use crate::game::{Game, Level, Rates};

/// A result, for programs and for people.
#[derive(Debug, Clone)]
pub struct Answer {
    /// For programs.
    pub json: serde_json::Value,
    /// For people.
    pub document: Document,
}

impl Answer {
    /// A result and its words.
    pub fn new(result: &impl Serialize, document: Document) -> Self {
        let json = serde_json::to_value(result).expect("results have only text keys");
        Self { json, document }
    }
}

/// How much to say.
#[derive(Debug, Clone, Copy)]
pub struct Style {
    /// Whether to give the arithmetic and every note.
    pub explain: bool,
    /// What this front end lets a player do about a note, as a sentence.
    pub remedy: fn(&Note) -> Option<&'static str>,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            explain: false,
            remedy: |_| None,
        }
    }
}

impl Style {
    fn sentence(self, note: &Note) -> String {
        match (self.remedy)(note) {
            Some(remedy) => format!("{note} {remedy}"),
            None => note.to_string(),
        }
    }

    /// The notes that are part of the answer, as one paragraph.
    pub(super) fn lead(self, document: &mut Document, notes: &[Note]) {
        let leading = notes
            .iter()
            .filter(|note| note.bearing() == Bearing::Answer);
        let sentences: Vec<String> = leading.map(|note| self.sentence(note)).collect();
        if !sentences.is_empty() {
            document.paragraph(sentences.join(" "));
        }
    }

    /// The other note that bears most on the answer or, to explain, all of them.
    pub(super) fn caveats(self, document: &mut Document, notes: &[Note]) {
        let mut caveats: Vec<&Note> = notes
            .iter()
            .filter(|note| note.bearing() != Bearing::Answer)
            .collect();
        caveats.sort_by_key(|note| note.bearing());
        if !self.explain {
            caveats.retain(|note| note.bearing() != Bearing::Background);
            caveats.truncate(1);
        }
        document.notes(caveats.into_iter().map(|note| self.sentence(note)));
    }

    pub(super) fn constants(self, document: &mut Document, constants: &ConstantsInUse) {
        let ConstantsInUse {
            source,
            torpor,
            effectiveness,
            ..
        } = constants;
        if self.explain {
            document.notes([format!(
                "Constants: {source} (torpor: {torpor}; effectiveness: {effectiveness})."
            )]);
        }
    }
}

/// Such as "Rex, level 150 (ASA, taming speed ×2)".
pub(super) fn heading(
    creature: &str,
    level: Level,
    game: Game,
    rates: &Rates,
    notes: &[Note],
) -> String {
    let mut circumstances = vec![game.to_string()];
    circumstances.extend(rates_in_force(rates));
    let frenetic = if notes.contains(&Note::Frenetic) {
        ", Frenetic"
    } else {
        ""
    };
    format!(
        "{creature}, level {level}{frenetic} ({})",
        circumstances.join(", ")
    )
}
