//! Excel's `.xlsx`, read a cell at a time, so that a far cell costs no more than a near one.

use std::collections::HashMap;
use std::io::BufReader;
use std::path::Path;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use quick_xml::events::{BytesStart, Event};

use super::grid::{Budget, Grid, Sheet};
use super::shown::{Format, NO_VALUE};
use super::{Archive, attribute, unreadable};
use crate::error::Result;

type Workbook = Xlsx<BufReader<std::fs::File>>;

pub(super) fn sheets(path: &Path, archive: &mut Archive, budget: &Budget) -> Result<Vec<Sheet>> {
    let mut workbook: Workbook = calamine::open_workbook(path).map_err(unreadable)?;
    let parts = sheet_parts(archive);
    let mut sheets = Vec::new();
    for sheet in workbook
        .sheets_metadata()
        .to_vec()
        .into_iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet)
    {
        let mut grid = Grid::new(sheet.name.clone(), budget);
        grid.is_hidden = sheet.visible != SheetVisible::Visible;
        read_cells(&mut workbook, &sheet.name, &mut grid)?;
        let layout = parts
            .get(&sheet.name)
            .map(|part| layout(archive, part))
            .unwrap_or_default();
        grid.hidden_rows = layout
            .hidden_rows
            .into_iter()
            .map(|row| row..row + 1)
            .collect();
        if layout.has_formulas {
            mark_formulas_without_values(&mut workbook, &sheet.name, &mut grid)?;
        }
        if layout.has_merges {
            let regions = workbook.merge_cells_by_sheet_name(&sheet.name);
            grid.merge_regions(&regions.map_err(unreadable)?)?;
        }
        sheets.push(grid.into_sheet()?);
    }
    Ok(sheets)
}

fn read_cells(workbook: &mut Workbook, sheet: &str, grid: &mut Grid) -> Result<()> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
    let format = |style: &calamine::Style| {
        style
            .number_format
            .as_ref()
            .map(|format| Format::of_code(&format.format_code))
    };
    let formats: Vec<Format> = reader
        .styles()
        .iter()
        .map(|style| format(style).unwrap_or_default())
        .collect();
    while let Some((cell, style)) = reader.next_cell_with_style_id().map_err(unreadable)? {
        let (row, column) = cell.get_position();
        grid.set(
            row,
            column,
            &formats
                .get(style)
                .copied()
                .unwrap_or_default()
                .cell(cell.get_value()),
        )?;
    }
    Ok(())
}

fn mark_formulas_without_values(
    workbook: &mut Workbook,
    sheet: &str,
    grid: &mut Grid,
) -> Result<()> {
    let mut reader = workbook.worksheet_cells_reader(sheet).map_err(unreadable)?;
    while let Some(cell) = reader
        .next_cell_with_formula_metadata()
        .map_err(unreadable)?
    {
        if cell.formula.is_some() && cell.value == DataRef::Empty {
            grid.set(cell.pos.0, cell.pos.1, NO_VALUE)?;
        }
    }
    Ok(())
}

/// What a sheet has beside values. calamine doesn't give hidden rows, and the rest spares it a pass each.
#[derive(Default)]
struct Layout {
    hidden_rows: Vec<u32>,
    has_formulas: bool,
    has_merges: bool,
}

fn layout(archive: &mut Archive, part: &str) -> Layout {
    let mut layout = Layout::default();
    each_element(archive, part, |element| {
        match element.local_name().as_ref() {
            "f" => layout.has_formulas = true,
            "mergeCell" => layout.has_merges = true,
            "row"
                if attribute(element, "hidden")
                    .is_some_and(|hidden| hidden == "1" || hidden == "true") =>
            {
                layout.hidden_rows.extend(
                    attribute(element, "r")
                        .and_then(|line| line.parse::<u32>().ok()?.checked_sub(1)),
                );
            }
            _ => {}
        }
    });
    layout
}

/// Each sheet's place in the archive, by its name.
fn sheet_parts(archive: &mut Archive) -> HashMap<String, String> {
    let mut targets = HashMap::new();
    each_element(archive, "xl/_rels/workbook.xml.rels", |element| {
        targets.extend(attribute(element, "Id").zip(attribute(element, "Target")));
    });
    let mut parts = HashMap::new();
    each_element(archive, "xl/workbook.xml", |element| {
        let target = attribute(element, "id").and_then(|id| targets.get(&id));
        let part = target.map(|target| {
            target
                .strip_prefix('/')
                .map_or(format!("xl/{target}"), str::to_owned)
        });
        parts.extend(attribute(element, "name").zip(part));
    });
    parts
}

/// calamine has reported any damage by now.
fn each_element(archive: &mut Archive, part: &str, mut visit: impl FnMut(&BytesStart)) {
    let Ok(part) = archive.by_name(part) else {
        return;
    };
    let (mut reader, mut buffer) = (
        quick_xml::Reader::from_reader(BufReader::new(part)),
        Vec::new(),
    );
    loop {
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(element) | Event::Empty(element)) => visit(&element),
            Ok(Event::Eof) | Err(_) => return,
            Ok(_) => {}
        }
        buffer.clear();
    }
}
