//! What value files added, in words.

use super::Document;
use super::format::{counted, some_of};
use crate::error::quoted;
use crate::game::{Import, SkipReason};

const MOST_NAMED: usize = 12;

/// The creatures and diets of each import, and the entries that were skipped.
pub fn imports_document(imports: &[Import]) -> Document {
    let mut document = Document::default();
    for import in imports {
        let names: Vec<&str> = import
            .creatures
            .iter()
            .map(|creature| &*creature.name)
            .collect();
        let what = match names.len() {
            0 if import.diets.is_empty() => "nothing".to_owned(),
            0 => counted(import.diets.len(), "diet"),
            1..=MOST_NAMED => some_of(&names, MOST_NAMED),
            many => counted(many, "creature"),
        };
        document.paragraph(format!("Imported into {}: {what}.", import.game));
        document.notes(skipped(import));
    }
    document
}

fn skipped(import: &Import) -> Vec<String> {
    let (mut impossible, mut unreadable, mut untameable) = (Vec::new(), Vec::new(), Vec::new());
    for skipped in &import.skipped {
        match &skipped.reason {
            SkipReason::Impossible(cause) => impossible.push(cause.clone()),
            SkipReason::Unreadable => unreadable.push(quoted(&skipped.name)),
            SkipReason::Untameable => untameable.push(quoted(&skipped.name)),
        }
    }
    let kinds = [
        ("Skipped, since", impossible),
        ("Skipped as unreadable or incomplete:", unreadable),
        ("Skipped as neither tameable nor breedable:", untameable),
    ];
    let sentence = |(start, mut entries): (&str, Vec<String>)| {
        entries.sort();
        entries.dedup();
        (!entries.is_empty()).then(|| format!("{start} {}.", some_of(&entries, MOST_NAMED)))
    };
    kinds.into_iter().filter_map(sentence).collect()
}
