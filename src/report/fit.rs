//! A fit in words: the models side by side, which was adopted and why, and what that changes.

use super::document::{Document, Table};
use super::format::{capitalised, counted, duration, estimate, figures, number, or_none};
use crate::calculator::{Calculator, Tame, TameInput};
use crate::fit::{Outcome, Quantity, QuantityFit};
use crate::game::{Catalogs, Game, Level, Portion, names};
use crate::measurement::Origin;
use crate::model::{Constants, Evidence, Support};

const MOST_SLIPS: usize = 50;

/// The whole fit. `before` is the constants that it replaces, if any.
pub fn fit_document(
    outcome: &Outcome,
    catalogs: &Catalogs,
    before: Option<&Constants>,
) -> Document {
    let mut document = conflicts(outcome);
    for fit in &outcome.fits {
        document.append(quantity_document(fit, outcome));
    }
    document.append(figures_document(outcome));
    document.append(changes_document(outcome, catalogs, before));
    document
}

/// What was adopted and what that changes, without the models' tables.
pub fn fit_brief(outcome: &Outcome, catalogs: &Catalogs, before: Option<&Constants>) -> Document {
    let mut document = conflicts(outcome);
    document.heading("Adopted");
    let mut table = Table::new(&["Curve", "Model", "Rests on", ">Rows"]);
    for fit in &outcome.fits {
        let curve = format!("{} {}", fit.game, fit.quantity);
        table.row([
            curve,
            fit.adopted.to_owned(),
            fit.evidence.to_string(),
            number(fit.rows as f64, 0),
        ]);
    }
    document.table(table);
    let verdicts = outcome.fits.iter().filter(|fit| !fit.in_conflict);
    document.notes(verdicts.filter_map(|fit| {
        Some(format!(
            "{} {}: {}",
            fit.game,
            fit.quantity,
            fit.verdict.as_ref()?
        ))
    }));
    let slips = Some(outcome.slips().count()).filter(|&slips| slips > 0);
    document.notes(slips.map(|slips| {
        format!(
            "Set aside as likely slips: {}. They are named below.",
            counted(slips, "row")
        )
    }));
    document.append(changes_document(outcome, catalogs, before));
    document
}

/// What leads every account of a fit.
fn conflicts(outcome: &Outcome) -> Document {
    let mut document = Document::default();
    for fit in outcome.fits.iter().filter(|fit| fit.in_conflict) {
        document.alert(format!(
            "{} {}. {}",
            fit.game,
            fit.quantity,
            fit.verdict.as_deref().unwrap_or_default()
        ));
    }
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
        let unfitted = model.reason.clone().filter(|_| model.rmse.is_none());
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
    document.paragraph(&fit.reason);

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
        format!("Errors are in {unit}, over {rows}.")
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
        Quantity::Effectiveness => effectiveness_limits(fit).into_iter().collect(),
    };
    document.notes(
        fit.verdict
            .clone()
            .filter(|_| !fit.in_conflict)
            .into_iter()
            .chain(compared)
            .chain(noise)
            .chain(limits),
    );
    document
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
    let lowest = fit
        .picture
        .marks
        .iter()
        .filter(|mark| !mark.set_aside)
        .map(|mark| mark.y)
        .reduce(f64::min)?;
    let note = format!(
        "No reading is below {}%, and the models part most on poor meals.",
        number((lowest * 10.0).floor() / 10.0, 1)
    );
    (lowest > 80.0).then_some(note)
}

/// Fitted figures, and the rows that were set aside.
pub(super) fn figures_document(outcome: &Outcome) -> Document {
    let mut document = Document::default();
    if !outcome.figures.is_empty() {
        document.heading("Figures from measurements");
        let mut table = Table::new(&[
            "Of",
            "Figure",
            "Fitted (95% interval)",
            ">Game data",
            ">Rows",
        ]);
        for figure in &outcome.figures {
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
    let slips = outcome.slips().count();
    if slips > 0 {
        document.heading(format!("Set aside: {}", counted(slips, "row")));
        let shown = outcome
            .slips()
            .take(MOST_SLIPS)
            .map(|slip| format!("{}:{}: {}", slip.file, slip.line, slip.reason));
        document.notes(shown.chain(
            (slips > MOST_SLIPS).then(|| "`tamefit fit --json` lists the rest.".to_owned()),
        ));
    }
    document
}

/// A level 150 Rex on raw meat, under the published constants, the last ones and the new ones.
fn changes_document(
    outcome: &Outcome,
    catalogs: &Catalogs,
    before: Option<&Constants>,
) -> Document {
    type Figure = fn(&Tame) -> Option<String>;
    const FIGURES: [(&str, Figure); 4] = [
        ("drains per second", |tame| {
            Some(format!("{:.4}", tame.torpor_drain?))
        }),
        ("sleeps for", |tame| tame.wake_seconds.map(duration)),
        ("narcotics", |tame| {
            Some(tame.plans.first()?.narcotics?.narcotic().to_string())
        }),
        ("effectiveness", |tame| {
            Some(format!("{:.1}%", tame.plans.first()?.effectiveness))
        }),
    ];
    let rex = |game: Game, constants: &Constants| {
        let input = TameInput {
            meal: Portion::parse_meal("Raw Meat").ok()?,
            ..TameInput::default()
        };
        Calculator::new(game, constants)
            .tame(
                catalogs.of(game).find("Rex").ok()?,
                Level::new(150).ok()?,
                &input,
            )
            .ok()
    };
    let mut table = Table::new(&["", ">Published", ">Before", ">Now"]);
    let unchanged = before.is_some_and(|before| before.agrees_with(&outcome.constants));
    let (before, mut changed) = (before.filter(|_| !unchanged), false);
    for game in Game::ALL {
        let tames = [
            Some(&Constants::published()),
            before,
            Some(&outcome.constants),
        ]
        .map(|constants| rex(game, constants?));
        for (label, figure) in FIGURES {
            let [published, last, now] = tames
                .each_ref()
                .map(|tame| tame.as_ref().and_then(figure).unwrap_or_default());
            if published != now || (before.is_some() && last != now) {
                table.row([
                    capitalised(&format!("{game} {label}")),
                    published,
                    last,
                    now,
                ]);
                changed = true;
            }
        }
    }
    let mut document = Document::default();
    document.heading("What this changes for a level 150 Rex on raw meat");
    document.table(table);
    if !changed {
        document.paragraph("Nothing: the calculator gives the published figures.");
    } else if unchanged {
        document.paragraph("The calculator was using these constants already.");
    }
    document
}
