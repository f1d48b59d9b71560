//! The `?Key=Value` options of a script that starts a server.

use std::collections::HashMap;

use super::keys::Key;
use super::{Line, Setting, Standing};

const COMMENT_STARTS: [&str; 5] = ["#", "::", ";", "rem ", "@rem "];
const VARIABLE_MARKS: [char; 5] = ['%', '$', '{', '}', '!'];

pub(super) fn settings(lines: &[Line]) -> Vec<Setting> {
    let mut variables: HashMap<String, &str> = HashMap::new();
    let mut settings = Vec::new();
    for line in lines.iter().filter(|line| !is_comment(line.text)) {
        variables.extend(assignment(line.text));
        let options = line
            .text
            .split('?')
            .skip(1)
            .filter_map(|option| option.split_once('='));
        for (name, rest) in options {
            let Some(key) = Key::named(name) else {
                continue;
            };
            let value = first_word(rest);
            let variable = variables
                .get(&variable_name(value))
                .filter(|_| value.starts_with(VARIABLE_MARKS));
            settings.push(Setting {
                key,
                value: (*variable.unwrap_or(&value)).to_owned(),
                line: line.number,
                standing: Standing::OnCommandLine,
            });
        }
    }
    settings
}

fn is_comment(line: &str) -> bool {
    let starts_with = |start: &&str| {
        line.get(..start.len())
            .is_some_and(|head| head.eq_ignore_ascii_case(start))
    };
    COMMENT_STARTS.iter().any(starts_with)
}

/// The name and value of `set RATE=4`, `export RATE="4"` or `$rate = 4`.
fn assignment(line: &str) -> Option<(String, &str)> {
    let (before, value) = line.split_once('=')?;
    let name = before.split_whitespace().next_back()?;
    Some((variable_name(name.trim_matches('"')), first_word(value)))
}

fn variable_name(text: &str) -> String {
    text.trim_matches(VARIABLE_MARKS).to_lowercase()
}

/// Up to a space, a quote, or the mark that continues a line.
fn first_word(text: &str) -> &str {
    let mut words = text.split([' ', '\t', '"', '\'', '^', '\\', '`']);
    words.find(|word| !word.is_empty()).unwrap_or_default()
}
