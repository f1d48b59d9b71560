//! What to measure next, in words.

use super::words;
use crate::fit::Advice;
use crate::present::document::{Document, Table};
use crate::present::format::{duration, number, percent};

/// The readings to take, with what each rival curve predicts.
pub fn advice_document(advice: &Advice) -> Document {
    let mut document = Document::default();
    document.paragraph(purpose(advice));
    let rivals = advice
        .suggestions
        .first()
        .map_or(&[][..], |first| &first.predictions);
    let rivals: Vec<String> = rivals
        .iter()
        .map(|prediction| format!(">Drop if {}", prediction.model))
        .collect();
    let titles: Vec<&str> = ["Knock out", ">Time it for"]
        .into_iter()
        .chain(rivals.iter().map(String::as_str))
        .chain([">Error after"])
        .collect();
    let mut table = Table::new(&titles);
    for next in &advice.suggestions {
        let drops = next
            .predictions
            .iter()
            .map(|rival| format!("{} ({:.3}/s)", number(rival.drop, 0), rival.drain));
        let reading = [
            format!("{} {}", next.creature, next.level),
            duration(next.seconds),
        ];
        table.row(
            reading
                .into_iter()
                .chain(drops)
                .chain([percent(100.0 * next.error_after, false)]),
        );
    }
    document.table(table);
    let how = advice.suggestions.first().map(|first| {
        format!(
            "Use a fresh knock-out for each. `tamefit log torpor \"{}\" {} --game {}` is the stopwatch; \
             docs/measuring.md has the steps.",
            first.creature,
            first.level,
            advice.game.key(),
        )
    });
    let error = format!(
        "The error is the curve's, over the levels that players meet and by timed readings alone. It is now about {}.",
        percent(100.0 * advice.error_now, false),
    );
    document.notes(
        [error].into_iter().chain(how).chain(
            advice
                .also
                .iter()
                .map(|&question| words::question(question, advice.game)),
        ),
    );
    document
}

/// What the readings are for.
pub(super) fn purpose(advice: &Advice) -> String {
    match advice.purpose {
        Some(question) => words::question(question, advice.game),
        None => format!(
            "Timed readings have chosen {}'s torpor curve. These would sharpen it the most.",
            advice.game
        ),
    }
}
