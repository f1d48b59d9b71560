//! A table in text: finding its header and separator, and walking its records with true line numbers.

mod cells;
mod date;
mod header;
mod parser;
mod rows;
mod running_log;
mod strays;

pub(super) use cells::{Cells, about, empty, guard, read_number, read_yes_or_no};
pub(super) use date::parse_date;
pub(super) use header::{Expected, Header};

use std::borrow::Cow;
use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;

use csv::StringRecord;
use rayon::prelude::*;

use super::Column;
use crate::error::{Error, Result};
use crate::game::number::{self, DecimalMark};
use number::decimal_mark_of;

/// The longest cell that is read, in bytes.
pub(super) const MAX_CELL: usize = 20_000;
/// The most lines with a letter in them that may stand above the header.
pub(super) const MAX_TITLE_LINES: usize = 100;
const MAX_HEADER_BYTES: usize = 65_536;
/// A long table is read in pieces of about this size, side by side.
const PIECE_BYTES: usize = 1 << 20;

pub(super) struct Table<'t> {
    /// With every line ending in `\n`.
    text: Cow<'t, str>,
    delimiter: u8,
    pub header: Header,
    /// Where the records start.
    body: usize,
    decimal_mark: OnceLock<DecimalMark>,
}

/// A record, with its first line and the bytes that it takes up.
pub(super) struct Record<'r> {
    pub cells: &'r StringRecord,
    pub line: u32,
    pub bytes: Range<usize>,
}

fn reader(text: &[u8], delimiter: u8) -> csv::Reader<&[u8]> {
    csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text)
}

fn count(text: &[u8], wanted: u8) -> u32 {
    text.chunks(128)
        .map(|chunk| {
            u32::from(
                chunk
                    .iter()
                    .map(|&byte| u8::from(byte == wanted))
                    .sum::<u8>(),
            )
        })
        .sum()
}

impl<'t> Table<'t> {
    /// Finds the table in `text`; `None` if no line looks like a header.
    pub fn find(text: &'t str, expected: Expected) -> Result<Option<Self>> {
        let lone_return = text
            .match_indices('\r')
            .any(|(at, _)| text.as_bytes().get(at + 1) != Some(&b'\n'));
        let text: Cow<str> = if lone_return {
            text.replace("\r\n", "\n").replace('\r', "\n").into()
        } else {
            text.into()
        };
        let mut first_error = None;
        for (offset, delimiter) in header_candidates(&text) {
            let window =
                &text.as_bytes()[offset..text.floor_char_boundary(offset + MAX_HEADER_BYTES)];
            let (mut reader, mut record) = (reader(window, delimiter), StringRecord::new());
            let known = |cell: &&str| {
                Column::from_header(cell).is_some() || header::is_torpor_reading(cell)
            };
            if reader.read_record(&mut record).is_err() || record.iter().filter(known).count() < 2 {
                continue;
            }
            match Header::new(&record.iter().map(str::trim).collect::<Vec<_>>(), expected) {
                Ok(header) => {
                    let body = offset + reader.position().byte() as usize;
                    let table = Self {
                        text,
                        delimiter,
                        header,
                        body,
                        decimal_mark: OnceLock::new(),
                    };
                    return table.settled(expected).map(Some);
                }
                Err(_)
                    if !is_about_creatures(
                        &record,
                        &text[offset + reader.position().byte() as usize..],
                    ) => {}
                Err(error) => _ = first_error.get_or_insert(error.at_offset(&text, offset)),
            }
        }
        first_error.map_or(Ok(None), Err)
    }

    /// With what only its cells can tell about its columns.
    fn settled(mut self, expected: Expected) -> Result<Self> {
        let foods = self
            .header
            .place(Column::Food)
            .map(|place| self.first_cells(place))
            .unwrap_or_default();
        let is_stat = |cell: &String| !cell.contains(char::is_alphabetic);
        if !foods.is_empty() && foods.iter().all(is_stat) {
            self.header.read_food_as_stat();
        }
        if self.header.running_log.is_none() {
            let line = self.first_line() - 1;
            self.judge_unknown_columns(expected.supplied)
                .map_err(|error| error.at_line(line))?;
        }
        Ok(self)
    }

    /// Splits the body at line ends, into bytes and their lines. A quoted cell may hold a line end,
    /// so a body with a quote that its line leaves open stays whole.
    fn pieces(&self) -> Vec<(Range<usize>, Range<u32>)> {
        let bytes = self.text.as_bytes();
        let body = &self.text[self.body..];
        let spans_lines = body.contains('"')
            && body
                .par_lines()
                .any(|line| count(line.as_bytes(), b'"') % 2 == 1);
        let step = if spans_lines {
            bytes.len()
        } else {
            PIECE_BYTES
        };
        let (mut pieces, mut start, mut line) = (Vec::new(), self.body, self.first_line());
        while start < bytes.len() {
            let line_end = bytes
                .iter()
                .skip(start + step)
                .position(|&byte| byte == b'\n');
            let end = line_end.map_or(bytes.len(), |at| start + step + at + 1);
            let next_line = line + count(&bytes[start..end], b'\n');
            pieces.push((start..end, line..next_line));
            (start, line) = (end, next_line);
        }
        pieces
    }

    fn first_line(&self) -> u32 {
        1 + count(&self.text.as_bytes()[..self.body], b'\n')
    }

    /// Visits every record until told to stop.
    pub fn each_record(&self, visit: impl FnMut(Record) -> ControlFlow<()>) {
        self.walk(self.body..self.text.len(), self.first_line(), visit);
    }

    #[inline]
    fn walk(
        &self,
        piece: Range<usize>,
        first_line: u32,
        mut visit: impl FnMut(Record) -> ControlFlow<()>,
    ) {
        let bytes = &self.text.as_bytes()[piece.clone()];
        let (mut reader, mut cells) = (reader(bytes, self.delimiter), StringRecord::new());
        let (mut offset, mut line) = (0, first_line);
        while reader.read_record(&mut cells).is_ok_and(|more| more) {
            // The reader's position is before any line ends that it skipped.
            while let Some(&byte @ (b'\r' | b'\n')) = bytes.get(offset) {
                (offset, line) = (offset + 1, line + u32::from(byte == b'\n'));
            }
            let end = reader.position().byte() as usize;
            if visit(Record {
                cells: &cells,
                line,
                bytes: piece.start + offset..piece.start + end,
            })
            .is_break()
            {
                return;
            }
            (offset, line) = (end, first_line + reader.position().line() as u32 - 1);
        }
    }

    /// Refuses a record whose cells can't be trusted to lie under their headers.
    #[inline]
    fn check_shape(&self, record: &Record) -> Result<()> {
        let cells = record.cells;
        // Without quotes, a record is its cells, its separators and its line end.
        let plain = record.bytes.len() == cells.as_slice().len() + cells.len()
            && cells.len() <= self.header.width;
        if plain && record.bytes.len() <= MAX_CELL && record.bytes.end < self.text.len() {
            return Ok(());
        }
        let separators = |line: &str| line.bytes().filter(|&byte| byte == self.delimiter).count();
        let like_a_row = |line: &str| {
            separators(line) + 1 >= self.header.width.min(4) && line.contains(char::is_numeric)
        };
        let unclosed = record.bytes.end == self.text.len()
            && self.text[record.bytes.clone()].matches('"').count() % 2 == 1;
        if cells.as_slice().contains('\n')
            && (unclosed
                || cells
                    .iter()
                    .any(|cell| cell.lines().skip(1).any(like_a_row)))
        {
            let remedy = "Close the quote, or remove it; the rows below would be lost inside it";
            return Err(Error::new(
                "a quote opens here and isn't closed on its line",
                remedy,
            ));
        }
        if cells.iter().any(|cell| cell.len() > MAX_CELL) {
            return Err(Error::new(
                format!("a cell is longer than the limit of {MAX_CELL} bytes"),
                "Shorten it",
            ));
        }
        if cells
            .iter()
            .skip(self.header.width)
            .any(|cell| !cell.trim().is_empty())
        {
            let cause = format!(
                "it has {} cells, but the header has {}",
                cells.len(),
                self.header.width
            );
            return Err(Error::new(
                cause,
                "Put quotes around any cell that holds the separator, such as a decimal comma",
            ));
        }
        Ok(())
    }

    /// Whether a record is empty, a `#` comment, or the header again.
    fn is_no_row(&self, cells: &StringRecord) -> bool {
        let creature = self
            .header
            .place(Column::Creature)
            .and_then(|place| cells.get(place))
            .unwrap_or_default();
        cells.as_slice().trim().is_empty()
            || self.is_comment(cells)
            || Column::from_header(creature) == Some(Column::Creature)
    }

    /// A line that starts with `#`, unless that only numbers a row, as in `#12`.
    #[inline]
    fn is_comment(&self, cells: &StringRecord) -> bool {
        let Some(rest) = cells
            .get(0)
            .and_then(|first| first.trim_start().strip_prefix('#'))
        else {
            return false;
        };
        let is_figure = |column: &Column| !column.is_remark() && *column != Column::Run;
        let may_be_a_label = !Column::ALL
            .iter()
            .filter(|column| is_figure(column))
            .any(|&column| self.header.place(column) == Some(0));
        let has_level = || {
            self.header
                .place(Column::Level)
                .and_then(|at| cells.get(at)?.trim().parse::<f64>().ok())
                .is_some()
        };
        let labels_a_row = may_be_a_label && !rest.starts_with(' ') && has_level();
        !cells.as_slice().contains('\n') && !labels_a_row
    }

    /// The decimal mark that the table's unambiguous numbers agree on.
    pub fn decimal_mark(&self) -> DecimalMark {
        const ENOUGH_PROOF: usize = 1000;
        *self.decimal_mark.get_or_init(|| {
            let numeric = Column::ALL.iter().filter(|column| column.is_numeric());
            let places: Vec<usize> = numeric
                .filter_map(|&column| self.header.place(column))
                .chain(self.header.running_log.map(|log| log.reading))
                .collect();
            let mut marks = Vec::new();
            self.each_record(|record| {
                marks.extend(
                    places
                        .iter()
                        .filter_map(|&place| decimal_mark_of(record.cells.get(place)?.trim())),
                );
                if marks.len() < ENOUGH_PROOF {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
            match (marks.contains(&'.'), marks.contains(&',')) {
                (true, false) => DecimalMark::Point,
                (false, true) => DecimalMark::Comma,
                _ if self.delimiter == b',' => DecimalMark::PointByDefault,
                _ => DecimalMark::Unknown,
            }
        })
    }
}

/// Whether a line that isn't a whole header is still meant as one: it names creatures or torpor, and no mere prose follows.
fn is_about_creatures(line: &StringRecord, below: &str) -> bool {
    let tells = |cell: &str| {
        use Column::*;
        let column = Column::from_header(cell);
        header::is_torpor_reading(cell)
            || column.is_some_and(|column| {
                [
                    Creature,
                    Level,
                    TorporStart,
                    TorporEnd,
                    FoodStart,
                    FoodEnd,
                    Effectiveness,
                    Hits,
                ]
                .contains(&column)
            })
    };
    line.iter().any(tells)
        && (below.trim().is_empty() || below.contains(|letter: char| letter.is_ascii_digit()))
}

/// The start of each early line, with each separator that the line holds.
fn header_candidates(text: &str) -> Vec<(usize, u8)> {
    let starts = text.split_inclusive('\n').scan(0, |next, line| {
        Some((std::mem::replace(next, *next + line.len()), line))
    });
    let lines = starts
        .filter(|(_, line)| line.contains(char::is_alphabetic))
        .take(MAX_TITLE_LINES + 1);
    let with_separators = |(offset, line): (usize, &str)| {
        b",;\t|".map(|delimiter| {
            line.as_bytes()
                .contains(&delimiter)
                .then_some((offset, delimiter))
        })
    };
    lines.flat_map(with_separators).flatten().collect()
}
