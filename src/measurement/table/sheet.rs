//! Spreadsheets, turned into text tables with one line for each row.

use std::{collections::HashSet, fs::File, io::BufReader, path::Path};

use calamine::{Data, Range, Reader, Sheets};

use crate::error::{Error, Result};
use crate::game::number::number_text;

/// The most cells, counting empty ones, that a sheet's used area may have.
const MAX_CELLS: usize = 20_000_000;

/// Each sheet's name and text.
pub(in crate::measurement) fn sheets_as_text(path: &Path) -> Result<Vec<(String, String)>> {
    let unreadable = |error: calamine::Error| {
        Error::new(
            format!("it can't be read as a spreadsheet: {error}"),
            "Save it again, or export it as CSV",
        )
    };
    let mut workbook = calamine::open_workbook_auto(path).map_err(unreadable)?;
    let mut sheets = Vec::new();
    for name in workbook.sheet_names() {
        let cells = workbook.worksheet_range(&name).map_err(unreadable)?;
        if cells.height() * cells.width() > MAX_CELLS {
            let cause = format!("a sheet spans more than the limit of {MAX_CELLS} cells");
            return Err(Error::new(
                cause,
                "Delete stray cells far from the table, or export it as CSV",
            ));
        }
        let text = as_text(&cells, &percent_cells(&mut workbook, &name, &cells));
        sheets.push((name, text));
    }
    Ok(sheets)
}

/// The cells that hold a fraction and show it as a percentage.
fn percent_cells(
    workbook: &mut Sheets<BufReader<File>>,
    name: &str,
    cells: &Range<Data>,
) -> HashSet<(u32, u32)> {
    let mut found = HashSet::new();
    let Sheets::Xlsx(workbook) = workbook else {
        return found;
    };
    let Ok(mut reader) = workbook.worksheet_cells_reader(name) else {
        return found;
    };
    let is_percent = |style: &calamine::Style| {
        style
            .number_format
            .as_ref()
            .is_some_and(|f| f.format_code.ends_with('%'))
    };
    let percent_styles: Vec<bool> = reader.styles().iter().map(is_percent).collect();
    while percent_styles.contains(&true)
        && let Ok(Some((row, column, style))) = reader.next_style_id()
    {
        if percent_styles.get(style) == Some(&true) && cells.get_value((row, column)).is_some() {
            found.insert((row, column));
        }
    }
    found
}

fn as_text(cells: &Range<Data>, percent_cells: &HashSet<(u32, u32)>) -> String {
    let (top, left) = cells.start().unwrap_or_default();
    let mut text = "\n".repeat(top as usize);
    for (cells, row) in cells.rows().zip(top..) {
        for (cell, column) in cells.iter().zip(left..) {
            text += &cell_text(cell, percent_cells.contains(&(row, column)));
            text.push('\t');
        }
        text.push('\n');
    }
    text
}

fn cell_text(cell: &Data, percent: bool) -> String {
    match cell {
        Data::Float(fraction) if percent => number_text((fraction * 1e12).round() / 1e10) + "%",
        Data::Int(whole) if percent => format!("{whole}00%"),
        Data::Float(number) => number_text(*number),
        Data::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            number_text((time.as_f64() * 86_400_000.0).round() / 1000.0)
        }
        Data::DateTime(time) => {
            let (year, month, day, ..) = time.to_ymd_hms_milli();
            format!("{year}-{month:02}-{day:02}")
        }
        Data::DurationIso(duration) => duration.trim_start_matches("PT").to_owned(),
        other => match other.to_string().replace(['\t', '\r', '\n'], " ") {
            text if text.starts_with('"') => format!("\"{}\"", text.replace('"', "\"\"")),
            text => text,
        },
    }
}
