//! The error that every fallible call returns: what is wrong, where, and what to do about it.

use std::{fmt, io};

use serde::Serialize;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// One or more things wrong with the input.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Error {
    /// Never empty.
    pub problems: Vec<Problem>,
}

/// One thing wrong with the input.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Problem {
    /// What sort of mistake it is.
    pub kind: ErrorKind,
    /// The file that holds it, if it came from a file.
    pub file: Option<String>,
    /// Its line in that file, from 1.
    pub line: Option<u32>,
    /// What is wrong.
    pub cause: String,
    /// What to do about it.
    pub remedy: String,
}

/// What sort of mistake a problem is, for a program to act on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// No creature of either game has the name.
    UnknownCreature,
    /// Only the other game has the creature.
    OnlyInOtherGame,
    /// No food, weapon, zone, attack or game has the name.
    UnknownName,
    /// It can be read in two ways.
    Ambiguous,
    /// It is no number, or one out of range.
    BadNumber,
    /// The game doesn't allow it.
    Impossible,
    /// The game data lacks a figure that the answer needs.
    MissingFigure,
    /// A file can't be read or written.
    Io,
    /// Any other bad input.
    Invalid,
}

impl Error {
    /// An error with one problem.
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            problems: vec![Problem {
                kind: ErrorKind::Invalid,
                file: None,
                line: None,
                cause: cause.into(),
                remedy: remedy.into(),
            }],
        }
    }

    /// A failure to `action` ("read", "write") a file.
    pub fn io(action: &str, file: impl fmt::Display, error: &io::Error) -> Self {
        const WINDOWS_SHARING_VIOLATIONS: [i32; 2] = [32, 33];
        let held_open = cfg!(windows)
            && error
                .raw_os_error()
                .is_some_and(|c| WINDOWS_SHARING_VIOLATIONS.contains(&c));
        let remedy = match error.kind() {
            kind if held_open || kind == io::ErrorKind::PermissionDenied => {
                "If it is open in Excel or another program, close it and try again; otherwise check its permissions"
            }
            io::ErrorKind::StorageFull
            | io::ErrorKind::QuotaExceeded
            | io::ErrorKind::FileTooLarge => {
                "Free some disk space and try again; the file is as it was"
            }
            _ => "Check the path",
        };
        Self::new(format!("can't {action} it: {error}"), remedy)
            .of_kind(ErrorKind::Io)
            .in_file(file)
    }

    /// Says what sort of mistake each problem is.
    pub fn of_kind(mut self, kind: ErrorKind) -> Self {
        for problem in &mut self.problems {
            problem.kind = kind;
        }
        self
    }

    /// Puts what each problem is about in front of its cause.
    pub(crate) fn about(mut self, subject: impl fmt::Display) -> Self {
        for problem in &mut self.problems {
            problem.cause = format!("{subject} {}", problem.cause);
        }
        self
    }

    /// What sort of mistake its first problem is.
    pub fn kind(&self) -> ErrorKind {
        self.problems
            .first()
            .map_or(ErrorKind::Invalid, |problem| problem.kind)
    }

    /// Names the file of each problem that has none yet.
    pub fn in_file(mut self, file: impl fmt::Display) -> Self {
        for problem in &mut self.problems {
            problem.file.get_or_insert_with(|| file.to_string());
        }
        self
    }

    /// Names the line of each problem that has none yet.
    pub fn at_line(mut self, line: u32) -> Self {
        for problem in &mut self.problems {
            problem.line.get_or_insert(line);
        }
        self
    }

    /// Names the line of `text` that holds the byte at `offset`.
    pub(crate) fn at_offset(self, text: &str, offset: usize) -> Self {
        self.at_line(
            1 + text
                .bytes()
                .take(offset)
                .filter(|&byte| byte == b'\n')
                .count() as u32,
        )
    }

    /// A TOML file that doesn't parse.
    pub(crate) fn toml(text: &str, error: &toml::de::Error, remedy: &str) -> Self {
        Self::new(error.message().trim(), remedy)
            .at_offset(text, error.span().map_or(0, |span| span.start))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{file}:{line}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, _) => {}
        }
        let stop = if self.remedy.ends_with('?') { "" } else { "." };
        write!(f, "{}. {}{stop}", self.cause, self.remedy)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<String> = self.problems.iter().map(Problem::to_string).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Error {}

/// A user's text, made safe and short enough to quote in a message.
pub(crate) fn quoted(text: &str) -> String {
    const LONGEST: usize = 60;
    let shown: String = text
        .chars()
        .take(LONGEST)
        .map(|c| if c.is_control() { ' ' } else { c })
        .collect();
    let cut = if text.chars().nth(LONGEST).is_some() {
        "…"
    } else {
        ""
    };
    format!("\"{shown}{cut}\"")
}
