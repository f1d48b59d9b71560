//! A query string, read as a request and a server's settings.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use crate::error::{Error, Result};
use crate::game::Settings;

pub type Pairs = Vec<(String, String)>;

/// The question, and the server's settings. Of a key that comes twice the first counts, but for `food`.
pub fn parse<Question: DeserializeOwned>(pairs: &Pairs) -> Result<(Question, Settings)> {
    let setting_keys = json!(Settings::default());
    let (mut question, mut settings) = (Map::new(), Map::new());
    for (key, text) in pairs {
        let key = key.replace('-', "_");
        let value = match text.trim() {
            "" => continue,
            "on" | "true" => json!(true),
            "false" => json!(false),
            text => json!(text),
        };
        match key.as_str() {
            "token" => {}
            "food" => question
                .entry(key)
                .or_insert(json!([]))
                .as_array_mut()
                .expect("only foods are put here")
                .push(value),
            _ if setting_keys.get(&key).is_some() => drop(settings.entry(key).or_insert(value)),
            _ => drop(question.entry(key).or_insert(value)),
        }
    }
    Ok((read(question)?, read(settings)?))
}

/// A value's own error, which has its remedy, comes back through serde as text.
fn read<T: DeserializeOwned>(fields: Map<String, Value>) -> Result<T> {
    serde_json::from_value(Value::Object(fields)).map_err(|error| {
        let message = error.to_string();
        let missing = message
            .strip_prefix("missing field ")
            .map(|field| field.trim_matches('`'));
        match (missing, message.rsplit_once(". ")) {
            (Some(field), _) => Error::new(format!("the {field} is missing"), "Fill it in"),
            (None, Some((cause, remedy))) => Error::new(cause, remedy.trim_end_matches('.')),
            (None, None) => Error::new(message, "Check the inputs"),
        }
    })
}

/// A question with no inputs of its own.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nothing {}
