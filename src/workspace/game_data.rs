//! A workspace's own game data: imported value files, and `custom.toml`.

use std::{collections::HashSet, fs, io, path::PathBuf};

use super::Workspace;
use crate::error::{Error, Result};
use crate::game::{Catalog, Catalogs, Game, Import, names};
use crate::measurement::{read_text, write_whole};
use crate::model::OwnModel;

pub(super) const IMPORTED: &str = "imported";
const CUSTOM: &str = "custom.toml";

impl Workspace {
    /// One game's creatures: the compiled-in ones, then those imported, then `custom.toml`.
    pub fn catalog(&self, game: Game) -> Result<Catalog> {
        let customised = |game| {
            let mut catalog = catalog_with(
                game,
                self.stored_imports(game)?
                    .into_iter()
                    .map(|(_, import)| import),
            );
            let unapplied = self
                .read(CUSTOM, |text| catalog.customise(text))?
                .unwrap_or_default();
            Ok((catalog, unapplied))
        };
        let (catalog, mut problems) = customised(game)?;
        if !problems.is_empty() {
            // An entry that suits the other game is no mistake.
            let (_, elsewhere) = customised(game.other())?;
            let lines: HashSet<Option<u32>> =
                elsewhere.iter().map(|problem| problem.line).collect();
            problems.retain(|problem| lines.contains(&problem.line));
        }
        if problems.is_empty() {
            Ok(catalog)
        } else {
            Err(Error { problems }.in_file(CUSTOM))
        }
    }

    /// The formulas in `custom.toml`.
    pub fn kept_models(&self) -> Result<Vec<OwnModel>> {
        Ok(self.read(CUSTOM, OwnModel::kept_in)?.unwrap_or_default())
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
            .flatten()
            .map(|file| format!("{IMPORTED}/{file}"));
        let custom = self.root.join(CUSTOM).exists().then(|| CUSTOM.to_owned());
        imported.chain(custom).collect()
    }

    fn imported_files(&self) -> Result<Vec<String>> {
        let entries = match fs::read_dir(self.root.join(IMPORTED)) {
            Ok(entries) => entries.flatten(),
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            Err(error) => return Err(Error::io("read", IMPORTED, &error)),
        };
        let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
        let mut files: Vec<String> = names.filter(|name| name.ends_with(".json")).collect();
        files.sort();
        Ok(files)
    }

    /// Each import into `game`, with its file's name. Diets come last, so that they reach every creature.
    fn stored_imports(&self, game: Game) -> Result<Vec<(String, Import)>> {
        let mut files = self.imported_files()?;
        files.retain(|file| file.starts_with(game.key()));
        let mut imports = Vec::new();
        for file in files {
            let import = self.read(&format!("{IMPORTED}/{file}"), Import::from_json)?;
            imports.extend(import.map(|import| (file, import)));
        }
        imports.sort_by_key(|(_, import)| import.creatures.is_empty());
        Ok(imports)
    }

    /// The creatures or diets of Smart Breeding value files. Each is for the
    /// game that it names, unless `game` says otherwise, and replaces an earlier import of the same mod.
    pub fn read_value_files(&self, files: &[PathBuf], game: Option<Game>) -> Result<Vec<Import>> {
        let mut imports: Vec<Import> = Vec::new();
        for file in files {
            let text = read_text(&self.locate(file))?;
            let in_file = |error: Error| error.in_file(file.display());
            let (own_game, origin) = Import::identify(&text).map_err(in_file)?;
            for game in game
                .or(own_game)
                .map_or(Game::ALL.to_vec(), |game| vec![game])
            {
                imports.retain(|earlier| earlier.game != game || !earlier.origin.is_same(&origin));
                let stored = self
                    .stored_imports(game)?
                    .into_iter()
                    .map(|(_, import)| import);
                let others = stored.filter(|stored| !stored.origin.is_same(&origin));
                let catalog = catalog_with(game, others.chain(imports.iter().cloned()));
                imports.push(Import::from_value_file(&text, &catalog).map_err(in_file)?);
            }
        }
        Ok(imports)
    }

    /// Keeps imports in the workspace, all or none. Each replaces only an earlier import of its own file.
    pub fn store_imports(&self, imports: &[Import]) -> Result<()> {
        let mut taken = self.imported_files()?;
        let mut files: Vec<(PathBuf, String)> = Vec::new();
        for import in imports
            .iter()
            .filter(|import| !import.creatures.is_empty() || !import.diets.is_empty())
        {
            let stored = self.stored_imports(import.game)?;
            let earlier = stored
                .into_iter()
                .find(|(_, stored)| stored.origin.is_same(&import.origin));
            let name = earlier.map_or_else(|| free_name(import, &taken), |(name, _)| name);
            files.push((self.root.join(IMPORTED).join(&name), import.to_json()));
            taken.push(name);
        }
        write_whole(&files)
    }
}

fn catalog_with(game: Game, imports: impl Iterator<Item = Import>) -> Catalog {
    let mut catalog = Catalog::bundled(game);
    imports.for_each(|import| catalog.add_import(import));
    catalog
}

/// A mod's tag comes from its file, so only its letters and digits go into a file name.
fn free_name(import: &Import, taken: &[String]) -> String {
    let words: Vec<String> = import.origin.source.split(' ').map(names::key).collect();
    let stem = format!("{}-{}", import.game.key(), words.join("-"));
    let numbered = (2..).map(|number| format!("{stem}_{number}.json"));
    let mut names = [format!("{stem}.json")].into_iter().chain(numbered);
    names
        .find(|name| !taken.contains(name))
        .expect("the numbers don't run out")
}
