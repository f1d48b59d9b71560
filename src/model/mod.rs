//! The torpor and effectiveness formulas, and the constants that a fit gives them.
//!
//! Each formula exists once, here. The fit, the calculator, the check and the plots all call it.

mod constants;
mod curve;
mod dual;
mod effectiveness;
mod figure;
mod inputs;
mod server_rate;
mod torpor;

pub use constants::{Adopted, Constants, Evidence, GameConstants, Support};
pub use curve::{Curve, Expression, Formula, MAX_PARAMETERS, Parameter, Predictor, Z_95};
pub use dual::Dual;
pub use effectiveness::{Intake, Serving};
pub use figure::{Figure, FigureKind};
pub use inputs::Inputs;
pub use server_rate::{ServerRate, UnnotedRate};
pub use torpor::Size;
