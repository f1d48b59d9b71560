//! A fit in words: the overview, the sources, then the models side by side.

use super::diagnosis::sources_document;
use super::{fit_overview, words};
use crate::fit::{Eligibility, ModelFit, Outcome, POOR_MEAL, Quantity, QuantityFit};
use crate::game::{Catalogs, names};
use crate::measurement::Origin;
use crate::model::{Constants, Evidence, Support};
use crate::present::document::{Document, Table};
use crate::present::format::{counted, estimate, figures, number, or_none};

/// The whole fit. `before` is the constants that it replaces, if any.
pub fn fit_document(
    outcome: &Outcome,
    catalogs: &Catalogs,
    before: Option<&Constants>,
) -> Document {
    let mut document = fit_overview(outcome, catalogs, before);
    document.append(sources_document(&outcome.diagnosis));
    for fit in &outcome.fits {
        document.append(quantity_document(fit, outcome));
    }
    document.append(figures_document(outcome));
    document
}

pub(super) fn quantity_document(fit: &QuantityFit, outcome: &Outcome) -> Document {
    let mut document = Document::default();
    document.heading(format!(
        "{} {}: {} ({})",
        fit.game,
        fit.quantity,
        fit.adopted,
        counted(fit.rows, "row")
    ));
    let mut table = Table::new(&[
        "Model",
        ">RMSE",
        ">Held out",
        ">Score",
        "Parameters (95% interval)",
    ]);
    for model in fit.models.iter().filter(|_| fit.rows > 0) {
        let adopted = model.name == fit.adopted;
        let mut parameters = model
            .parameters
            .iter()
            .map(|(name, e)| format!("{name} {}", estimate(e.value, e.low, e.high)));
        let unfitted = model.lack.map(words::lack).filter(|_| model.rmse.is_none());
        table.marked_row(
            adopted,
            [
                format!("{}{}", model.name, if adopted { " *" } else { "" }),
                or_none(model.rmse, |rmse| figures(rmse, 3)),
                or_none(model.cv_rmse, |rmse| figures(rmse, 3)),
                or_none(model.score, |score| format!("{score:.1}")),
                unfitted.or_else(|| parameters.next()).unwrap_or_default(),
            ],
        );
        parameters.for_each(|more| {
            table.marked_row(
                adopted,
                [
                    String::new(),
                    String::new(),
                    String::new(),
                    String::new(),
                    more,
                ],
            )
        });
    }
    document.table(table);
    document.paragraph(words::decision(fit));
    for model in &fit.models {
        own_model_remarks(&mut document, model, fit);
    }

    let constants = outcome.constants.of(fit.game);
    let unit = if fit.quantity == Quantity::Torpor {
        "multiples of the level-1 drain"
    } else {
        "points of effectiveness"
    };
    let compared = fit.compared_on.map(|origin| {
        let rows = counted(
            fit.rows_compared,
            if origin == Origin::Save {
                "save row"
            } else {
                "player row"
            },
        );
        format!("Errors are in {unit}, over {rows}, corrected for any source's rate or lag.")
    });
    let noise = fit
        .noise
        .filter(|_| fit.compared_on == Some(Origin::Player) && fit.rows_compared >= 8)
        .map(|noise| {
            let lag = if noise.lag < 0.001 {
                "no lag to speak of".to_owned()
            } else {
                format!("{:.1}% of lag", 100.0 * noise.lag)
            };
            format!(
                "The rows show about {:.2} s of reaction error at each press, and {lag}.",
                noise.reaction_seconds
            )
        });
    let limits = match fit.quantity {
        Quantity::Torpor => torpor_limits(&constants.torpor.support),
        _ => effectiveness_limits(fit).into_iter().collect(),
    };
    document.notes(
        fit.verdict
            .map(words::verdict)
            .into_iter()
            .chain(compared)
            .chain(noise)
            .chain(limits),
    );
    document
}

/// Why a user's formula isn't adopted, where the table doesn't show that.
fn own_model_remarks(document: &mut Document, model: &ModelFit, fit: &QuantityFit) {
    let name = model.name;
    let best_score = fit
        .models
        .iter()
        .filter_map(|model| model.score)
        .reduce(f64::max);
    match model.eligibility {
        Eligibility::Undefined { at } => {
            let variable = if fit.quantity == Quantity::Torpor {
                "level"
            } else {
                "x ="
            };
            document.paragraph(format!(
                "{name} can't be adopted: as fitted, it has no usable value at {variable} {}.",
                number(at, 8)
            ));
        }
        Eligibility::OnTrial if model.score.is_some() && model.score == best_score => {
            document.paragraph(format!("{name} scores best, and is only on trial. To let a fit adopt it, keep it in custom.toml:"));
            document.code(&format!(
                "[[model]]\nname = \"{name}\"\nformula = \"{}\"",
                model.formula
            ));
        }
        Eligibility::BuiltIn | Eligibility::Kept | Eligibility::OnTrial => {}
    }
}

/// The levels up to `highest` that have no reading near them.
pub(super) fn gaps(support: &Support, highest: f64) -> Vec<(f64, f64)> {
    let starts = [1.0]
        .into_iter()
        .chain(support.covered.iter().map(|span| span[1] + 1.0));
    let ends = support
        .covered
        .iter()
        .map(|span| span[0] - 1.0)
        .chain([highest]);
    starts
        .zip(ends)
        .filter(|(start, end)| start < end)
        .collect()
}

fn torpor_limits(support: &Support) -> Vec<String> {
    let gap = |(start, end): (f64, f64)| {
        if end.is_finite() {
            format!("{start} to {end}")
        } else {
            format!("{start} and up")
        }
    };
    let gaps: Vec<String> = gaps(support, f64::INFINITY).into_iter().map(gap).collect();
    let saves = (support.evidence == Evidence::Save).then(|| {
        "Save rows are figures that the game stored for tamed creatures. Timed readings of wild ones have yet to \
         confirm the curve, so the calculator's ranges span the published one too."
            .to_owned()
    });
    saves
        .into_iter()
        .chain(
            (support.rows > 0)
                .then(|| format!("No reading lies near levels {}.", names::list(&gaps, "or"))),
        )
        .collect()
}

fn effectiveness_limits(fit: &QuantityFit) -> Option<String> {
    let lowest = fit.lowest?;
    let note = format!(
        "No reading is below {}%, and the models part most on poor meals.",
        number((lowest * 10.0 + 1e-6).floor() / 10.0, 1)
    );
    (lowest > POOR_MEAL).then_some(note)
}

/// The figures that rows supply or correct.
pub(super) fn figures_document(outcome: &Outcome) -> Document {
    let mut document = Document::default();
    if !outcome.constants.figures.is_empty() {
        document.heading("Figures from measurements");
        let mut table = Table::new(&[
            "Of",
            "Figure",
            "Fitted (95% interval)",
            ">Game data",
            ">Rows",
        ]);
        for figure in &outcome.constants.figures {
            table.row([
                format!("{} {}", figure.game, figure.owner()),
                figure.figure.to_string(),
                estimate(figure.value, figure.low, figure.high),
                figure
                    .replaces
                    .map_or("none".to_owned(), |old| number(old, 4)),
                figure.rows.to_string(),
            ]);
        }
        document.table(table);
    }
    document
}
