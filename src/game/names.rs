//! Matching names as players type them. A near miss gets suggestions, never a guess.

use std::sync::LazyLock;

use serde::Deserialize;

use super::tables;
use crate::error::{Error, quoted};

#[derive(Deserialize)]
struct Alias {
    name: String,
    aliases: String,
}

static ALIASES: LazyLock<Vec<Alias>> =
    LazyLock::new(|| tables::rows(include_str!("../../data/aliases.csv")));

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

/// The short forms and other spellings of a name.
pub(crate) fn aliases(name: &str) -> impl Iterator<Item = &'static str> {
    ALIASES
        .iter()
        .filter(move |alias| alias.name == name)
        .flat_map(|alias| alias.aliases.split('|'))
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

/// The position among `names` of the one that `typed` spells out or shortens.
pub(crate) fn position<'a>(
    typed: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Option<usize> {
    let exact = |wanted: &str| names.clone().position(|name| same(name, wanted));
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
}

/// "a, b and c", with the given last joining word.
pub(crate) fn list(items: &[impl AsRef<str>], joiner: &str) -> String {
    let items: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {joiner} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
