//! A timer as the page shows it.

use serde_json::{Value, json};

use super::taming::meal;
use crate::api::Timer;
use crate::calculator::ObservedDrain;

/// The timer, with its meal and next doses in words, and the cells of the row that its last reading amounts to.
pub fn timer_json(timer: &Timer) -> Value {
    let starving = timer.plan.as_ref().and_then(|plan| {
        let not_enough = if plan.shortfall.is_some() {
            " (not enough)"
        } else {
            ""
        };
        Some(json!({"seconds": plan.remaining?.starve_seconds, "meal": meal(plan) + not_enough}))
    });
    let next_doses = timer.doses_left.and_then(|doses| {
        let (narcotic, dosing) = doses.iter().next()?;
        let (seconds, count) = dosing.batches().next()?;
        Some(json!({"seconds": seconds, "doses": format!("{count} {}", narcotic.name)}))
    });
    let mut shown = json!(timer);
    shown["starving"] = json!(starving);
    shown["next_doses"] = json!(next_doses);
    shown["measurement"] = json!(timer.evidence.map(torpor_row));
    shown
}

fn torpor_row(observed: ObservedDrain) -> Value {
    let ObservedDrain {
        start,
        end,
        added,
        seconds,
    } = observed;
    if added > 0.0 {
        let note = format!(
            "from a timer: {start:.1} to {end:.1} with {added:.1} dosed, over {seconds:.1} s of drain"
        );
        return json!({"rate": format!("{:.5}", observed.per_second()), "note": note});
    }
    json!({
        "torpor_start": format!("{start:.1}"),
        "torpor_end": format!("{end:.1}"),
        "seconds": format!("{seconds:.2}"),
        "note": "from a timer",
    })
}
