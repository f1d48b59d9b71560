//! The sentence for each decision that a fit or a diagnosis makes.

mod decisions;
mod findings;
mod questions;
mod slips;

pub(super) use decisions::{basis, decision, lack, verdict};
pub(super) use findings::{Finding, findings, misfit, remedy, source};
pub(super) use questions::question;
pub(super) use slips::slip;

use crate::check::NoPrediction;
use crate::measurement::Place;

pub(super) fn place(place: &Place) -> String {
    format!("{}:{}", place.file, place.line)
}

pub(super) fn no_prediction(lack: NoPrediction) -> &'static str {
    match lack {
        NoPrediction::NeverDrops => "the calculator says that it never drops",
        NoPrediction::MissingFigure => "the game data lacks a figure for this creature",
    }
}
