//! The quantities that rows measure. Each has one file, which says what a row shows of it.
//!
//! Every quantity is fitted on a logarithmic scale, so a server's rate or a creature's own figure
//! adds one offset to all the readings that it affects.

mod effectiveness;
mod hits;
mod hunger;
mod time;
mod torpor;

pub(super) use effectiveness::Effectiveness;
pub(super) use hits::Hits;
pub(super) use hunger::Hunger;
pub(super) use time::Time;
pub(super) use torpor::Torpor;
pub(crate) use torpor::fall_variance;

use std::sync::LazyLock;

use serde::Serialize;

use super::noise::NoiseModel;
use crate::game::Game;
use crate::measurement::{Measurements, Origin, Row, Rows};
use crate::model::{
    Adopted, Constants, Curve, Dual, FigureKind, Formula, GameConstants, MAX_PARAMETERS, Predictor,
    ServerRate,
};
use crate::stats::median;

/// What rows measure. The first two have curves.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Quantity {
    /// Torpor drain by level.
    Torpor,
    /// Taming effectiveness by what was eaten.
    Effectiveness,
    /// Food lost per second.
    Hunger,
    /// How long a tame takes.
    Time,
    /// Hits to knock out.
    Hits,
}

/// How one quantity is read from rows.
pub(super) trait Measured: Sized + 'static {
    type Reading: Sync;
    /// What its formulas are evaluated at.
    type X: Predictor + Send + Sync;

    const QUANTITY: Quantity;
    /// The server rate that moves it.
    const RATE: ServerRate;
    /// The figure of a creature or food that moves it, if rows may correct one.
    const FIGURE: Option<FigureKind>;

    fn rows<'r, 'a>(all: &'r Measurements<'a>) -> &'r Rows<'a, Self::Reading>;

    fn noise(origin: Origin) -> &'static NoiseModel;

    /// A hash of all that [`Self::describe`] depends on, besides the creature.
    fn place(reading: &Self::Reading) -> u64;

    /// `None` if rows like this one say nothing of the quantity.
    fn describe<'a>(
        row: &Row<'a, Self::Reading>,
        constants: &Constants,
    ) -> Option<(Subject<'a>, Point<Self::X>)>;

    /// The row's value on the fitted scale, and its variance.
    fn observe(row: &Row<Self::Reading>, point: &Point<Self::X>) -> (f64, f64);

    /// [`Self::RATE`] as a row states it.
    fn stated_rate(reading: &Self::Reading) -> f64;

    /// Its curve among a game's constants.
    fn in_force(_: &GameConstants) -> Adopted<Self::X> {
        Adopted::default()
    }

    /// Whether an offset is exactly a change of the figure under this curve.
    fn allows_figures(_: &Curve<Self::X>) -> bool {
        true
    }

    /// A formula's result on the fitted scale.
    fn to_fitted_scale(result: Dual) -> Dual {
        result.ln()
    }

    /// A value from the fitted scale, in the unit that errors are reported in.
    fn plain(value: f64) -> f64 {
        value.exp()
    }

    /// By how much an offset multiplies what is read, and the figure behind it.
    fn factor(offset: f64) -> f64 {
        offset.exp()
    }

    /// The value of [`Self::RATE`] that would explain rows which share this offset.
    fn true_rate(rows: &[&Row<Self::Reading>], offset: f64, _: &Constants) -> Option<f64> {
        let stated = median(rows.iter().map(|row| Self::stated_rate(&row.reading)))?;
        Some(stated * offset.exp())
    }

    /// Another rate, with the value at which it gives these rows outright, if there is one.
    fn other_rate(_: &[&Row<Self::Reading>], _: &Constants) -> Option<(ServerRate, f64)> {
        None
    }
}

/// A quantity with rival formulas.
pub(super) trait Curved: Measured {
    fn adopted(constants: &mut GameConstants) -> &mut Adopted<Self::X>;

    /// A usual creature at this abscissa.
    fn usual(abscissa: f64) -> Self::X;

    /// How many feeds a reading came after, if that is known.
    fn items(_: &Self::X) -> Option<u64> {
        None
    }

    /// The abscissas that a plot covers, given the lowest and the highest of its readings.
    fn plot_span(readings: Option<(f64, f64)>) -> (f64, f64);
}

/// The creature or food whose figure a reading depends on.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Subject<'a> {
    pub name: &'a str,
    pub game_data: Option<f64>,
    /// The figure that the calculator uses now; `None` if it has none above 0.
    pub in_force: Option<f64>,
}

impl<'a> Subject<'a> {
    /// For readings that depend on no figure.
    pub const NONE: Self = Self {
        name: "",
        game_data: Some(1.0),
        in_force: Some(1.0),
    };

    fn new(
        name: &'a str,
        game_data: Option<f64>,
        kind: FigureKind,
        game: Game,
        constants: &Constants,
    ) -> Self {
        let fitted = constants.figure(game, kind, name, game_data);
        let in_force = fitted.map(|figure| figure.value).or(game_data);
        Self {
            name,
            game_data,
            in_force: in_force.filter(|&figure| figure > 0.0),
        }
    }
}

/// Where readings are expected to agree.
#[derive(Debug, Clone)]
pub(super) struct Point<X> {
    pub x: X,
    /// Its place along the curve.
    pub abscissa: f64,
    pub level: f64,
    /// What a reading is divided by.
    pub unit: f64,
    /// The items of a finished tame, as proof that its stated rates are right or, below 0, wrong.
    pub proof_of_rates: i64,
}

impl<X> Point<X> {
    fn new(x: X, abscissa: f64, level: f64, unit: f64) -> Self {
        Self {
            x,
            abscissa,
            level,
            unit,
            proof_of_rates: 0,
        }
    }
}

/// The predictor of a quantity that has no curve.
#[derive(Debug, Clone)]
pub(super) struct Steady;

impl Predictor for Steady {
    const VARIABLES: &'static [&'static str] = &[];

    fn formulas() -> &'static [Formula] {
        static FORMULAS: LazyLock<[Formula; 1]> =
            LazyLock::new(|| [Formula::built_in("published", "1", &[], &[])]);
        &*FORMULAS
    }

    fn evaluate(&self, formula: &Formula, parameters: &[Dual; MAX_PARAMETERS]) -> Dual {
        formula.expression.evaluate(&[], parameters)
    }
}
