//! Files on disk: which ones are tables, reading them within limits, and writing them whole.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::{borrow::Cow, fs, time::Duration};

use atomic_write_file::AtomicWriteFile;
use rayon::prelude::*;
use walkdir::WalkDir;

use crate::error::{Error, Result};

const MIB: u64 = 1 << 20;
const MAX_TEXT_MIB: u64 = 256;
const TEXT_TABLES: [&str; 3] = ["csv", "tsv", "txt"];
const SPREADSHEETS: [&str; 4] = ["xlsx", "xlsm", "xls", "ods"];

pub(crate) fn is_spreadsheet(path: &Path) -> bool {
    has_extension(path, &SPREADSHEETS)
}

pub(super) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| {
        extensions
            .iter()
            .any(|extension| own.eq_ignore_ascii_case(extension))
    })
}

#[derive(Default)]
pub(crate) struct Listing {
    pub tables: Vec<PathBuf>,
    /// Links that lead nowhere, or in a circle.
    pub broken_links: Vec<PathBuf>,
}

/// The tables in a folder and below it, by name. Hidden, lock and backup files are passed over.
pub(crate) fn tables_in(folder: &Path) -> Result<Listing> {
    let leftover = |name: &str| {
        name.starts_with(['.', '~']) || name.starts_with("Backup of ") || name == "__MACOSX"
    };
    let entries = WalkDir::new(folder)
        .follow_links(true)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    let mut listing = Listing::default();
    for entry in entries.filter_entry(|entry| !leftover(&entry.file_name().to_string_lossy())) {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let leads_nowhere = path.is_symlink() && !path.exists();
                if error.loop_ancestor().is_none() && !leads_nowhere {
                    return Err(Error::io("read", path.display(), &error.into()));
                }
                listing.broken_links.push(path);
                continue;
            }
        };
        let path = entry.path();
        if entry.file_type().is_file()
            && (has_extension(path, &TEXT_TABLES) || is_spreadsheet(path))
        {
            listing.tables.push(entry.into_path());
        }
    }
    Ok(listing)
}

pub(super) fn too_large(limit_mib: u64) -> Error {
    Error::new(
        format!("it is larger than the limit of {limit_mib} MiB"),
        "Check that it is the right file, or split it",
    )
}

/// A file's text, in whichever encoding its byte-order mark names, or else UTF-8.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    read_named_text(&path.display().to_string(), path)
}

pub(super) fn read_named_text(name: &str, path: &Path) -> Result<String> {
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
        remove_abandoned_copies(&target);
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

/// Six characters of jumbled case. One that a person might type, such as `backup` or `270104`, doesn't count.
fn is_random_ending(ending: &str) -> bool {
    ending.len() == 6
        && ending.chars().all(|letter| letter.is_ascii_alphanumeric())
        && ending.chars().any(|letter| letter.is_ascii_lowercase())
        && ending
            .chars()
            .skip(1)
            .any(|letter| letter.is_ascii_uppercase())
}

/// A run that was killed leaves its half-written copy of `target`, named like `.fit.json.a1B2c3`.
fn remove_abandoned_copies(target: &Path) {
    const ABANDONED_AFTER: Duration = Duration::from_secs(3600);
    let start = format!(
        ".{}.",
        target.file_name().unwrap_or_default().to_string_lossy()
    );
    let is_copy = |name: &str| name.strip_prefix(&start).is_some_and(is_random_ending);
    let age = |entry: &fs::DirEntry| entry.metadata().ok()?.modified().ok()?.elapsed().ok();
    let folder = Path::new(".").join(target.parent().unwrap_or(target));
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if is_copy(&entry.file_name().to_string_lossy())
            && age(&entry).is_some_and(|age| age > ABANDONED_AFTER)
        {
            // It is only clutter, so a failure costs nothing.
            let _ = fs::remove_file(entry.path());
        }
    }
}
