//! From cells to rows: what each kind of row means, and what no row can say.

use std::sync::Arc;

use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::cells::{Cells, about};
use super::date::parse_date;
use super::row::{mix, mix_text};
use super::{Column, Details, Fall, Feeding, Hits, Origin, Row};
use crate::error::{Error, Result, quoted};
use crate::game::{
    Amount, Catalogs, Creature, Game, Level, Multiplier, Percent, Portion, Rates, Rules, Weapon,
    names,
};

/// A reading that can be parsed from a record.
pub(super) trait Reading: Sized + Send {
    /// A hash of its figures.
    fn fingerprint(&self, hash: u64) -> u64;
}

/// What the columns that all kinds share say about a row.
pub(super) struct Subject<'a, 'p> {
    creature: &'a Creature,
    game: Game,
    /// The days that its date may mean; none if it has no date.
    days: &'p [Date],
}

/// Parses records, and remembers the names and the date that it has already looked up.
pub(super) struct Parser<'a> {
    catalogs: &'a Catalogs,
    creatures: [FxHashMap<String, Result<(&'a Creature, u64)>>; 2],
    last_date: (String, Vec<Date>),
}

impl<'a> Parser<'a> {
    pub fn new(catalogs: &'a Catalogs) -> Self {
        Self {
            catalogs,
            creatures: Default::default(),
            last_date: Default::default(),
        }
    }

    #[inline]
    pub fn row<T: Reading>(
        &mut self,
        cells: &Cells,
        line: u32,
        read: impl Fn(&Cells, &Subject) -> Result<T>,
    ) -> Result<Row<'a, T>> {
        let game = cells.text(Column::Game).map_or(Ok(Game::Asa), str::parse)?;
        let (creature, hash) = self.creature(game, cells.required_text(Column::Creature)?)?;
        let origin = match cells.text(Column::Origin) {
            None => Origin::Player,
            Some(text) if names::same(text, "player") => Origin::Player,
            Some(text) if names::same(text, "save") => Origin::Save,
            Some(text) => {
                return Err(Error::new(
                    format!("origin can't be {}", quoted(text)),
                    "Use player or save",
                ));
            }
        };
        let days = self.days(cells.text(Column::Date))?;
        let reading = read(
            cells,
            &Subject {
                creature,
                game,
                days,
            },
        )?;
        let fingerprint = reading.fingerprint(hash ^ origin as u64);
        Ok(Row {
            reading,
            creature,
            game,
            origin,
            file: 0,
            line,
            fingerprint,
            details: details(cells, days),
        })
    }

    #[inline]
    fn creature(&mut self, game: Game, typed: &str) -> Result<(&'a Creature, u64)> {
        let known = &mut self.creatures[game as usize];
        if let Some(found) = known.get(typed) {
            return found.clone();
        }
        let found = self
            .catalogs
            .of(game)
            .find(typed)
            .map(|found| (found, mix_text(game as u64, &found.name)));
        known.insert(typed.to_owned(), found.clone());
        found
    }

    #[inline]
    fn days(&mut self, typed: Option<&str>) -> Result<&[Date]> {
        let Some(typed) = typed else { return Ok(&[]) };
        if self.last_date.0 != typed {
            self.last_date = (
                typed.to_owned(),
                parse_date(typed).map_err(|error| about(Column::Date, error))?,
            );
        }
        Ok(&self.last_date.1)
    }
}

#[inline]
fn details(cells: &Cells, days: &[Date]) -> Option<Box<Details>> {
    let any = [Column::Run, Column::Date, Column::Source, Column::Note]
        .iter()
        .any(|&c| cells.text(c).is_some());
    any.then(|| {
        let [run, source, note] =
            [Column::Run, Column::Source, Column::Note].map(|column| cells.remark(column).into());
        let date = if let [day] = days {
            day.to_string().into()
        } else {
            cells.remark(Column::Date).into()
        };
        Box::new(Details {
            run,
            date,
            source,
            note,
        })
    })
}

fn mix_numbers<const N: usize>(hash: u64, numbers: [f64; N]) -> u64 {
    numbers.into_iter().map(f64::to_bits).fold(hash, mix)
}

fn level(cells: &Cells) -> Result<Level> {
    Level::new(cells.required_number(Column::Level)?)
}

#[inline]
pub(super) fn torpor(cells: &Cells, subject: &Subject) -> Result<Fall> {
    let creature = subject.creature;
    let multiplier = cells.multiplier(Column::TorporDrain)?;
    let (level, max_torpor) = match cells.number(Column::MaxTorpor)? {
        None => cells
            .required_number(Column::Level)
            .map(|level| (level, creature.max_torpor(level)))?,
        Some(max_torpor) => (level_with_torpor(cells, creature, max_torpor)?, max_torpor),
    };
    let timed = || {
        [Column::TorporStart, Column::TorporEnd, Column::Seconds]
            .iter()
            .all(|&c| cells.text(c).is_some())
    };
    let rate_only = cells.header.place(Column::TorporStart).is_none();
    if rate_only || (cells.text(Column::Rate).is_some() && !timed()) {
        return Ok(Fall {
            level,
            per_second: cells.required_number(Column::Rate)?,
            multiplier,
            start: 0.0,
            drop: 0.0,
        });
    }
    let start = cells.required_number(Column::TorporStart)?;
    check_torpor(start, creature, level, max_torpor)?;
    let fall = fall(cells, level, multiplier, start, Column::TorporEnd)?;
    // A spreadsheet's own rate column is fine, however coarsely it is rounded.
    if let Some(rate) = cells
        .number(Column::Rate)?
        .filter(|rate| (rate - fall.per_second).abs() > 0.5 + 0.05 * rate)
    {
        let cause = format!(
            "rate is {rate}, but the two readings and the time give {:.4}",
            fall.per_second
        );
        return Err(Error::new(cause, "Make them agree, or leave the rate out"));
    }
    Ok(fall)
}

#[inline]
pub(super) fn check_torpor(
    start: f64,
    creature: &Creature,
    level: f64,
    max_torpor: f64,
) -> Result<()> {
    if start <= (max_torpor + Creature::DISPLAY_STEP) * (1.0 + 1e-12) {
        return Ok(());
    }
    Err(Error::new(
        format!(
            "torpor_start {start} is above the maximum of {max_torpor:.1} for a level {level:.0} {}",
            creature.name
        ),
        "Check the level and the reading; for a tamed or modded creature, give its max_torpor",
    ))
}

fn level_with_torpor(cells: &Cells, creature: &Creature, max_torpor: f64) -> Result<f64> {
    cells.number(Column::Level)?;
    let Some(level) = creature.level_with_torpor(max_torpor) else {
        return cells.required_number(Column::Level);
    };
    if max_torpor < creature.torpor - Creature::DISPLAY_STEP || level > Level::MAX {
        let cause = format!(
            "no {} has a max_torpor of {max_torpor}; level 1 has {}",
            creature.name, creature.torpor
        );
        return Err(Error::new(cause, "Check the creature and the figure"));
    }
    Ok(level.max(1.0))
}

pub(super) fn hunger(cells: &Cells, _: &Subject) -> Result<Fall> {
    let (level, multiplier) = (level(cells)?.get(), cells.multiplier(Column::FoodDrain)?);
    fall(
        cells,
        level,
        multiplier,
        cells.required_number(Column::FoodStart)?,
        Column::FoodEnd,
    )
}

#[inline]
fn fall(
    cells: &Cells,
    level: f64,
    multiplier: Multiplier,
    start: f64,
    end_column: Column,
) -> Result<Fall> {
    let (end, seconds) = (
        cells.required_number(end_column)?,
        cells.required_number(Column::Seconds)?,
    );
    let drop = start - end;
    if drop < 0.001 {
        let (what, cause) = if end_column == Column::TorporEnd {
            ("torpor", "a dose")
        } else {
            ("food", "a feed")
        };
        let change = if drop < 0.0 {
            format!("rose from {start} to {end}")
        } else {
            format!("stayed at {start}")
        };
        let remedy = format!(
            "Check that start and end aren't swapped; if {cause} came between them, time it again"
        );
        return Err(Error::new(
            format!("{what} {change}, but it can only fall"),
            remedy,
        ));
    }
    Ok(Fall {
        level,
        per_second: drop / seconds,
        multiplier,
        start: start as f32,
        drop: drop as f32,
    })
}

impl Reading for Fall {
    fn fingerprint(&self, hash: u64) -> u64 {
        mix_numbers(
            hash,
            [
                self.level,
                self.per_second,
                self.multiplier.get(),
                self.start.into(),
            ],
        )
    }
}

pub(super) fn feeding(cells: &Cells, subject: &Subject) -> Result<Feeding> {
    let creature = subject.creature;
    if creature.rules == Rules::Own {
        let remedy = "Remove the row, or give the creature rules = \"usual\" in custom.toml";
        return Err(Error::new(
            format!("{} isn't tamed by ordinary feeding", creature.name),
            remedy,
        ));
    }
    let count = cells.number(Column::Count)?.map(|count| count as u64);
    let meal = meal(cells.required_text(Column::Food)?, count, creature)?;
    let finished = cells
        .yes_or_no(Column::Finished)?
        .unwrap_or(count.is_none());
    if !finished && meal.iter().any(|portion| portion.count.is_none()) {
        return Err(Error::new(
            "the tame isn't finished, but has no count",
            "Give the items eaten so far",
        ));
    }
    let effectiveness = cells.required_number(Column::Effectiveness)?;
    let (level, bonus_levels) = (level(cells)?, cells.number(Column::BonusLevels)?);
    if let Some(bonus) = bonus_levels.filter(|bonus| 2.0 * bonus > level.get()) {
        let cause = format!("{bonus} bonus levels are more than half of level {level}");
        return Err(Error::new(
            cause,
            "Give the wild level, and only the levels that taming added",
        ));
    }
    let hidden_multiplier = match cells.number(Column::HiddenMultiplier)? {
        Some(given) => given,
        None => hidden_multiplier(subject, cells.text(Column::Date).unwrap_or_default())?,
    };
    Ok(Feeding {
        level,
        meal,
        effectiveness,
        finished,
        method: creature.method(cells.text(Column::Method).map(str::parse).transpose()?)?,
        elixir: cells.yes_or_no(Column::Elixir)?.unwrap_or(false),
        bonus_levels: bonus_levels.map(|levels| levels as u32),
        seconds: cells.number(Column::Seconds)?,
        narcotics: cells.number(Column::Narcotics)?.map(|doses| doses as u32),
        rates: Rates {
            hidden_multiplier: Multiplier::new(hidden_multiplier)?,
            ..rates(cells)?
        },
    })
}

/// The portions by their full names, with `count` making up the one that has none.
fn meal(typed: &str, count: Option<u64>, creature: &Creature) -> Result<Arc<[Portion]>> {
    let mut portions = Portion::parse_meal(typed)?;
    for portion in &mut portions {
        portion
            .food
            .clone_from(&creature.find_food(&portion.food)?.name);
    }
    let counted: u64 = portions.iter().filter_map(|portion| portion.count).sum();
    let mut uncounted = portions
        .iter_mut()
        .filter(|portion| portion.count.is_none());
    match (uncounted.next(), uncounted.next(), count) {
        (_, Some(_), _) => {
            return Err(Error::new(
                "two foods have no count",
                "Write it like \"Raw Prime Meat:5 + Raw Meat:20\"",
            ));
        }
        (Some(rest), _, Some(count)) if count > counted => rest.count = Some(count - counted),
        (None, _, Some(count)) if count == counted => {}
        (_, _, Some(count)) => {
            return Err(Error::new(
                format!("count is {count}, but food lists {counted} items"),
                "Make them agree",
            ));
        }
        (_, _, None) => {}
    }
    Ok(portions.into())
}

fn hidden_multiplier(subject: &Subject, typed: &str) -> Result<f64> {
    let on = |day: &Date| {
        Rates::hidden_multiplier_on(subject.game, (day.year(), day.month(), day.day()))
    };
    let (first, last) = (subject.days.first(), subject.days.last());
    match first
        .zip(last)
        .map(|(first, last)| (first, last, on(first), on(last)))
    {
        None => Ok(Rates::HIDDEN_TODAY),
        Some((_, _, Some(early), Some(late))) if early == late => Ok(early),
        Some((first, last, ..)) if first == last => Err(Error::new(
            format!("the date {first} is in the month of patch 313.5, which doubled taming speed"),
            "Give hidden_multiplier: 2 before the patch, 4 after",
        )),
        Some((first, last, ..)) => Err(Error::new(
            format!(
                "the date {} is ambiguous: a patch changed taming speed between {first} and {last}",
                quoted(typed)
            ),
            "Write it as year-month-day, or give hidden_multiplier",
        )),
    }
}

fn rates(cells: &Cells) -> Result<Rates> {
    Ok(Rates {
        taming_speed: cells.multiplier(Column::TamingSpeed)?,
        food_drain: cells.multiplier(Column::FoodDrain)?,
        torpor_drain: cells.multiplier(Column::TorporDrain)?,
        passive_interval: cells.multiplier(Column::PassiveInterval)?,
        player_damage: cells.multiplier(Column::PlayerDamage)?,
        dino_resistance: cells.multiplier(Column::DinoResistance)?,
        ..Rates::default()
    })
}

fn mix_rates(hash: u64, rates: &Rates) -> u64 {
    let feeding = [
        rates.taming_speed,
        rates.food_drain,
        rates.passive_interval,
        rates.hidden_multiplier,
    ];
    let fighting = [
        rates.torpor_drain,
        rates.player_damage,
        rates.dino_resistance,
    ];
    mix_numbers(
        mix_numbers(hash, feeding.map(Multiplier::get)),
        fighting.map(Multiplier::get),
    )
}

impl Reading for Feeding {
    fn fingerprint(&self, hash: u64) -> u64 {
        let portion = |hash, portion: &Portion| {
            mix(mix_text(hash, &portion.food), portion.count.unwrap_or(0))
        };
        let hash = mix_rates(self.meal.iter().fold(hash, portion), &self.rates);
        let noted = [
            self.seconds,
            self.bonus_levels.map(f64::from),
            self.narcotics.map(f64::from),
        ];
        let switches =
            u64::from(self.finished) | u64::from(self.elixir) << 1 | (self.method as u64) << 2;
        mix_numbers(
            mix_numbers(mix(hash, switches), noted.map(|n| n.unwrap_or(-1.0))),
            [self.level.get(), self.effectiveness],
        )
    }
}

pub(super) fn knockout(cells: &Cells, subject: &Subject) -> Result<Hits> {
    let percent = |column| {
        cells
            .number(column)?
            .map_or(Ok(Percent::default()), Percent::new)
    };
    let zone = cells
        .text(Column::Zone)
        .map(|typed| subject.creature.zones.find(typed))
        .transpose()?;
    Ok(Hits {
        level: level(cells)?,
        weapon: Weapon::find(cells.required_text(Column::Weapon)?)?,
        hits: cells.required_number(Column::Hits)? as u32,
        weapon_damage: percent(Column::WeaponDamage)?,
        melee_damage: percent(Column::MeleeDamage)?,
        zone: zone.map(|(zone, _)| zone.to_owned()),
        interval: cells
            .number(Column::Interval)?
            .map(Amount::new)
            .transpose()?,
        rates: rates(cells)?,
    })
}

impl Reading for Hits {
    fn fingerprint(&self, hash: u64) -> u64 {
        let hash = mix_text(
            mix_text(mix_rates(hash, &self.rates), &self.weapon.name),
            self.zone.as_deref().unwrap_or("body"),
        );
        let interval = self.interval.map_or(-1.0, Amount::get);
        mix_numbers(
            hash,
            [
                self.level.get(),
                self.hits.into(),
                self.weapon_damage.get(),
                self.melee_damage.get(),
                interval,
            ],
        )
    }
}
