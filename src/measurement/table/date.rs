//! Dates as people write them.

use jiff::{ToSpan, civil::Date};

use crate::error::{Error, Result, quoted};

const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];

/// The days that `text` may mean: one, or two where day and month can't be told apart, or the
/// first and last of a month.
pub(in crate::measurement) fn parse_date(text: &str) -> Result<Vec<Date>> {
    let mut days = readings(text);
    days.dedup();
    if days.is_empty() {
        return Err(Error::new(
            format!("{} is not a date", quoted(text)),
            "Write it like 2024-03-26",
        ));
    }
    Ok(days)
}

fn readings(text: &str) -> Vec<Date> {
    // A time of day starts at the digits before the first colon.
    let day_part = text.split_once(':').map_or(text, |(start, _)| {
        start.trim_end_matches(|c: char| c.is_ascii_digit())
    });
    let numbers: Vec<&str> = day_part
        .split(|c: char| !c.is_ascii_digit())
        .filter(|part| !part.is_empty())
        .collect();
    let named_month = day_part
        .split(|c: char| !c.is_alphabetic())
        .find_map(|word| {
            MONTHS.iter().position(|month| {
                word.get(..3)
                    .is_some_and(|start| start.eq_ignore_ascii_case(month))
            })
        });
    let named_month = named_month.map(|index| (index + 1).to_string());
    let whole_month =
        |year, month| day(year, month, "1").map(|first| vec![first, first.last_of_month()]);
    let one = |date: Option<Date>| date.map(|date| vec![date]);
    let found = match (named_month.as_deref(), &numbers[..]) {
        (Some(month), [year]) if year.len() == 4 => whole_month(year, month),
        (Some(month), [year, of_month]) if year.len() == 4 => one(day(year, month, of_month)),
        (Some(month), [of_month, year]) => one(day(year, month, of_month)),
        (None, [digits]) if digits.len() == 8 => {
            one(day(&digits[..4], &digits[4..6], &digits[6..]))
        }
        (None, [serial] | [serial, _]) if serial.len() == 5 => one(from_spreadsheet_serial(serial)),
        (None, [year, month] | [month, year]) if year.len() == 4 => whole_month(year, month),
        (None, [year, month, of_month]) if year.len() == 4 => one(day(year, month, of_month)),
        (None, [first, second, year]) if day_part.contains('.') => one(day(year, second, first)),
        (None, [first, second, year]) => Some(
            [day(year, second, first), day(year, first, second)]
                .into_iter()
                .flatten()
                .collect(),
        ),
        _ => None,
    };
    found.unwrap_or_default()
}

fn day(year: &str, month: &str, day: &str) -> Option<Date> {
    let century = match year.len() {
        2 => 2000,
        4 => 0,
        _ => return None,
    };
    Date::new(
        century + year.parse::<i16>().ok()?,
        month.parse().ok()?,
        day.parse().ok()?,
    )
    .ok()
}

fn from_spreadsheet_serial(serial: &str) -> Option<Date> {
    jiff::civil::date(1899, 12, 30)
        .checked_add(serial.parse::<i32>().ok()?.days())
        .ok()
}
