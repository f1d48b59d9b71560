//! Files on disk: which ones are tables, reading them within limits, and writing them whole.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::{borrow::Cow, fs};

use atomic_write_file::AtomicWriteFile;
use rayon::prelude::*;
use walkdir::WalkDir;

use super::{Measurements, sheet, table::Table};
use crate::error::{Error, Result};
use crate::game::Catalogs;

const MIB: u64 = 1 << 20;
const MAX_TEXT_MIB: u64 = 256;
const MAX_SPREADSHEET_MIB: u64 = 64;
const TEXT_TABLES: [&str; 3] = ["csv", "tsv", "txt"];
const SPREADSHEETS: [&str; 4] = ["xlsx", "xlsm", "xls", "ods"];

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| {
        extensions
            .iter()
            .any(|extension| own.eq_ignore_ascii_case(extension))
    })
}

/// The tables in a folder and below it, by name. Hidden, lock and backup files are passed over.
pub(crate) fn tables_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let leftover = |name: &str| {
        name.starts_with(['.', '~']) || name.starts_with("Backup of ") || name == "__MACOSX"
    };
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    let mut tables = Vec::new();
    for entry in entries.filter_entry(|entry| !leftover(&entry.file_name().to_string_lossy())) {
        let entry = entry.map_err(|error| {
            let path = error.path().unwrap_or(folder).to_owned();
            Error::io("read", path.display(), &error.into())
        })?;
        let path = entry.path();
        if entry.file_type().is_file()
            && (has_extension(path, &TEXT_TABLES) || has_extension(path, &SPREADSHEETS))
        {
            tables.push(entry.into_path());
        }
    }
    Ok(tables)
}

fn too_large(limit_mib: u64) -> Error {
    Error::new(
        format!("it is larger than the limit of {limit_mib} MiB"),
        "Check that it is the right file, or split it",
    )
}

/// A file's text, in whichever encoding its byte-order mark names, or else UTF-8.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    read_named_text(&path.display().to_string(), path)
}

fn read_named_text(name: &str, path: &Path) -> Result<String> {
    let unreadable = |error| Error::io("read", name, &error);
    let file = fs::File::open(path).map_err(unreadable)?;
    let (size, limit) = (
        file.metadata().map_err(unreadable)?.len(),
        MAX_TEXT_MIB * MIB,
    );
    let mut bytes = Vec::with_capacity(size.min(limit) as usize);
    if size > limit
        || file
            .take(limit + 1)
            .read_to_end(&mut bytes)
            .map_err(unreadable)? as u64
            > limit
    {
        return Err(too_large(MAX_TEXT_MIB).in_file(name));
    }
    Ok(match encoding_rs::UTF_8.decode(&bytes).0 {
        // Nothing was changed, so the bytes can be kept without a copy.
        Cow::Borrowed(text) if text.len() == bytes.len() => {
            String::from_utf8(bytes).unwrap_or_default()
        }
        text => text.into_owned(),
    })
}

/// Replaces files, each all at once: after a crash or a full disk, each is either the old or the new.
/// None is replaced until all have been written beside their places.
pub(crate) fn write_whole(
    files: &[(impl AsRef<Path> + Sync, impl AsRef<[u8]> + Sync)],
) -> Result<()> {
    let stage = |path: &Path, bytes: &[u8]| {
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if target.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        target.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut file = AtomicWriteFile::open(target)?;
        file.write_all(bytes).map(|()| file)
    };
    let failed = |path: &Path, error| Error::io("write", path.display(), &error);
    let staged = files.iter().map(|(path, bytes)| {
        stage(path.as_ref(), bytes.as_ref()).map_err(|error| failed(path.as_ref(), error))
    });
    let staged = staged.collect::<Result<Vec<_>>>()?;
    staged
        .into_par_iter()
        .zip(files)
        .try_for_each(|(file, (path, _))| {
            file.commit().map_err(|error| failed(path.as_ref(), error))
        })
}

/// The rows of a text table, or of every table in a spreadsheet.
pub(super) fn read<'a>(
    name: &str,
    path: &Path,
    catalogs: &'a Catalogs,
) -> Result<Measurements<'a>> {
    if !has_extension(path, &SPREADSHEETS) {
        let text = read_named_text(name, path)?;
        let may_be_prose = has_extension(path, &["txt"]);
        return if may_be_prose {
            read_if_table(name, &text, catalogs)
        } else {
            Measurements::parse(name, &text, catalogs)
        };
    }
    if fs::metadata(path)
        .map_err(|error| Error::io("read", name, &error))?
        .len()
        > MAX_SPREADSHEET_MIB * MIB
    {
        return Err(too_large(MAX_SPREADSHEET_MIB).in_file(name));
    }
    let mut sheets = sheet::sheets_as_text(path).map_err(|error| error.in_file(name))?;
    sheets.retain(|(_, text)| !text.trim().is_empty());
    if let [(_, text)] = &sheets[..] {
        return Measurements::parse(name, text, catalogs);
    }
    Measurements::join(
        sheets
            .iter()
            .map(|(sheet, text)| read_if_table(&format!("{name}[{sheet}]"), text, catalogs))
            .collect(),
    )
}

/// Reads text that may be only someone's notes.
fn read_if_table<'a>(name: &str, text: &str, catalogs: &'a Catalogs) -> Result<Measurements<'a>> {
    match Table::find(text).map_err(|error| error.in_file(name))? {
        Some(table) => table.measurements(name, catalogs),
        None => {
            let warnings = vec![format!(
                "{name} has no header that names its columns, and is passed over"
            )];
            Ok(Measurements {
                warnings,
                ..Measurements::default()
            })
        }
    }
}
