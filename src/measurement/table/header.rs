//! What a table's header says: which column is where, and what kind of table it is.

use super::running_log::RunningLog;
use crate::error::{Error, Result, quoted};
use crate::game::names;
use crate::measurement::{Column, Kind, PredictedColumn};

const TORPOR_LAP: [Column; 2] = [Column::TorporStart, Column::TorporEnd];
const HUNGER_LAP: [Column; 2] = [Column::FoodStart, Column::FoodEnd];

/// A recognised header.
#[derive(Debug, Clone)]
pub(in crate::measurement) struct Header {
    pub kind: Kind,
    /// Each known column's place in a record, indexed by the column.
    places: [Option<usize>; Column::ALL.len()],
    /// As typed.
    pub cells: Vec<String>,
    /// How many cells it has.
    pub width: usize,
    /// The places of the columns that have a name and aren't read.
    pub ignored: Vec<usize>,
    pub predictions: Vec<PredictionPlace>,
    /// Set if the table has one reading to a row.
    pub running_log: Option<RunningLog>,
    pub warnings: Vec<String>,
}

/// Where a table has one of the columns of predictions that were asked for.
#[derive(Debug, Clone, Copy)]
pub(in crate::measurement) struct PredictionPlace {
    pub predictor: usize,
    pub place: usize,
    pub of: Column,
}

/// What a reader brings to every header.
#[derive(Default, Clone, Copy)]
pub(in crate::measurement) struct Expected<'e> {
    /// The columns that corrections give every row.
    pub supplied: &'e [Column],
    pub predicted: &'e [PredictedColumn],
}

/// Whether a header cell names a running log's torpor.
pub(super) fn is_torpor_reading(cell: &str) -> bool {
    ["torpor", "torpidity", "current torpor", "torpor now"]
        .iter()
        .any(|name| names::same(name, cell))
}

impl Header {
    pub fn new(cells: &[&str], expected: Expected) -> Result<Self> {
        let predictor_of = |cell: &str| {
            expected
                .predicted
                .iter()
                .position(|column| names::same(&column.name, cell))
        };
        let mut places = [None; Column::ALL.len()];
        let mut unknown = Vec::new();
        for (place, &cell) in cells
            .iter()
            .enumerate()
            .filter(|(_, cell)| predictor_of(cell).is_none())
        {
            let Some(column) = Column::from_header(cell) else {
                unknown.extend((!cell.starts_with('#')).then_some(cell));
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
        let is_given = |column: Column| {
            places[column as usize].is_some() || expected.supplied.contains(&column)
        };
        let has_laps = [
            Column::TorporStart,
            Column::TorporEnd,
            Column::Rate,
            Column::FoodStart,
            Column::Effectiveness,
        ]
        .into_iter()
        .any(is_given);
        let torpor = cells
            .iter()
            .position(|cell| is_torpor_reading(cell))
            .filter(|_| !has_laps);
        let running_log = places[Column::Seconds as usize]
            .zip(torpor)
            .map(|(time, torpor)| running_log_at(time, torpor, TORPOR_LAP, cells[time]));
        let has = |column: Column| {
            is_given(column) || (running_log.is_some() && TORPOR_LAP.contains(&column))
        };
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
            warnings.push(cause);
        }
        for &column in Column::ALL
            .iter()
            .filter(|column| !own_columns.contains(column))
        {
            places[column as usize] = None;
        }
        let mut predictions = Vec::new();
        for (place, predictor) in cells
            .iter()
            .enumerate()
            .filter_map(|(place, cell)| Some((place, predictor_of(cell)?)))
        {
            let of = expected.predicted[predictor]
                .of(kind, |column| places[column as usize].is_some())?;
            predictions.push(PredictionPlace {
                predictor,
                place,
                of,
            });
        }
        predictions.sort_by_key(|column| column.predictor);
        predictions.dedup_by_key(|column| column.predictor);
        let is_read = |place: usize| {
            places.contains(&Some(place)) || predictions.iter().any(|column| column.place == place)
        };
        Ok(Self {
            kind,
            ignored: (0..cells.len())
                .filter(|&place| !is_read(place) && !cells[place].is_empty())
                .collect(),
            places,
            cells: cells.iter().map(|&cell| cell.to_owned()).collect(),
            width: cells.len(),
            predictions,
            running_log,
            warnings,
        })
    }

    /// Reads the ignored column at `place` as `column`.
    pub fn adopt(&mut self, column: Column, place: usize) {
        self.places[column as usize] = Some(place);
        self.ignored.retain(|&ignored| ignored != place);
    }

    /// Takes `time` and `food` for a running log of hunger, and not for timed tames.
    pub fn read_food_as_stat(&mut self) {
        let places = self.place(Column::Seconds).zip(self.place(Column::Food));
        self.running_log =
            places.map(|(time, food)| running_log_at(time, food, HUNGER_LAP, &self.cells[time]));
    }

    /// The header that `log` writes.
    pub fn standard(kind: Kind) -> Self {
        let columns = kind.columns();
        let places =
            std::array::from_fn(|at| columns.iter().position(|&column| column == Column::ALL[at]));
        Self {
            kind,
            places,
            cells: Vec::new(),
            width: columns.len(),
            ignored: Vec::new(),
            predictions: Vec::new(),
            running_log: None,
            warnings: Vec::new(),
        }
    }

    #[inline]
    pub fn place(&self, column: Column) -> Option<usize> {
        self.places[column as usize]
    }
}

fn running_log_at(time: usize, reading: usize, lap: [Column; 2], time_title: &str) -> RunningLog {
    let title = names::key(time_title);
    let is_stopwatch = ["mss", "elapsed", "stopwatch"]
        .iter()
        .any(|word| title.contains(word));
    RunningLog {
        time,
        reading,
        lap,
        in_minutes: is_stopwatch && !title.contains("hmm"),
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
