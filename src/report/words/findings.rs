//! A diagnosis in sentences: what is wrong with a source or the constants, and what to do about it.

use std::fmt::Write;

use serde::Serialize;

use super::{place, slips::misread_clock};
use crate::error::quoted;
use crate::fit::{Cause, Change, Diagnosis, Misfit, MisfitKind, Quantity, SourceFinding};
use crate::game::names;
use crate::model::ServerRate;
use crate::present::format::{figures, number};

/// One thing that a diagnosis found.
#[derive(Serialize)]
pub struct Finding {
    pub code: &'static str,
    pub text: String,
    /// The lines of `sources.toml` that would record it.
    pub remedy: Option<String>,
    /// Whether it is about a figure that the game data lacks.
    #[serde(skip)]
    pub is_dispute: bool,
}

/// Changes first, then where the constants miss, then each source that isn't sound.
pub fn findings(diagnosis: &Diagnosis) -> Vec<Finding> {
    let plain = |code, text| Finding {
        code,
        text,
        remedy: None,
        is_dispute: false,
    };
    let changes = diagnosis
        .changes
        .iter()
        .map(|found| plain("change", change(found)));
    let misfits = diagnosis.misfits.iter().map(
        |Misfit {
             game,
             quantity,
             kind,
         }| Finding {
            is_dispute: matches!(kind, MisfitKind::FigureDisputed { .. }),
            ..plain(kind.into(), format!("{game} {quantity}: {}", misfit(kind)))
        },
    );
    let sources = diagnosis.sources.iter().filter_map(|finding| {
        Some(Finding {
            code: finding.cause.as_ref()?.into(),
            text: source(finding)?,
            remedy: remedy(finding),
            is_dispute: false,
        })
    });
    changes.chain(misfits).chain(sources).collect()
}

fn change(change: &Change) -> String {
    let Change {
        game,
        quantity,
        last_before,
        first_after,
    } = change;
    format!(
        "{game} {quantity} changed between {last_before} and {first_after}: a patch, or a server's settings? The later rows decide."
    )
}

pub fn misfit(kind: &MisfitKind) -> String {
    match kind {
        MisfitKind::CurveIsOff { rival } => {
            format!("the curve is off, and the {rival} one fits these rows. Run `tamefit fit`.")
        }
        MisfitKind::CurveInDoubt { rival } => {
            format!(
                "these rows favour the {rival} curve, but don't yet settle it. `tamefit suggest` says what would."
            )
        }
        MisfitKind::FigureIsOff { owner, factor } => format!(
            "only {owner} is off, at {} times the prediction. Its figures may be stale or modded.",
            figures(*factor, 3)
        ),
        MisfitKind::FigureDisputed { owner, values } => {
            let values: Vec<String> = values
                .iter()
                .take(6)
                .map(|&value| figures(value, 4))
                .collect();
            format!(
                "rows disagree on {owner}'s own figure ({}), so none is used.",
                names::list(&values, "and")
            )
        }
    }
}

/// What is wrong with a source; `None` if nothing is.
pub fn source(finding: &SourceFinding) -> Option<String> {
    let factor = finding.factor.value;
    let times = format!("{} times the prediction", figures(factor, 3));
    let reads = match finding.quantity {
        Quantity::Torpor => format!("drains at {times}"),
        Quantity::Hunger => format!("has hunger at {times}"),
        Quantity::Time => format!("takes {times} to tame"),
        Quantity::Hits => format!("needs {times} in hits"),
        Quantity::Effectiveness if factor < 1.0 => {
            "has higher effectiveness than predicted".to_owned()
        }
        Quantity::Effectiveness => "has lower effectiveness than predicted".to_owned(),
    };
    let account = match finding.cause.as_ref()? {
        Cause::UnnotedRate { rate, value } => format!(
            "{reads}, which points to a server rate that its rows don't note: a {rate} of {} ({}).{}",
            number(*value, 4),
            setting(*rate),
            if finding.source.is_file { " If its rates are as stated, mark its rows rates_checked." } else { "" },
        ),
        Cause::OffThoughChecked => format!("{reads}, though its rates were checked. Does a mod change them? Measure other creatures there."),
        Cause::OffByNoRate => format!("{reads}, by a factor that no server rate gives. Were they hurt while down, or is the food wrong?"),
        Cause::OneReading { place: row, rate, value: Some(value) } => format!(
            "{reads}, in one reading ({}). That fits a {rate} of {}, or a slip. Another reading there would tell.",
            place(row),
            number(*value, 4)
        ),
        Cause::OneReading { place: row, .. } => format!("{reads}, in one reading ({}), which may be a slip.", place(row)),
        Cause::MisreadClock(cause) => format!("has times that are {}", misread_clock(*cause, finding.quantity)),
        Cause::TamedLevels => {
            "drains too slowly above level 150. Are those tamed creatures? Their level doesn't give their torpor, so give \
             max_torpor. If they are wild, the server lags or has an unnoted rate."
                .to_owned()
        }
        Cause::Lag => {
            let slowness = 100.0 * (1.0 - factor.min(factor.recip()));
            format!("runs about {}% slow, which looks like lag. Its rows count for less, and there is nothing to record.", number(slowness, 1))
        }
        Cause::Scatter { share } => format!(
            "has rows that disagree among themselves by about {}%, so they count for less. Check their levels and times.",
            number(100.0 * share, 1)
        ),
        Cause::TwoServers { factors: [near, far], places } => format!(
            "has rows at {} times the prediction, and others at {} ({}). Are they from two servers? Give each its own source.",
            figures(*near, 3),
            figures(*far, 3),
            places.iter().map(place).collect::<Vec<_>>().join(", ")
        ),
        Cause::FavoursCurve { rival } => format!("fits the {rival} curve. A server rate or a slip could also explain it, and more readings would tell."),
        Cause::TooFewToTell => format!("{reads}, but has too few long readings to say why."),
    };
    let since = finding
        .period
        .since
        .map(|day| format!(" since {day}"))
        .unwrap_or_default();
    let until = finding
        .period
        .until
        .map(|day| format!(" until {day}"))
        .unwrap_or_default();
    Some(format!(
        "In {}, {}{since}{until} {account}",
        finding.game,
        quoted(&finding.source.name)
    ))
}

/// The lines of `sources.toml` that record a source's unnoted rate.
pub fn remedy(finding: &SourceFinding) -> Option<String> {
    let Some(Cause::UnnotedRate { rate, value }) = finding.cause else {
        return None;
    };
    let mut entry = format!(
        "[[source]]\nname = {}\n",
        toml::Value::from(&*finding.source.name)
    );
    for (key, day) in [
        ("since", finding.period.since),
        ("until", finding.period.until),
    ] {
        if let Some(day) = day {
            let _ = writeln!(entry, "{key} = {day}");
        }
    }
    Some(format!("{entry}{} = {value}", rate.column()))
}

fn setting(rate: ServerRate) -> &'static str {
    match rate {
        ServerRate::TorporDrain => "WildDinoTorporDrainMultiplier",
        ServerRate::FoodDrain => "DinoCharacterFoodDrainMultiplier, or its Wild twin",
        ServerRate::TamingSpeed => "TamingSpeedMultiplier, or an event",
        ServerRate::PlayerDamage => "PlayerDamageMultiplier, or DinoResistanceMultiplier",
    }
}
