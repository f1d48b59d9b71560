//! What a table's header says: which column is where, and what kind of table it is.

use crate::error::{Error, Result, quoted};
use crate::game::names;
use crate::measurement::{Column, Kind};

/// A recognised header.
#[derive(Debug, Clone)]
pub(in crate::measurement) struct Header {
    pub kind: Kind,
    /// Each known column's place in a record, indexed by the column.
    places: [Option<usize>; Column::ALL.len()],
    /// How many cells it has.
    pub width: usize,
    pub warnings: Vec<String>,
}

impl Header {
    /// `supplied` are the columns that corrections give every row.
    pub fn new(cells: &[&str], supplied: &[Column]) -> Result<Self> {
        let mut places = [None; Column::ALL.len()];
        let mut unknown = Vec::new();
        for (place, &cell) in cells.iter().enumerate() {
            let Some(column) = Column::from_header(cell) else {
                unknown.push(cell);
                continue;
            };
            // A column's own name wins over another word for it.
            let own_name = |cell: &str| names::same(cell, column.name());
            match places[column as usize].map(|earlier: usize| cells[earlier]) {
                Some(earlier) if own_name(earlier) == own_name(cell) && !column.is_remark() => {
                    let cause = format!(
                        "the columns {} and {} both mean {column}",
                        quoted(earlier),
                        quoted(cell)
                    );
                    return Err(Error::new(cause, "Rename or remove one"));
                }
                Some(_) if !own_name(cell) => {}
                _ => places[column as usize] = Some(place),
            }
        }
        let has = |column: Column| places[column as usize].is_some() || supplied.contains(&column);
        let misspelt: Vec<(&str, Column)> = unknown
            .iter()
            .filter_map(|&cell| Some((cell, resembled(cell, &has)?)))
            .collect();
        let kind = kind(&has, &misspelt)?;

        let mut warnings = Vec::new();
        let own_columns = kind.columns();
        for (cell, column) in misspelt
            .into_iter()
            .filter(|(_, column)| own_columns.contains(column))
        {
            let cause = format!("the column {} looks like a misspelt {column}", quoted(cell));
            if !column.is_remark() {
                return Err(Error::new(
                    cause,
                    "Spell it so, or give it a clearly different name to have it ignored",
                ));
            }
            warnings.push(format!("{cause}, and is ignored"));
        }
        for &column in Column::ALL
            .iter()
            .filter(|column| !own_columns.contains(column))
        {
            places[column as usize] = None;
        }
        Ok(Self {
            kind,
            places,
            width: cells.len(),
            warnings,
        })
    }

    /// The header that `log` writes.
    pub fn standard(kind: Kind) -> Self {
        let columns = kind.columns();
        let places =
            std::array::from_fn(|at| columns.iter().position(|&column| column == Column::ALL[at]));
        Self {
            kind,
            places,
            width: columns.len(),
            warnings: Vec::new(),
        }
    }

    #[inline]
    pub fn place(&self, column: Column) -> Option<usize> {
        self.places[column as usize]
    }
}

/// The absent column that an unknown name is a slip away from.
fn resembled(cell: &str, has: &impl Fn(Column) -> bool) -> Option<Column> {
    let cell = names::key(cell);
    Column::ALL
        .iter()
        .copied()
        .filter(|&column| !has(column))
        .find(|column| {
            let name = names::key(column.name());
            let near = |edits| {
                name.len().abs_diff(cell.len()) <= edits
                    && strsim::osa_distance(&name, &cell) <= edits
            };
            // Short words are one letter from many others (name, game), so only swapped letters count.
            match name.len() {
                ..=4 => {
                    near(1)
                        && name.len() == cell.len()
                        && name.chars().all(|letter| cell.contains(letter))
                }
                5..=8 => near(1),
                _ => near(2),
            }
        })
}

fn kind(has: &impl Fn(Column) -> bool, misspelt: &[(&str, Column)]) -> Result<Kind> {
    let ways = Kind::ALL
        .into_iter()
        .flat_map(|kind| kind.readings().iter().map(move |reading| (kind, *reading)));
    let missing = |reading: &[Column]| Column::missing(reading, has);
    let mut complete: Vec<(Kind, &[Column])> = ways
        .clone()
        .filter(|(_, way)| missing(way).is_empty())
        .collect();
    // Any timed table may name a food without being about feeding.
    if complete.iter().any(|&(kind, _)| kind != Kind::Feeding) {
        complete.retain(|&(_, way)| way != [Column::Food, Column::Seconds]);
    }
    let mut complete: Vec<Kind> = complete.into_iter().map(|(kind, _)| kind).collect();
    complete.dedup();
    match complete[..] {
        [kind] => return Ok(kind),
        [first, second, ..] => {
            let cause = format!("it has the columns of both a {first} and a {second} table");
            return Err(Error::new(
                cause,
                "Keep each kind in a table of its own, or rename the columns that mean something else",
            ));
        }
        [] => {}
    }
    let hinted =
        |column: &&Column| has(**column) || misspelt.iter().any(|(_, meant)| meant == *column);
    let nearest = ways
        .rev()
        .max_by_key(|(_, reading)| reading.iter().filter(hinted).count());
    let (kind, reading) = nearest.expect("there are kinds");
    let missing = missing(reading);
    let renames = misspelt
        .iter()
        .filter(|(_, column)| missing.contains(column));
    let renames: Vec<String> = renames
        .map(|(cell, column)| format!("{} to {column}", quoted(cell)))
        .collect();
    let missing = names::list(
        &missing
            .iter()
            .map(|column| column.name())
            .collect::<Vec<_>>(),
        "or",
    );
    let remedy = match renames.is_empty() {
        true => "Add what is missing; docs/files.md lists the columns of each kind".to_owned(),
        false => format!("Rename {}", names::list(&renames, "and")),
    };
    Err(Error::new(
        format!("it looks like a {kind} table, but has no column {missing}"),
        remedy,
    ))
}
