//! Excel's old `.xls`. Its number formats and hidden rows aren't to be had.

use std::path::Path;

use calamine::{Data, DataRef, Reader, SheetVisible, Xls};

use super::grid::{Budget, Grid, Sheet};
use super::shown::Format;
use super::unreadable;
use crate::error::Result;

pub(super) fn sheets(path: &Path, budget: &Budget) -> Result<Vec<Sheet>> {
    let mut workbook: Xls<_> = calamine::open_workbook(path).map_err(unreadable)?;
    let mut sheets = Vec::new();
    for sheet in workbook.sheets_metadata().to_vec() {
        let mut grid = Grid::new(sheet.name.clone(), budget);
        grid.is_hidden = sheet.visible != SheetVisible::Visible;
        let cells = workbook.worksheet_range(&sheet.name).map_err(unreadable)?;
        let (top, left) = cells.start().unwrap_or_default();
        for (row, column, cell) in cells.used_cells() {
            grid.set(top + row as u32, left + column as u32, &text(cell))?;
        }
        let regions = workbook.merge_cells_by_sheet_name(&sheet.name);
        grid.merge_regions(&regions.map_err(unreadable)?)?;
        sheets.push(grid.into_sheet()?);
    }
    Ok(sheets)
}

/// With no format to go by, a time of whole minutes may have been typed as minutes and seconds.
fn text(cell: &Data) -> String {
    let mut format = Format::default();
    match cell {
        Data::Float(number) => format.number(*number),
        Data::DateTime(time) => {
            format.hides_seconds = time.as_f64() >= 1.0 / 24.0;
            format.cell(&DataRef::DateTime(*time))
        }
        other => other.to_string(),
    }
}
