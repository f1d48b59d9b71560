//! One record's cells, by column and as typed values.

use csv::StringRecord;

use super::header::{Header, PredictionPlace};
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::game::number::{DecimalMark, number_text, parse_number, parse_seconds};
use crate::game::{Level, Multiplier, Rates};
use crate::measurement::sheet::{NO_SECONDS, NO_VALUE};
use crate::measurement::{Column, Prediction, column::Shape, corrections::Correction};

/// What a spreadsheet takes for the start of a formula.
const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

pub(in crate::measurement) struct Cells<'a> {
    pub header: &'a Header,
    pub record: &'a StringRecord,
    pub decimal_mark: &'a dyn Fn() -> DecimalMark,
    /// Values that stand in for the record's own. The last wins.
    pub corrections: &'a [&'a Correction],
}

impl<'a> Cells<'a> {
    /// A cell without its stray spaces; `None` if it is empty or absent.
    #[inline]
    pub fn text(&self, column: Column) -> Option<&'a str> {
        let corrected = self
            .corrections
            .iter()
            .rev()
            .find_map(|correction| correction.value(column));
        let cell = corrected.or_else(|| self.record.get(self.header.place(column)?))?;
        let tight = |byte: Option<u8>| byte.is_some_and(|byte| byte.is_ascii_alphanumeric());
        let cell = if tight(cell.bytes().next()) && tight(cell.bytes().next_back()) {
            cell
        } else {
            cell.trim()
        };
        let blank = cell.is_empty() || (is_blank(cell) && !column.is_remark());
        (!blank).then_some(cell)
    }

    /// A cell's number or time, checked against the column's range.
    #[inline]
    pub fn number(&self, column: Column) -> Result<Option<f64>> {
        self.text(column)
            .map(|text| {
                read_number(column, text, self.decimal_mark)
                    .map_err(|error| about(column, explained(text, error)))
            })
            .transpose()
    }

    #[inline]
    pub fn required_number(&self, column: Column) -> Result<f64> {
        self.number(column)?.ok_or_else(|| empty(column))
    }

    #[inline]
    pub fn required_text(&self, column: Column) -> Result<&'a str> {
        self.text(column).ok_or_else(|| empty(column))
    }

    #[inline]
    pub fn multiplier(&self, column: Column) -> Result<Multiplier> {
        self.number(column)?
            .map_or(Ok(Multiplier::ONE), Multiplier::new)
    }

    pub fn level(&self) -> Result<Level> {
        Level::new(self.required_number(Column::Level)?)
    }

    pub fn rates(&self) -> Result<Rates> {
        Ok(Rates {
            taming_speed: self.multiplier(Column::TamingSpeed)?,
            food_drain: self.multiplier(Column::FoodDrain)?,
            torpor_drain: self.multiplier(Column::TorporDrain)?,
            passive_interval: self.multiplier(Column::PassiveInterval)?,
            player_damage: self.multiplier(Column::PlayerDamage)?,
            dino_resistance: self.multiplier(Column::DinoResistance)?,
            tamed_damage: self.multiplier(Column::TamedDamage)?,
            ..Rates::default()
        })
    }

    #[inline]
    pub fn yes_or_no(&self, column: Column) -> Result<Option<bool>> {
        self.text(column)
            .map(|text| read_yes_or_no(column, text))
            .transpose()
    }

    /// What other calculators predict for the row.
    pub fn predictions(&self) -> Result<Box<[Prediction]>> {
        let mut predictions = Vec::new();
        for &PredictionPlace {
            predictor,
            place,
            of,
        } in &self.header.predictions
        {
            let text = self.record.get(place).unwrap_or_default().trim();
            if !is_blank(text) {
                let value = read_number(of, text, self.decimal_mark);
                let value = value
                    .map_err(|error| explained(text, error).about(format!("the predicted {of}")))?;
                predictions.push(Prediction {
                    predictor,
                    of,
                    value,
                });
            }
        }
        Ok(predictions.into())
    }

    /// Each filled cell, with numbers and switches in the one form that reads the same anywhere.
    pub fn plainly_spelt(&self) -> Result<Box<[(Column, String)]>> {
        let mut cells = Vec::new();
        for column in self
            .header
            .kind
            .columns()
            .into_iter()
            .filter(|&column| self.text(column).is_some())
        {
            cells.extend(self.plain(column)?.map(|text| (column, text)));
        }
        Ok(cells.into())
    }

    /// One cell in that form.
    pub fn plain(&self, column: Column) -> Result<Option<String>> {
        Ok(if column.is_numeric() {
            let sign = |number: f64| {
                if column
                    .largest_fraction()
                    .is_some_and(|largest| number <= largest)
                {
                    "%"
                } else {
                    ""
                }
            };
            self.number(column)?
                .map(|number| number_text(number) + sign(number))
        } else if column.is_switch() {
            self.yes_or_no(column)?
                .map(|yes| if yes { "yes" } else { "no" }.to_owned())
        } else {
            Some(self.remark(column).to_owned())
        })
    }

    /// Free text as it was typed, before [`guard`] protected it.
    pub fn remark(&self, column: Column) -> &'a str {
        let text = self.text(column).unwrap_or_default();
        text.strip_prefix('\'')
            .filter(|_| needs_guard(text))
            .unwrap_or(text)
    }
}

/// A number or time within its column's range.
pub(in crate::measurement) fn read_number(
    column: Column,
    text: &str,
    decimal_mark: &dyn Fn() -> DecimalMark,
) -> Result<f64> {
    let (least, most, whole) = match column.shape() {
        Shape::Number(least, most) => (least, most, false),
        Shape::Whole(least, most) => (least, most, true),
        Shape::Time | Shape::Text | Shape::YesOrNo => return parse_seconds(text, decimal_mark),
    };
    let number = parse_number(text, most, decimal_mark)?;
    if column
        .largest_fraction()
        .is_some_and(|largest| (0.0..=largest).contains(&number))
        && !text.ends_with('%')
    {
        let remedy = format!(
            "Write {} or, if it really was that low, {number}%",
            (number * 1e8).round() / 1e6
        );
        return Err(Error::new(
            format!("{number} is ambiguous: it may be a fraction, not a percent"),
            remedy,
        ));
    }
    if (least..=most).contains(&number) && (!whole || number == f64::from(number as u32)) {
        return Ok(number);
    }
    let wanted = if whole { "whole number" } else { "number" };
    Err(Error::new(
        format!("can't be {}", quoted(text)),
        format!("Use a {wanted} from {least} to {most}"),
    ))
}

pub(in crate::measurement) fn read_yes_or_no(column: Column, text: &str) -> Result<bool> {
    match text.to_lowercase().as_str() {
        "yes" | "y" | "true" | "1" | "x" | "wahr" | "vrai" => Ok(true),
        "no" | "n" | "false" | "0" | "falsch" | "faux" => Ok(false),
        _ => Err(Error::new(
            format!("{column} can't be {}", quoted(text)),
            "Use yes or no",
        )),
    }
}

#[inline]
pub(super) fn is_blank(cell: &str) -> bool {
    matches!(cell, "" | "-" | "n/a" | "N/A" | "NA")
}

fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(FORMULA_STARTS)
}

/// Text that a spreadsheet won't run as a formula.
pub(in crate::measurement) fn guard(text: &str) -> String {
    if needs_guard(text) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

/// Puts the column's name in front of an error about its cell.
pub(in crate::measurement) fn about(column: Column, error: Error) -> Error {
    error.about(column)
}

/// The cause behind an error about a cell, where the cell's text shows one.
#[cold]
pub(super) fn explained(text: &str, error: Error) -> Error {
    if let Some(shown) = text.strip_suffix(NO_SECONDS) {
        let cause = format!("{shown} is ambiguous: the spreadsheet takes it for hours and minutes");
        let remedy = format!(
            "Type minutes and seconds as 0:{shown}. For hours, give the cell a format that shows seconds"
        );
        Error::new(cause, remedy).of_kind(ErrorKind::Ambiguous)
    } else if text == NO_VALUE {
        Error::new(
            "is a formula that was saved with no value",
            "Open the file in a spreadsheet program, and save it again",
        )
    } else if text.contains(char::REPLACEMENT_CHARACTER) {
        let cause = format!(
            "{} isn't UTF-8: the file may be in Windows-1252",
            quoted(text)
        );
        Error::new(cause, "Save it as \"CSV UTF-8\"")
    } else {
        error
    }
}

#[cold]
pub(in crate::measurement) fn empty(column: Column) -> Error {
    Error::new(
        format!("{column} is empty"),
        format!("Fill it in: {}", column.help().to_lowercase()),
    )
}
