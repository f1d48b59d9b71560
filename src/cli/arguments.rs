//! The commands and their flags.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

use super::calculate::{CONSTANTS_HELP, DamageArgs, KnockoutArgs, TameArgs};
use super::export::ExportArgs;
use super::log::LogArgs;
use super::server::Server;
use crate::error::Result;
use crate::game::{Amount, Count, Game, Level};
use crate::measurement::{Period, PredictedColumn};
use crate::model::OwnModel;
use crate::workspace::{RowChoice, SuggestRequest};

macro_rules! examples {
    ($($line:literal),+) => { concat!("Examples:", $("\n  tamefit ", $line),+) };
}

/// An ARK taming calculator that fits its constants to in-game measurements
#[derive(Debug, Parser)]
#[command(name = "tamefit", version, after_help = examples!("tame rex 150", "init", "fit", "serve"))]
pub struct Arguments {
    /// The workspace, if not the current folder
    #[arg(
        short = 'C',
        global = true,
        value_name = "DIR",
        help_heading = "Everywhere"
    )]
    pub workspace: Option<PathBuf>,
    /// Answer in JSON
    #[arg(long, global = true, help_heading = "Everywhere")]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Food, time, effectiveness and narcotics for a tame
    #[command(after_help = examples!(
        "tame rex 150",
        "tame maeguana 90 --diet maewing --explain",
        "tame rex 150 --food \"Raw Prime Meat:5\" --food \"Raw Meat\" --taming-speed 2",
        "tame anky 90 --food mejo --current-torpor 1500 --current-food 5200 --max-food 6600"
    ))]
    Tame(TameArgs),
    /// Hits to knock a creature out, and the chance that it dies first
    #[command(after_help = examples!(
        "knockout rex 150",
        "knockout giga 100 --weapon \"shocking dart\" --weapon-damage 250 --interval 6"
    ))]
    Knockout(KnockoutArgs),
    /// Damage per hit, after buffs and armor
    #[command(after_help = examples!(
        "damage 62 --melee-damage 400 --mate-boost --imprint 100 --armor 25",
        "damage rex --health 5000"
    ))]
    Damage(DamageArgs),
    /// Look up the game data
    #[command(after_help = examples!("creatures", "creatures trike --game ase"))]
    Creatures {
        /// Part of a name
        query: Vec<String>,
        /// asa (the default) or ase
        #[arg(long)]
        game: Option<Game>,
    },
    /// Start a workspace with the bundled real measurements
    #[command(after_help = examples!("init", "init my-server"))]
    Init {
        /// Where; without it, here
        #[arg(value_name = "DIR")]
        folder: Option<PathBuf>,
    },
    /// Add a measurement; on a terminal, it asks for what is missing and is the stopwatch
    #[command(after_help = examples!(
        "log torpor rex 150",
        "log torpor rex 150 --torpor-start 15000 --torpor-end 14634.5 --seconds 2:00",
        "log feeding rex 150 --food prime --count 44 --effectiveness 91.6 --finished",
        "log --undo"
    ))]
    Log(LogArgs),
    /// Refit the constants, compare the models, and write the report
    #[command(after_help = examples!(
        "fit",
        "fit --model \"log: 1 + gain * log(level)\"",
        "fit measurements/torpor.csv --set torpor_drain=1 --out trial",
        "fit --check",
        "fit --since 2026-01-01"
    ))]
    Fit(FitArgs),
    /// The calculator's predictions beside the measurements
    #[command(after_help = examples!("check", "check measurements/feeding.csv --max-error 1"))]
    Check(CheckArgs),
    /// What to measure next
    #[command(after_help = examples!("suggest", "suggest --game ase --creature raptor --count 6"))]
    Suggest {
        #[command(flatten)]
        question: SuggestArgs,
        #[command(flatten)]
        server: Server,
    },
    /// All of tamefit on a page, with a stopwatch and timers
    #[command(after_help = examples!("serve", "serve --lan"))]
    Serve {
        /// 0 picks a free one
        #[arg(long, default_value = "7878")]
        port: u16,
        /// Let a phone on the same network in, by a QR code with a secret token
        #[arg(long)]
        lan: bool,
    },
    /// Remember a game and rates in this workspace, or show those remembered
    #[command(after_help = examples!("remember --game ase --taming-speed 3", "remember --forget"))]
    Remember {
        /// Forget the earlier ones
        #[arg(long)]
        forget: bool,
        #[command(flatten)]
        server: Server,
    },
    /// Add measurements from the game's saves, or creatures from Smart Breeding's value files
    #[command(after_help = examples!("import SavedArks", "import my-mod.json"))]
    Import {
        /// A world, cluster file, profile, mod's backup, library or value file, or a folder of the game's files
        #[arg(value_name = "FILE|FOLDER", required = true)]
        files: Vec<PathBuf>,
        /// A name for the server that the saves are from
        #[arg(long, value_name = "NAME")]
        source: Option<String>,
        /// The game to add a value file to, if not the one that it names
        #[arg(long)]
        game: Option<Game>,
    },
    /// The adopted formulas for another calculator, or your rows to share
    #[command(after_help = examples!("export python", "export measurements", "export csv --game ase"))]
    Export(ExportArgs),
    /// A completion script for your shell
    #[command(after_help = examples!("completions powershell"))]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

#[derive(Debug, Args)]
pub struct RowArgs {
    /// Use these files alone, and leave the workspace as it is
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A value for every row of those files, such as torpor_drain=0.5
    #[arg(long, value_name = "COLUMN=VALUE", requires = "files")]
    set: Vec<String>,
    /// Only your rows from this day on
    #[arg(long, value_name = "DATE")]
    since: Option<String>,
    /// Only your rows up to this day
    #[arg(long, value_name = "DATE")]
    until: Option<String>,
}

impl RowArgs {
    pub fn choice(&self) -> Result<RowChoice> {
        let period = Period::parse(self.since.as_deref(), self.until.as_deref())?;
        Ok(RowChoice {
            files: self.files.clone(),
            set: self.set.clone(),
            period,
            ..RowChoice::default()
        })
    }
}

#[derive(Debug, Args)]
pub struct FitArgs {
    #[command(flatten)]
    pub rows: RowArgs,
    /// A formula of level and pool, or of x, to try beside the others; other names are its parameters
    #[arg(long, value_name = "NAME: FORMULA")]
    pub model: Vec<OwnModel>,
    /// Write the constants and the report into this folder, and leave the workspace's alone
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Write nothing, and exit with 1 unless constants.toml is current
    #[arg(long, conflicts_with_all = ["files", "out", "model"])]
    pub check: bool,
}

#[derive(Debug, Args)]
pub struct CheckArgs {
    #[command(flatten)]
    pub rows: RowArgs,
    /// A column of another calculator's predictions, to score beside ours; for tames, COLUMN=time says of what
    #[arg(long, value_name = "COLUMN")]
    pub predicted: Vec<PredictedColumn>,
    /// Exit with 1 if a quantity's RMS error, or a row's error beyond its own noise, is larger
    #[arg(long, value_name = "PERCENT", value_parser = Amount::percentage)]
    pub max_error: Option<Amount>,
    #[arg(long, value_name = "FILE", help = CONSTANTS_HELP)]
    pub constants: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct SuggestArgs {
    /// How many readings to advise, up to 100 [default: 4]
    #[arg(long, short = 'n')]
    count: Option<Count>,
    /// The species to use; without it, an easy one is picked
    #[arg(long)]
    creature: Option<String>,
    /// The highest wild level on your server [default: 150]
    #[arg(long, value_name = "LEVEL")]
    max_level: Option<Level>,
}

impl From<SuggestArgs> for SuggestRequest {
    fn from(
        SuggestArgs {
            count,
            creature,
            max_level,
        }: SuggestArgs,
    ) -> Self {
        Self {
            count,
            creature,
            max_level,
        }
    }
}
