//! A workspace: the folder that holds a player's measurements, constants, reports and own game data.

mod currency;
mod game_data;
#[cfg(feature = "saves")]
mod import;
mod measure;
mod refit;
mod rows;
mod session;
mod settings;
mod sharing;

pub use measure::SuggestRequest;
pub use refit::{Destination, Refit};
pub use rows::RowChoice;
pub use settings::read_server_files;
pub use sharing::Shared;

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::measurement::{BUNDLED, Log, read_text, write_whole};
use crate::model::Constants;

const MEASUREMENTS: &str = "measurements";
const CONSTANTS: &str = "constants.toml";

/// A folder with `measurements/`, `reports/` and `constants.toml`, any of which may be missing.
#[derive(Debug, Clone)]
pub struct Workspace {
    root: PathBuf,
}

impl Workspace {
    /// The workspace in a folder that exists. An empty path is the current folder.
    pub fn open(root: impl Into<PathBuf>) -> Result<Self> {
        let root = root.into();
        if !root.as_os_str().is_empty() && !root.is_dir() {
            return Err(Error::new(
                "there is no such folder",
                "Check the path, or start one with `tamefit init`",
            )
            .in_file(root.display()));
        }
        Ok(Self { root })
    }

    /// Starts a workspace with copies of the two small bundled tables, to look at, and lists the files that it added.
    /// A file that is already there is left as it is.
    pub fn init(root: impl Into<PathBuf>) -> Result<(Self, Vec<String>)> {
        let workspace = Self { root: root.into() };
        let place = |(name, text): &(&str, &'static str)| {
            (workspace.root.join(MEASUREMENTS).join(name), *text)
        };
        let mut files: Vec<(PathBuf, &str)> = BUNDLED[..2].iter().map(place).collect();
        files.retain(|(path, _)| !path.exists());
        write_whole(&files)?;
        let added = files
            .iter()
            .map(|(path, _)| workspace.name_of(path))
            .collect();
        Ok((workspace, added))
    }

    /// A path as it is shown and stored: from the workspace, with forward slashes.
    pub fn name_of(&self, path: &Path) -> String {
        let parts: Vec<_> = path
            .strip_prefix(&self.root)
            .unwrap_or(path)
            .iter()
            .map(|part| part.to_string_lossy())
            .collect();
        parts.join("/")
    }

    /// Whether it has a `measurements/` folder.
    pub fn is_started(&self) -> bool {
        self.root.join(MEASUREMENTS).is_dir()
    }

    fn locate(&self, path: &Path) -> PathBuf {
        Some(self.root.join(path))
            .filter(|inside| !path.exists() && inside.exists())
            .unwrap_or_else(|| path.to_owned())
    }

    /// Output in its root would pass for its own constants, and in `measurements/` for its rows.
    fn refuse_own_folder(&self, folder: &Path) -> Result<()> {
        let real = |path: &Path| Path::new(".").join(path).canonicalize().ok();
        let measurements = real(&self.root.join(MEASUREMENTS));
        let is_among_rows = measurements.is_some()
            && folder.ancestors().filter_map(real).take(1).any(|nearest| {
                nearest
                    .ancestors()
                    .any(|above| Some(above) == measurements.as_deref())
            });
        if is_among_rows || (self.is_started() && real(folder) == real(&self.root)) {
            let error = Error::new(
                "this folder is the workspace's own",
                "Name another, so that nothing there is replaced or read twice",
            );
            return Err(error.in_file(folder.display()));
        }
        Ok(())
    }

    /// Where new rows are added.
    pub fn log(&self) -> Log {
        Log {
            folder: self.root.join(MEASUREMENTS),
        }
    }

    /// The constants that `choice` names (a file, or `published`); else the workspace's; else the
    /// compiled-in ones. With them comes where they are from, in words.
    pub fn constants(&self, choice: Option<&Path>) -> Result<(Constants, String)> {
        match choice {
            Some(choice) if choice.as_os_str().eq_ignore_ascii_case("published") => {
                Ok((Constants::published(), "published".to_owned()))
            }
            Some(file) => {
                let constants = Constants::from_toml(&read_text(&self.locate(file))?)
                    .map_err(|error| error.in_file(file.display()))?;
                Ok((constants, file.display().to_string()))
            }
            None => Ok(match self.read(CONSTANTS, Constants::from_toml)? {
                Some(constants) => (constants, format!("this workspace's {CONSTANTS}")),
                None => (Constants::bundled(), "built in".to_owned()),
            }),
        }
    }

    /// What `parse` makes of one of the workspace's files, if it is there.
    fn read<T>(&self, name: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        let path = self.root.join(name);
        path.exists()
            .then(|| parse(&read_text(&path)?).map_err(|error| error.in_file(name)))
            .transpose()
    }
}
