//! Numbers and times as people write them, in tables, flags and the page.

use crate::error::{Error, ErrorKind, Result, quoted};

/// What is known of the decimal mark, as from a table's other numbers.
#[cfg_attr(not(feature = "fit"), expect(dead_code))]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum DecimalMark {
    Point,
    Comma,
    /// They say nothing, but commas part the cells, so a point is decimal.
    PointByDefault,
    Unknown,
}

/// The longest time that may be typed.
pub(crate) const LONGEST_SECONDS: f64 = 1e7;

/// What may stand beside a percentage or a rate.
pub(crate) const UNITS: [char; 4] = ['%', 'x', 'X', '×'];

/// Marks that only ever group thousands.
const GROUPING: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// Whether `digits` is a whole number with its thousands parted by one of `marks`.
fn is_grouped(digits: &str, marks: &[char]) -> bool {
    let mut groups = digits.split(marks);
    let numeric = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let first = groups
        .next()
        .is_some_and(|g| (1..=3).contains(&g.len()) && numeric(g) && !g.starts_with('0'));
    first && groups.all(|group| group.len() == 3 && numeric(group))
}

/// Whether a lone mark with three digits after it could be decimal or part the thousands.
#[inline]
fn reads_both_ways(text: &str) -> bool {
    let mark = text.len().checked_sub(4).map(|at| text.as_bytes()[at]);
    matches!(mark, Some(b'.' | b',')) && text.len() <= 7 && is_grouped(text, &['.', ','])
}

/// The decimal mark that a cell proves its table to use.
pub(crate) fn decimal_mark_of(text: &str) -> Option<char> {
    let text = text.trim_end_matches(['%', ' ']);
    let last = text.chars().rev().find(|c| matches!(c, '.' | ','))?;
    let other = if last == '.' { ',' } else { '.' };
    (!reads_both_ways(text)).then_some(if text.matches(last).count() > 1 {
        other
    } else {
        last
    })
}

/// Reads a number. `mark` is asked only when the text reads both ways, and both are within `most`.
#[inline]
pub(crate) fn parse_number(
    text: &str,
    most: f64,
    mark: impl FnOnce() -> DecimalMark,
) -> Result<f64> {
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() && !reads_both_ways(text) => Ok(number),
        _ => parse_dressed_number(text, most, mark),
    }
}

fn parse_dressed_number(typed: &str, most: f64, mark: impl FnOnce() -> DecimalMark) -> Result<f64> {
    let text = typed.trim_matches(|c: char| c.is_whitespace() || c == '+' || UNITS.contains(&c));
    let decimal = if reads_both_ways(text) {
        let (own, grouped) = (
            if text.contains('.') { '.' } else { ',' },
            text.replace(['.', ','], ""),
        );
        let can_be_thousands = grouped
            .parse()
            .is_ok_and(|thousands: f64| thousands <= most);
        match can_be_thousands.then(mark) {
            None => own,
            Some(DecimalMark::Point) => '.',
            Some(DecimalMark::Comma) => ',',
            Some(DecimalMark::PointByDefault) if own == '.' => '.',
            Some(_) => {
                let fraction = match text.replace(',', ".") {
                    padded if padded.ends_with('0') => padded
                        .trim_end_matches('0')
                        .trim_end_matches('.')
                        .to_owned(),
                    exact => exact + "0",
                };
                let cause = format!(
                    "{} is ambiguous: its mark may be decimal or may part the thousands",
                    quoted(typed)
                );
                return Err(Error::new(cause, format!("Write {grouped} or {fraction}"))
                    .of_kind(ErrorKind::Ambiguous));
            }
        }
    } else {
        decimal_mark_of(text).unwrap_or('.')
    };
    let (whole, fraction) = text.split_once(decimal).unwrap_or((text, ""));
    let marks = [&GROUPING[..], &['.', ',']].concat();
    let whole = if is_grouped(whole, &marks) {
        whole.replace(&marks[..], "")
    } else {
        whole.to_owned()
    };
    let plain = if fraction.is_empty() {
        whole
    } else {
        format!("{whole}.{fraction}")
    };
    let number = plain.parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| {
        Error::new(
            format!("{} is not a number", quoted(typed)),
            "Write it like 1234.5",
        )
        .of_kind(ErrorKind::BadNumber)
    })
}

/// Reads seconds written as `83.4`, `1:23.4`, `0:01:23` or `1m23s`.
#[inline]
pub(crate) fn parse_seconds(text: &str, mark: impl FnOnce() -> DecimalMark) -> Result<f64> {
    let plain = || {
        !text
            .bytes()
            .any(|byte| byte == b':' || matches!(byte | 0x20, b'h' | b'm' | b's'))
    };
    let seconds = if plain() {
        Some(parse_number(text, LONGEST_SECONDS, mark)?)
    } else {
        clock(text).or_else(|| with_units(text))
    };
    seconds
        .filter(|seconds| (0.001..=LONGEST_SECONDS).contains(seconds))
        .ok_or_else(|| {
            Error::new(
                format!("{} is not a time above zero", quoted(text)),
                "Write it like 83.4, 1:23.4 or 1m23s",
            )
            .of_kind(ErrorKind::BadNumber)
        })
}

fn part_of_time(text: &str) -> Option<f64> {
    text.trim()
        .replace(',', ".")
        .parse()
        .ok()
        .filter(|part| *part >= 0.0)
}

/// So that 1:23.4 and 83.4 are the very same number.
fn to_microseconds(seconds: f64) -> f64 {
    (seconds * 1e6).round() / 1e6
}

fn clock(text: &str) -> Option<f64> {
    let parts = text
        .split(':')
        .map(part_of_time)
        .collect::<Option<Vec<f64>>>()?;
    let whole_before_last = parts.iter().rev().skip(1).all(|part| part.fract() == 0.0);
    let valid = parts.len() <= 3 && whole_before_last && parts[1..].iter().all(|part| *part < 60.0);
    valid.then(|| to_microseconds(parts.iter().fold(0.0, |total, part| total * 60.0 + part)))
}

fn with_units(text: &str) -> Option<f64> {
    let lower = text.to_lowercase();
    let (mut rest, mut total, mut last_unit) = (lower.as_str(), 0.0, f64::INFINITY);
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(char::is_alphabetic).unwrap_or(rest.len()));
        let (unit, after) = after.split_at(
            after
                .find(|c: char| !c.is_alphabetic())
                .unwrap_or(after.len()),
        );
        let unit = match unit {
            "h" | "hr" | "hrs" | "hour" | "hours" => 3600.0,
            "m" | "min" | "mins" | "minute" | "minutes" => 60.0,
            "s" | "sec" | "secs" | "second" | "seconds" => 1.0,
            "" if last_unit > 1.0 => last_unit / 60.0,
            _ => return None,
        };
        total += part_of_time(number).filter(|_| unit < last_unit)? * unit;
        (rest, last_unit) = (after.trim_start(), unit);
    }
    Some(to_microseconds(total))
}

/// A number that can't be taken for thousands: 1.551 is written 1.5510.
#[cfg(feature = "fit")]
pub(crate) fn number_text(number: f64) -> String {
    let text = number.to_string();
    if text
        .split_once('.')
        .is_some_and(|(_, fraction)| fraction.len() == 3)
    {
        text + "0"
    } else {
        text
    }
}
