//! The arithmetic behind an answer.

use super::format::{count, duration, number};
use crate::calculator::{Hits, Knockout, Plan, Tame};
use crate::game::{Method, Rates, names};

type Facts = Vec<(&'static str, String)>;

/// For the best plan.
pub(super) fn of_tame(tame: &Tame) -> Facts {
    let mut facts = tame
        .plans
        .first()
        .map_or(Vec::new(), |plan| of_plan(plan, &tame.rates));
    if !tame.is_knocked_out {
        return facts;
    }
    if let Some((drain, seconds)) = tame.torpor_drain.zip(tame.wake_seconds) {
        let torpor = number(tame.torpor.unwrap_or(tame.max_torpor), 1);
        facts.push((
            "Sleep",
            format!(
                "{torpor} torpor ÷ {drain:.4} a second = {}",
                duration(seconds)
            ),
        ));
    }
    if let Some(range) = tame
        .wake_range
        .filter(|range| range.high - range.low >= 1.0)
    {
        let what = if tame.rival.is_some() {
            "Rival curves"
        } else {
            "95% interval"
        };
        facts.push((
            what,
            format!("{} to {}", duration(range.low), duration(range.high)),
        ));
    }
    if let Some(intervals) = tame.dose_interval {
        let each: Vec<String> = intervals
            .iter()
            .map(|(narcotic, wait)| format!("{} every {}", narcotic.name, duration(wait)))
            .collect();
        facts.push(("To hold it", names::list(&each, "or")));
    }
    if let Some(doses) = tame.top_up {
        facts.push(("To top up", super::taming::doses(doses)));
    }
    facts
}

fn of_plan(plan: &Plan, rates: &Rates) -> Facts {
    let mut facts = vec![(
        "Affinity",
        format!(
            "{} is needed. A feed's includes the game's hidden ×{} and the server's ×{}",
            number(plan.affinity_needed, 1),
            rates.hidden_multiplier,
            rates.taming_speed
        ),
    )];
    for food in plan.foods.iter().filter(|food| food.feeds > 0) {
        let pace = food
            .feed_interval
            .map(|seconds| format!(", one every {}", duration(seconds)))
            .unwrap_or_default();
        let (affinity, restores) = (number(food.affinity, 1), number(food.food_value, 3));
        facts.push((
            "Feeds",
            format!(
                "{} of {}, each {affinity} affinity and {restores} food{pace}",
                count(food.feeds),
                food.name
            ),
        ));
    }
    if let Some(seconds) = plan.seconds {
        let whose = if plan.method == Method::Passive {
            ", for a median food stat"
        } else {
            ""
        };
        facts.push(("Exact time", duration(seconds) + whose));
    }
    facts.push((
        "Bonus levels",
        format!(
            "level × {}% ÷ 2, rounded down",
            number(plan.effectiveness, 3)
        ),
    ));
    if plan.dosing.is_some() {
        facts.push((
            "Doses",
            "(drain × time − torpor) ÷ (a dose's torpor + drain × its seconds), rounded up"
                .to_owned(),
        ));
    }
    facts
}

/// For the weapon with the fewest hits.
pub(super) fn of_knockout(knockout: &Knockout, best: &Hits) -> Facts {
    let (max_torpor, per_hit) = (
        number(knockout.max_torpor, 1),
        number(best.torpor_per_hit, 1),
    );
    let mut facts = vec![(
        "Hits",
        format!(
            "{max_torpor} torpor ÷ {per_hit} a hit, rounded up, with more for any drain between them"
        ),
    )];
    facts.extend(knockout.torpor_drain.map(|drain| {
        (
            "Drain",
            format!("{drain:.4} a second, but not while delayed torpor acts"),
        )
    }));
    facts.push((
        "Dies first",
        "the chance that so few wild points went to health that the hits take it all".to_owned(),
    ));
    facts.push((
        "Slowest pace",
        "the time between hits at which drain cancels them".to_owned(),
    ));
    facts
}
