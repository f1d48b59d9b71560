//! The calculator's results in words: as a [`Document`], which becomes terminal text or HTML.
//!
//! ```
//! use tamefit::{api::Session, game::Settings, present::{Style, tame_document}};
//!
//! let request = serde_json::from_str(r#"{"creature": "rex", "level": 150}"#)?;
//! let response = Session::bundled(Settings::default()).tame(&request)?;
//! let text = tame_document(&response, Style::default()).to_text(Some(100), false);
//! assert!(text.contains("17 Exceptional Kibble"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod answer;
mod combat;
mod creatures;
pub(crate) mod document;
mod explanation;
pub mod format;
mod imports;
mod notes;
mod settings;
mod taming;
mod timer;

pub use answer::{Answer, Style};
pub use combat::{damage_document, knockout_document};
pub use creatures::{creature_document, creatures_document};
pub use document::{Document, Picture};
pub use imports::imports_document;
pub use settings::settings_in_force;
pub use taming::tame_document;
pub use timer::timer_json;
