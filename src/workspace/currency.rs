//! Whether a workspace's constants still match its rows and game data, found without a fit.

use std::fs;
use std::path::PathBuf;

use super::{CONSTANTS, MEASUREMENTS, RowChoice, Workspace, game_data::IMPORTED};
use crate::error::Result;
use crate::fit::provenance::{rows_digest, text_digest};
use crate::measurement::{Period, is_spreadsheet, read_text};
use crate::model::{Constants, Inputs};

/// Up to this many bytes of input are read and compared, in a few milliseconds. Beyond, files' times decide.
const MOST_BYTES_READ: u64 = 300_000;
/// Opening a file takes about as long as reading so many bytes,
const BYTES_PER_FILE: u64 = 3000;
/// and a spreadsheet's byte as long as so many of text.
const SPREADSHEET_FACTOR: u64 = 10;

impl Workspace {
    /// Whether `constants`, which are its own or the built-in ones, were fitted to something other
    /// than what it holds now. Rows that can't be read count as a change.
    pub fn has_changed_since(&self, constants: &Constants) -> bool {
        if !self.is_started() {
            return false;
        }
        let inputs = self.input_paths();
        let metadata: Vec<(&PathBuf, fs::Metadata)> = inputs
            .iter()
            .filter_map(|path| Some((path, fs::metadata(path).ok()?)))
            .collect();
        let cost = |(path, metadata): &(&PathBuf, fs::Metadata)| {
            BYTES_PER_FILE
                + metadata.len()
                    * if is_spreadsheet(path) {
                        SPREADSHEET_FACTOR
                    } else {
                        1
                    }
        };
        if metadata.iter().map(cost).sum::<u64>() <= MOST_BYTES_READ {
            return !self.matches(&constants.inputs).unwrap_or(false);
        }
        let fitted = fs::metadata(self.root.join(CONSTANTS))
            .and_then(|constants| constants.modified())
            .ok();
        constants.inputs.rows.is_empty()
            || metadata
                .iter()
                .any(|(_, input)| input.modified().ok() > fitted)
    }

    /// Every file that a fit reads, and the folders, whose times show a file's removal.
    fn input_paths(&self) -> Vec<PathBuf> {
        let is_hidden =
            |entry: &walkdir::DirEntry| entry.file_name().to_string_lossy().starts_with('.');
        let entries = walkdir::WalkDir::new(self.root.join(MEASUREMENTS))
            .follow_links(true)
            .into_iter();
        let measurements = entries
            .filter_entry(|entry| !is_hidden(entry))
            .flatten()
            .map(walkdir::DirEntry::into_path);
        let game_data = self
            .game_data_files()
            .into_iter()
            .chain([IMPORTED.to_owned()]);
        measurements
            .chain(game_data.map(|name| self.root.join(name)))
            .collect()
    }

    fn matches(&self, inputs: &Inputs) -> Result<bool> {
        // The built-in constants know nothing of a workspace's game data, and needn't until it has rows of its own.
        let has_own_constants = self.root.join(CONSTANTS).exists();
        if has_own_constants && inputs.game_data != self.game_data_digest()? {
            return Ok(false);
        }
        let period = Period::parse(inputs.since.as_deref(), inputs.until.as_deref())?;
        let catalogs = self.catalogs()?;
        Ok(inputs.rows == rows_digest(&self.rows_to_fit(&RowChoice::during(period), &catalogs)?))
    }

    /// A hash of `custom.toml` and the imports; empty if there are none.
    pub(super) fn game_data_digest(&self) -> Result<String> {
        let read = |name: String| read_text(&self.root.join(name));
        let texts: Vec<String> = self
            .game_data_files()
            .into_iter()
            .map(read)
            .collect::<Result<_>>()?;
        Ok(if texts.is_empty() {
            String::new()
        } else {
            text_digest(texts.iter().map(String::as_str))
        })
    }
}
