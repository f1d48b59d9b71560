//! A row on its way into the log: checked, stamped and spelt plainly.

use std::collections::BTreeMap;

use csv::StringRecord;

use super::kinds::torpor::check_torpor;
use super::table::{Cells, Header, MAX_CELL, about, empty, guard, parse_date};
use super::{Column, Kind, Measurements};
use crate::error::{Error, Result};
use crate::game::number::DecimalMark;
use crate::game::{Catalog, Catalogs, Portion, Settings, Weapon};

/// A row to be logged, as it was typed.
#[derive(Debug, Clone)]
pub struct Entry {
    /// What it measures.
    pub kind: Kind,
    /// Its cells.
    pub cells: BTreeMap<Column, String>,
}

impl Entry {
    /// The columns that it still needs.
    pub fn missing(&self) -> Vec<Column> {
        let has = |column: &Column| self.cells.contains_key(column);
        let ways = self.kind.readings();
        let reading = ways
            .iter()
            .find(|way| way.iter().all(has))
            .unwrap_or(&ways[0]);
        Column::missing(reading, |column| has(&column))
    }

    /// Checks one cell before the rest are known.
    pub fn check_cell(&self, column: Column, typed: &str, catalog: &Catalog) -> Result<()> {
        let mut entry = Self {
            kind: self.kind,
            cells: [(column, typed.to_owned())].into(),
        };
        let creature =
            || catalog.find(self.cells.get(&Column::Creature).map_or("", String::as_str));
        match column {
            _ if typed.is_empty() => Err(empty(column)),
            Column::Creature => catalog.find(typed).map(drop),
            Column::Weapon => Weapon::find(typed).map(drop),
            Column::Food => Portion::parse_meal(typed)?
                .iter()
                .try_for_each(|portion| creature()?.find_food(&portion.food).map(drop)),
            Column::TorporStart if !self.cells.contains_key(&Column::MaxTorpor) => {
                entry.spell_plainly()?;
                let number = |entry: &Self, column| {
                    entry
                        .cells
                        .get(&column)
                        .and_then(|text| text.parse().ok())
                        .unwrap_or(1.0)
                };
                let (creature, level) = (creature()?, number(self, Column::Level));
                check_torpor(
                    number(&entry, column),
                    creature,
                    level,
                    creature.max_torpor(level),
                )
            }
            _ => entry.spell_plainly(),
        }
    }

    /// Fills in the date, game and server rates wherever they weren't typed, and spells every cell
    /// in its plain form, so that the row means the same later.
    pub fn stamped(mut self, settings: &Settings, catalogs: &Catalogs) -> Result<Self> {
        let columns = self.kind.columns();
        self.cells
            .retain(|column, text| !text.trim().is_empty() && *column != Column::Id);
        if let Some(column) = self.cells.keys().find(|column| !columns.contains(column)) {
            return Err(Error::new(
                format!("a {} row has no {column}", self.kind),
                "Leave it out",
            ));
        }
        if let Some((column, _)) = self
            .cells
            .iter()
            .find(|(_, text)| text.len() > MAX_CELL / 2)
        {
            return Err(Error::new(
                format!(
                    "{column} is longer than the limit of {} bytes",
                    MAX_CELL / 2
                ),
                "Shorten it",
            ));
        }
        if self.cells.contains_key(&Column::Exclude) {
            return Err(Error::new("a new row can't be excluded", "Leave that out"));
        }
        let game = settings.game.unwrap_or_default();
        let creature = self
            .cells
            .get(&Column::Creature)
            .and_then(|typed| catalogs.of(game).find(typed).ok());
        let rates = creature.map_or(settings.rates(), |creature| settings.rates_for(creature));
        let stamps = [
            (Column::Game, game.key().to_owned()),
            (Column::Date, today().to_string()),
            (Column::TamingSpeed, rates.taming_speed.to_string()),
            (Column::FoodDrain, rates.food_drain.to_string()),
            (Column::TorporDrain, rates.torpor_drain.to_string()),
            (Column::PassiveInterval, rates.passive_interval.to_string()),
            (Column::PlayerDamage, rates.player_damage.to_string()),
            (Column::DinoResistance, rates.dino_resistance.to_string()),
            (Column::TamedDamage, rates.tamed_damage.to_string()),
        ];
        for (column, text) in stamps
            .into_iter()
            .filter(|(column, _)| columns.contains(column))
        {
            self.cells.entry(column).or_insert(text);
        }
        self.spell_plainly()?;

        let rows = self.measurements(catalogs)?;
        let falls = rows
            .torpor
            .iter()
            .chain(rows.hunger.iter())
            .map(|row| (row.game, row.creature));
        let feeding = rows.feeding.iter().map(|row| (row.game, row.creature));
        let subject = falls
            .chain(feeding)
            .chain(rows.knockout.iter().map(|row| (row.game, row.creature)))
            .chain(rows.wild.iter().map(|row| (row.game, row.creature)))
            .next();
        let (game, creature) =
            subject.ok_or_else(|| Error::new("the row names no creature", "Name one"))?;
        self.cells.extend([
            (Column::Game, game.key().to_owned()),
            (Column::Creature, creature.name.clone()),
        ]);
        for row in rows
            .feeding
            .iter()
            .filter(|row| !row.reading.meal.is_empty())
        {
            let meal = &row.reading.meal;
            let food = if let [only] = &meal[..] {
                only.food.clone()
            } else {
                Portion::spell_meal(meal)
            };
            self.cells.extend(
                row.reading
                    .count()
                    .map(|count| (Column::Count, count.to_string())),
            );
            self.cells.extend([
                (Column::Food, food),
                (
                    Column::Finished,
                    if row.reading.finished { "yes" } else { "no" }.to_owned(),
                ),
                (
                    Column::HiddenMultiplier,
                    row.reading.rates.hidden_multiplier.to_string(),
                ),
            ]);
        }
        self.cells.extend(
            rows.knockout
                .iter()
                .map(|row| (Column::Weapon, row.reading.weapon.name.clone())),
        );
        Ok(self)
    }

    fn spell_plainly(&mut self) -> Result<()> {
        let (header, record) = (
            Header::standard(self.kind),
            self.record(|text| text.trim().to_owned()),
        );
        let cells = Cells {
            header: &header,
            record: &record,
            decimal_mark: &|| DecimalMark::PointByDefault,
            corrections: &[],
        };
        for (&column, text) in &mut self.cells {
            if column.is_numeric()
                && let Some(number) = cells.plain(column)?
            {
                *text = number;
            } else if column == Column::Date
                && let [day] = parse_date(text).map_err(|e| about(column, e))?[..]
            {
                // A day's grace, for a phone in another time zone.
                if day > today().tomorrow().unwrap_or(day) {
                    return Err(Error::new(
                        format!("the date {day} is in the future"),
                        "Check it, or leave it out for today",
                    ));
                }
                *text = day.to_string();
            }
        }
        Ok(())
    }

    /// The entry as a later run will read it.
    pub fn measurements<'a>(&self, catalogs: &'a Catalogs) -> Result<Measurements<'a>> {
        Measurements::parse("", &(header_line(self.kind) + &self.line()), catalogs).map_err(
            |mut error| {
                error
                    .problems
                    .iter_mut()
                    .for_each(|problem| (problem.file, problem.line) = (None, None));
                error
            },
        )
    }

    fn record(&self, spell: impl Fn(&str) -> String) -> StringRecord {
        self.kind
            .columns()
            .iter()
            .map(|column| {
                self.cells
                    .get(column)
                    .map_or(String::new(), |text| spell(text))
            })
            .collect()
    }

    pub(super) fn line(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let record =
            self.record(|text| guard(&text.trim().replace("\r\n", "\n").replace('\r', "\n")));
        writer
            .write_record(&record)
            .expect("writing into memory can't fail");
        String::from_utf8_lossy(&writer.into_inner().expect("writing into memory can't fail"))
            .into_owned()
    }
}

fn today() -> jiff::civil::Date {
    jiff::ZonedDateTime::now().date()
}

pub(super) fn header_line(kind: Kind) -> String {
    kind.columns()
        .iter()
        .map(|column| column.name())
        .collect::<Vec<_>>()
        .join(",")
        + "\n"
}
