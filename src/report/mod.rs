//! From fits and checks to what people read: terminal text, HTML, plots, and code for other calculators.
//!
//! Each result is first put into words and tables as a [`Document`](crate::present::Document), which the terminal and the
//! page both show.

mod accuracy;
mod advice;
mod diagnosis;
mod export;
mod files;
mod fit;
#[cfg(feature = "saves")]
mod import;
mod json;
mod logged;
mod overview;
mod plot;
mod words;

pub use accuracy::check_document;
pub use advice::advice_document;
pub use export::{ExportFormat, export};
pub use files::{ReportFile, report_files};
pub use fit::fit_document;
#[cfg(feature = "saves")]
pub use import::SaveImport;
pub use json::{advice_json, check_json, fit_json};
pub use logged::{logged_document, logged_json};
pub use overview::fit_overview;
