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
struct Seen {
    first_file: u16,
    last_file: u16,
    in_last_file: u32,
    kept: u32,
}

fn drop_from<T>(rows: &mut Rows<T>, files: &[Arc<str>]) -> Vec<String> {
    let files_read = rows.batches.iter().filter_map(|batch| Some(batch.first()?.file));
    if files_read.clone().min() == files_read.max() {
        return Vec::new();
    }
    let mut seen: FxHashMap<u64, Seen> = FxHashMap::with_capacity_and_hasher(rows.len(), Default::default());
    let mut dropped: BTreeMap<(u16, u16), (usize, u32)> = BTreeMap::new();
    for batch in &mut rows.batches {
        batch.retain(|row| {
            let fresh = Seen { first_file: row.file, last_file: row.file, in_last_file: 0, kept: 0 };
            let seen = seen.entry(row.fingerprint).or_insert(fresh);
            seen.in_last_file = if seen.last_file == row.file { seen.in_last_file + 1 } else { 1 };
            seen.last_file = row.file;
            let new = seen.in_last_file > seen.kept;
            if new {
                seen.kept += 1;
            } else {
                dropped.entry((row.file, seen.first_file)).or_insert((0, row.line)).0 += 1;
            }
            new
        });
    }
    let warning = |((file, original), (count, line)): ((u16, u16), (usize, u32))| {
        let (file, original) = (&files[usize::from(file)], &files[usize::from(original)]);
        let rows = if count == 1 { "this row is".to_owned() } else { format!("{count} rows from here on are") };
        format!("{file}:{line}: {rows} also in {original}; duplicates are counted once")
    };
    dropped.into_iter().map(warning).collect()
}
