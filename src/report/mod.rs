//! From result values to what people read: terminal text, HTML, plots, and code for other calculators.
//!
//! Each result is first put into words and tables as a [`Document`], which the terminal and the
//! page both show.

mod accuracy;
mod advice;
mod combat;
mod creatures;
mod diagnosis;
mod document;
mod export;
mod files;
mod fit;
pub(crate) mod format;
#[cfg(feature = "saves")]
mod import;
mod json;
mod logged;
mod overview;
mod plot;
mod taming;
mod words;

pub use accuracy::check_document;
pub use advice::advice_document;
pub use combat::{damage_document, knockout_document};
pub use creatures::{creature_document, creatures_document};
pub use document::Document;
pub use export::{ExportFormat, export};
pub use files::{ReportFile, report_files};
pub use fit::fit_document;
#[cfg(feature = "saves")]
pub use import::SaveImport;
pub use json::{advice_json, check_json, fit_json};
pub use logged::{logged_document, logged_json};
pub use overview::fit_overview;
#[cfg(feature = "cli")]
pub(crate) use taming::rates_in_force;
pub use taming::tame_document;
