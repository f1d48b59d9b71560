//! The torpor and effectiveness formulas, and the constants that a fit gives them.
//!
//! Each formula exists once, here. The fit, the calculator, the check and the plots all call it.

mod constants;
mod curve;
mod dual;
mod effectiveness;
mod expression;
mod figure;
mod formula;
mod inputs;
mod own_model;
mod server_rate;
mod torpor;

pub use constants::{Adopted, Constants, Evidence, GameConstants, Support};
pub use curve::{Curve, MAX_PARAMETERS, Z_95};
pub use dual::Dual;
pub use effectiveness::{Intake, Serving};
pub use expression::{Expression, Language};
pub use figure::{Figure, FigureKind};
pub use formula::{Form, Formula, Parameter, Predictor};
pub use inputs::Inputs;
pub use own_model::OwnModel;
pub use server_rate::{ServerRate, UnnotedRate};
pub use torpor::Size;
