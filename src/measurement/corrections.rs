//! Values that stand in for rows' own cells: `sources.toml`, and `--set`.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use serde::Deserialize;
use toml::{Spanned, Value};

use super::table::{about, parse_date, read_number, read_yes_or_no};
use super::{Column, Period};
use crate::error::{Error, Result, quoted};
use crate::game::number::{DecimalMark, number_text};
use crate::game::{Game, names};

const REMEDY: &str =
    "Write each entry as [[source]], then name = \"...\", then a line such as torpor_drain = 0.8";

/// Every correction that applies to one reading of the tables.
#[derive(Debug, Default)]
pub struct Corrections {
    /// By [`name_key`].
    by_name: BTreeMap<String, Vec<Correction>>,
    for_every_row: Option<Correction>,
}

/// Values for some columns of some rows.
#[derive(Debug, Default)]
pub(super) struct Correction {
    pub period: Period,
    values: BTreeMap<Column, String>,
    /// Its line in `sources.toml`, which also orders it among the others.
    line: u32,
    used: AtomicBool,
}

impl Corrections {
    /// Reads the text of a `sources.toml`.
    pub fn from_toml(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct File {
            #[serde(default, alias = "Source", alias = "SOURCE", alias = "sources")]
            source: Vec<Spanned<Entry>>,
        }
        let file: File = toml::from_str(text).map_err(|error| Error::toml(text, &error, REMEDY))?;
        let line_starts: Vec<usize> = text.match_indices('\n').map(|(at, _)| at + 1).collect();
        let line_at =
            |offset: usize| 1 + line_starts.partition_point(|&start| start <= offset) as u32;

        let mut corrections = Self::default();
        for entry in file.source {
            let line = line_at(entry.span().start);
            let (name, correction) =
                read_entry(entry.get_ref(), &line_at).map_err(|error| error.at_line(line))?;
            let of_source = corrections.by_name.entry(name_key(&name)).or_default();
            of_source.push(Correction { line, ..correction });
        }
        Ok(corrections)
    }

    /// Adds a value for every row, given as `COLUMN=VALUE`. It wins over `sources.toml`.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        let Some((column, value)) = assignment.split_once('=') else {
            return Err(Error::new(
                format!("{} gives no value", quoted(assignment)),
                "Write it like torpor_drain=0.8",
            ));
        };
        let every_row = || Correction {
            line: u32::MAX,
            ..Correction::default()
        };
        self.for_every_row
            .get_or_insert_with(every_row)
            .add(column, value)
    }

    /// The line and name of each entry that has applied to no row.
    pub(crate) fn unused(&self) -> impl Iterator<Item = (u32, &str)> {
        self.by_name.iter().flat_map(|(name, corrections)| {
            let unused = corrections
                .iter()
                .filter(|correction| !correction.used.load(Relaxed));
            unused.map(move |correction| (correction.line, name.as_str()))
        })
    }

    /// Those for rows that go by any of these names, in the order that they apply.
    pub(super) fn for_names(&self, names: &[&str]) -> Vec<&Correction> {
        let named = names
            .iter()
            .filter_map(|name| self.by_name.get(&name_key(name)));
        let mut found: Vec<&Correction> = named.flatten().chain(&self.for_every_row).collect();
        found.sort_by_key(|correction| correction.line);
        found
    }
}

impl Correction {
    pub fn value(&self, column: Column) -> Option<&str> {
        self.values.get(&column).map(String::as_str)
    }

    pub fn columns(&self) -> impl Iterator<Item = Column> {
        self.values.keys().copied()
    }

    pub fn mark_used(&self) {
        self.used.store(true, Relaxed);
    }

    /// Checks a value now, so that a bad one is blamed on its own line and not on every row.
    fn add(&mut self, column: &str, value: &str) -> Result<()> {
        let unknown = || {
            let known = Column::ALL.iter().map(|column| column.name());
            names::unknown("column", column, known, "docs/files.md lists the columns")
        };
        let column = Column::from_header(column).ok_or_else(unknown)?;
        let mut value = value.trim().to_owned();
        match column {
            _ if value.is_empty() => {}
            Column::Game => _ = value.parse::<Game>()?,
            Column::Date => _ = parse_date(&value)?,
            _ if column.is_switch() => _ = read_yes_or_no(column, &value)?,
            _ if column.is_numeric() => {
                let number = read_number(column, &value, &|| DecimalMark::PointByDefault);
                let sign = if value.ends_with('%') { "%" } else { "" };
                value = number_text(number.map_err(|error| about(column, error))?) + sign;
            }
            _ => {}
        }
        self.values.insert(column, value);
        Ok(())
    }
}

type Entry = BTreeMap<Spanned<String>, Value>;

fn read_entry(entry: &Entry, line_at: &dyn Fn(usize) -> u32) -> Result<(String, Correction)> {
    let mut correction = Correction::default();
    let (mut name, mut since, mut until) = (None, None, None);
    for (key, value) in entry {
        let at_its_line = |error: Error| error.at_line(line_at(key.span().start));
        let text = as_text(value).map_err(at_its_line)?;
        match names::key(key.get_ref()).as_str() {
            "name" => name = Some(text),
            "since" => since = Some(text),
            "until" => until = Some(text),
            _ => correction.add(key.get_ref(), &text).map_err(at_its_line)?,
        }
    }
    correction.period = Period::parse(since.as_deref(), until.as_deref())?;
    let name = name.filter(|name| !name.trim().is_empty());
    Ok((
        name.ok_or_else(|| Error::new("this source has no name", REMEDY))?,
        correction,
    ))
}

fn as_text(value: &Value) -> Result<String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(whole) => Ok(whole.to_string()),
        Value::Float(number) => Ok(number_text(*number)),
        Value::Boolean(switch) => Ok(switch.to_string()),
        Value::Datetime(date) => Ok(date.to_string()),
        Value::Array(_) | Value::Table(_) => Err(Error::new(
            "this is a list, where one value belongs",
            REMEDY,
        )),
    }
}

/// A source's name or a file's path, however it was typed.
fn name_key(name: &str) -> String {
    let name = name.trim().to_lowercase().replace('\\', "/");
    name.strip_prefix("measurements/")
        .unwrap_or(&name)
        .to_owned()
}
