//! A pasted row counts once, and two real readings count twice.
//!
//! Two rows are one reading if their figures are the same and no label tells them apart. The labels
//! are `date`, `run`, `source` and `id`. One that only one of the rows has tells nothing. For a
//! `save` row, only `id` counts.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::hash::{mix, mix_text};
use super::kinds::Reading;
use super::{Origin, Row, Rows};

/// The rows of one file that repeat those of one file, which may be the same.
#[derive(Debug, PartialEq)]
pub(super) struct Repeats {
    pub file: u16,
    pub original_file: u16,
    pub first_line: u32,
    pub rows: usize,
}

/// A row whose figures stand more than once. The order puts the one to keep first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Twin {
    figures: u64,
    blank_labels: usize,
    labels: [Option<u64>; 4],
    file: u16,
    line: u32,
}

impl Twin {
    fn of<T: Reading>(row: &Row<T>) -> Self {
        let label = |text: &str| (!text.is_empty()).then(|| mix_text(0, text));
        let details = row.details.as_deref();
        let date = row.day.map(|day| day.to_string());
        let mut labels = [
            date.as_deref()
                .or(details.map(|details| &*details.vague_date))
                .and_then(label),
            row.run(),
            (!row.source.is_file).then_some(row.source.key),
            details.and_then(|details| label(&details.id)),
        ];
        // A saved creature is the same one in whichever file it is found, and whenever.
        if row.origin == Origin::Save {
            labels[..3].fill(None);
        }
        Self {
            figures: figures(row),
            blank_labels: labels.iter().filter(|label| label.is_none()).count(),
            labels,
            file: row.file,
            line: row.line,
        }
    }

    fn may_be(&self, other: &Self) -> bool {
        let mut pairs = self.labels.iter().zip(&other.labels);
        pairs.all(|(own, others)| own.is_none() || others.is_none() || own == others)
    }
}

fn figures<T: Reading>(row: &Row<T>) -> u64 {
    mix(row.fingerprint, row.reading.distinction())
}

/// Keeps one row of each reading, and says which went.
pub(super) fn drop_repeats<T: Reading>(rows: &mut Rows<T>) -> Vec<Repeats> {
    /// A row is held against so many different readings with its figures, and the last one.
    const MOST_COMPARED: usize = 16;
    let mut repeats: BTreeMap<(u16, u16), Repeats> = BTreeMap::new();
    let mut dropped = FxHashSet::default();
    for twins in twins(rows).chunk_by(|a, b| a.figures == b.figures) {
        let mut kept: Vec<&Twin> = Vec::new();
        for twin in twins {
            let mut earlier = kept.iter().take(MOST_COMPARED).chain(kept.last());
            let Some(original) = earlier.find(|original| twin.may_be(original)) else {
                kept.push(twin);
                continue;
            };
            dropped.insert((twin.file, twin.line));
            let none_yet = Repeats {
                file: twin.file,
                original_file: original.file,
                first_line: twin.line,
                rows: 0,
            };
            let tally = repeats
                .entry((twin.file, original.file))
                .or_insert(none_yet);
            tally.first_line = tally.first_line.min(twin.line);
            tally.rows += 1;
        }
    }
    if !dropped.is_empty() {
        let keep_originals =
            |piece: &mut Vec<Row<T>>| piece.retain(|row| !dropped.contains(&(row.file, row.line)));
        rows.pieces.par_iter_mut().for_each(keep_originals);
    }
    repeats.into_values().collect()
}

fn twins<T: Reading>(rows: &Rows<T>) -> Vec<Twin> {
    let mut all = Vec::with_capacity(rows.len());
    all.extend(rows.iter().map(figures));
    all.par_sort_unstable();
    let repeated: FxHashSet<u64> = all
        .windows(2)
        .filter(|pair| pair[0] == pair[1])
        .map(|pair| pair[0])
        .collect();
    let is_repeated = |row: &&Row<T>| repeated.contains(&figures(row));
    let mut twins: Vec<Twin> = rows.iter().filter(is_repeated).map(Twin::of).collect();
    twins.par_sort_unstable();
    twins
}
