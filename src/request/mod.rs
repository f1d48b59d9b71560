//! The questions that both the command and the page ask, parsed and answered by the same code.
//!
//! Nothing here can name a file, so the page can't be made to read one.

mod calculate;
mod measure;
mod rates;

pub use calculate::{DamageArgs, KnockoutArgs, Session, TameArgs};
pub use measure::{SuggestArgs, log};
pub use rates::RateArgs;

use serde::Serialize;

use crate::report::Document;

/// A result, for programs and for people.
pub struct Answer {
    pub json: serde_json::Value,
    pub document: Document,
}

impl Answer {
    pub fn new(result: &impl Serialize, document: Document) -> Self {
        Self {
            json: serde_json::to_value(result).expect("results have only text keys"),
            document,
        }
    }
}
