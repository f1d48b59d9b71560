//! Rows that stand in two files count once.

use std::{collections::BTreeMap, sync::Arc};

use rustc_hash::FxHashMap;

use super::{Measurements, Rows};

impl Measurements<'_> {
    pub(super) fn drop_duplicates(&mut self) {
        let files = &self.files;
        self.warnings.extend(drop_from(&mut self.torpor, files));
        self.warnings.extend(drop_from(&mut self.feeding, files));
        self.warnings.extend(drop_from(&mut self.hunger, files));
        self.warnings.extend(drop_from(&mut self.knockout, files));
    }
}

/// How often a row has been seen. Repeats within one file are separate readings.
#[derive(Default)]
struct Seen {
    first_file: Option<u16>,
    last_file: u16,
    in_last_file: u32,
    kept: u32,
}

fn drop_from<T>(rows: &mut Rows<T>, files: &[Arc<str>]) -> Vec<String> {
    // A duplicate stands in some file besides the largest, so only the others need be remembered.
    let mut sizes = vec![0; files.len()];
    rows.batches
        .iter()
        .filter(|batch| !batch.is_empty())
        .for_each(|batch| sizes[usize::from(batch[0].file)] += batch.len());
    let largest = (0..files.len()).max_by_key(|&file| sizes[file]);
    let others = rows
        .batches
        .iter()
        .filter(|batch| batch.first().map(|row| row.file.into()) != largest)
        .flatten();
    let mut seen: FxHashMap<u64, Seen> = others
        .map(|row| (row.fingerprint, Seen::default()))
        .collect();
    if seen.is_empty() {
        return Vec::new();
    }
    let mut dropped: BTreeMap<(u16, u16), (usize, u32)> = BTreeMap::new();
    for batch in &mut rows.batches {
        batch.retain(|row| {
            let Some(seen) = seen.get_mut(&row.fingerprint) else {
                return true;
            };
            let first_file = *seen.first_file.get_or_insert(row.file);
            seen.in_last_file = if seen.last_file == row.file {
                seen.in_last_file + 1
            } else {
                1
            };
            seen.last_file = row.file;
            let new = seen.in_last_file > seen.kept;
            if new {
                seen.kept += 1;
            } else {
                dropped
                    .entry((row.file, first_file))
                    .or_insert((0, row.line))
                    .0 += 1;
            }
            new
        });
    }
    let warning = |((file, original), (count, line)): ((u16, u16), (usize, u32))| {
        let (file, original) = (&files[usize::from(file)], &files[usize::from(original)]);
        let rows = if count == 1 {
            "this row is".to_owned()
        } else {
            format!("{count} rows from here on are")
        };
        format!("{file}:{line}: {rows} also in {original}; duplicates are counted once")
    };
    dropped.into_iter().map(warning).collect()
}
