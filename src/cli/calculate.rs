//! The calculator's commands: their flags as requests.

use std::path::PathBuf;

use clap::Args;

use super::server::Server;
use crate::api::{DamageRequest, KnockoutRequest, Session, TameRequest};
use crate::calculator::Note;
use crate::error::Result;
use crate::game::{Amount, Level, Method, Percent, Seconds, Share};
use crate::present::{Answer, Style, damage_document, knockout_document, tame_document};
use crate::workspace::Workspace;

pub const CONSTANTS_HELP: &str = "Another constants.toml, or `published` to ignore every fit";

/// What every calculation takes.
#[derive(Debug, Args)]
struct Common {
    /// Give the evidence and arithmetic behind the answer
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    server: Server,
    #[arg(long, value_name = "FILE", help = CONSTANTS_HELP)]
    constants: Option<PathBuf>,
}

impl Common {
    fn session(&self, workspace: &Workspace) -> Result<Session> {
        workspace.session(self.server.settings()?, self.constants.as_deref())
    }

    fn style(&self) -> Style {
        Style {
            explain: self.explain,
            remedy,
        }
    }
}

fn remedy(note: &Note) -> Option<&'static str> {
    Some(match note {
        Note::OutOfDate => "Run `tamefit fit`.",
        Note::DietUnknown(_) => "`--diet CREATURE` borrows another creature's.",
        Note::HungerUnknown => "Time it with `tamefit log hunger`, and refit.",
        Note::DrainUnknown => "Time it with `tamefit log torpor`, and refit.",
        Note::CurveUntested => "`tamefit suggest` says which few would.",
        _ => return None,
    })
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
    /// Assume that it eats as this creature does
    #[arg(long, value_name = "CREATURE")]
    diet: Option<String>,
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
    #[command(flatten)]
    common: Common,
}

impl TameArgs {
    pub fn answer(self, workspace: &Workspace) -> Result<Answer> {
        let response = self.common.session(workspace)?.tame(&TameRequest {
            creature: self.creature,
            level: self.level,
            food: self.food,
            diet: self.diet,
            method: self.method,
            elixir: self.elixir,
            frenetic: self.frenetic,
            all_foods: self.all_foods,
            current_torpor: self.current_torpor,
            current_food: self.current_food,
            max_food: self.max_food,
        })?;
        Ok(Answer::new(
            &response,
            tame_document(&response, self.common.style()),
        ))
    }
}

#[derive(Debug, Args)]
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
    /// The weapon or ammunition, such as crossbow or "tranq arrow"; without it, all of them
    #[arg(long)]
    weapon: Option<String>,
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
    interval: Option<Seconds>,
    #[command(flatten)]
    common: Common,
}

impl KnockoutArgs {
    pub fn answer(self, workspace: &Workspace) -> Result<Answer> {
        let response = self.common.session(workspace)?.knockout(&KnockoutRequest {
            creature: self.creature,
            level: self.level,
            weapon: self.weapon,
            weapon_damage: self.stats.weapon_damage,
            melee_damage: self.stats.melee_damage,
            zone: self.zone,
            frenetic: self.frenetic,
            interval: self.interval,
        })?;
        Ok(Answer::new(
            &response,
            knockout_document(&response, self.common.style()),
        ))
    }
}

#[derive(Debug, Args)]
pub struct DamageArgs {
    /// The base damage, or a creature or weapon to take it from
    #[arg(value_name = "BASE-OR-CREATURE")]
    attacker: String,
    /// Which of the creature's attacks; without it, the plain one
    #[arg(long)]
    attack: Option<String>,
    #[command(flatten)]
    stats: Stats,
    /// Its mate is near
    #[arg(long)]
    mate_boost: bool,
    /// It is ridden by the player that it is imprinted on, this much
    #[arg(long, value_name = "PERCENT")]
    imprint: Option<Share>,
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
    #[command(flatten)]
    common: Common,
}

impl DamageArgs {
    pub fn answer(self, workspace: &Workspace) -> Result<Answer> {
        let session = workspace.session_for_game_data(self.common.server.settings()?)?;
        let damage = session.damage(&DamageRequest {
            attacker: self.attacker,
            attack: self.attack,
            weapon_damage: self.stats.weapon_damage,
            melee_damage: self.stats.melee_damage,
            mate_boost: self.mate_boost,
            imprint: self.imprint,
            courage: self.courage,
            armor: self.armor,
            armor_coefficient: self.armor_coefficient,
            health: self.health,
        })?;
        Ok(Answer::new(
            &damage,
            damage_document(&damage, self.common.style()),
        ))
    }
}
