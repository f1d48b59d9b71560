//! Spreadsheets, turned into text tables with one line for each row.

mod grid;
mod ods;
mod shown;
mod xls;
mod xlsx;

pub(super) use grid::Sheet;
pub(super) use shown::{NO_SECONDS, NO_VALUE};

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use zip::ZipArchive;

use super::files::has_extension;
use crate::error::{Error, Result};

/// A file may unpack to this many times its size, or to this many bytes if that is more.
const MOST_UNPACKED: (u64, u64) = (100, 32 << 20);

type Archive = ZipArchive<BufReader<File>>;

/// The sheets of a file of `size` bytes.
pub(super) fn sheets_of(path: &Path, size: u64) -> Result<Vec<Sheet>> {
    let limit = (size * MOST_UNPACKED.0).max(MOST_UNPACKED.1);
    let budget = grid::Budget::new(limit);
    if has_extension(path, &["xls"]) {
        return xls::sheets(path, &budget);
    }
    let file = File::open(path).map_err(unreadable)?;
    let mut archive = ZipArchive::new(BufReader::new(file)).map_err(unreadable)?;
    check_unpacked_size(&mut archive, limit)?;
    if has_extension(path, &["ods"]) {
        ods::sheets(&mut archive, &budget)
    } else {
        xlsx::sheets(path, &mut archive, &budget)
    }
}

/// An archive's own word for its size isn't taken.
fn check_unpacked_size(archive: &mut Archive, limit: u64) -> Result<()> {
    let mut left = limit;
    for number in 0..archive.len() {
        let part = archive.by_index(number).map_err(unreadable)?;
        let bytes = io::copy(&mut part.take(left + 1), &mut io::sink()).map_err(unreadable)?;
        left = left.checked_sub(bytes).ok_or_else(grid::too_much)?;
    }
    Ok(())
}

fn unreadable(error: impl Display) -> Error {
    Error::new(
        format!("it can't be read as a spreadsheet: {error}"),
        "Save it again, or export it as CSV",
    )
}

/// An attribute's value, whatever its namespace.
fn attribute(element: &quick_xml::events::BytesStart, name: &str) -> Option<String> {
    let found = element
        .attributes()
        .flatten()
        .find(|attribute| attribute.key.local_name().as_ref() == name)?;
    Some(
        found
            .normalized_value(quick_xml::XmlVersion::Implicit1_0)
            .ok()?
            .into_owned(),
    )
}
