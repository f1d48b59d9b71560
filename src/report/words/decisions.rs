//! Why a curve is the one in use.

use crate::fit::policy::{CLEAR_LEAD, FEWEST_READINGS};
use crate::fit::{Decision, Quantity, QuantityFit, Unfitted, Verdict};
use crate::model::Evidence;
use crate::present::format::counted;

/// Why the standing curve stays, or doesn't.
pub fn decision(fit: &QuantityFit) -> String {
    let standing = fit.standing;
    let (kind, place) = match fit.quantity {
        Quantity::Torpor => ("torpor", "level"),
        _ => ("feeding", "amount of feeding"),
    };
    let why = match fit.decision {
        Decision::Replaced { rival, lead } if rival == standing => {
            return format!(
                "The {rival} curve gets new parameters, which fit these rows far better (a lead of {lead:.1} in score)."
            );
        }
        Decision::Replaced { rival, lead } => {
            return format!(
                "The {rival} curve replaces {standing}: it fits far better (a lead of {lead:.1} in score), and no server rate or slip explains that."
            );
        }
        Decision::NoRows => format!("there are no {kind} rows for {}", fit.game),
        Decision::TooFew { readings } => {
            format!(
                "it takes {FEWEST_READINGS} independent readings to test a curve, and the rows hold {readings}"
            )
        }
        Decision::OnePlace => {
            format!("the rows are all at one {place}, and a curve needs rows at another")
        }
        Decision::NoRival => "the rows don't determine any other".to_owned(),
        Decision::NoClearLead { rival, lead } if lead > 0.0 => {
            format!(
                "the best other fit, {rival}, leads by {lead:.1} in score, and it takes {CLEAR_LEAD}"
            )
        }
        Decision::NoClearLead { .. } => "nothing fits better".to_owned(),
        Decision::SamePredictions { rival } => {
            format!("{rival} scores higher, but predicts the same")
        }
        Decision::TwoServers { rival } => {
            format!("two servers in one source explain the rows as well as {rival} does")
        }
        Decision::OnlyScale { rival } => {
            format!("an unnoted server rate or lag explains the rows as well as {rival} does")
        }
        Decision::RowsDisagree => {
            "the rows disagree among themselves, and no curve explains them".to_owned()
        }
        Decision::ScaleUnproven { rival } => {
            format!("{rival} fits better, but its scale could be one server's unnoted rate")
        }
        Decision::OneRun { rival } => {
            format!("{rival} fits better, but only by one reading, which could be a slip")
        }
    };
    format!("The {standing} curve stays: {why}.")
}

/// How players' readings stand with the save rows.
pub fn verdict(verdict: Verdict) -> String {
    let (Verdict::Confirmed {
        readings,
        save_curve,
    }
    | Verdict::Conflict {
        readings,
        save_curve,
    }
    | Verdict::Unsettled {
        readings,
        save_curve,
    }) = verdict;
    let (readings, curve) = (
        counted(readings, "reading"),
        format!("the save files' curve ({save_curve})"),
    );
    match verdict {
        Verdict::Confirmed { .. } => {
            format!("Confirmed: {readings} by players agree with {curve}.")
        }
        Verdict::Conflict { .. } => format!(
            "Conflict: {readings} by players contradict {curve}. They measure what the calculator predicts, so they decide."
        ),
        Verdict::Unsettled { .. } => {
            format!("So far, {readings} by players can't settle whether {curve} holds in play.")
        }
    }
}

/// How sure a curve is, to follow its name.
pub fn basis(evidence: Evidence) -> &'static str {
    match evidence {
        Evidence::None => "which too few rows test",
        Evidence::Save => "which save files support and players have yet to confirm",
        Evidence::Player => "which players' readings support",
        Evidence::Confirmed => "which save files and players' readings both support",
        Evidence::Conflict => "which players' readings support against the save files",
    }
}

/// Why a model lacks a figure.
pub fn lack(lack: Unfitted) -> String {
    match lack {
        Unfitted::NoRows => "there are no rows".to_owned(),
        Unfitted::Unsolved(error) => format!("not fitted: {error}"),
        Unfitted::NoneToHoldOut => "too few rows to hold any out".to_owned(),
    }
}
