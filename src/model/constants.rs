//! `constants.toml`: what a fit hands to the calculator.

use serde::{Deserialize, Serialize};
use toml::Value;

use super::{Curve, Figure, FigureKind, Inputs, Intake, Predictor, Size, UnnotedRate};
use crate::error::{Error, Result};
use crate::game::Game;

const FORMAT: i64 = 1;
const HEADER: &str = "# Written by `tamefit fit` from the measurements and the game data. Edits are overwritten.\n\n";
const REMEDY: &str = "Run `tamefit fit` to write it afresh, or use --constants published";

/// The adopted curves of both games, and any fitted figures. The default is the published constants.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Constants {
    /// ARK: Survival Ascended's.
    pub asa: GameConstants,
    /// ARK: Survival Evolved's.
    pub ase: GameConstants,
    /// Figures that stand in for the game data's.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub figures: Vec<Figure>,
    /// Server rates that the rows point to and don't state.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unnoted_rates: Vec<UnnotedRate>,
    /// What they were fitted to.
    pub inputs: Inputs,
}

/// The adopted curves of one game.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GameConstants {
    /// Drain by level.
    pub torpor: Adopted<Size>,
    /// Effectiveness by what was eaten.
    pub effectiveness: Adopted<Intake>,
}

/// An adopted curve, and what it rests on.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(bound = "X: Predictor")]
pub struct Adopted<X: 'static> {
    /// The curve.
    #[serde(flatten)]
    pub curve: Curve<X>,
    /// The rows behind it.
    #[serde(flatten)]
    pub support: Support,
    /// Curves that the rows haven't ruled out. The calculator's ranges span them all. Where players'
    /// readings overrule the save rows, the last is the save rows' curve.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rivals: Vec<Curve<X>>,
}

/// The rows behind an adopted curve.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Support {
    /// What kind they are.
    pub evidence: Evidence,
    /// How many, without those set aside.
    pub rows: usize,
    /// Their lowest and highest level.
    pub levels: Option<[f64; 2]>,
    /// The spans of levels that have a reading near them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub covered: Vec<[f64; 2]>,
    /// The curve's RMSE on the rows that it was fitted to.
    pub rmse: Option<f64>,
    /// The same, with each row predicted by a fit without it.
    pub cv_rmse: Option<f64>,
    /// A fingerprint of all the rows that the curve was fitted to.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub digest: String,
    /// A fingerprint of each, unless there are very many.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub fingerprints: String,
}

/// How a curve stands with the two kinds of row.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Evidence {
    /// Too few rows to test it.
    #[default]
    None,
    /// `save` rows; players' readings haven't settled it.
    Save,
    /// Players' readings alone.
    Player,
    /// `save` rows, confirmed by players' readings.
    Confirmed,
    /// Players' readings, which contradict the `save` rows.
    Conflict,
}

impl Constants {
    /// The repository's `constants.toml`, as compiled in.
    pub fn bundled() -> Self {
        Self::from_toml(include_str!("../../constants.toml"))
            .expect("the committed constants are checked by the tests")
    }

    /// The curves that other calculators use, with no fit at all.
    pub fn published() -> Self {
        Self::default()
    }

    /// One game's curves.
    pub fn of(&self, game: Game) -> &GameConstants {
        match game {
            Game::Asa => &self.asa,
            Game::Ase => &self.ase,
        }
    }

    /// One game's curves, to change.
    pub fn of_mut(&mut self, game: Game) -> &mut GameConstants {
        match game {
            Game::Asa => &mut self.asa,
            Game::Ase => &mut self.ase,
        }
    }

    /// The fitted figure, if any, that stands in for `game_data`.
    pub fn figure(
        &self,
        game: Game,
        kind: FigureKind,
        owner: &str,
        game_data: Option<f64>,
    ) -> Option<&Figure> {
        let stands_in =
            |figure: &&Figure| figure.is(game, kind, owner) && figure.replaces == game_data;
        self.figures.iter().find(stands_in)
    }

    /// Whether a creature or food has a fitted figure of this kind.
    pub fn has_figure(&self, game: Game, kind: FigureKind, owner: &str) -> bool {
        self.figures
            .iter()
            .any(|figure| figure.is(game, kind, owner))
    }

    /// Adds a fitted figure, in place of any earlier one of its kind and owner.
    pub fn set_figure(&mut self, figure: Figure) {
        self.figures
            .retain(|earlier| !earlier.is(figure.game, figure.figure, figure.owner()));
        self.figures.push(figure);
    }

    /// Reads the text of a `constants.toml`.
    pub fn from_toml(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: i64,
        }
        let invalid = |error| Error::toml(text, &error, REMEDY);
        let Version { format } = toml::from_str(text).map_err(invalid)?;
        if format != FORMAT {
            let cause = format!("it has format {format}, and this tamefit reads format {FORMAT}");
            return Err(Error::new(cause, format!("Update tamefit. {REMEDY}")));
        }
        let constants: Self = toml::from_str(text).map_err(invalid)?;
        let usable = |figure: &Figure| {
            [figure.low, figure.value, figure.high]
                .iter()
                .all(|v| *v > 0.0 && v.is_finite())
        };
        match constants.figures.iter().find(|figure| !usable(figure)) {
            Some(figure) => Err(Error::new(
                format!("{}'s {} isn't above 0", figure.owner(), figure.figure),
                REMEDY,
            )),
            None => Ok(constants),
        }
    }

    /// The text of a `constants.toml`.
    pub fn to_toml(&self) -> String {
        format!(
            "{HEADER}format = {FORMAT}\n\n{}",
            toml::to_string(self).expect("constants are plain tables")
        )
    }

    /// Whether the two are the same, but for the last digits in which platforms differ.
    pub fn agrees_with(&self, other: &Self) -> bool {
        Value::try_from(self)
            .ok()
            .zip(Value::try_from(other).ok())
            .is_some_and(|(a, b)| close(&a, &b, 1e-7))
    }
}

fn close(a: &Value, b: &Value, tolerance: f64) -> bool {
    match (a, b) {
        (Value::Float(a), Value::Float(b)) => (a - b).abs() <= tolerance * a.abs().max(b.abs()),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| close(a, b, tolerance))
        }
        (Value::Table(a), Value::Table(b)) => {
            let tolerance = |key: &str| {
                if key == "covariance" || key.ends_with("rmse") {
                    1e-3
                } else {
                    tolerance
                }
            };
            a.len() == b.len()
                && a.iter()
                    .all(|(key, a)| b.get(key).is_some_and(|b| close(a, b, tolerance(key))))
        }
        _ => a == b,
    }
}

impl<X: Predictor> Default for Adopted<X> {
    fn default() -> Self {
        Self {
            curve: Curve::published(),
            support: Support::default(),
            rivals: Vec::new(),
        }
    }
}

impl<X: Predictor> Adopted<X> {
    /// Its curve, then its rivals.
    pub fn curves(&self) -> Vec<Curve<X>> {
        [&[self.curve], &self.rivals[..]].concat()
    }

    /// The save rows' curve, while players' readings overrule it.
    pub fn overruled(&self) -> Option<Curve<X>> {
        self.rivals
            .last()
            .copied()
            .filter(|_| self.support.evidence == Evidence::Conflict)
    }

    /// The span of its own and its rivals' 95% intervals at `x`; `None` where no rows say how far off it may be.
    pub fn range(&self, x: &X) -> Option<(f64, f64)> {
        let tested = !self.rivals.is_empty() || !self.curve.is_published();
        let intervals = self
            .rivals
            .iter()
            .chain([&self.curve])
            .map(|curve| curve.interval(x));
        intervals
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .filter(|(low, high)| tested && (high - low).is_finite())
    }
}

impl Support {
    /// Whether a reading lies near `level`.
    pub fn covers(&self, level: f64) -> bool {
        self.covered
            .iter()
            .any(|[low, high]| (*low..=*high).contains(&level))
    }
}
