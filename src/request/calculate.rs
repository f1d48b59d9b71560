//! Taming, knock-out and damage questions.

use std::path::Path;

use clap::Args;

use super::Answer;
use crate::calculator::{
    Attacker, Calculator, DamageInput, Event, KnockoutInput, Note, Present, Tame, TameInput,
    Timeline, damage,
};
use crate::error::{Error, Result};
use crate::game::{Amount, Catalog, Level, Method, Percent, Portion, Settings, Weapon};
use crate::model::Constants;
use crate::report;
use crate::workspace::Workspace;

const OUT_OF_DATE: &str =
    "The constants are out of date: the measurements or game data have changed. Run `tamefit fit`.";

/// The game data, constants and settings that a question is answered with.
pub struct Session {
    pub catalog: Catalog,
    pub constants: Constants,
    /// Where the constants are from.
    source: String,
    /// The workspace, unless the constants were chosen by name.
    owner: Option<Workspace>,
    pub settings: Settings,
}

impl Session {
    /// Settings that aren't given come from the workspace's memory.
    pub fn open(
        workspace: &Workspace,
        settings: Settings,
        constants: Option<&Path>,
    ) -> Result<Self> {
        let owner = constants.is_none().then(|| workspace.clone());
        let (settings, (constants, source)) = (
            settings.or(workspace.remembered()?),
            workspace.constants(constants)?,
        );
        Ok(Self {
            catalog: workspace.catalog(settings.game.unwrap_or_default())?,
            constants,
            source,
            owner,
            settings,
        })
    }

    pub fn calculator(&self) -> Calculator<'_> {
        Calculator {
            game: self.catalog.game(),
            constants: &self.constants,
            rates: self.settings.rates(),
        }
    }

    fn calculator_for(&self, frenetic: bool) -> Result<Calculator<'_>> {
        if frenetic {
            self.calculator().frenetic()
        } else {
            Ok(self.calculator())
        }
    }

    fn with_constants(&self, mut answer: Answer) -> Answer {
        let curves = self.constants.of(self.catalog.game());
        let (source, torpor, effectiveness) = (
            &self.source,
            curves.torpor.curve.formula.name,
            curves.effectiveness.curve.formula.name,
        );
        let out_of_date = self
            .owner
            .as_ref()
            .is_some_and(|workspace| workspace.has_changed_since(&self.constants));
        answer.json["constants"] = serde_json::json!({"source": source, "torpor": torpor, "effectiveness": effectiveness, "out_of_date": out_of_date});
        if out_of_date {
            answer.document.notes([OUT_OF_DATE]);
            if let Some(notes) = answer.json["notes"].as_array_mut() {
                notes.push(OUT_OF_DATE.into());
            }
        }
        answer.document.notes([format!(
            "Constants: {source} (torpor: {torpor}; effectiveness: {effectiveness})."
        )]);
        answer
    }
}

#[derive(Debug, Args)]
pub struct TameArgs {
    /// Its name or short form, such as Rex or anky
    creature: String,
    /// Its wild level
    level: Level,
    /// One food, or several for a mixed meal; the one with no count fills the rest
    #[arg(long, value_name = "NAME[:COUNT]")]
    food: Vec<String>,
    /// knockout or passive
    #[arg(long)]
    method: Option<Method>,
    /// A Sanguine Elixir is used
    #[arg(long)]
    elixir: bool,
    /// It has the Frenetic trait, and so wakes sooner
    #[arg(long)]
    frenetic: bool,
    /// List every kibble, not only the one worth making
    #[arg(long)]
    all_foods: bool,
    /// Its torpor now
    #[arg(long, visible_alias = "torpor", value_name = "TORPOR")]
    current_torpor: Option<Amount>,
    /// Its food now, before any feeding
    #[arg(long, value_name = "FOOD")]
    current_food: Option<Amount>,
    /// Its maximum food
    #[arg(long, value_name = "FOOD")]
    max_food: Option<Amount>,
}

impl TameArgs {
    pub fn answer(&self, session: &Session) -> Result<Answer> {
        let tame = self.tame(session)?;
        Ok(session.with_constants(Answer::new(&tame, report::tame_document(&tame))))
    }

    /// The plans, and the creature's torpor through `events`.
    pub fn timer(&self, session: &Session, events: &[(Amount, Event)]) -> Result<(Tame, Timeline)> {
        Ok((
            self.tame(session)?,
            session.calculator_for(self.frenetic)?.timer(
                session.catalog.find(&self.creature)?,
                self.level,
                events,
            )?,
        ))
    }

    fn tame(&self, session: &Session) -> Result<Tame> {
        let input = TameInput {
            meal: self
                .food
                .iter()
                .map(|meal| Portion::parse_meal(meal))
                .collect::<Result<Vec<_>>>()?
                .concat(),
            method: self.method,
            elixir: self.elixir,
            all_foods: self.all_foods,
            present: Present {
                torpor: self.current_torpor,
                food: self.current_food,
                max_food: self.max_food,
            },
        };
        let mut tame = session.calculator_for(self.frenetic)?.tame(
            session.catalog.find(&self.creature)?,
            self.level,
            &input,
        )?;
        // A trait is no rate of the server's.
        tame.rates = session.settings.rates();
        tame.notes.extend(self.frenetic.then_some(Note::Frenetic));
        Ok(tame)
    }
}

#[derive(Debug, Clone, Copy, Args)]
struct Stats {
    /// The weapon's damage, as the game shows it
    #[arg(long, value_name = "PERCENT", default_value = "100")]
    weapon_damage: Percent,
    /// The attacker's melee damage, as the game shows it
    #[arg(long, value_name = "PERCENT", default_value = "100")]
    melee_damage: Percent,
}

#[derive(Debug, Args)]
pub struct KnockoutArgs {
    /// Its name or short form, such as Rex or anky
    creature: String,
    /// Its wild level
    level: Level,
    /// The weapon, such as crossbow or tranq-dart; without it, all of them
    #[arg(long, value_parser = Weapon::find)]
    weapon: Option<&'static Weapon>,
    #[command(flatten)]
    stats: Stats,
    /// Where the hits land: body (the default), head, shell, back or tail
    #[arg(long)]
    zone: Option<String>,
    /// It has the Frenetic trait, and so wakes sooner
    #[arg(long)]
    frenetic: bool,
    /// Seconds between hits, to count the drain in
    #[arg(long, value_name = "SECONDS")]
    interval: Option<Amount>,
}

impl KnockoutArgs {
    pub fn answer(&self, session: &Session) -> Result<Answer> {
        let (
            Stats {
                weapon_damage,
                melee_damage,
            },
            calculator,
        ) = (self.stats, session.calculator_for(self.frenetic)?);
        let input = KnockoutInput {
            weapon: self.weapon,
            weapon_damage,
            melee_damage,
            zone: self.zone.clone(),
            interval: self.interval,
        };
        let mut knockout =
            calculator.knockout(session.catalog.find(&self.creature)?, self.level, &input)?;
        knockout
            .notes
            .extend(self.frenetic.then_some(Note::Frenetic));
        Ok(session.with_constants(Answer::new(
            &knockout,
            report::knockout_document(&knockout, &session.settings.rates()),
        )))
    }
}

#[derive(Debug, Args)]
pub struct DamageArgs {
    /// The base damage, or a creature or weapon to take it from
    #[arg(value_name = "BASE-OR-CREATURE")]
    attacker: String,
    /// Which of the creature's attacks; without it, the first
    #[arg(long)]
    attack: Option<String>,
    #[command(flatten)]
    stats: Stats,
    /// Its mate is near
    #[arg(long)]
    mate_boost: bool,
    /// It is ridden by the player that it is imprinted on, this much
    #[arg(long, value_name = "PERCENT", default_value = "0")]
    imprint: Amount,
    /// A Yutyrannus has given it courage
    #[arg(long)]
    courage: bool,
    /// The target's armor
    #[arg(long, default_value = "0")]
    armor: Amount,
    /// 4 against saddles (the default); 1 against players, and for explosives
    #[arg(long, value_name = "NUMBER")]
    armor_coefficient: Option<Amount>,
    /// The target's health, to count the hits that kill it
    #[arg(long)]
    health: Option<Amount>,
}

impl DamageArgs {
    pub fn answer(&self, session: &Session) -> Result<Answer> {
        let attacker = match (
            self.attacker.parse::<f64>(),
            session.catalog.find(&self.attacker),
        ) {
            (Ok(base), _) => Attacker::Base(Amount::new(base)?),
            (_, Ok(creature)) => Attacker::Creature(creature, self.attack.as_deref()),
            (_, Err(unknown)) => {
                Attacker::Weapon(Weapon::find(&self.attacker).map_err(|_| unknown)?)
            }
        };
        if self.attack.is_some() && !matches!(attacker, Attacker::Creature(..)) {
            return Err(Error::new(
                "only a creature has attacks to choose from",
                "Name a creature, or leave the attack out",
            ));
        }
        let Self {
            stats:
                Stats {
                    weapon_damage,
                    melee_damage,
                },
            mate_boost,
            imprint,
            courage,
            armor,
            armor_coefficient,
            health,
            ..
        } = *self;
        let single_player = session.settings.single_player == Some(true);
        let input = DamageInput {
            melee_damage,
            weapon_damage,
            mate_boost,
            imprint,
            courage,
            single_player,
            armor,
            armor_coefficient,
            health,
        };
        let damage = damage(attacker, &input)?;
        let (mut document, rates) = (report::damage_document(&damage), session.settings.rates());
        let server_rates = rates.player_damage.get() != 1.0 || rates.dino_resistance.get() != 1.0;
        document.notes(server_rates.then_some(
            "The server's damage rates are left out, since they depend on who hits whom.",
        ));
        Ok(Answer::new(&damage, document))
    }
}
