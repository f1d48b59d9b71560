//! Matching names as players type them. A near miss gets suggestions, never a guess.

use std::{collections::HashMap, sync::LazyLock};

use serde::Deserialize;

use super::bundled;
use crate::error::{Error, ErrorKind, quoted};

#[derive(Deserialize)]
struct Alias {
    name: String,
    aliases: String,
}

static ALIASES: LazyLock<Vec<Alias>> =
    LazyLock::new(|| bundled::rows(include_str!("../../data/aliases.csv")));

/// What marks a variant of a species, and how players shorten it.
const VARIANTS: [(&str, &[&str]); 4] = [
    ("Aberrant ", &["aberrant", "aberration", "abb", "ab"]),
    ("Tek ", &["tek"]),
    ("X-", &["x"]),
    ("R-", &["r"]),
];

fn letters(text: &str) -> impl Iterator<Item = char> {
    text.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
}

/// A name without its case, spaces and punctuation.
pub(crate) fn key(text: &str) -> String {
    letters(text).collect()
}

/// Whether two names differ only in case, spaces and punctuation.
pub(crate) fn same(a: &str, b: &str) -> bool {
    // Most names that differ do so at once.
    let first = |name: &str| {
        name.bytes()
            .next()
            .filter(u8::is_ascii_alphanumeric)
            .map(|byte| byte.to_ascii_lowercase())
    };
    first(a).zip(first(b)).is_none_or(|(a, b)| a == b)
        && (a.eq_ignore_ascii_case(b) || letters(a).eq(letters(b)))
}

/// The species that a variant belongs to: Rex for X-Rex.
pub(crate) fn species(name: &str) -> &str {
    VARIANTS
        .iter()
        .find_map(|(prefix, _)| name.strip_prefix(prefix))
        .unwrap_or(name)
}

/// The rows of a table that are about `name`, or else about its species.
pub(super) fn rows_about<'t, Row>(
    name: &str,
    table: &'t [Row],
    creature: impl Fn(&Row) -> &str,
) -> Vec<&'t Row> {
    let about = |name: &str| {
        table
            .iter()
            .filter(|row| creature(row) == name)
            .collect::<Vec<_>>()
    };
    let own = about(name);
    if own.is_empty() {
        about(species(name))
    } else {
        own
    }
}

/// The short forms and other spellings of a name.
pub(crate) fn aliases(name: &str) -> impl Iterator<Item = &'static str> {
    static BY_NAME: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        ALIASES
            .iter()
            .map(|alias| (&*alias.name, &*alias.aliases))
            .collect()
    });
    BY_NAME
        .get(name)
        .into_iter()
        .flat_map(|aliases| aliases.split('|'))
}

/// The full names that a short form's key stands for.
fn expansions(short_key: &str) -> impl Iterator<Item = &str> {
    static BY_KEY: LazyLock<Vec<(String, &str)>> = LazyLock::new(|| {
        let pairs = ALIASES.iter().flat_map(|alias| {
            alias
                .aliases
                .split('|')
                .map(|short| (key(short), &*alias.name))
        });
        let mut pairs: Vec<_> = pairs.collect();
        pairs.sort_unstable();
        pairs
    });
    let from = BY_KEY.partition_point(|(known, _)| known.as_str() < short_key);
    BY_KEY[from..]
        .iter()
        .take_while(move |(known, _)| known == short_key)
        .map(|(_, name)| *name)
}

/// `typed` itself, and each name that it is short for.
pub(super) fn meanings(typed: &str) -> Vec<String> {
    let typed = key(typed);
    expansions(&typed)
        .chain([&*typed])
        .map(str::to_owned)
        .collect()
}

/// The position among `names` of the one that `typed` spells out or shortens.
pub(crate) fn position<'a>(
    typed: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Option<usize> {
    resolve(typed, |wanted| {
        names.clone().position(|name| same(name, wanted))
    })
}

/// What `exact` finds under `typed`, or under a name that it is short for.
pub(super) fn resolve<T>(typed: &str, exact: impl Fn(&str) -> Option<T> + Copy) -> Option<T> {
    let typed = key(typed);
    let variant = |(prefix, short_forms): &(&str, &[&str])| {
        let mut rests = short_forms
            .iter()
            .filter_map(|short| typed.strip_prefix(short));
        rests.find_map(|rest| {
            expansions(rest)
                .chain([rest])
                .find_map(|name| exact(&format!("{prefix}{name}")))
        })
    };
    exact(&typed)
        .or_else(|| expansions(&typed).find_map(exact))
        .or_else(|| VARIANTS.iter().find_map(variant))
}

/// Up to four of `names` that `typed` may have meant, the likeliest first.
pub(crate) fn near<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    const CLOSE_ENOUGH: f64 = 0.6;
    let typed: String = letters(typed).take(64).collect();
    let likeness = |spelling: &str| {
        let spelling = key(spelling);
        let edits = strsim::normalized_damerau_levenshtein(&typed, &spelling);
        let part = typed.len() >= 3 && spelling.contains(&typed);
        if part { 0.7 + 0.3 * edits } else { edits }
    };
    let mut scored: Vec<(f64, &str)> = names
        .map(|name| {
            (
                aliases(name).map(likeness).fold(likeness(name), f64::max),
                name,
            )
        })
        .filter(|(score, _)| *score >= CLOSE_ENOUGH)
        .collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(4).map(|(_, name)| name).collect()
}

/// The error for a name that matches nothing. `otherwise` is the remedy when nothing comes close.
pub(crate) fn unknown<'a>(
    what: &str,
    typed: &str,
    names: impl Iterator<Item = &'a str>,
    otherwise: &str,
) -> Error {
    let near = near(typed, names);
    let remedy = if near.is_empty() {
        otherwise.to_owned()
    } else {
        format!("Did you mean {}?", list(&near, "or"))
    };
    Error::new(format!("there is no {what} {}", quoted(typed)), remedy)
        .of_kind(ErrorKind::UnknownName)
}

/// "a, b and c", with the given last joining word.
pub(crate) fn list(items: &[impl AsRef<str>], joiner: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {joiner} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
