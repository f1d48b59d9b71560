//! Taming plans: the food, time, effectiveness and narcotics for one creature.

use serde::Serialize;

use super::{Calculator, Note, PerNarcotic, Plan, Present, Range, narcotics};
use crate::error::Result;
use crate::game::{Amount, Creature, Food, Game, Level, Method, Portion, Rates, Rules};
use crate::model::{Evidence, FigureKind, ServerRate};

/// What to plan for, beyond the creature and its level. The default plans every food.
#[derive(Debug, Clone, Default)]
pub struct TameInput {
    /// One meal; if empty, each food gets a plan of its own.
    pub meal: Vec<Portion>,
    /// The method; if `None`, every one that the creature has.
    pub method: Option<Method>,
    /// Whether a Sanguine Elixir is used.
    pub elixir: bool,
    /// Whether to plan every kibble, and not only the one worth making.
    pub all_foods: bool,
    /// How the creature is now, if it is already down.
    pub present: Present,
}

/// Everything about taming one creature.
#[derive(Debug, Clone, Serialize)]
pub struct Tame {
    /// Its full name.
    pub creature: String,
    /// Its level.
    pub level: Level,
    /// The game.
    pub game: Game,
    /// The rates that were used.
    pub rates: Rates,
    /// The affinity that tames it, before any elixir.
    pub affinity_needed: Option<f64>,
    /// Its maximum torpor.
    pub max_torpor: f64,
    /// Torpor lost per second.
    pub torpor_drain: Option<f64>,
    /// Seconds until it wakes, from its present torpor or else from the maximum.
    pub wake_seconds: Option<f64>,
    /// The range of that time which the evidence allows at 95%.
    pub wake_range: Option<Range>,
    /// Seconds between single doses that hold its torpor level at the fastest likely drain.
    pub dose_interval: Option<PerNarcotic<f64>>,
    /// The doses that fill its present torpor with none wasted.
    pub top_up: Option<PerNarcotic<u64>>,
    /// One plan for each food and method, the best first.
    pub plans: Vec<Plan>,
    /// Why a figure, or every plan, is missing.
    pub reason: Option<String>,
    /// What is missing, assumed or unsure.
    pub notes: Vec<Note>,
}

impl Calculator<'_> {
    /// Plans the taming of one creature.
    ///
    /// ```
    /// use tamefit::calculator::{Calculator, TameInput};
    /// use tamefit::game::{Catalog, Game, Level, Portion};
    /// use tamefit::model::Constants;
    ///
    /// let (catalog, constants) = (Catalog::bundled(Game::Asa), Constants::bundled());
    /// let input = TameInput { meal: Portion::parse_meal("prime:5 + meat")?, ..TameInput::default() };
    /// let tame = Calculator::new(Game::Asa, &constants).tame(catalog.find("rex")?, Level::new(150)?, &input)?;
    /// assert_eq!(tame.plans[0].foods[1].count, 115);
    /// # Ok::<(), tamefit::Error>(())
    /// ```
    pub fn tame(&self, creature: &Creature, level: Level, input: &TameInput) -> Result<Tame> {
        let (max_torpor, drain) = (
            creature.max_torpor(level.get()),
            self.drain(creature, level.get()),
        );
        input.present.validate(creature, max_torpor)?;
        let first_method = creature.method(input.method)?;
        let no_plan = match creature.rules {
            Rules::Own => Some(Note::OwnMethod(creature.note.clone())),
            _ => creature.foods.is_empty().then_some(Note::DietUnknown),
        };
        let plans = if no_plan.is_some() {
            Vec::new()
        } else {
            self.plans(creature, level, input, first_method)?
        };

        let mut notes: Vec<Note> = no_plan.iter().cloned().collect();
        notes.extend(
            creature
                .note
                .clone()
                .filter(|_| creature.rules != Rules::Own)
                .map(Note::Unusual),
        );
        notes.extend(self.feeding_notes(creature, &plans, input));
        if first_method == Method::Knockout {
            notes.extend(self.drain_notes(creature, level));
        } else if input.present != Present::default() {
            notes.push(Note::Unusual(
                "It is fed awake, so its present torpor and food don't come into the plan".into(),
            ));
        }
        let rates = [
            ServerRate::TamingSpeed,
            ServerRate::FoodDrain,
            ServerRate::TorporDrain,
        ];
        notes.extend(self.rates_note(if first_method == Method::Knockout {
            &rates
        } else {
            &rates[..2]
        }));
        let no_wake = drain.map_or(Some(Note::DrainUnknown), |d| {
            (d.per_second == 0.0).then_some(Note::NeverWakes)
        });
        let reasons: Vec<String> = no_plan
            .iter()
            .chain(&no_wake)
            .map(Note::to_string)
            .collect();
        let torpor = input.present.torpor.map_or(max_torpor, Amount::get);
        Ok(Tame {
            creature: creature.name.clone(),
            level,
            game: self.game,
            rates: self.rates,
            affinity_needed: (creature.rules != Rules::Own)
                .then(|| creature.affinity_needed(level)),
            max_torpor,
            torpor_drain: drain.map(|drain| drain.per_second),
            wake_seconds: drain.and_then(|drain| drain.seconds_to_lose(torpor)),
            wake_range: drain.and_then(|drain| drain.range_to_lose(torpor)),
            dose_interval: drain.and_then(|drain| narcotics::intervals(drain.fastest())),
            top_up: input
                .present
                .torpor
                .map(|torpor| narcotics::top_up(max_torpor - torpor.get())),
            plans,
            reason: (!reasons.is_empty()).then(|| reasons.join(" ")),
            notes,
        })
    }

    fn plans(
        &self,
        creature: &Creature,
        level: Level,
        input: &TameInput,
        first: Method,
    ) -> Result<Vec<Plan>> {
        let alone = |food: &Food| {
            vec![Portion {
                food: food.name.clone(),
                count: None,
            }]
        };
        let menus: Vec<Vec<Portion>> = match (input.meal.is_empty(), input.all_foods) {
            (false, _) => vec![input.meal.clone()],
            (true, true) => creature.foods.iter().map(alone).collect(),
            (true, false) => creature.everyday_foods().map(alone).collect(),
        };
        let other = creature
            .methods()
            .find(|&method| method != first && input.method.is_none());
        let mut plans = Vec::new();
        for method in [Some(first), other].into_iter().flatten() {
            for menu in &menus {
                let mut meal = self.meal(creature, level, menu, method, input.elixir)?;
                meal.stop_when_tame();
                plans.push(self.plan(creature, level, &meal, method, input.present));
            }
        }
        plans.sort_by(|a, b| {
            let quicker = a
                .seconds
                .unwrap_or_default()
                .total_cmp(&b.seconds.unwrap_or_default());
            (a.method != first)
                .cmp(&(b.method != first))
                .then(b.effectiveness.total_cmp(&a.effectiveness))
                .then(quicker)
        });
        Ok(plans)
    }

    fn feeding_notes(&self, creature: &Creature, plans: &[Plan], input: &TameInput) -> Vec<Note> {
        let Some(first) = plans.first() else {
            return Vec::new();
        };
        let mut notes: Vec<Note> = first
            .reason
            .iter()
            .filter(|note| **note != Note::DrainUnknown)
            .cloned()
            .collect();
        notes.extend(self.figure_note(FigureKind::FoodRate, &creature.name, creature.food_rate));
        notes.extend(self.figure_note(
            FigureKind::Ineffectiveness,
            &creature.name,
            Some(creature.ineffectiveness),
        ));
        if self.constants.of(self.game).effectiveness.support.evidence == Evidence::Conflict {
            notes.push(Note::SavesOverruled("effectiveness"));
        }
        let planned = |food: &&Food| {
            plans
                .iter()
                .flat_map(|plan| &plan.foods)
                .any(|eaten| eaten.name == food.name)
        };
        for food in creature.foods.iter().filter(planned) {
            notes.extend(self.figure_note(
                FigureKind::FoodValue,
                food.family(),
                Some(food.food_value),
            ));
            notes.extend(
                food.unconfirmed
                    .then(|| Note::Unconfirmed(format!("the figures for {}", food.name))),
            );
            let stack =
                || Note::Unusual(format!("It eats {} {} at each feed", food.stack, food.name));
            notes.extend((food.stack > 1).then(stack));
        }
        if self.rates.passive_interval.get() != 1.0
            && plans.iter().any(|plan| plan.method == Method::Passive)
        {
            notes.push(Note::Unconfirmed(
                "that the server's passive interval multiplies each wait".into(),
            ));
        }
        notes.extend(
            (input.present.food.is_some() && input.present.max_food.is_none())
                .then_some(Note::MaxFoodAssumed),
        );
        notes.dedup();
        notes
    }
}
