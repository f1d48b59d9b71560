//! `import`: the game's own files into `measurements/`, and value files into `imported/`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::Workspace;
use crate::error::{Error, Result};
use crate::game::{Game, Import};
use crate::report::SaveImport;
use crate::save::{Contents, Format, Harvest, SaveError, read_file};

/// The most files that one import looks at.
const MAX_FILES: usize = 100_000;

impl Workspace {
    /// Imports files, and the game's files in folders. Each is known by its content.
    ///
    /// `game` overrides a value file's own, and `source` names the server that saves are from.
    pub fn import(
        &self,
        paths: &[PathBuf],
        game: Option<Game>,
        source: Option<&str>,
    ) -> Result<(Vec<Import>, Option<SaveImport>)> {
        let (value_files, saves): (Vec<PathBuf>, Vec<PathBuf>) = paths
            .iter()
            .cloned()
            .partition(|path| is_value_file(&self.locate(path)));
        let imports = self.read_value_files(&value_files, game)?;
        if saves.is_empty() {
            self.store_imports(&imports)?;
            return Ok((imports, None));
        }

        // A mod's creatures count as soon as its value file is named beside the save.
        let mut catalogs = self.catalogs()?;
        for import in &imports {
            catalogs.asa.add_import(import.clone());
            catalogs.ase.add_import(import.clone());
        }
        let mut harvest = Harvest::new(&catalogs);
        let mut result = SaveImport::default();
        for typed in &saves {
            let path = self.locate(typed);
            let is_named = !path.is_dir();
            let files = if is_named {
                vec![path]
            } else {
                files_in(&path)?
            };
            for file in files {
                match read_file(&file) {
                    Ok(contents) => {
                        *result.files.entry(contents.format).or_default() += 1;
                        let source = source.map_or(usual_source(&contents), |source| {
                            source.replace(char::is_control, " ")
                        });
                        harvest.add(&contents, &source);
                    }
                    Err(SaveError::Unread(unread)) => {
                        *result.unread.entry(unread).or_default() += 1
                    }
                    Err(error) if is_named => return Err(refusal(error, typed)),
                    Err(SaveError::Unknown) => result.other_files += 1,
                    Err(_) => result.unreadable_files += 1,
                }
            }
        }

        let (batches, tally) = harvest.finish();
        self.store_imports(&imports)?;
        let added = self.log().add_batches(batches, &catalogs)?;
        result.tally = tally;
        result.added = added
            .into_iter()
            .map(|added| (self.name_of(&added.file), added))
            .collect::<BTreeMap<_, _>>();
        Ok((imports, Some(result)))
    }
}

/// A value file is JSON that is none of the game's files.
fn is_value_file(path: &Path) -> bool {
    let is_json = || {
        crate::measurement::read_text(path)
            .is_ok_and(|text| text.trim_start().starts_with(['{', '[']))
    };
    path.is_file() && matches!(Format::of_file(path), Err(SaveError::Unknown)) && is_json()
}

/// The files in a folder and below it, by name. Links aren't followed.
fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .flatten();
    let files: Vec<PathBuf> = entries
        .filter(|entry| entry.file_type().is_file())
        .map(walkdir::DirEntry::into_path)
        .take(MAX_FILES + 1)
        .collect();
    if files.len() > MAX_FILES {
        let error = Error::new(
            format!("it holds over {MAX_FILES} files"),
            "Name the folder that has the saves, such as SavedArks",
        );
        return Err(error.in_file(without_account_ids(folder)));
    }
    Ok(files)
}

/// A file's own name can't be its rows' source, since cluster files are named after accounts.
fn usual_source(contents: &Contents) -> String {
    let files = match contents.format {
        Format::World => "worlds",
        Format::Archive => "cluster files and profiles",
        Format::PodBackup | Format::DinoStorage => "mods' backups",
        Format::Library => "libraries",
    };
    format!("imported {} {files}", contents.game)
}

fn refusal(error: SaveError, typed: &Path) -> Error {
    let name = without_account_ids(typed);
    let remedy = match &error {
        SaveError::Io(error) => return Error::io("read", name, error),
        SaveError::Changing => "Wait until the game has finished saving, or import a backup",
        SaveError::Damaged(_) => {
            "Copy it again while the game isn't saving, or import one of its backups"
        }
        SaveError::Unknown | SaveError::Unread(_) => {
            "Name a world, cluster file, profile, mod's backup, library or value file"
        }
    };
    let cause = match error {
        SaveError::Damaged(damage) => format!("it is damaged: {damage}"),
        other => other.to_string(),
    };
    Error::new(cause, remedy).in_file(name)
}

/// A path with each long run of hexadecimal digits cut short. An account's id has 17 or 32.
fn without_account_ids(path: &Path) -> String {
    let text: Vec<char> = path.display().to_string().chars().collect();
    let shorten = |run: &[char]| -> String {
        if run.len() >= 16 && run[0].is_ascii_hexdigit() {
            run[..4].iter().chain(&['…']).collect()
        } else {
            run.iter().collect()
        }
    };
    text.chunk_by(|a, b| a.is_ascii_hexdigit() == b.is_ascii_hexdigit())
        .map(shorten)
        .collect()
}
