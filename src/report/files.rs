//! The files of `reports/`. The same input gives the same bytes.

use askama::Template;
use rayon::prelude::*;

use super::plot::Plot;
use super::{
    accuracy::{errors_document, predictors_document},
    diagnosis::sources_document,
    fit, fit_json, fit_overview,
};
use crate::check::check;
use crate::fit::{Outcome, Quantity};
use crate::game::{Catalogs, Portion};
use crate::measurement::{Details, Fall, Feeding, Measurements, Origin, Row, Rows};
use crate::present::document::{Document, Table};
use crate::present::format::{counted, duration, figures, number};

/// The report lists so many rows of each kind, and `fit.json` so many slips of each fit.
const MOST_ROWS: usize = 200;
/// A note or source longer than this is cut.
const LONGEST_TEXT: usize = 400;

/// One file of a report.
#[derive(Debug)]
pub struct ReportFile {
    /// Its name in `reports/`.
    pub name: &'static str,
    /// Its contents.
    pub bytes: Vec<u8>,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    opening: Document,
    curves: [(&'a str, Vec<String>, Document); 2],
    sources: Document,
    figures: Document,
    accuracy_panels: Vec<String>,
    on_bundled: Option<Document>,
    accuracy: Document,
    rows: Document,
    outcome: &'a Outcome,
}

/// `index.html`, the plots as SVG and PNG, and `fit.json`.
pub fn report_files(
    outcome: &Outcome,
    measurements: &Measurements,
    catalogs: &Catalogs,
) -> Vec<ReportFile> {
    let plots = [Quantity::Torpor, Quantity::Effectiveness]
        .map(|quantity| Plot::of_fits(outcome, quantity));
    let pictures = || plots.par_iter().map(Plot::to_png).collect::<Vec<_>>();
    let drawings = || plots.each_ref().map(Plot::to_svg);
    let ((pictures, drawings), page) = rayon::join(
        || (pictures(), drawings()),
        || page(outcome, measurements, catalogs, &plots),
    );
    let names = [
        "index.html",
        "fit.json",
        "torpor.svg",
        "effectiveness.svg",
        "torpor.png",
        "effectiveness.png",
    ];
    let contents = [page, format!("{:#}\n", fit_json(outcome, MOST_ROWS))]
        .into_iter()
        .chain(drawings)
        .map(String::into_bytes)
        .chain(pictures);
    names
        .into_iter()
        .zip(contents)
        .map(|(name, bytes)| ReportFile { name, bytes })
        .collect()
}

fn page(
    outcome: &Outcome,
    measurements: &Measurements,
    catalogs: &Catalogs,
    plots: &[Plot; 2],
) -> String {
    let both_games = |quantity| {
        let mut document = Document::default();
        outcome
            .fits
            .iter()
            .filter(|fit| fit.quantity == quantity && fit.rows > 0)
            .for_each(|f| document.append(fit::quantity_document(f, outcome)));
        document
    };
    let check = check(measurements, &outcome.constants);
    let page = Page {
        opening: fit_overview(outcome, catalogs, None),
        curves: [
            (
                "Torpor drain",
                plots[0].panels_as_svg(),
                both_games(Quantity::Torpor),
            ),
            (
                "Effectiveness",
                plots[1].panels_as_svg(),
                both_games(Quantity::Effectiveness),
            ),
        ],
        sources: sources_document(&outcome.diagnosis),
        figures: fit::figures_document(outcome),
        accuracy_panels: Plot::of_check(&check).panels_as_svg(),
        on_bundled: (!check.on_bundled.is_empty()).then(|| predictors_document(&check.on_bundled)),
        accuracy: errors_document(&check),
        rows: rows_document(measurements),
        outcome,
    };
    page.to_string()
}

fn rows_document(all: &Measurements) -> Document {
    let fall = |row: &Row<Fall>| {
        let timed = row
            .reading
            .seconds()
            .map(|seconds| format!(" over {}", duration(seconds)))
            .unwrap_or_default();
        (
            row.reading.level,
            format!("{}/s{timed}", figures(row.reading.per_second, 5)),
        )
    };
    let mut document = Document::default();
    list(&mut document, all, "Torpor", &all.torpor, fall);
    list(&mut document, all, "Feeding", &all.feeding, |row| {
        (row.reading.level.get(), feeding(&row.reading))
    });
    list(&mut document, all, "Hunger", &all.hunger, fall);
    list(&mut document, all, "Knock-outs", &all.knockout, |row| {
        (
            row.reading.level.get(),
            format!("{} hits by {}", row.reading.hits, row.reading.weapon.name),
        )
    });
    list(&mut document, all, "Wild creatures", &all.wild, |row| {
        let affinity = row
            .reading
            .required_affinity
            .map(|affinity| format!("needs {affinity} affinity"));
        let points = row
            .reading
            .points
            .map(|points| format!("{} points in health", points[0]));
        (
            row.reading.level.get(),
            affinity
                .into_iter()
                .chain(points)
                .collect::<Vec<_>>()
                .join("; "),
        )
    });
    document
}

fn feeding(feeding: &Feeding) -> String {
    let outcome = (feeding.effectiveness.map(|percent| format!("{percent}%")))
        .or(feeding
            .bonus_levels
            .map(|levels| counted(levels as usize, "bonus level")))
        .or(feeding.seconds.map(duration));
    let eaten = match feeding.ineffectiveness_sum {
        Some(x) => format!("at x = {}", figures(x, 4)),
        None => format!("on {}", Portion::spell_meal(&feeding.meal)),
    };
    let inferred = if feeding.inferred {
        " (inferred, and not fitted)"
    } else {
        ""
    };
    format!(
        "{} {eaten}{inferred}",
        outcome.as_deref().unwrap_or("Tamed")
    )
}

fn list<T>(
    document: &mut Document,
    all: &Measurements,
    kind: &str,
    rows: &Rows<T>,
    reading: impl Fn(&Row<T>) -> (f64, String),
) {
    if rows.is_empty() {
        return;
    }
    let shown = if rows.len() > MOST_ROWS {
        format!(", of which the first {MOST_ROWS} are listed")
    } else {
        String::new()
    };
    document.heading(format!("{kind}: {}{shown}", counted(rows.len(), "row")));
    let mut table = Table::new(&[
        "Row", "Creature", "Reading", "Origin", "Date", "Source", "Note",
    ]);
    for row in rows.iter().take(MOST_ROWS) {
        let (level, reading) = reading(row);
        let none = Details::default();
        let Details {
            vague_date, note, ..
        } = row.details.as_deref().unwrap_or(&none);
        let date = row
            .day
            .map_or(vague_date.to_string(), |day| day.to_string());
        let source = if row.source.is_file {
            ""
        } else {
            &row.source.name
        };
        let origin = if row.origin == Origin::Save {
            "save"
        } else {
            "player"
        };
        let cells = [
            format!("{}:{}", all.file_of(row), row.line),
            format!("{} {} {}", row.game, row.creature.name, number(level, 1)),
            reading,
            origin.to_owned(),
        ];
        table.row(
            cells.into_iter().chain(
                [&*date, source, note].map(|text| text.chars().take(LONGEST_TEXT).collect()),
            ),
        );
    }
    document.table(table);
}
