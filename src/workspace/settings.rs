//! The game and rates that a workspace remembers, and those in a server's own files.

use std::path::PathBuf;

use super::Workspace;
use crate::error::{Error, Result};
use crate::game::{ServerFiles, Settings};
use crate::measurement::{read_text, write_whole};

const REMEMBERED: &str = "tamefit.toml";
const HEADER: &str =
    "# Defaults for the calculator and for new rows. They never change how stored rows are read.\n";

impl Workspace {
    /// The settings that stand in for flags that aren't given.
    pub fn remembered(&self) -> Result<Settings> {
        let parse = |text: &str| {
            toml::from_str(text).map_err(|error| {
                Error::toml(text, &error, "Mend it, or run `tamefit remember --forget`")
            })
        };
        Ok(self.read(REMEMBERED, parse)?.unwrap_or_default())
    }

    /// Replaces the remembered settings.
    pub fn remember(&self, settings: &Settings) -> Result<()> {
        let text = format!(
            "{HEADER}{}",
            toml::to_string(settings).expect("settings have only text keys")
        );
        write_whole(&[(self.root.join(REMEMBERED), text)])
    }
}

/// Reads a server's `GameUserSettings.ini`, `Game.ini` and launch script.
pub fn read_server_files(files: &[PathBuf]) -> Result<ServerFiles> {
    let mut server = ServerFiles::default();
    for file in files {
        server.read(&file.display().to_string(), &read_text(file)?)?;
    }
    Ok(server)
}
