//! Adding rows, and taking the last one back.
//!
//! Rows go into files of the log's own, `logged-KIND.csv`, and never into a file that a person or a
//! spreadsheet has saved in another form. A file is replaced whole, under a lock.

use std::ops::{ControlFlow, Range};
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::Serialize;

use super::entry::header_line;
use super::table::{Expected, Record, Table};
use super::{Column, Entry, files, hash::mix_text};
use crate::error::{Error, Result};
use crate::game::number::DecimalMark;

const PREFIX: &str = "logged-";
/// Past this size the next file is started, so that a write stays quick.
const FULL_BYTES: usize = 1 << 20;

/// The row that an undo removed.
#[derive(Debug, Serialize)]
pub struct Undone {
    /// The file that held it.
    pub file: PathBuf,
    /// Its line.
    pub line: u32,
    /// Its text.
    pub row: String,
}

/// The log in a folder of measurements.
#[derive(Debug)]
pub struct Log {
    /// The folder.
    pub folder: PathBuf,
}

/// A row that the log wrote. Its id is `n<serial>-<token>`.
struct Logged {
    serial: u64,
    token: String,
    path: PathBuf,
    line: u32,
    bytes: Range<usize>,
}

impl Log {
    /// Adds a stamped entry, and says in which file and on which line it stands. An entry that
    /// comes with a `token` already in the log is not added again.
    pub fn append(&self, entry: &Entry, token: Option<&str>) -> Result<(PathBuf, u32)> {
        let _lock = self.lock()?;
        let logged = self.logged()?;
        let serial = logged
            .iter()
            .map(|row| row.serial)
            .max()
            .unwrap_or(0)
            .saturating_add(1);
        let token = token.map(hashed);
        if let Some(row) = logged
            .into_iter()
            .find(|row| Some(&row.token) == token.as_ref())
        {
            return Ok((row.path, row.line));
        }
        let mut entry = entry.clone();
        entry.cells.insert(
            Column::Id,
            format!(
                "n{serial}{}",
                token.map(|token| format!("-{token}")).unwrap_or_default()
            ),
        );
        let (path, mut bytes) = self.open_file(
            &format!("{PREFIX}{}", entry.kind),
            &header_line(entry.kind),
            FULL_BYTES,
        )?;
        let line = 1 + bytes.iter().filter(|&&byte| byte == b'\n').count() as u32;
        bytes.extend(entry.line().bytes());
        files::write_whole(&[(&path, &bytes)])?;
        Ok((path, line))
    }

    /// Removes the row logged last, or the one that was logged with `token`.
    pub fn undo(&self, token: Option<&str>) -> Result<Undone> {
        let _lock = self.lock()?;
        let token = token.map(hashed);
        let wanted = self
            .logged()?
            .into_iter()
            .filter(|row| token.as_ref().is_none_or(|token| *token == row.token));
        let nothing = || {
            Error::new(
                "there is no logged row to take back",
                "Edit other rows in their files",
            )
        };
        let Logged {
            path,
            line,
            bytes: span,
            ..
        } = wanted.max_by_key(|row| row.serial).ok_or_else(nothing)?;

        let bytes = fs::read(&path).map_err(|error| Error::io("read", path.display(), &error))?;
        let text = files::read_text(&path)?;
        // Offsets into the text hold for the file only if decoding changed nothing but the mark.
        let mark = bytes
            .strip_suffix(text.as_bytes())
            .filter(|_| !text.replace("\r\n", "").contains('\r'));
        let Some(mark) = mark else {
            let error = Error::new(
                "the last logged row is in a file that was since saved in another encoding",
                "Delete this line by hand",
            );
            return Err(error.in_file(path.display()).at_line(line));
        };
        let end = span.end
            + usize::from(text[..span.end].ends_with('\r') && text[span.end..].starts_with('\n'));
        let rest = [
            mark,
            &text.as_bytes()[..span.start],
            &text.as_bytes()[end..],
        ]
        .concat();
        files::write_whole(&[(&path, &rest)])?;
        Ok(Undone {
            file: path,
            line,
            row: text[span].trim_end().to_owned(),
        })
    }

    /// Holds off other writers until it is dropped.
    pub(super) fn lock(&self) -> Result<fs::File> {
        let path = self.folder.join(".tamefit.lock");
        let lock = || {
            fs::create_dir_all(&self.folder)?;
            let file = fs::OpenOptions::new()
                .create(true)
                .append(true)
                .read(true)
                .open(&path)?;
            file.lock().map(|()| file)
        };
        lock().map_err(|error| Error::io("lock", path.display(), &error))
    }

    /// The first file of a series that is new, or still as it was left and not full. Its bytes end a line.
    pub(super) fn open_file(
        &self,
        stem: &str,
        header: &str,
        full_bytes: usize,
    ) -> Result<(PathBuf, Vec<u8>)> {
        let mut number = 0;
        loop {
            number += 1;
            let suffix = if number == 1 {
                String::new()
            } else {
                format!("-{number}")
            };
            let path = self.folder.join(format!("{stem}{suffix}.csv"));
            match fs::read(&path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {
                    return Ok((path, header.into()));
                }
                Err(error) => return Err(Error::io("read", path.display(), &error)),
                Ok(mut bytes) if bytes.len() < full_bytes && is_as_left(&bytes, header) => {
                    if !bytes.ends_with(b"\n") {
                        bytes.push(b'\n');
                    }
                    return Ok((path, bytes));
                }
                Ok(_) => {}
            }
        }
    }

    /// Every row in the log's files that has one of its ids.
    fn logged(&self) -> Result<Vec<Logged>> {
        let mut logged = Vec::new();
        self.each_id(PREFIX, |path, record, id| {
            let (serial, token) = id.split_once('-').unwrap_or((id, ""));
            if let Some(serial) = serial
                .strip_prefix('n')
                .and_then(|serial| serial.parse().ok())
            {
                let (token, path) = (token.to_owned(), path.to_owned());
                logged.push(Logged {
                    serial,
                    token,
                    path,
                    line: record.line,
                    bytes: record.bytes.clone(),
                });
            }
        })?;
        Ok(logged)
    }

    /// Visits each record, with its id, in the CSV files whose names start with `prefix`.
    pub(super) fn each_id(
        &self,
        prefix: &str,
        mut visit: impl FnMut(&Path, &Record, &str),
    ) -> Result<()> {
        let is_wanted = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with(prefix) && name.ends_with(".csv")
        };
        for path in files::tables_in(&self.folder)?
            .tables
            .into_iter()
            .filter(is_wanted)
        {
            let text = files::read_text(&path)?;
            let Ok(Some(table)) = Table::find(&text, Expected::default()) else {
                continue;
            };
            table.each_record(|record| {
                let id = table
                    .header
                    .place(Column::Id)
                    .and_then(|place| record.cells.get(place));
                visit(&path, &record, id.unwrap_or_default());
                ControlFlow::Continue(())
            });
        }
        Ok(())
    }
}

/// The file that a later one of the log's continues, such as `logged-torpor.csv` for
/// `logged-torpor-2.csv`. They are one source. Any other file is its own.
pub(super) fn first_of_series(path: &str) -> String {
    let stem = path
        .strip_suffix(".csv")
        .and_then(|stem| stem.rsplit_once('-'));
    match stem {
        Some((first, number)) if first.starts_with(PREFIX) && number.parse::<u32>().is_ok() => {
            format!("{first}.csv")
        }
        _ => path.to_owned(),
    }
}

fn hashed(token: &str) -> String {
    format!("{:016x}", mix_text(0, token))
}

/// Whether a row added to these bytes would be read as it was written.
fn is_as_left(bytes: &[u8], header: &str) -> bool {
    let Ok(text) = std::str::from_utf8(bytes) else {
        return false;
    };
    let decimal_commas = || {
        Table::find(text, Expected::default())
            .ok()
            .flatten()
            .is_none_or(|table| table.decimal_mark() == DecimalMark::Comma)
    };
    text.lines().next() == Some(header.trim_end())
        && text.matches('"').count() % 2 == 0
        && !decimal_commas()
}
