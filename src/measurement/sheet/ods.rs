//! OpenDocument's `.ods`. calamine lays out every repeat of a cell before it can be stopped, so
//! the cells are read here.

use std::io::BufReader;

use quick_xml::events::{BytesStart, Event};

use super::grid::{Budget, Grid, Sheet};
use super::shown::{Format, NO_VALUE};
use super::{Archive, attribute, unreadable};
use crate::error::Result;

/// A cell's element, and the text that it shows.
struct Cell {
    element: BytesStart<'static>,
    shown: String,
}

/// Where the reading of one sheet has got to.
struct Cursor<'b> {
    grid: Grid<'b>,
    rows: std::ops::Range<u32>,
    column: u32,
    /// The rows and column of each merged block.
    merges: Vec<(std::ops::Range<u32>, u32)>,
}

pub(super) fn sheets(archive: &mut Archive, budget: &Budget) -> Result<Vec<Sheet>> {
    let content = archive.by_name("content.xml").map_err(unreadable)?;
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(content));
    reader.config_mut().expand_empty_elements = true;
    let (mut buffer, mut sheets) = (Vec::new(), Vec::new());
    let (mut style, mut hidden_styles) = (None, Vec::new());
    let (mut cursor, mut cell): (Option<Cursor>, Option<Cell>) = (None, None);
    let mut is_in_comment = false;
    loop {
        buffer.clear();
        let event = reader.read_event_into(&mut buffer).map_err(unreadable)?;
        let shown = cell
            .as_mut()
            .filter(|_| !is_in_comment)
            .map(|cell| &mut cell.shown);
        match (event, shown) {
            (Event::Eof, _) => return Ok(sheets),
            (Event::Text(text), Some(shown)) => *shown += &text,
            (Event::GeneralRef(name), Some(shown)) => {
                *shown +=
                    &quick_xml::escape::unescape(&format!("&{};", &*name)).map_err(unreadable)?
            }
            (Event::Start(element), shown) => match element.local_name().as_ref() {
                "style" => style = attribute(&element, "name"),
                "table-properties"
                    if attribute(&element, "display").is_some_and(|shown| shown == "false") =>
                {
                    hidden_styles.push(style.take())
                }
                "table" => cursor = Some(Cursor::new(&element, &hidden_styles, budget)),
                "table-row" => cursor
                    .iter_mut()
                    .for_each(|cursor| cursor.start_row(&element)),
                "table-cell" | "covered-table-cell" => {
                    cell = Some(Cell {
                        element: element.into_owned(),
                        shown: String::new(),
                    })
                }
                "annotation" => is_in_comment = true,
                "p" | "s" | "tab" | "line-break" => {
                    shown.into_iter().for_each(|shown| shown.push(' '))
                }
                _ => {}
            },
            (Event::End(element), _) => match element.local_name().as_ref() {
                "annotation" => is_in_comment = false,
                "table-cell" | "covered-table-cell" => {
                    if let Some((cursor, cell)) = cursor.as_mut().zip(cell.take()) {
                        cursor.add(&cell)?;
                    }
                }
                "table" => sheets.extend(cursor.take().map(Cursor::into_sheet).transpose()?),
                _ => {}
            },
            _ => {}
        }
    }
}

/// How many rows or columns an attribute says that an element stands for.
fn count(element: &BytesStart, name: &str) -> u32 {
    attribute(element, name)
        .and_then(|count| count.parse().ok())
        .unwrap_or(1)
}

impl<'b> Cursor<'b> {
    fn new(table: &BytesStart, hidden_styles: &[Option<String>], budget: &'b Budget) -> Self {
        let mut grid = Grid::new(attribute(table, "name").unwrap_or_default(), budget);
        grid.is_hidden = hidden_styles.contains(&attribute(table, "style-name"));
        Self {
            grid,
            rows: 0..0,
            column: 0,
            merges: Vec::new(),
        }
    }

    fn start_row(&mut self, row: &BytesStart) {
        self.rows = self.rows.end
            ..self
                .rows
                .end
                .saturating_add(count(row, "number-rows-repeated"));
        self.column = 0;
        if attribute(row, "visibility").is_some_and(|visibility| visibility != "visible") {
            self.grid.hidden_rows.push(self.rows.clone());
        }
    }

    fn add(&mut self, cell: &Cell) -> Result<()> {
        let columns = self.column
            ..self
                .column
                .saturating_add(count(&cell.element, "number-columns-repeated"));
        self.column = columns.end;
        let spanned = count(&cell.element, "number-rows-spanned");
        if spanned > 1 {
            self.merges.push((
                self.rows.start..self.rows.start.saturating_add(spanned),
                columns.start,
            ));
        }
        self.grid.fill(self.rows.clone(), columns, &cell.text())
    }

    fn into_sheet(mut self) -> Result<Sheet> {
        self.merges
            .into_iter()
            .try_for_each(|(rows, column)| self.grid.merge(rows, column))?;
        self.grid.into_sheet()
    }
}

impl Cell {
    /// Its exact value, in the form that it is shown in.
    fn text(&self) -> String {
        let shown = self.shown.trim();
        let value = |name| attribute(&self.element, name);
        let number = value("value").and_then(|number| number.parse().ok());
        let shown_numbers = shown
            .split(|letter: char| !letter.is_ascii_digit())
            .filter(|digits| !digits.is_empty())
            .count();
        let mut format = Format::default();
        match (value("value-type").as_deref(), number) {
            (Some("percentage"), Some(fraction)) => Format::PERCENT.number(fraction),
            (_, Some(number)) => {
                format.number(number) + if shown.ends_with('%') { "%" } else { "" }
            }
            (Some("date"), _) => {
                let parts = shown_numbers + usize::from(shown.contains(char::is_alphabetic));
                format.hides_day =
                    parts == 2 && value("date-value").is_some_and(|date| date.ends_with("-01"));
                format.date(&value("date-value").unwrap_or_default())
            }
            (Some("time"), _) => {
                let stored = value("time-value")
                    .unwrap_or_default()
                    .parse::<jiff::SignedDuration>();
                let seconds = stored.map(|time| time.as_secs_f64());
                format.hides_seconds =
                    shown_numbers == 2 && seconds.as_ref().is_ok_and(|&seconds| seconds >= 3600.0);
                seconds.map_or(shown.to_owned(), |seconds| format.time(seconds))
            }
            (Some("boolean"), _) => value("boolean-value").unwrap_or_default(),
            (None, _)
                if shown.is_empty()
                    && value("formula").is_some_and(|_| !self.shown.contains(' ')) =>
            {
                NO_VALUE.to_owned()
            }
            _ => value("string-value")
                .filter(|_| shown.is_empty())
                .unwrap_or(shown.to_owned()),
        }
    }
}
