//! What a set of constants was fitted to, so that it can be seen to be out of date.

use serde::{Deserialize, Serialize};

/// Hashes of a fit's inputs. Each is empty where there was nothing to hash.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Inputs {
    /// Of all the rows, whatever their order and however they were saved.
    pub rows: String,
    /// Of the workspace's own game data.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub game_data: String,
    /// The first day of the rows that were taken, if one was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<String>,
    /// The last day.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub until: Option<String>,
    /// Of each row of a creature or food that has a fitted figure, unless there are very many.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub behind_figures: String,
}
