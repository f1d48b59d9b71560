//! A workspace's own game data: imported value files, and `custom.toml`.

use std::{fs, path::PathBuf};

use super::Workspace;
use crate::error::{Error, Result};
use crate::game::{Catalog, Catalogs, Game, Import, names};
use crate::measurement::{read_text, write_whole};

pub(super) const IMPORTED: &str = "imported";
const CUSTOM: &str = "custom.toml";

impl Workspace {
    /// One game's creatures: the compiled-in ones, then those imported, then `custom.toml`.
    pub fn catalog(&self, game: Game) -> Result<Catalog> {
        let customised = |game| {
            let mut catalog = self.imported_catalog(game, None)?;
            let unapplied = self
                .read(CUSTOM, |text| catalog.customise(text))?
                .unwrap_or_default();
            Ok((catalog, unapplied))
        };
        let (catalog, mut problems) = customised(game)?;
        if !problems.is_empty() {
            // An entry that suits the other game is no mistake.
            let (_, elsewhere) = customised(if game == Game::Asa {
                Game::Ase
            } else {
                Game::Asa
            })?;
            problems.retain(|problem| elsewhere.iter().any(|other| other.line == problem.line));
        }
        if problems.is_empty() {
            Ok(catalog)
        } else {
            Err(Error { problems }.in_file(CUSTOM))
        }
    }

    /// Both games' creatures.
    pub fn catalogs(&self) -> Result<Catalogs> {
        Ok(Catalogs {
            asa: self.catalog(Game::Asa)?,
            ase: self.catalog(Game::Ase)?,
        })
    }

    /// The files that hold its own game data, from its root and in order.
    pub(super) fn game_data_files(&self) -> Vec<String> {
        let imported = self
            .imported_files()
            .into_iter()
            .map(|file| format!("{IMPORTED}/{file}"));
        let custom = self.root.join(CUSTOM).exists().then(|| CUSTOM.to_owned());
        imported.chain(custom).collect()
    }

    fn imported_files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.root.join(IMPORTED))
            .into_iter()
            .flatten()
            .flatten();
        let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
        let mut files: Vec<String> = names.filter(|name| name.ends_with(".json")).collect();
        files.sort();
        files
    }

    /// The compiled-in creatures and the imported ones, but for the import from `left_out`.
    fn imported_catalog(&self, game: Game, left_out: Option<&str>) -> Result<Catalog> {
        let mut files = self.imported_files();
        files.retain(|file| file.starts_with(game.key()));
        // Diets come last, so that they reach every creature.
        files.sort_by_key(|file| (file.ends_with("-diets.json"), file.clone()));
        let mut catalog = Catalog::bundled(game);
        for file in files {
            let import = self.read(&format!("{IMPORTED}/{file}"), Import::from_json)?;
            import
                .iter()
                .filter(|import| Some(&*import.source) != left_out)
                .for_each(|import| catalog.add_import(import));
        }
        Ok(catalog)
    }

    /// The creatures or diets of Smart Breeding value files. Each is for the
    /// game that it names, unless `game` says otherwise, and replaces an earlier import of the same mod.
    pub fn read_value_files(&self, files: &[PathBuf], game: Option<Game>) -> Result<Vec<Import>> {
        let mut imports: Vec<Import> = Vec::new();
        for file in files {
            let text = read_text(&self.locate(file))?;
            let in_file = |error: Error| error.in_file(file.display());
            let (own_game, source) = Import::identify(&text).map_err(in_file)?;
            for game in game
                .or(own_game)
                .map_or(Game::ALL.to_vec(), |game| vec![game])
            {
                imports.retain(|earlier| (earlier.game, &earlier.source) != (game, &source));
                let mut catalog = self.imported_catalog(game, Some(&source))?;
                imports
                    .iter()
                    .for_each(|earlier| catalog.add_import(earlier));
                imports.push(Import::from_value_file(&text, &catalog).map_err(in_file)?);
            }
        }
        Ok(imports)
    }

    /// Keeps imports in the workspace, all or none.
    pub fn store_imports(&self, imports: &[Import]) -> Result<()> {
        let stored: Vec<(PathBuf, String)> = imports
            .iter()
            .map(|import| (self.root.join(stored_name(import)), import.to_json()))
            .collect();
        write_whole(&stored)
    }
}

/// A mod's tag comes from its file, so only its letters and digits go into a file name.
fn stored_name(import: &Import) -> String {
    format!(
        "{IMPORTED}/{}-{}.json",
        import.game.key(),
        import
            .source
            .split(' ')
            .map(names::key)
            .collect::<Vec<_>>()
            .join("-")
    )
}
