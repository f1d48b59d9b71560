//! A cell as the text that says what its owner sees in it.

use calamine::{DataRef, ExcelDateTime};

use crate::game::number::number_text;

/// Stands for a formula that was saved without its result.
pub(in crate::measurement) const NO_VALUE: &str = "=formula with no value";
/// Follows a time that is shown as hours and minutes, which its owner may take for minutes and seconds.
pub(in crate::measurement) const NO_SECONDS: &str = " (h:mm)";

/// What a number format makes of a cell.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Format {
    /// It shows a fraction as a percentage.
    multiplies_by_100: bool,
    /// It only writes the sign after the number.
    has_percent_sign: bool,
    pub hides_seconds: bool,
    pub hides_day: bool,
}

impl Format {
    pub const PERCENT: Self = Self {
        multiplies_by_100: true,
        has_percent_sign: true,
        hides_seconds: false,
        hides_day: false,
    };

    /// From one of Excel's codes, such as `0.0%;[Red]\(0.0%\)` or `mmm-yy`.
    pub fn of_code(code: &str) -> Self {
        let (mut active, mut literal) = (String::new(), String::new());
        let mut letters = code.chars();
        while let Some(letter) = letters.next().filter(|&letter| letter != ';') {
            match letter {
                '"' => literal.extend(letters.by_ref().take_while(|&letter| letter != '"')),
                '\\' => literal.extend(letters.next()),
                '_' | '*' => drop(letters.next()),
                // Colours and locales are in brackets, and so are elapsed units such as [h].
                '[' => {
                    let inside: String = letters
                        .by_ref()
                        .take_while(|&letter| letter != ']')
                        .collect();
                    if inside.chars().all(|letter| "hmsHMS".contains(letter)) {
                        active += &inside.to_lowercase();
                    }
                }
                letter => active.push(letter.to_ascii_lowercase()),
            }
        }
        Self {
            multiplies_by_100: active.contains('%'),
            has_percent_sign: active.contains('%') || literal.contains('%'),
            hides_seconds: active.contains('h') && !active.contains('s'),
            hides_day: active.contains('y') && !active.contains('d'),
        }
    }

    pub fn cell(self, value: &DataRef) -> String {
        match value {
            DataRef::Float(number) => self.number(*number),
            DataRef::Int(whole) => self.number(*whole as f64),
            DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
                self.time(time.as_f64() * 86_400.0)
            }
            DataRef::DateTime(time) => self.date_and_time(time),
            DataRef::SharedString(text) => (*text).to_owned(),
            other => calamine::Data::from(other.clone()).to_string(),
        }
    }

    pub fn number(self, number: f64) -> String {
        let shown = if self.multiplies_by_100 {
            (number * 1e12).round() / 1e10
        } else {
            number
        };
        number_text(shown) + if self.has_percent_sign { "%" } else { "" }
    }

    pub fn time(self, seconds: f64) -> String {
        let seconds = (seconds * 1000.0).round() / 1000.0;
        let minutes = (seconds / 60.0) as u64;
        if self.hides_seconds && seconds % 60.0 == 0.0 {
            format!("{}:{:02}{NO_SECONDS}", minutes / 60, minutes % 60)
        } else {
            number_text(seconds)
        }
    }

    fn date_and_time(self, time: &ExcelDateTime) -> String {
        let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
        self.date(&format!(
            "{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{milli:03}"
        ))
    }

    /// From `2016-12-01`, with or without a time after a `T`.
    pub fn date(self, iso: &str) -> String {
        let (day, time) = iso.split_once('T').unwrap_or((iso, ""));
        match day.rsplit_once('-') {
            Some((month, _)) if self.hides_day => month.to_owned(),
            _ if time.trim_matches(['0', ':', '.']).is_empty() => day.to_owned(),
            _ => format!("{day} {time}"),
        }
    }
}
