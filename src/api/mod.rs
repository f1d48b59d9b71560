//! The calculator's questions and answers as plain data, for any front end.
//!
//! Requests deserialise from JSON, with each number given as a number or as someone typed it.
//! Nothing here can name a file, so a page can't be made to read one.
//!
//! ```
//! use tamefit::api::{Session, TameRequest};
//! use tamefit::game::Settings;
//!
//! let request: TameRequest = serde_json::from_str(r#"{"creature": "rex", "level": "150", "food": ["meat"]}"#)?;
//! let response = Session::bundled(Settings::default()).tame(&request)?;
//! assert_eq!(response.result.plans[0].foods[0].count, 130);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod choices;
mod damage;
mod knockout;
mod session;
mod tame;
mod timer;

pub use choices::{Choices, ChoicesRequest};
pub use damage::DamageRequest;
pub use knockout::KnockoutRequest;
pub use session::{ConstantsInUse, Response, Session};
pub use tame::TameRequest;
pub use timer::{Timer, TimerEvent};
