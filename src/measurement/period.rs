//! A span of days that rows are chosen by.

use jiff::civil::Date;

use super::table::parse_date;
use crate::error::{Error, Result, quoted};

/// From one day to another, both included. The default has no ends.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Period {
    /// The first day.
    pub since: Option<Date>,
    /// The last day.
    pub until: Option<Date>,
}

impl Period {
    /// Reads its ends as people write dates.
    pub fn parse(since: Option<&str>, until: Option<&str>) -> Result<Self> {
        let since = since.map(one_day).transpose()?;
        let until = until.map(one_day).transpose()?;
        if let Some((since, until)) = since.zip(until).filter(|(since, until)| since > until) {
            return Err(Error::new(
                format!("no day is since {since} and until {until}"),
                "Swap the two dates",
            ));
        }
        Ok(Self { since, until })
    }

    /// Whether it has an end.
    pub fn is_bounded(self) -> bool {
        self != Self::default()
    }

    /// Whether it holds a row whose date may mean any of `days`. A bounded period holds no undated row.
    #[inline]
    pub(super) fn holds(self, days: &[Date]) -> Result<bool> {
        if !self.is_bounded() {
            return Ok(true);
        }
        let inside = |day: &Date| {
            self.since.is_none_or(|first| first <= *day)
                && self.until.is_none_or(|last| *day <= last)
        };
        match days {
            [first, second] if inside(first) != inside(second) => Err(Error::new(
                format!(
                    "its date may mean {first} or {second}, and only one of them is in the chosen period"
                ),
                "Write it as year-month-day",
            )),
            _ => Ok(days.first().is_some_and(inside)),
        }
    }
}

fn one_day(text: &str) -> Result<Date> {
    match parse_date(text)?[..] {
        [day] => Ok(day),
        _ => Err(Error::new(
            format!("{} may mean more than one day", quoted(text)),
            "Write it like 2024-03-26",
        )),
    }
}
