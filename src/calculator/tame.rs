//! Taming plans: the food, time, effectiveness and narcotics for one creature.

use serde::Serialize;

use super::narcotics::Asleep;
use super::{Calculator, Note, PerNarcotic, Plan, Present, Range, Rival, note, plan};
use crate::error::Result;
use crate::game::{Amount, Creature, Food, Game, Level, Method, Portion, Rates, Rules};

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
    /// Whether a Sanguine Elixir is used.
    pub elixir: bool,
    /// The meal that was asked for; empty if each food has a plan.
    #[serde(skip)]
    pub meal: Vec<Portion>,
    /// The affinity that tames it, before any elixir.
    pub affinity_needed: Option<f64>,
    /// The least level of a player who feeds it by hand.
    pub least_player_level: Option<u32>,
    /// Its torpor now, if that was given.
    pub torpor: Option<f64>,
    /// Its maximum torpor.
    pub max_torpor: f64,
    /// Torpor lost per second.
    pub torpor_drain: Option<f64>,
    /// Seconds until it wakes, from its present torpor or else from the maximum.
    pub wake_seconds: Option<f64>,
    /// The range of that time which the evidence allows at 95%.
    pub wake_range: Option<Range>,
    /// Another curve that the evidence leaves in play, if it gives another time.
    pub rival: Option<Rival>,
    /// Seconds between single doses that hold its torpor level at the fastest likely drain.
    pub dose_interval: Option<PerNarcotic<f64>>,
    /// The doses that fill its present torpor with none wasted.
    pub top_up: Option<PerNarcotic<u64>>,
    /// Whether its first method is a knock-out, so that its torpor matters.
    #[serde(skip)]
    pub is_knocked_out: bool,
    /// One plan for each food and method, the best first.
    pub plans: Vec<Plan>,
    /// Why a figure, or every plan, is missing.
    #[serde(flatten, serialize_with = "note::reason_and_code")]
    pub reason: Option<Note>,
    /// What is missing, assumed or unsure.
    #[serde(flatten, serialize_with = "note::notes_and_codes")]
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
        let max_torpor = creature.max_torpor(level.get());
        input.present.validate(creature, max_torpor)?;
        let method = creature.method(input.method)?;
        let no_plan = self.why_no_plan(creature, method);
        let plans = match no_plan {
            Some(_) => Vec::new(),
            None => self.plans(creature, level, input, method)?,
        };
        let drain = self.drain(creature, level.get());
        let asleep = drain.map(|drain| plan::asleep(creature, level, drain, input.present));
        let torpor = input.present.torpor_of(max_torpor);
        let wake_seconds = drain.and_then(|drain| drain.seconds_to_lose(torpor));
        let never_wakes = drain.map_or(Note::DrainUnknown, |_| Note::NeverWakes);
        let mut tame = Tame {
            creature: creature.name.clone(),
            level,
            game: self.game,
            rates: self.rates,
            elixir: input.elixir,
            meal: input.meal.clone(),
            affinity_needed: creature
                .rules
                .is_fed()
                .then(|| creature.affinity_needed(level)),
            least_player_level: creature.least_player_level,
            torpor: input.present.torpor.map(Amount::get),
            max_torpor,
            torpor_drain: drain.map(|drain| drain.per_second),
            wake_seconds,
            wake_range: drain.and_then(|drain| drain.range_to_lose(torpor)),
            rival: wake_seconds.and_then(|seconds| self.rival(creature, level, seconds)),
            dose_interval: asleep.and_then(Asleep::dose_intervals),
            top_up: input.present.torpor.map(|_| {
                Asleep {
                    torpor,
                    max_torpor,
                    drain: 0.0,
                }
                .top_up()
            }),
            is_knocked_out: method == Method::Knockout
                && (creature.rules.is_fed() || creature.own_knockout),
            plans,
            reason: no_plan.or(wake_seconds.is_none().then_some(never_wakes)),
            notes: Vec::new(),
        };
        tame.notes = self.tame_notes(&tame, creature, input.present);
        Ok(tame)
    }

    fn why_no_plan(&self, creature: &Creature, method: Method) -> Option<Note> {
        match creature.rules {
            Rules::Never => Some(Note::Untameable),
            Rules::Own => Some(Note::OwnMethod(creature.note.clone())),
            _ if creature.foods.is_empty() => Some(Note::DietUnknown(method)),
            _ if self.rates.taming_speed.get() == 0.0 => Some(Note::TamingOff),
            Rules::Usual | Rules::Untimed => None,
        }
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
                meal.sort_best_first();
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
}
