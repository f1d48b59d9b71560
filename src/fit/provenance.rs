//! Hashes of the rows that constants were fitted to. By them `check` knows which errors flatter, and
//! the calculator knows when the constants are out of date.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::game::Game;
use crate::measurement::hash::{mix, mix_text};
use crate::measurement::{Feeding, Measurements, Origin, Row, Rows};
use crate::model::{Constants, FigureKind};

/// The most rows whose fingerprints are stored one by one.
const MOST_FINGERPRINTS: usize = 1000;

/// A fingerprint as `constants.toml` stores it.
pub(crate) fn fingerprint_text(fingerprint: u64) -> String {
    format!("{:010x}", mix(0, fingerprint) >> 24)
}

/// One fingerprint for all the rows of a game and origin.
pub(crate) fn digest<T>(rows: &Rows<T>, game: Game, origin: Origin) -> String {
    fingerprint_text(of(rows.iter(), game, origin).fold(0, u64::wrapping_add))
}

/// The fingerprints of the rows of a game and origin.
pub(super) fn of<'r, 'a: 'r, T: 'r>(
    rows: impl Iterator<Item = &'r Row<'a, T>>,
    game: Game,
    origin: Origin,
) -> impl Iterator<Item = u64> {
    rows.filter(move |row| row.game == game && row.origin == origin)
        .map(|row| row.fingerprint)
}

/// Each fingerprint in order, or none if there are very many.
pub(super) fn listed(fingerprints: impl Iterator<Item = u64>) -> String {
    let mut texts: Vec<String> = fingerprints
        .take(MOST_FINGERPRINTS + 1)
        .map(fingerprint_text)
        .collect();
    if texts.len() > MOST_FINGERPRINTS {
        return String::new();
    }
    texts.sort();
    texts.join(" ")
}

/// The creatures and foods that have a fitted figure, for looking up row by row.
#[derive(Debug)]
pub(crate) struct FigureOwners<'c>(FxHashSet<(Game, FigureKind, &'c str)>);

impl<'c> FigureOwners<'c> {
    pub fn of(constants: &'c Constants) -> Self {
        let figures = constants.figures.iter();
        Self(
            figures
                .map(|figure| (figure.game, figure.figure, figure.owner()))
                .collect(),
        )
    }

    pub fn has_creature_of<T>(&self, row: &Row<T>, kind: FigureKind) -> bool {
        self.0.contains(&(row.game, kind, &row.creature.name))
    }
}

/// The fingerprints of the rows of creatures and foods that have a fitted figure.
pub(super) fn behind_figures(all: &Measurements, constants: &Constants) -> String {
    let owners = FigureOwners::of(constants);
    let torpor = all
        .torpor
        .iter()
        .filter(|row| owners.has_creature_of(row, FigureKind::TorporRate));
    let hunger = all
        .hunger
        .iter()
        .filter(|row| owners.has_creature_of(row, FigureKind::FoodRate));
    let feeding = all.feeding.iter().filter(|row| {
        owners.has_creature_of(row, FigureKind::Ineffectiveness) || has_fitted_food(row, constants)
    });
    listed(
        torpor
            .chain(hunger)
            .map(|row| row.fingerprint)
            .chain(feeding.map(|row| row.fingerprint)),
    )
}

/// Whether a row's meal is of one food, whose value was fitted.
pub(crate) fn has_fitted_food(row: &Row<Feeding>, constants: &Constants) -> bool {
    let any_is_fitted = constants.figures.iter().any(|figure| figure.food.is_some());
    match &row.reading.meal[..] {
        [only] if any_is_fitted => row
            .creature
            .find_food(&only.food)
            .is_ok_and(|food| constants.has_figure(row.game, FigureKind::FoodValue, food.family())),
        _ => false,
    }
}

/// One hash of everything in the rows that a fit depends on. Their order, their files and their
/// sources' names don't come into it.
pub fn rows_digest(all: &Measurements) -> String {
    let Measurements {
        torpor,
        feeding,
        hunger,
        knockout,
        ..
    } = all;
    let kinds = [
        by_source(torpor),
        by_source(feeding),
        by_source(hunger),
        by_source(knockout),
    ];
    let inferred = feeding
        .iter()
        .filter(|row| row.reading.inferred)
        .map(|row| row.fingerprint);
    fingerprint_text(
        kinds
            .into_iter()
            .fold(inferred.fold(0, u64::wrapping_add), mix),
    )
}

fn by_source<T>(rows: &Rows<T>) -> u64 {
    let mut sums: FxHashMap<u64, u64> = FxHashMap::default();
    for row in rows.iter() {
        let labels = [
            row.run().unwrap_or(0),
            row.day_number(),
            row.source.rates_checked.into(),
        ];
        let sum = sums.entry(row.source.key).or_default();
        *sum = sum.wrapping_add(labels.into_iter().fold(row.fingerprint, mix));
    }
    sums.into_values()
        .map(|sum| mix(0, sum))
        .fold(0, u64::wrapping_add)
}

/// One hash of some texts, whatever their line ends.
pub(crate) fn text_digest<'t>(texts: impl Iterator<Item = &'t str>) -> String {
    fingerprint_text(texts.flat_map(str::lines).fold(0, mix_text))
}
