//! Adding many rows at once, each with an id that is never stored twice.
//!
//! They go into `imported-KIND.csv`, under the log's lock and by its rules.

use std::fmt::Write;
use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::table::guard;
use super::{Column, Kind, Log, MAX_PROBLEMS, Measurements, files};
use crate::error::Result;
use crate::game::Catalogs;

const PREFIX: &str = "imported-";
/// Past this size the next file is started.
const FULL_BYTES: usize = 32 << 20;

/// Rows of one kind on their way into a workspace.
#[derive(Debug)]
pub struct Batch {
    kind: Kind,
    header: String,
    /// Each row's id, and its line without that.
    rows: Vec<(u64, String)>,
    ids: FxHashSet<u64>,
}

/// What became of a batch.
#[derive(Debug, Clone, PartialEq)]
pub struct Added {
    /// Its kind.
    pub kind: Kind,
    /// The file that its new rows went into.
    pub file: PathBuf,
    /// How many rows were new.
    pub new: usize,
    /// How many were there already.
    pub known: usize,
    /// How many had figures that no row can have.
    pub impossible: usize,
}

impl Batch {
    /// An empty one, with these columns and then `id`.
    pub fn new(kind: Kind, columns: &[Column]) -> Self {
        let names: Vec<&str> = columns
            .iter()
            .chain([&Column::Id])
            .map(|column| column.name())
            .collect();
        Self {
            kind,
            header: names.join(",") + "\n",
            rows: Vec::new(),
            ids: FxHashSet::default(),
        }
    }

    /// Adds a row with a cell for each column, unless one has this id.
    pub fn push(&mut self, id: u64, cells: &[&str]) {
        if !self.ids.insert(id) {
            return;
        }
        let mut writer = csv::WriterBuilder::new()
            .buffer_capacity(256)
            .from_writer(Vec::new());
        writer
            .write_record(cells.iter().map(|cell| guard(cell)))
            .expect("writing into memory can't fail");
        let line = writer.into_inner().expect("writing into memory can't fail");
        self.rows.push((
            id,
            String::from_utf8_lossy(line.trim_ascii_end()).into_owned(),
        ));
    }
}

/// An id as its cell has it. The letter keeps a spreadsheet from taking it for a number.
fn id_cell(id: u64) -> String {
    format!("c{id:016x}")
}

impl Log {
    /// Adds the rows that aren't there yet, to all their files or to none.
    pub fn add_batches(&self, batches: Vec<Batch>, catalogs: &Catalogs) -> Result<Vec<Added>> {
        if batches.iter().all(|batch| batch.rows.is_empty()) {
            return Ok(Vec::new());
        }
        let _lock = self.lock()?;
        let mut tables = Vec::new();
        let mut outcomes = Vec::new();
        for mut batch in batches.into_iter().filter(|batch| !batch.rows.is_empty()) {
            let stem = format!("{PREFIX}{}", batch.kind);
            let mut stored = FxHashSet::default();
            self.each_id(&stem, |_, _, id| _ = stored.insert(id.to_owned()))?;
            let offered = batch.rows.len();
            batch.rows.retain(|(id, _)| !stored.contains(&id_cell(*id)));

            let (file, mut bytes) = self.open_file(&stem, &batch.header, FULL_BYTES)?;
            let mut new = 0;
            for rows in batch.rows.chunks(MAX_PROBLEMS) {
                for line in possible_lines(&batch.header, rows, catalogs) {
                    bytes.extend(line.bytes().chain([b'\n']));
                    new += 1;
                }
            }
            if new > 0 {
                tables.push((file.clone(), bytes));
            }
            let unknown = batch.rows.len();
            outcomes.push(Added {
                kind: batch.kind,
                file,
                new,
                known: offered - unknown,
                impossible: unknown - new,
            });
        }
        files::write_whole(&tables)?;
        Ok(outcomes)
    }
}

/// The lines that a later run will read without complaint. One bad row would stop every fit.
fn possible_lines(header: &str, rows: &[(u64, String)], catalogs: &Catalogs) -> Vec<String> {
    let mut table = header.to_owned();
    for (id, cells) in rows {
        let _ = writeln!(table, "{cells},{}", id_cell(*id));
    }
    let problems = Measurements::parse("", &table, catalogs)
        .err()
        .map_or(Vec::new(), |error| error.problems);
    let bad_lines: FxHashSet<u32> = problems.iter().filter_map(|problem| problem.line).collect();
    let numbered = (1..).zip(table.lines()).skip(1);
    numbered
        .filter(|(number, _)| !bad_lines.contains(number))
        .map(|(_, line)| line.to_owned())
        .collect()
}
