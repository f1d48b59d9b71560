//! A table in text: finding its header and separator, and walking its records with true line numbers.

mod cells;
mod date;
mod header;
mod parser;
mod rows;
mod sheet;

pub(super) use cells::{Cells, about, empty, guard, read_number, read_yes_or_no};
pub(super) use date::parse_date;
pub(super) use header::Header;
pub(super) use sheet::sheets_as_text;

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
/// The header must start within this many lines that aren't empty.
const MAX_TITLE_LINES: usize = 100;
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
    /// Finds the table in `text`; `None` if no line looks like a header. `supplied` are the
    /// columns that corrections give every row.
    pub fn find(text: &'t str, supplied: &[Column]) -> Result<Option<Self>> {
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
            let known = |cell: &&str| Column::from_header(cell).is_some();
            if reader.read_record(&mut record).is_err() || record.iter().filter(known).count() < 2 {
                continue;
            }
            match Header::new(&record.iter().map(str::trim).collect::<Vec<_>>(), supplied) {
                Ok(header) => {
                    let body = offset + reader.position().byte() as usize;
                    return Ok(Some(Self {
                        text,
                        delimiter,
                        header,
                        body,
                        decimal_mark: OnceLock::new(),
                    }));
                }
                Err(error) => _ = first_error.get_or_insert(error.at_offset(&text, offset)),
            }
        }
        first_error.map_or(Ok(None), Err)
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
        let comment = cells.as_slice().starts_with('#') && !cells.as_slice().contains('\n');
        let comment = comment
            && self
                .header
                .place(Column::Level)
                .and_then(|at| cells.get(at)?.trim().parse::<f64>().ok())
                .is_none();
        cells.as_slice().trim().is_empty()
            || comment
            || Column::from_header(creature) == Some(Column::Creature)
    }

    /// The decimal mark that the table's unambiguous numbers agree on.
    pub fn decimal_mark(&self) -> DecimalMark {
        const ENOUGH_PROOF: usize = 1000;
        *self.decimal_mark.get_or_init(|| {
            let numeric = Column::ALL.iter().filter(|column| column.is_numeric());
            let places: Vec<usize> = numeric
                .filter_map(|&column| self.header.place(column))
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

/// The start of each early line, with each separator that the line holds.
fn header_candidates(text: &str) -> Vec<(usize, u8)> {
    let starts = text.split_inclusive('\n').scan(0, |next, line| {
        Some((std::mem::replace(next, *next + line.len()), line))
    });
    let lines = starts
        .filter(|(_, line)| line.contains(char::is_alphabetic))
        .take(MAX_TITLE_LINES);
    let with_separators = |(offset, line): (usize, &str)| {
        b",;\t|".map(|delimiter| {
            line.as_bytes()
                .contains(&delimiter)
                .then_some((offset, delimiter))
        })
    };
    lines.flat_map(with_separators).flatten().collect()
}
