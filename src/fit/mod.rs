//! From rows to constants, to a diagnosis of the rows, and to advice on what to measure next.
//!
//! Rows aren't independent. Those of one source share a server, whose unnoted rate or lag moves them
//! all together. So each source has a factor and noise of its own. `docs/method.md` has the statistics.
//!
//! `run` takes each of the `quantities` in turn, and `assessment` takes its rows through the stages:
//!
//! | Stage | Makes | Which says |
//! |---|---|---|
//! | `observations` | `Observations` | What each row reads, on one scale |
//! | `outliers` | `Screen` | Which are slips under one `hypothesis` |
//! | `sources` | `Explanation` | Each source's state, and the hypothesis's score |
//! | `candidates` | `Candidates` | The same for every curve, with `two_servers` and `wrong_figures` |
//! | `selection` | [`Decision`] | Whether a rival replaces the standing curve |
//!
//! `changes` first cuts the rows at any date where they change. Afterwards, `comparison` scores the
//! models side by side, and `adoption` sets players' readings against save rows. `policy` holds every
//! threshold, and `noise` the prior.

mod adoption;
mod assessment;
mod candidates;
mod changes;
mod comparison;
mod design;
mod diagnosis;
mod figures;
mod hypothesis;
mod new_row;
mod noise;
mod observations;
mod outcome;
mod outliers;
mod own_models;
mod plot_data;
pub(crate) mod policy;
mod predictions;
pub(crate) mod provenance;
mod quantities;
mod questions;
mod run;
mod selection;
mod sources;
mod suggest;
#[cfg(test)]
mod testing;
mod two_servers;
mod wrong_figures;

pub use diagnosis::{
    Cause, Change, Diagnosis, Misfit, MisfitKind, SetAside, Slip, SlipCause, SourceFinding,
};
pub use new_row::{Remark, remarks_on};
pub use noise::Status;
pub use outcome::{Eligibility, ModelFit, Noise, Outcome, QuantityFit, Unfitted, Verdict};
pub use quantities::Quantity;
pub use questions::Question;
pub use run::{diagnose, fit, fit_with};
pub use selection::Decision;
pub use suggest::{Advice, AdviceInput, Prediction, Suggestion, suggest};

pub(crate) use plot_data::{Mark, PlotData, Trace};
pub(crate) use quantities::fall_variance;
pub(crate) use questions::POOR_MEAL;

/// `value` to so many significant digits, so that platforms agree on what is stored.
fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.0$e}", digits - 1).parse().unwrap_or(value)
}
