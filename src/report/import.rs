//! What an import of the game's files found, what was new, and what it skipped.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::game::names;
use crate::measurement::{Added, Kind};
use crate::present::document::{Document, Table};
use crate::present::format::{counted, number};
use crate::save::{Format, Skip, Tally, Unread};

/// At most so many unknown blueprints are named in a sentence.
const MOST_NAMED: usize = 6;

/// The result of importing the game's files. It holds no name of a file, a player or a creature.
#[derive(Debug, Default)]
pub struct SaveImport {
    /// How many files of each format were read.
    pub files: BTreeMap<Format, usize>,
    /// How many were of each kind that gives no measurement.
    pub unread: BTreeMap<Unread, usize>,
    /// How many in a folder are none of the game's.
    pub other_files: usize,
    /// How many in a folder are damaged, or can't be read.
    pub unreadable_files: usize,
    /// The creatures in them.
    pub tally: Tally,
    /// Their rows, by the table that they went into.
    pub added: BTreeMap<String, Added>,
}

impl SaveImport {
    /// In words.
    pub fn document(&self) -> Document {
        let mut document = Document::default();
        let files: Vec<String> = self
            .files
            .iter()
            .map(|(&format, &count)| counted(count, format_name(format)))
            .collect();
        if !files.is_empty() {
            document.paragraph(format!(
                "Found {} in {}.",
                counted(self.tally.creatures, "creature"),
                names::list(&files, "and")
            ));
        }
        let mut table = Table::new(&["Rows", ">New", ">Known", "In"]);
        for (file, added) in &self.added {
            let [new, known] = [added.new, added.known].map(|count| number(count as f64, 0));
            table.row([rows_name(added.kind).to_owned(), new, known, file.clone()]);
        }
        document.table(table);
        document.notes(
            self.passed_over()
                .into_iter()
                .map(|(.., sentence)| sentence),
        );

        let has_new = |kind: Kind| {
            self.added
                .values()
                .any(|added| added.kind == kind && added.new > 0)
        };
        document.paragraph(if has_new(Kind::Torpor) || has_new(Kind::Feeding) {
            "Next: `tamefit fit`."
        } else if has_new(Kind::Wild) {
            "Next: `tamefit check`. Only creatures in cryopods have a torpor rate to fit."
        } else {
            "No measurement was added."
        });
        document
    }

    /// For programs.
    pub fn json(&self) -> Value {
        let rows = self.added.iter().map(|(file, added)| json!({"kind": added.kind, "file": file, "new": added.new, "known": added.known}));
        let skipped = self
            .passed_over()
            .into_iter()
            .map(|(code, count, reason)| json!({"code": code, "count": count, "reason": reason}));
        json!({
            "files": self.files,
            "creatures": self.tally.creatures,
            "rows": rows.collect::<Vec<_>>(),
            "skipped": skipped.collect::<Vec<_>>(),
            "unknown_blueprints": self.tally.unknown,
        })
    }

    /// A code, a count and a sentence for each kind of thing that gave no row.
    fn passed_over(&self) -> Vec<(&'static str, usize, String)> {
        let impossible = (
            Skip::Impossible,
            self.added.values().map(|added| added.impossible).sum(),
        );
        let skips = self
            .tally
            .skipped
            .iter()
            .map(|(&skip, &count)| (skip, count))
            .chain([impossible]);
        let creatures = skips.map(|(skip, count)| (skip.into(), count, self.skipped(skip, count)));
        let unread = self
            .unread
            .iter()
            .map(|(unread, &count)| (unread.into(), count, unread_sentence(*unread, count)));
        let others = [
            ("other_file", self.other_files, "that the game didn't write"),
            (
                "unreadable_file",
                self.unreadable_files,
                "that can't be read or may be damaged. Name a file alone to see why",
            ),
        ];
        let others = others.map(|(code, count, why)| {
            (
                code,
                count,
                format!("Passed over {} {why}.", counted(count, "file")),
            )
        });
        creatures
            .chain(unread)
            .chain(others)
            .filter(|&(_, count, _)| count > 0)
            .collect()
    }

    fn skipped(&self, skip: Skip, count: usize) -> String {
        let (what, why) = match skip {
            Skip::UnknownCreature => {
                let mut named: Vec<&str> = self
                    .tally
                    .unknown
                    .iter()
                    .take(MOST_NAMED)
                    .map(String::as_str)
                    .collect();
                named.extend((self.tally.unknown.len() > MOST_NAMED).then_some("more"));
                let advice = "For a mod's, import its Smart Breeding value file, then this again";
                return format!(
                    "Skipped {} not in the game data ({}). {advice}.",
                    counted(count, "creature"),
                    names::list(&named, "and")
                );
            }
            Skip::HigherFrenetic => (
                "torpor rate",
                "a higher tier of Frenetic changes it by an unmeasured amount",
            ),
            Skip::NoWildLevel => ("tame", "no wild level fits the stored figures"),
            Skip::NothingToMeasure => (
                "creature",
                "one that was bred or raised gives a measurement only in an ASA cryopod",
            ),
            Skip::Damaged => ("record", "the data is damaged"),
            Skip::Impossible => (
                "row",
                "the figures don't fit the game data, so a mod may have changed them",
            ),
        };
        format!("Skipped {}: {why}.", counted(count, what))
    }
}

fn format_name(format: Format) -> &'static str {
    match format {
        Format::World => "ASA world",
        Format::Archive => "cluster or profile file",
        Format::PodBackup => "ASA mod file",
        Format::DinoStorage => "Dino Storage backup",
        Format::Library => "Smart Breeding library file",
    }
}

fn rows_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Torpor => "Torpor rates",
        Kind::Feeding => "Tames",
        _ => "Affinity and points",
    }
}

fn unread_sentence(unread: Unread, count: usize) -> String {
    let (what, why) = match unread {
        Unread::AseWorld => (
            "ASE world",
            "ASE's worlds aren't read. A Dino Storage backup or a Smart Breeding library is",
        ),
        Unread::AseArchive => ("ASE profile or tribe file", "they hold no creature"),
        Unread::DinoExport => (
            "exported creature",
            "exports aren't read. A Smart Breeding library that holds them is",
        ),
        Unread::Mobile => ("ARK Mobile save", "that game has other rules"),
        Unread::WorldVersion(version) => (
            "ASA world",
            &*format!("version {version} isn't read, only 12 to 14. A newer tamefit may read it"),
        ),
    };
    format!("No measurement from {}: {why}.", counted(count, what))
}
