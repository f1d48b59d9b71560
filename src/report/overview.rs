//! The lines that open every account of a fit: what the calculator now uses, what changed, and what is open.

use super::diagnosis::findings_document;
use super::words;
use crate::calculator::{Calculator, Tame, TameInput};
use crate::fit::{AdviceInput, Outcome, Quantity, Question, suggest};
use crate::game::{Catalogs, Game, Level, Portion, names};
use crate::model::{Adopted, Constants, Evidence, Figure, Predictor};
use crate::present::document::{Document, Table};
use crate::present::format::{capitalised, counted, duration, figures};

/// At most so many changed figures are named.
const MOST_NAMED: usize = 4;

/// `before` is the constants that the fit replaces; without them, changes are from the published ones.
pub fn fit_overview(
    outcome: &Outcome,
    catalogs: &Catalogs,
    before: Option<&Constants>,
) -> Document {
    let mut document = Document::default();
    document.heading("The calculator now uses");
    let labels: Vec<String> = outcome
        .fits
        .iter()
        .map(|fit| format!("{} {}", fit.game, fit.quantity))
        .collect();
    let uses = outcome.fits.iter().map(|fit| {
        let rows = counted(fit.rows, "row");
        format!(
            "The {} curve, {} ({rows})",
            fit.adopted,
            words::basis(fit.evidence)
        )
    });
    document.facts(labels.iter().map(String::as_str).zip(uses));
    document.append(changes(&outcome.constants, catalogs, before));
    document.append(findings_document(&outcome.diagnosis));
    let slips = outcome.diagnosis.set_aside.len();
    if slips > 0 {
        document.paragraph(format!(
            "Set aside as likely slips: {}, which the report names.",
            counted(slips, "row")
        ));
    }
    document.append(open_questions(outcome, catalogs));
    document
}

fn changes(now: &Constants, catalogs: &Catalogs, before: Option<&Constants>) -> Document {
    let published = Constants::published();
    let earlier = before.unwrap_or(&published);
    let mut changes = Vec::new();
    for game in Game::ALL {
        let (old, new) = (earlier.of(game), now.of(game));
        changes.extend(curve_change(
            game,
            Quantity::Torpor,
            &old.torpor,
            &new.torpor,
        ));
        changes.extend(curve_change(
            game,
            Quantity::Effectiveness,
            &old.effectiveness,
            &new.effectiveness,
        ));
    }
    let mut of_figures = figure_changes(earlier, now);
    if of_figures.len() > MOST_NAMED {
        let unnamed = of_figures.split_off(MOST_NAMED).len();
        of_figures.push(format!(
            "So did {}, which the table of figures lists.",
            counted(unnamed, "more figure")
        ));
    }
    changes.extend(of_figures);

    let mut document = Document::default();
    if changes.is_empty() {
        document.paragraph(match before {
            Some(_) => "No curve or figure changed.",
            None => "Every curve and figure is the published one.",
        });
        return document;
    }
    document.heading(if before.is_some() {
        "What changed"
    } else {
        "What differs from the published constants"
    });
    document.notes(changes);
    document.table(rex_table(
        catalogs,
        earlier,
        now,
        if before.is_some() {
            ">Before"
        } else {
            ">Published"
        },
    ));
    document
}

fn curve_change<X: Predictor>(
    game: Game,
    quantity: Quantity,
    old: &Adopted<X>,
    new: &Adopted<X>,
) -> Option<String> {
    let (old_name, new_name) = (old.curve.name(), new.curve.name());
    let moved = old
        .curve
        .values
        .iter()
        .zip(new.curve.values)
        .any(|(&old, new)| differ(old, new));
    if old_name != new_name {
        Some(format!(
            "{game} {quantity} follows the {new_name} curve, in place of the {old_name} one."
        ))
    } else if moved {
        Some(format!(
            "{game} {quantity} has new parameters for its {new_name} curve."
        ))
    } else {
        let is_confirmed = new.support.evidence == Evidence::Confirmed
            && old.support.evidence != Evidence::Confirmed;
        is_confirmed.then(|| format!("Players' readings now confirm {game}'s {quantity} curve."))
    }
}

/// Whether two figures differ in the digits that are shown.
fn differ(old: f64, new: f64) -> bool {
    figures(old, 5) != figures(new, 5)
}

fn figure_changes(earlier: &Constants, now: &Constants) -> Vec<String> {
    let value_in = |constants: &Constants, figure: &Figure| {
        let fitted = constants.figure(figure.game, figure.figure, figure.owner(), figure.replaces);
        fitted.map(|fitted| fitted.value).or(figure.replaces)
    };
    let dropped = earlier
        .figures
        .iter()
        .filter(|old| !now.has_figure(old.game, old.figure, old.owner()));
    let change = |figure: &Figure| {
        let [old, new] = [earlier, now].map(|constants| {
            value_in(constants, figure).map_or("unknown".to_owned(), |value| figures(value, 4))
        });
        (old != new).then(|| {
            format!(
                "{} {}'s {} went from {old} to {new}.",
                figure.game,
                figure.owner(),
                figure.figure
            )
        })
    };
    now.figures
        .iter()
        .chain(dropped)
        .filter_map(change)
        .collect()
}

/// The answers for a level 150 Rex on raw meat that differ.
fn rex_table(
    catalogs: &Catalogs,
    earlier: &Constants,
    now: &Constants,
    earlier_title: &str,
) -> Table {
    type Answer = fn(&Tame) -> Option<String>;
    const ANSWERS: [(&str, Answer); 4] = [
        ("sleeps for", |tame| tame.wake_seconds.map(duration)),
        ("tames in", |tame| tame.plans.first()?.seconds.map(duration)),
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
    let mut table = Table::new(&["Rex 150 on raw meat", earlier_title, ">Now"]);
    for game in Game::ALL {
        let tames = [earlier, now].map(|constants| rex(game, constants));
        for (label, answer) in ANSWERS {
            let [old, new] = tames
                .each_ref()
                .map(|tame| tame.as_ref().and_then(answer).unwrap_or_default());
            if old != new {
                table.row([capitalised(&format!("{game} {label}")), old, new]);
            }
        }
    }
    table
}

/// Those of the default game, and of the other if players have timed anything in it.
fn open_questions(outcome: &Outcome, catalogs: &Catalogs) -> Document {
    let is_played =
        |game: &Game| *game == Game::default() || outcome.of(*game, Quantity::Torpor).rows > 0;
    let mut notes = Vec::new();
    for game in Game::ALL {
        for question in outcome.questions(game) {
            let wording = words::question(question, game);
            match question {
                Question::SaveCurveInPlay | Question::PublishedCurve if is_played(&game) => {
                    notes.push(
                        wording + &first_readings(outcome, catalogs, game).unwrap_or_default(),
                    );
                }
                Question::Scale(..) => notes.push(wording),
                Question::PoorMeal if is_played(&game) => notes.push(wording),
                _ => {}
            }
        }
    }
    let mut document = Document::default();
    if !notes.is_empty() {
        document.heading("Still open");
    }
    document.notes(notes);
    document
}

fn first_readings(outcome: &Outcome, catalogs: &Catalogs, game: Game) -> Option<String> {
    let advice = suggest(outcome, catalogs.of(game), &AdviceInput::default()).ok()?;
    let levels: Vec<String> = advice
        .suggestions
        .iter()
        .map(|next| next.level.to_string())
        .collect();
    let first = advice.suggestions.first()?;
    Some(format!(
        " `tamefit suggest --game {}` asks for {} at levels {}.",
        game.key(),
        first.creature,
        names::list(&levels, "and")
    ))
}
