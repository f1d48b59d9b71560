//! Feeding rows: effectiveness after a meal, and what else the tame showed.

use std::sync::Arc;

use jiff::civil::Date;

use super::{Context, Reading, Schema};
use crate::error::{Error, Result, quoted};
use crate::game::{Creature, Level, Method, Multiplier, Portion, Rates};
use crate::measurement::hash::{mix, mix_numbers, mix_rates, mix_text};
use crate::measurement::{Column, table::Cells};

pub(super) const SCHEMA: Schema = Schema {
    name: "feeding",
    readings: &[
        &[Column::Food, Column::Effectiveness],
        &[Column::Food, Column::BonusLevels],
        &[Column::Food, Column::Count, Column::Finished],
        &[Column::Food, Column::Seconds],
        &[Column::IneffectivenessSum, Column::BonusLevels],
        &[Column::IneffectivenessSum, Column::Effectiveness],
    ],
    optional: &[
        Column::Method,
        Column::Elixir,
        Column::Narcotics,
        Column::Inferred,
        Column::TamingSpeed,
        Column::FoodDrain,
        Column::TorporDrain,
        Column::PassiveInterval,
        Column::HiddenMultiplier,
        Column::Run,
    ],
};

/// What some feeding came to. It has one outcome or more: effectiveness, bonus levels, a time or a
/// finished count.
#[derive(Debug, Clone)]
pub struct Feeding {
    /// The wild level.
    pub level: Level,
    /// What was eaten. A portion without a count is as many as the tame took.
    pub meal: Arc<[Portion]>,
    /// The x that the game stored. With it, the meal may be empty.
    pub ineffectiveness_sum: Option<f64>,
    /// Whether its meal or wild level was worked out from the formula, or a food's figures are
    /// assumed, so that it mustn't be fitted.
    pub inferred: bool,
    /// In percent.
    pub effectiveness: Option<f64>,
    /// Whether the last item ended the tame.
    pub finished: bool,
    /// How it was fed.
    pub method: Method,
    /// Whether a Sanguine Elixir was used.
    pub elixir: bool,
    /// The bonus levels shown.
    pub bonus_levels: Option<u32>,
    /// How long the feeding took.
    pub seconds: Option<f64>,
    /// The narcotics used.
    pub narcotics: Option<u32>,
    /// The server's rates.
    pub rates: Rates,
}

impl Feeding {
    /// How many items were eaten, if every portion was counted.
    pub fn count(&self) -> Option<u64> {
        let count: Option<u64> = self.meal.iter().map(|portion| portion.count).sum();
        count.filter(|_| !self.meal.is_empty())
    }

    /// A hash of all that a prediction for it depends on, besides the creature.
    pub(crate) fn circumstances(&self) -> u64 {
        self.mix_meal(self.level.get().to_bits())
    }

    fn mix_meal(&self, hash: u64) -> u64 {
        let mix_portion = |hash, portion: &Portion| {
            mix(mix_text(hash, &portion.food), portion.count.unwrap_or(0))
        };
        let hash = mix_rates(self.meal.iter().fold(hash, mix_portion), &self.rates);
        let switches =
            u64::from(self.finished) | u64::from(self.elixir) << 1 | (self.method as u64) << 2;
        let hash = mix(hash, switches);
        self.ineffectiveness_sum
            .map_or(hash, |x| mix_numbers(hash, [x]))
    }
}

pub(in crate::measurement) fn parse(cells: &Cells, context: &Context) -> Result<Feeding> {
    let creature = context.creature;
    let ineffectiveness_sum = cells.number(Column::IneffectivenessSum)?;
    let has_meal = ineffectiveness_sum.is_none() || cells.text(Column::Food).is_some();
    if has_meal && !creature.rules.is_fed() {
        let remedy = "Remove the row, or give the creature rules = \"usual\" in custom.toml";
        return Err(Error::new(
            format!("{} isn't tamed by ordinary feeding", creature.name),
            remedy,
        ));
    }
    let count = cells.number(Column::Count)?.map(|count| count as u64);
    let meal = if has_meal {
        meal(cells.required_text(Column::Food)?, count, creature)?
    } else {
        Arc::default()
    };
    let finished = cells
        .yes_or_no(Column::Finished)?
        .unwrap_or(count.is_none());
    if !finished && meal.iter().any(|portion| portion.count.is_none()) {
        return Err(Error::new(
            "the tame isn't finished, but has no count",
            "Give the items eaten so far",
        ));
    }
    let effectiveness = cells.number(Column::Effectiveness)?;
    let (level, bonus_levels) = (cells.level()?, cells.number(Column::BonusLevels)?);
    if let Some(bonus) = bonus_levels.filter(|bonus| 2.0 * bonus > level.get()) {
        let cause = format!("{bonus} bonus levels are more than half of level {level}");
        return Err(Error::new(
            cause,
            "Give the wild level, and only the levels that taming added",
        ));
    }
    let hidden_multiplier = match cells.number(Column::HiddenMultiplier)? {
        Some(given) => given,
        None => hidden_multiplier(context, cells.text(Column::Date).unwrap_or_default())?,
    };
    let is_assumed = |portion: &Portion| {
        creature
            .find_food(&portion.food)
            .is_ok_and(|food| food.assumed)
    };
    let feeding = Feeding {
        ineffectiveness_sum,
        inferred: cells.yes_or_no(Column::Inferred)?.unwrap_or(false)
            || meal.iter().any(is_assumed),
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
            ..cells.rates()?
        },
    };
    let is_counted_or_timed =
        has_meal && (feeding.seconds.is_some() || (finished && feeding.count().is_some()));
    if effectiveness.is_none() && bonus_levels.is_none() && !is_counted_or_timed {
        return Err(Error::new(
            "effectiveness is empty, and the row has no other outcome",
            "Give it, bonus_levels, seconds, or a count with finished",
        ));
    }
    Ok(feeding)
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

fn hidden_multiplier(context: &Context, typed: &str) -> Result<f64> {
    let on = |day: &Date| {
        Rates::hidden_multiplier_on(context.game, (day.year(), day.month(), day.day()))
    };
    let (first, last) = (context.days.first(), context.days.last());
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

impl Reading for Feeding {
    fn fingerprint(&self, hash: u64) -> u64 {
        let noted = [
            self.seconds,
            self.bonus_levels.map(f64::from),
            self.narcotics.map(f64::from),
        ];
        let hash = mix_numbers(
            self.mix_meal(hash),
            noted.map(|figure| figure.unwrap_or(-1.0)),
        );
        mix_numbers(hash, [self.level.get(), self.effectiveness.unwrap_or(-1.0)])
    }
}
