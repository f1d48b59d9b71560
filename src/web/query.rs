//! A query string, read as the command line that asks the same question.

use std::error::Error as _;

use clap::{Args, Command, FromArgMatches};

use crate::error::{Error, Result};
use crate::game::Settings;
use crate::request::RateArgs;

pub type Pairs = Vec<(String, String)>;

/// The question, and the server's rates.
pub fn parse<Question: Args + FromArgMatches>(pairs: &Pairs) -> Result<(Question, Settings)> {
    let command = RateArgs::augment_args(Question::augment_args(
        Command::new("")
            .no_binary_name(true)
            .disable_help_flag(true),
    ));
    let positional: Vec<String> = command
        .get_positionals()
        .map(|argument| argument.get_id().to_string())
        .collect();
    let given = || {
        pairs
            .iter()
            .filter(|(key, value)| key != "token" && !value.trim().is_empty())
    };
    let flag = |(key, value): &(String, String)| {
        if value == "on" {
            format!("--{key}")
        } else {
            format!("--{key}={}", value.trim())
        }
    };
    let mut words: Vec<String> = given()
        .filter(|(key, _)| !positional.contains(key))
        .map(flag)
        .collect();
    words.push("--".to_owned());
    for name in &positional {
        let missing = || Error::new(format!("the {name} is missing"), "Fill it in");
        words.push(
            given()
                .find(|(key, _)| key == name)
                .ok_or_else(missing)?
                .1
                .clone(),
        );
    }
    let parse = || {
        let matches = command.try_get_matches_from(words)?;
        Ok((
            Question::from_arg_matches(&matches)?,
            RateArgs::from_arg_matches(&matches)?.settings(),
        ))
    };
    parse().map_err(|error: clap::Error| {
        match error
            .source()
            .and_then(|source| source.downcast_ref::<Error>())
        {
            Some(ours) => ours.clone(),
            None => Error::new(
                error
                    .to_string()
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches("error: "),
                "Check the inputs",
            ),
        }
    })
}

/// A question with no inputs of its own.
#[derive(Args)]
pub struct Nothing {}
