//! The small commands: `init`, `creatures`, `import` and `remember`.

use std::path::PathBuf;

use serde_json::json;

use super::output::{Output, with_progress};
use crate::error::Result;
use crate::game::{Creature, Game, Rules, Settings, names};
use crate::present::{creature_document, creatures_document, imports_document, settings_in_force};
use crate::workspace::Workspace;

pub fn init(folder: PathBuf, output: Output) -> Result<()> {
    let (_, added) = Workspace::init(folder)?;
    let sentence = match added.is_empty() {
        true => "This is a workspace already, and nothing was changed.".to_owned(),
        false => format!(
            "Added {}. Next: `tamefit fit`, or `tamefit suggest`.",
            names::list(&added, "and")
        ),
    };
    output.say(&json!({"added": added}), &sentence)
}

pub fn creatures(
    workspace: &Workspace,
    query: &str,
    game: Option<Game>,
    output: Output,
) -> Result<()> {
    let catalog = workspace.catalog(game.or(workspace.remembered()?.game).unwrap_or_default())?;
    let found = catalog.search(query);
    let document = match (catalog.find(query), &found[..]) {
        (Err(unknown), []) => return Err(unknown),
        (Ok(named), _) if named.rules == Rules::Never => creature_document(named),
        (_, [only]) => creature_document(only),
        (Ok(named), [_, others @ ..]) => {
            let mut document = creature_document(named);
            document.append(creatures_document(others));
            document
        }
        _ => creatures_document(&found),
    };
    let with_foods = |creature: &&Creature| {
        let mut described = json!(creature);
        described["foods"] = json!(creature.foods);
        described
    };
    let described: Vec<_> = found
        .iter()
        .filter(|_| output.json)
        .map(with_foods)
        .collect();
    output.show(
        &json!({"game": catalog.game(), "creatures": described}),
        &document,
    )
}

pub fn import(
    workspace: &Workspace,
    files: &[PathBuf],
    game: Option<Game>,
    source: Option<&str>,
    output: Output,
) -> Result<()> {
    let (imports, saves) = with_progress("Importing", || workspace.import(files, game, source))?;
    let mut document = imports_document(&imports);
    if imports
        .iter()
        .any(|import| import.origin.is_mod() && !import.creatures.is_empty())
    {
        document.notes(["A mod's value file holds no diets. `tame --diet CREATURE` borrows one, and custom.toml keeps it."]);
    }
    if let Some(saves) = &saves {
        document.append(saves.document());
    }
    let described = imports.iter().map(|import| {
        json!({
            "game": import.game,
            "source": import.origin.source,
            "creatures": import.creatures.iter().map(|creature| &creature.name).collect::<Vec<_>>(),
            "diets": import.diets.len(),
            "skipped": import.skipped,
        })
    });
    output.show(
        &json!({"imports": described.collect::<Vec<_>>(), "saves": saves.map(|saves| saves.json())}),
        &document,
    )
}

pub fn remember(
    workspace: &Workspace,
    given: Settings,
    forget: bool,
    output: Output,
) -> Result<()> {
    let is_changed = forget || given != Settings::default();
    let settings = if forget {
        given
    } else {
        given.or(workspace.remembered()?)
    };
    if is_changed {
        workspace.remember(&settings)?;
    }
    let sentence = format!("This workspace plays {}.", settings_in_force(&settings));
    output.say(&settings, &sentence)
}
