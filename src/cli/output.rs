//! Results to standard output; messages and progress to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::{env, thread, time::Duration};

use indicatif::ProgressBar;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::present::Answer;
use crate::present::Document;

#[derive(Debug, Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// Prints the result as JSON, or else its document.
    pub fn show(self, result: &impl Serialize, document: &Document) -> Result<()> {
        if self.json {
            json(result)
        } else {
            self::document(document)
        }
    }

    pub fn answer(self, answer: &Answer) -> Result<()> {
        self.show(&answer.json, &answer.document)
    }

    /// Prints the result as JSON, or else a sentence.
    pub fn say(self, result: &impl Serialize, sentence: &str) -> Result<()> {
        let mut document = Document::default();
        document.paragraph(sentence);
        self.show(result, &document)
    }
}

pub fn json(result: &impl Serialize) -> Result<()> {
    print(|out| {
        serde_json::to_writer_pretty(&mut *out, result)?;
        writeln!(out)
    })
}

pub fn document(document: &Document) -> Result<()> {
    let on_terminal = io::stdout().is_terminal();
    let plain = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
        || env::var_os("TERM").is_some_and(|term| term == "dumb");
    // Windows' old console shows escape codes as they are; its newer terminal announces itself.
    let capable = !cfg!(windows) || env::var_os("WT_SESSION").is_some();
    let measured =
        terminal_size::terminal_size_of(io::stdout()).map(|(width, _)| usize::from(width.0));
    let width = measured
        .or_else(|| env::var("COLUMNS").ok()?.parse().ok())
        .filter(|&width| width > 0);
    text(&document.to_text(width, on_terminal && capable && !plain))
}

pub fn text(text: &str) -> Result<()> {
    print(|out| out.write_all(text.as_bytes()))
}

/// A reader that has seen enough and closed the pipe is no error.
fn print(write: impl FnOnce(&mut BufWriter<io::StdoutLock>) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::io("write", "standard output", &error))
        }
        _ => Ok(()),
    }
}

pub fn message(message: impl AsRef<str>) {
    let _ = writeln!(
        io::stderr(),
        "{}",
        message.as_ref().replace(char::is_control, " ")
    );
}

pub fn warnings(warnings: &[impl Display]) {
    warnings
        .iter()
        .for_each(|warning| message(format!("warning: {warning}")));
}

/// Does the work, with a spinner on a terminal once it has taken long enough to wonder about.
pub fn with_progress<T>(doing: &'static str, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let (spinner, mut wait) = (ProgressBar::new_spinner(), Duration::from_millis(500));
            while finished.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                spinner.set_message(format!("{doing}: {} s", spinner.elapsed().as_secs()));
                spinner.tick();
                wait = Duration::from_millis(100);
            }
            spinner.finish_and_clear();
        });
        work()
    })
}
