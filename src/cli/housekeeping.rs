//! The small commands: `init`, `creatures`, `import` and `remember`.

use std::path::PathBuf;

use serde_json::json;

use super::output::{Output, with_progress};
use crate::error::Result;
use crate::game::{Creature, Game, Import, Settings, names};
use crate::report::format::counted;
use crate::report::{Document, creature_document, creatures_document, rates_in_force};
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
    const MOST_NAMED: usize = 12;
    let (imports, saves) = with_progress("Importing", || workspace.import(files, game, source))?;
    let mut document = Document::default();
    let names_in = |import: &Import| {
        import
            .creatures
            .iter()
            .map(|creature| creature.name.clone())
            .collect::<Vec<_>>()
    };
    for import in &imports {
        let what = match import.creatures.len() {
            0 => counted(import.diets.len(), "diet"),
            1..=MOST_NAMED => names::list(&names_in(import), "and"),
            many => counted(many, "creature"),
        };
        document.paragraph(format!("Imported into {}: {what}.", import.game));
    }
    let from_mod = imports
        .iter()
        .any(|import| import.source.starts_with("mod"));
    document.notes(
        from_mod.then_some(
            "A mod's value file holds no diets. Give its creatures theirs in custom.toml: see docs/files.md.",
        ),
    );
    if let Some(saves) = &saves {
        document.append(saves.document());
    }
    let described = imports
        .iter()
        .map(|i| json!({"game": i.game, "source": i.source, "creatures": names_in(i), "diets": i.diets.len()}));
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
    let settings = if forget {
        given
    } else {
        given.or(workspace.remembered()?)
    };
    if forget || given != Settings::default() {
        workspace.remember(settings)?;
    }
    let rates = Some(rates_in_force(&settings.rates())).filter(|rates| !rates.is_empty());
    let sentence = format!(
        "This workspace plays {}{}.",
        settings.game.unwrap_or_default(),
        rates.as_deref().unwrap_or(" at official rates")
    );
    output.say(&settings, &sentence)
}
