//! Taming plans in words.

use super::document::{Document, Table};
use super::format::{count, duration, number, or_none};
use crate::calculator::{PerNarcotic, Plan, Range, Tame};
use crate::game::{Method, Rates, names};

/// A table shows at most so many foods; creatures that eat eggs take a hundred kinds.
const MOST_FOODS: usize = 30;

/// The plans, with the creature's torpor and the notes.
pub fn tame_document(tame: &Tame) -> Document {
    let mut document = Document::default();
    document.heading(format!(
        "{}, level {} ({}{})",
        tame.creature,
        tame.level,
        tame.game,
        rates_in_force(&tame.rates)
    ));
    if tame
        .plans
        .first()
        .is_none_or(|plan| plan.method == Method::Knockout)
    {
        document.facts(torpor_facts(tame));
    }
    if let [plan] = &tame.plans[..] {
        if let Some(short) = &plan.shortfall {
            let (affinity, more) = (number(short.affinity, 0), count(short.count));
            document.alert(format!(
                "This meal falls short by {affinity} affinity, {}% of the bar: {more} more {} would finish it.",
                number(short.percent, 1),
                short.food
            ));
        }
        document.facts(plan_facts(plan));
    } else {
        let by_method: Vec<&[Plan]> = tame.plans.chunk_by(|a, b| a.method == b.method).collect();
        for plans in &by_method {
            if by_method.len() > 1 || plans[0].method == Method::Passive {
                document.paragraph(if plans[0].method == Method::Passive {
                    "By hand, while awake:"
                } else {
                    "Knocked out:"
                });
            }
            document.table(plans_table(plans));
        }
    }
    let unlisted = tame
        .plans
        .len()
        .checked_sub(MOST_FOODS + 1)
        .map(|more| format!("{} more foods are left out; name one to see it.", more + 1));
    document.notes(tame.notes.iter().map(ToString::to_string).chain(unlisted));
    document
}

/// The rates that aren't the official ones, each after a comma.
pub(crate) fn rates_in_force(rates: &Rates) -> String {
    let all = [
        ("taming speed", rates.taming_speed),
        ("food drain", rates.food_drain),
        ("torpor drain", rates.torpor_drain),
        ("passive interval", rates.passive_interval),
        ("player damage", rates.player_damage),
        ("dino resistance", rates.dino_resistance),
    ];
    all.iter()
        .filter(|(_, rate)| rate.get() != 1.0)
        .map(|(name, rate)| format!(", {name} ×{}", number(rate.get(), 6)))
        .collect()
}

fn range(range: Range) -> String {
    let (low, high) = (duration(range.low), duration(range.high));
    if low == high {
        low
    } else {
        format!("{low} to {high}")
    }
}

fn doses(doses: PerNarcotic<u64>) -> String {
    let each: Vec<String> = doses
        .iter()
        .map(|(narcotic, doses)| format!("{} {}", count(doses), narcotic.name))
        .collect();
    if doses.0 == [0; 4] {
        "none".to_owned()
    } else {
        names::list(&each, "or")
    }
}

fn torpor_facts(tame: &Tame) -> Vec<(&'static str, String)> {
    let drain = tame
        .torpor_drain
        .map(|drain| format!(", losing {drain:.4} a second"))
        .unwrap_or_default();
    let spread = tame
        .wake_range
        .filter(|range| range.high - range.low >= 1.0)
        .map(|spread| format!(" (likely range {})", range(spread)));
    let pace = tame.dose_interval.map(|intervals| {
        let each: Vec<String> = intervals
            .iter()
            .map(|(narcotic, wait)| format!("{} every {}", narcotic.name, duration(wait)))
            .collect();
        names::list(&each, "or")
    });
    let facts = [
        (
            "Torpor",
            Some(format!("{}{drain}", number(tame.max_torpor, 1))),
        ),
        (
            "Wakes in",
            tame.wake_seconds
                .map(|seconds| duration(seconds) + &spread.unwrap_or_default()),
        ),
        ("To top up", tame.top_up.map(doses)),
        ("To hold it", pace),
    ];
    facts
        .into_iter()
        .filter_map(|(label, value)| Some((label, value?)))
        .collect()
}

fn plan_facts(plan: &Plan) -> Vec<(&'static str, String)> {
    let foods = plan.foods.iter().filter(|food| food.count + food.spare > 0);
    let eaten = foods.clone().map(|food| {
        let spare = if food.spare > 0 {
            format!(" ({} to spare)", count(food.spare))
        } else {
            String::new()
        };
        format!("{} {}{spare}", count(food.count), food.name)
    });
    let knocked_out = plan.method == Method::Knockout;
    let least = if knocked_out { "" } else { "at least " };
    let mut waits: Vec<String> = foods
        .filter_map(|food| food.feed_interval)
        .map(|wait| format!("{}s", number(wait, 2)))
        .collect();
    waits.dedup();
    let facts = [
        (
            if knocked_out { "Food" } else { "By hand" },
            Some(names::list(&eaten.collect::<Vec<_>>(), "and")),
        ),
        (
            "Time",
            plan.seconds.map(|seconds| {
                format!(
                    "{least}{}, a feed every {}",
                    duration(seconds),
                    waits.join(", then ")
                )
            }),
        ),
        ("First wait", plan.first_wait.map(range)),
        (
            "Effectiveness",
            Some(format!(
                "{:.1}%, for {} bonus levels",
                plan.effectiveness, plan.bonus_levels
            )),
        ),
        (
            "Narcotics",
            plan.narcotics.filter(|_| knocked_out).map(doses),
        ),
        (
            "To be safe",
            plan.narcotics_safe
                .filter(|_| plan.narcotics_safe != plan.narcotics)
                .map(doses),
        ),
        (
            "To starve tame",
            knocked_out.then(|| {
                format!(
                    "let it lose {} food, or all it has",
                    number(plan.food_restored.ceil(), 0)
                )
            }),
        ),
        (
            "Starved in",
            plan.remaining.map(|left| duration(left.starve_seconds)),
        ),
        (
            "Time left",
            plan.remaining.map(|left| duration(left.seconds)),
        ),
        (
            "Doses left",
            plan.remaining.and_then(|left| left.narcotics).map(doses),
        ),
    ];
    facts
        .into_iter()
        .filter_map(|(label, value)| Some((label, value?)))
        .collect()
}

fn plans_table(plans: &[Plan]) -> Table {
    let by_hand = plans[0].method == Method::Passive;
    let time = if by_hand { ">Least time" } else { ">Time" };
    let mut table = Table::new(&[
        "Food",
        ">Count",
        time,
        ">Every",
        ">First wait",
        ">Effect.",
        ">Levels",
        ">Narcotics",
        ">Safe",
        ">Starved in",
        ">Time left",
    ]);
    let unsure = plans
        .iter()
        .any(|plan| plan.narcotics_safe != plan.narcotics);
    let narcotics =
        |doses: Option<PerNarcotic<u64>>| or_none(doses, |doses| count(doses.narcotic()));
    for (rank, plan) in plans.iter().take(MOST_FOODS).enumerate() {
        table.marked_row(
            rank == 0,
            [
                plan.foods[0].name.clone(),
                count(plan.foods[0].count),
                plan.seconds.map(duration).unwrap_or_default(),
                plan.feed_interval
                    .filter(|_| by_hand)
                    .map(duration)
                    .unwrap_or_default(),
                plan.first_wait.map(range).unwrap_or_default(),
                format!("{:.1}%", plan.effectiveness),
                format!("+{}", plan.bonus_levels),
                if by_hand {
                    String::new()
                } else {
                    narcotics(plan.narcotics)
                },
                if unsure {
                    narcotics(plan.narcotics_safe)
                } else {
                    String::new()
                },
                plan.remaining
                    .map(|left| duration(left.starve_seconds))
                    .unwrap_or_default(),
                plan.remaining
                    .map(|left| duration(left.seconds))
                    .unwrap_or_default(),
            ],
        );
    }
    table
}
