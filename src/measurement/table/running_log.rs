//! A running log, with one time and one reading to a row, rewritten as laps.
//!
//! Each lap stands on the line of the reading that ends it, so messages keep their places.

use std::ops::ControlFlow;

use csv::StringRecord;
use jiff::civil::Date;
use rustc_hash::FxHashMap;

use super::cells::{about, explained, is_blank};
use super::{Table, parse_date};
use crate::error::{Error, ErrorKind, Problem, Result, quoted};
use crate::game::names;
use crate::game::number::{DecimalMark, number_text, parse_number, parse_seconds};
use crate::measurement::sheet::NO_SECONDS;
use crate::measurement::{Column, MAX_PROBLEMS};

const DAY: f64 = 86_400.0;
/// Readings further apart than this aren't of one sleep.
const LONGEST_LAP: f64 = 3.0 * 3600.0;
/// What tells one creature from another.
const IDENTITY: [Column; 6] = [
    Column::Game,
    Column::Creature,
    Column::Level,
    Column::MaxTorpor,
    Column::Source,
    Column::Run,
];

/// Where a running log has its two columns.
#[derive(Debug, Clone, Copy)]
pub(in crate::measurement) struct RunningLog {
    pub time: usize,
    pub reading: usize,
    /// The columns that a lap's two readings go into.
    pub lap: [Column; 2],
    /// Whether its header says that `1:23` is minutes and seconds.
    pub in_minutes: bool,
}

pub(super) struct Laps {
    /// The laps as a table.
    pub text: String,
    /// The line of each reading that rose, and so began a new run.
    rises: Vec<u32>,
    /// The line of each reading that is in no lap.
    unpaired: Vec<u32>,
}

impl Laps {
    pub fn warnings(&self, file: &str) -> impl Iterator<Item = String> {
        let warning = |lines: &[u32], what: &str, outcome: &str| {
            let (first, rest) = lines.split_first()?;
            let more = match rest.len() {
                0 => String::new(),
                more => format!(", and at {more} more"),
            };
            Some(format!("{file}:{first}: {what} here{more}, so {outcome}"))
        };
        let rises = warning(
            &self.rises,
            "the reading doesn't fall",
            "no lap is taken across it",
        );
        let unpaired = warning(
            &self.unpaired,
            "no other reading of this creature pairs with the one",
            "it is left out; check its creature, level and time",
        );
        rises.into_iter().chain(unpaired)
    }
}

struct Reading {
    typed: String,
    value: f64,
    seconds: f64,
    day: Option<Date>,
    run: String,
    line: u32,
    ends_a_lap: bool,
}

struct Rewriter<'t> {
    table: &'t Table<'t>,
    log: RunningLog,
    /// The last row that named a creature, which rows that name none continue.
    subject: StringRecord,
    /// Each creature's last reading.
    last: FxHashMap<Vec<String>, Reading>,
    rises: Vec<u32>,
    unpaired: Vec<u32>,
}

impl Table<'_> {
    pub(super) fn laps(&self, log: RunningLog) -> Result<Laps> {
        let mut rewriter = Rewriter {
            table: self,
            log,
            subject: StringRecord::new(),
            last: FxHashMap::default(),
            rises: Vec::new(),
            unpaired: Vec::new(),
        };
        rewriter.log.in_minutes |= self.shows_minutes(log);
        let mut writer = csv::WriterBuilder::new()
            .delimiter(self.delimiter)
            .flexible(true)
            .from_writer(Vec::new());
        let mut written = 0;
        let mut write = |line: u32, cells: Vec<String>| {
            // A line of separators alone is an empty row.
            let empty = (written + 1..line).map(|_| vec![String::new(); 2]);
            empty
                .chain([cells])
                .try_for_each(|cells| writer.write_record(cells))
                .expect("writing into memory can't fail");
            written = line;
        };
        let names = [log.lap[0], log.lap[1], Column::Seconds, Column::Run]
            .map(|column| column.name().to_owned());
        write(
            self.first_line() - 1,
            rewriter.with_lap(&self.header.cells, names),
        );
        let mut problems: Vec<Problem> = Vec::new();
        self.each_record(|record| {
            if !self.is_no_row(record.cells) {
                match self
                    .check_shape(&record)
                    .and_then(|()| rewriter.lap(record.cells, record.line))
                {
                    Ok(lap) => lap.into_iter().for_each(|lap| write(record.line, lap)),
                    Err(error) => problems.extend(error.at_line(record.line).problems),
                }
            }
            let is_hopeless = problems.len() > MAX_PROBLEMS
                || problems
                    .last()
                    .is_some_and(|last| last.kind == ErrorKind::Ambiguous);
            if is_hopeless {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        if !problems.is_empty() {
            return Err(Error { problems });
        }
        let bytes = writer.into_inner().expect("writing into memory can't fail");
        let mut unpaired = rewriter.unpaired;
        unpaired.extend(
            rewriter
                .last
                .values()
                .filter(|last| !last.ends_a_lap)
                .map(|last| last.line),
        );
        unpaired.sort_unstable();
        Ok(Laps {
            unpaired,
            text: String::from_utf8_lossy(&bytes).into_owned(),
            rises: rewriter.rises,
        })
    }

    /// A stopwatch starts at 0:00, or shows tenths or more than 24 minutes. A clock on the wall does none of that.
    fn shows_minutes(&self, log: RunningLog) -> bool {
        let (mut shows_minutes, mut is_first) = (false, true);
        self.each_record(|record| {
            let time = record.cells.get(log.time).unwrap_or_default().trim();
            if let Some((minutes, seconds)) =
                time.split_once(':').filter(|(_, rest)| !rest.contains(':'))
            {
                let is_start = is_first && time.trim_matches(['0', ':']).is_empty();
                shows_minutes |= is_start
                    || seconds.contains(['.', ','])
                    || minutes.parse().is_ok_and(|minutes: u32| minutes > 24);
                is_first = false;
            }
            ControlFlow::Continue(())
        });
        shows_minutes
    }
}

impl Rewriter<'_> {
    /// `cells` with a lap's start, end, seconds and run in place of the log's own columns.
    fn with_lap(&self, cells: &[String], lap: [String; 4]) -> Vec<String> {
        let replaced = [
            Some(self.log.time),
            Some(self.log.reading),
            self.table.header.place(Column::Run),
        ];
        let kept = (0..self.table.header.width).filter(|place| !replaced.contains(&Some(*place)));
        let kept = kept.map(|place| {
            cells
                .get(place)
                .map_or(String::new(), |cell| cell.replace(['\r', '\n'], " "))
        });
        kept.chain(lap).collect()
    }

    /// The lap that this row ends, if it ends one.
    fn lap(&mut self, record: &StringRecord, line: u32) -> Result<Option<Vec<String>>> {
        let cells = self.continued(record);
        let cell = |column| {
            self.table
                .header
                .place(column)
                .map_or("", |place| cells[place].trim())
        };
        let (time, typed) = (cells[self.log.time].trim(), cells[self.log.reading].trim());
        if is_blank(typed) {
            return Ok(None);
        }
        let stat = if self.log.lap[0] == Column::TorporStart {
            "torpor"
        } else {
            "food"
        };
        let value = parse_number(typed, 1e9, || self.table.decimal_mark())
            .map_err(|error| explained(typed, error).about(stat))?;
        let (stamped_day, seconds) = self
            .moment(time)
            .map_err(|error| explained(time, error).about("time"))?;
        let date = Some(cell(Column::Date)).filter(|date| !date.is_empty());
        let days = date
            .map(parse_date)
            .transpose()
            .map_err(|error| about(Column::Date, error))?;
        let mut identity: Vec<String> = IDENTITY
            .iter()
            .map(|&column| names::key(cell(column)))
            .collect();
        let day = stamped_day.or(days
            .as_ref()
            .filter(|days| days.len() == 1)
            .map(|days| days[0]));
        // Days that can't be told apart can't be subtracted either.
        identity.extend(date.filter(|_| day.is_none()).map(names::key));
        let run = format!("{} {time} {typed}", cell(Column::Run))
            .trim()
            .to_owned();
        let mut reading = Reading {
            typed: typed.to_owned(),
            value,
            seconds,
            day,
            run,
            line,
            ends_a_lap: false,
        };

        let mut lap = None;
        if let Some(last) = self.last.remove(&identity) {
            match elapsed(&last, &reading) {
                Some(elapsed) if reading.value < last.value => {
                    reading.run.clone_from(&last.run);
                    reading.ends_a_lap = true;
                    let figures = [last.typed, typed.to_owned(), self.spelt(elapsed), last.run];
                    lap = Some(self.with_lap(&cells, figures));
                }
                Some(_) => self.rises.push(line),
                None => {}
            }
            if !last.ends_a_lap && !reading.ends_a_lap {
                self.unpaired.push(last.line);
            }
        }
        self.last.insert(identity, reading);
        Ok(lap)
    }

    /// The row's cells, with what the row that named its creature says where it says nothing.
    fn continued(&mut self, record: &StringRecord) -> Vec<String> {
        let header = &self.table.header;
        let is_empty = |place: usize| record.get(place).is_none_or(|cell| cell.trim().is_empty());
        let names_one = [Column::Creature, Column::Level]
            .iter()
            .filter_map(|&column| header.place(column))
            .any(|place| !is_empty(place));
        if names_one || self.subject.is_empty() {
            self.subject.clone_from(record);
        }
        let own_only = [
            Some(self.log.time),
            Some(self.log.reading),
            header.place(Column::Note),
        ];
        let cell = |place: usize| {
            let is_continued = is_empty(place)
                && !own_only.contains(&Some(place))
                && !header
                    .predictions
                    .iter()
                    .any(|column| column.place == place);
            if is_continued { &self.subject } else { record }
                .get(place)
                .unwrap_or_default()
                .to_owned()
        };
        (0..header.width).map(cell).collect()
    }

    /// The day, if the time has one, and the seconds since midnight or since a stopwatch began.
    fn moment(&self, typed: &str) -> Result<(Option<Date>, f64)> {
        let lower = typed.to_lowercase();
        let afternoon = [("am", 0.0), ("pm", DAY / 2.0)]
            .into_iter()
            .find_map(|(suffix, shift)| Some((lower.strip_suffix(suffix)?.trim_end(), shift)));
        let text = afternoon.map_or(lower.as_str(), |(text, _)| text);
        let (date, clock) = match text
            .rsplit_once([' ', 't'])
            .filter(|(_, clock)| clock.contains(':'))
        {
            Some((date, clock)) if !typed.ends_with(NO_SECONDS) => {
                (parse_date(date)?.first().copied(), clock)
            }
            _ => (None, text),
        };
        let is_of_day = date.is_some() || afternoon.is_some();
        if clock.matches(':').count() == 1 && (is_of_day || !self.log.in_minutes) {
            let cause = format!(
                "{} is ambiguous: it may be hours and minutes, or minutes and seconds",
                quoted(typed)
            );
            let remedy = "Give a time of day its seconds, as in 19:05:30, or call a stopwatch's column \"time (mm:ss)\"";
            return Err(Error::new(cause, remedy).of_kind(ErrorKind::Ambiguous));
        }
        let is_zero =
            clock.starts_with('0') && clock.trim_matches(['0', ':', '.', ',', 's']).is_empty();
        let seconds = if is_zero {
            0.0
        } else {
            parse_seconds(clock, || self.table.decimal_mark())?
        };
        Ok((
            date,
            afternoon.map_or(seconds, |(_, shift)| seconds % (DAY / 2.0) + shift),
        ))
    }

    /// With the table's own decimal mark.
    fn spelt(&self, seconds: f64) -> String {
        let text = number_text((seconds * 1e6).round() / 1e6);
        if self.table.decimal_mark() == DecimalMark::Comma {
            text.replace('.', ",")
        } else {
            text
        }
    }
}

/// The time from one reading to the next; `None` if they can't be of one run.
fn elapsed(last: &Reading, next: &Reading) -> Option<f64> {
    let days = last
        .day
        .zip(next.day)
        .map_or(0, |(last, next)| (next - last).get_days());
    let elapsed = next.seconds - last.seconds + f64::from(days) * DAY;
    let past_midnight = days == 0 && elapsed < LONGEST_LAP - DAY;
    Some(if past_midnight {
        elapsed + DAY
    } else {
        elapsed
    })
    .filter(|elapsed| (0.001..=LONGEST_LAP).contains(elapsed))
}
