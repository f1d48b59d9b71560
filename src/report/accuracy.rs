//! A check in words.

use super::diagnosis::{findings_document, sources_document};
use crate::check::{
    Check, Comparison, Group, Measure, NoPrediction, PredictorScore, Summary, WholeMeals,
    WildPoints,
};
use crate::fit::{Diagnosis, Quantity};
use crate::game::names;
use crate::measurement::Origin;
use crate::present::document::{Document, Table};
use crate::present::format::{counted, duration, figures, number, or_none, percent};

/// For each quantity, the creatures furthest off are shown, up to this many.
const MOST_CREATURES: usize = 8;
/// Fitted rows are named by their lines when there are no more comparisons than this.
const MOST_NAMED: usize = 2000;

/// A bias in percent beyond these is more likely a mistake in the column than in the calculator.
const PLAUSIBLE_BIAS: std::ops::Range<f64> = -80.0..400.0;

/// What is wrong with the rows or the constants, then the errors, then each source.
pub fn check_document(check: &Check, diagnosis: &Diagnosis, meals: &[WholeMeals]) -> Document {
    let mut document = Document::default();
    if !check.predictors.is_empty() {
        document.heading("Calculators on the same rows");
        document.append(predictors_document(&check.predictors));
    }
    document.append(findings_document(diagnosis));
    document.append(errors_document(check));
    if !meals.is_empty() {
        document.heading("Whole meals");
    }
    document.notes(meals.iter().map(|WholeMeals { game, tames, one_food, two_foods }| {
        let explained = one_food + two_foods;
        format!("{game}: a whole meal gives the stored x of {explained} of {} with a known diet. {one_food} take one food, and {two_foods} two.", counted(*tames, "tame"))
    }));
    document.append(sources_document(diagnosis));
    document
}

/// Each calculator's errors, with the least of each quantity marked.
pub(super) fn predictors_document(scores: &[PredictorScore]) -> Document {
    let mut table = Table::new(&["Quantity", "Calculator", ">Rows", ">Bias", ">RMSE"]);
    let mut notes = Vec::new();
    for rivals in scores.chunk_by(|a, b| (a.game, a.quantity) == (b.game, b.quantity)) {
        let quantity = format!("{} {}", rivals[0].game, rivals[0].quantity);
        let least = rivals
            .iter()
            .map(|score| score.errors.rmse_percent)
            .fold(f64::INFINITY, f64::min);
        for score in rivals {
            let is_best = score.errors.rmse_percent == least;
            let errors = [
                percent(score.errors.bias_percent, true),
                percent(score.errors.rmse_percent, false),
            ];
            let name = format!("{}{}", score.name, if is_best { " *" } else { "" });
            table.marked_row(
                is_best,
                [quantity.clone(), name, number(score.rows as f64, 0)]
                    .into_iter()
                    .chain(errors),
            );
            if !PLAUSIBLE_BIAS.contains(&score.errors.bias_percent) && rivals.len() > 2 {
                notes.push(format!("{} is so far from the {quantity} that it may predict something else, or in another unit.", score.name));
            }
        }
        if rivals[0].fitted_rows > 0 {
            notes.push(format!(
                "tamefit was fitted on {} of {quantity}, which flatters it.",
                counted(rivals[0].fitted_rows, "row")
            ));
        }
    }
    let mut document = Document::default();
    document.table(table);
    document.notes(notes);
    document
}

/// Bias and RMSE for the current and the published constants, and the worst rows.
pub(super) fn errors_document(check: &Check) -> Document {
    let mut document = Document::default();
    if check.summary.is_empty() && check.wild_points.is_empty() {
        document.paragraph("There are no rows to check. Add some with `tamefit log`.");
        return document;
    }
    for rows in check
        .summary
        .chunk_by(|a, b| (a.game, a.quantity) == (b.game, b.quantity))
    {
        document.heading(format!("{} {}", rows[0].game, rows[0].quantity));
        document.table(errors_table(rows));
    }
    for points in &check.wild_points {
        document.append(wild_points_document(points));
    }
    if !check.worst.is_empty() {
        document.heading("Worst rows");
        let mut table = Table::new(&[
            "Row",
            "Creature",
            "Quantity",
            ">Observed",
            ">Predicted",
            ">Error",
        ]);
        for row in &check.worst {
            let [observed, predicted, error] = figures_of(row);
            let creature = format!("{} {}", row.creature, number(row.level, 0));
            table.row([
                format!("{}:{}", row.file, row.line),
                creature,
                row.quantity.to_string(),
                observed,
                predicted,
                error,
            ]);
        }
        document.table(table);
    }
    let mut notes = vec![
        "Errors are the prediction minus the reading, as a percentage of the reading.".to_owned(),
    ];
    notes.extend(
        check
            .worst
            .is_empty()
            .then(|| "Every prediction is within its reading's own noise.".to_owned()),
    );
    notes.extend(fitted_notes(check));
    document.notes(notes);
    document
}

fn wild_points_document(points: &WildPoints) -> Document {
    let mut document = Document::default();
    document.heading(format!("{} wild points", points.game));
    document.paragraph(format!(
        "Of {} in {}, {:.1}% are in health. The game data predicts {:.1}%.",
        counted(points.points as usize, "point"),
        counted(points.rows, "creature"),
        100.0 * points.observed,
        100.0 * points.predicted
    ));
    document.notes(points.mismatches.iter().map(|species| {
        format!(
            "{}: {} stats have points in {}, and the game data says {}. A mod, a server setting or another version of the game?",
            species.creature,
            species.observed,
            counted(species.rows, "row"),
            species.predicted
        )
    }));
    document
}

fn errors_table(rows: &[Summary]) -> Table {
    let size = |row: &Summary| row.current.map_or(0.0, |errors| errors.rmse_percent);
    let mut creatures: Vec<&Summary> = rows
        .iter()
        .filter(|row| matches!(row.group, Group::Creature(_)))
        .collect();
    if creatures.len() > MOST_CREATURES {
        // Among many, those with no error to show say nothing more than the whole does.
        creatures.retain(|row| size(row) >= 0.005);
        creatures.sort_by(|a, b| size(b).total_cmp(&size(a)));
        creatures.truncate(MOST_CREATURES);
    }
    let bands = rows
        .iter()
        .filter(|row| matches!(row.group, Group::Levels(..)));
    let mut table = Table::new(&["", ">Rows", ">Bias", ">RMSE", ">Published: bias", ">RMSE"]);
    for row in [&rows[0]]
        .into_iter()
        .chain(creatures)
        .chain(bands.filter(|band| band.rows < rows[0].rows))
    {
        let label = match &row.group {
            Group::All => "All".to_owned(),
            Group::Creature(name) => name.clone(),
            Group::Levels(low, Some(high)) => format!("Levels {low} to {high}"),
            Group::Levels(low, None) => format!("Levels {low} and up"),
        };
        let errors = [row.current, row.published].into_iter().flat_map(|errors| {
            [
                or_none(errors, |e| percent(e.bias_percent, true)),
                or_none(errors, |e| percent(e.rmse_percent, false)),
            ]
        });
        table.marked_row(
            row.group == Group::All,
            [label, number(row.rows as f64, 0)]
                .into_iter()
                .chain(errors),
        );
    }
    table
}

fn fitted_notes(check: &Check) -> Vec<String> {
    let comparisons: usize = check
        .summary
        .iter()
        .filter(|row| row.group == Group::All)
        .map(|row| row.rows)
        .sum();
    let named: Vec<Comparison> = check
        .rows()
        .take(if comparisons <= MOST_NAMED {
            MOST_NAMED
        } else {
            0
        })
        .collect();
    let note = |fitted: &crate::check::FittedOn| {
        let (measure, unit) = match fitted.quantity {
            Quantity::Torpor => (Measure::Drain, "times the level-1 drain"),
            _ => (Measure::Effectiveness, "points"),
        };
        let rows: Vec<_> = named
            .iter()
            .filter(|row| row.fitted && (row.game, row.quantity) == (fitted.game, measure))
            .collect();
        let spans = rows
            .chunk_by(|a, b| a.file == b.file && a.line + 1 == b.line)
            .take(6);
        let span = |rows: &[&Comparison]| match rows {
            [first, .., last] => format!("{}:{}-{}", first.file, first.line, last.line),
            _ => format!("{}:{}", rows[0].file, rows[0].line),
        };
        let places = Some(names::list(&spans.map(span).collect::<Vec<_>>(), "and"))
            .filter(|places| !places.is_empty());
        let [own, held_out] =
            [fitted.rmse, fitted.cv_rmse].map(|rmse| or_none(rmse, |rmse| figures(rmse, 3)));
        format!(
            "The {} {} curve was fitted on {} here{}, which flatters it. Its RMSE there is {own} {unit}, and held \
             out, {held_out}.",
            fitted.game,
            fitted.quantity,
            counted(fitted.rows, "row"),
            places
                .map(|places| format!(" ({places})"))
                .unwrap_or_default(),
        )
    };
    let mut notes: Vec<String> = check.fitted.iter().map(note).collect();
    let wholes = check.summary.iter().filter(|row| row.group == Group::All);
    let all_fitted: usize = wholes.map(|row| row.fitted_rows).sum();
    let behind_figures = all_fitted - check.fitted.iter().map(|fitted| fitted.rows).sum::<usize>();
    if behind_figures > 0 {
        notes.push(format!(
            "Figures of creatures or foods were fitted on {} here, which flatters them.",
            counted(behind_figures, "row")
        ));
    } else if all_fitted == 0 {
        notes
            .push("Nothing was fitted on these rows, so every error is a held-out one.".to_owned());
    }
    notes
}

pub(super) fn show(row: &Comparison, value: f64) -> String {
    match row.quantity {
        Measure::Drain | Measure::Hunger => format!("{}/s", figures(value, 5)),
        Measure::Time => duration(value),
        Measure::Effectiveness => format!(
            "{value:.0$}%",
            if row.origin == Origin::Save { 4 } else { 1 }
        ),
        _ => number(value, 0),
    }
}

/// The reading, the prediction and the error.
pub(super) fn figures_of(row: &Comparison) -> [String; 3] {
    let error = or_none(row.error(), |error| percent(100.0 * error, true));
    [
        show(row, row.observed),
        match row.lack() {
            Some(NoPrediction::NeverDrops) => "never".to_owned(),
            _ => or_none(row.predicted, |predicted| show(row, predicted)),
        },
        error,
    ]
}
