//! Numbers and times as players read them.

use crate::calculator::Range;
use crate::game::names;

/// What stands in a cell that has no value.
pub const NONE: &str = "–";

/// To so many significant figures, with an exponent only where plain digits would be a long row of zeros.
pub fn figures(value: f64, significant: usize) -> String {
    let magnitude = if value == 0.0 {
        0
    } else {
        value.abs().log10().floor() as i32
    };
    match magnitude {
        _ if value == 0.0 => "0".to_owned(),
        -4..=11 => format!(
            "{value:.0$}",
            (significant as i32 - 1 - magnitude).max(0) as usize
        ),
        _ => format!("{value:.0$e}", significant.min(3) - 1),
    }
}

/// With at most so many decimals and no trailing zeros, and with commas between the thousands.
pub fn number(value: f64, decimals: usize) -> String {
    let text = format!("{:.decimals$}", value.abs());
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let groups: Vec<&str> = whole
        .as_bytes()
        .rchunks(3)
        .rev()
        .filter_map(|group| str::from_utf8(group).ok())
        .collect();
    let (sign, fraction) = (
        if value < 0.0 { "-" } else { "" },
        fraction.trim_end_matches('0'),
    );
    format!(
        "{sign}{}{}{fraction}",
        groups.join(","),
        if fraction.is_empty() { "" } else { "." }
    )
}

/// With commas between the thousands.
pub fn count(count: u64) -> String {
    number(count as f64, 0)
}

/// "1 row" or "12 rows".
pub fn counted(how_many: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        count(how_many as u64),
        if how_many == 1 { "" } else { "s" }
    )
}

/// `24.7s`, `3m 00s` or `1h 24m 18s`.
pub fn duration(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    match (whole / 3600, whole / 60 % 60, whole % 60) {
        _ if seconds < 1.0 => format!("{}s", number(seconds, 2)),
        (0, 0, _) => format!("{}s", number(seconds, 1)),
        (0, minutes, seconds) => format!("{minutes}m {seconds:02}s"),
        (hours, minutes, seconds) => format!("{}h {minutes:02}m {seconds:02}s", count(hours)),
    }
}

/// A time that runs out, rounded down to what a player can use.
pub fn time_left(seconds: f64) -> String {
    rough_time(seconds, |steps| (steps + 1e-3).floor())
}

/// A time that must pass, rounded up to what a player can use.
pub fn time_needed(seconds: f64) -> String {
    rough_time(seconds, |steps| (steps - 1e-3).ceil().abs())
}

/// Such as `4m 10s to 6m`.
pub fn time_range(range: Range) -> String {
    if time_needed(range.low) == time_needed(range.high) {
        time_needed(range.high)
    } else {
        format!("{} to {}", time_left(range.low), time_needed(range.high))
    }
}

/// `6.8s`, `42s`, `3m 20s`, `58m` or `1h 24m`.
fn rough_time(seconds: f64, round: impl Fn(f64) -> f64) -> String {
    let step = match seconds {
        ..10.0 => 0.1,
        ..600.0 => 1.0,
        _ => 60.0,
    };
    let rounded = round(seconds / step) * step;
    let whole = rounded as u64;
    match (whole / 3600, whole / 60 % 60, whole % 60) {
        (0, 0, _) => format!("{}s", number(rounded, 1)),
        (0, minutes, 0) => format!("{minutes}m"),
        (0, minutes, seconds) => format!("{minutes}m {seconds:02}s"),
        (hours, minutes, _) => format!("{}h {minutes:02}m", count(hours)),
    }
}

/// Each count and what it counts, with the counts lined up on the right.
pub fn counts_beside(rows: impl Iterator<Item = (String, String)>) -> Vec<String> {
    let rows: Vec<(String, String)> = rows.collect();
    let widest = rows.iter().map(|(count, _)| count.len()).max().unwrap_or(0);
    rows.iter()
        .map(|(count, name)| format!("{count:>widest$} {name}"))
        .collect()
}

/// "a, b and c", or the first few and how many more.
pub fn some_of(items: &[impl AsRef<str>], most: usize) -> String {
    let mut named: Vec<String> = items
        .iter()
        .take(most)
        .map(|item| item.as_ref().to_owned())
        .collect();
    if items.len() > most {
        named.push(format!("{} more", count((items.len() - most) as u64)));
    }
    names::list(&named, "and")
}

/// Hit zones, such as "head ×3, tail ×0.5".
pub(super) fn zones<'a>(zones: impl Iterator<Item = (&'a str, f64)>) -> String {
    zones
        .map(|(zone, factor)| format!("{zone} ×{factor}"))
        .collect::<Vec<_>>()
        .join(", ")
}

/// An error in percent, to as many decimals as mean anything.
pub fn percent(value: f64, signed: bool) -> String {
    let size = value.abs();
    let sign = if size < 0.005 || !signed {
        ""
    } else if value < 0.0 {
        "-"
    } else {
        "+"
    };
    format!("{sign}{size:.0$}%", if size < 10.0 { 2 } else { 1 })
}

/// A value as `show` has it, or a dash.
pub fn or_none<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map_or_else(|| NONE.to_owned(), show)
}

/// A value with its interval, to the digit where the interval's ends part.
pub fn estimate(value: f64, low: f64, high: f64) -> String {
    let decimals = (1.0 - (high - low).log10().floor()).clamp(0.0, 8.0) as usize;
    let show = |value: f64| {
        if value.abs() < 1e9 {
            format!("{value:.decimals$}")
        } else {
            figures(value, 2)
        }
    };
    format!("{} ({} to {})", show(value), show(low), show(high))
}

/// With its first letter in upper case.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters
        .next()
        .map(|first| first.to_uppercase().chain(letters).collect())
        .unwrap_or_default()
}
