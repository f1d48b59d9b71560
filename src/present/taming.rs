//! Taming plans in words: a table of foods, or one meal in full.

use super::answer::heading;
use super::document::{Document, Table};
use super::format::{
    capitalised, count, counts_beside, number, or_none, time_left, time_needed, time_range,
};
use super::{Style, explanation};
use crate::api::Response;
use crate::calculator::{Eaten, PerNarcotic, Plan, Shortfall, Tame, bonus_levels};
use crate::game::{Level, Method, names};

/// A table shows at most so many foods; creatures that eat eggs take a hundred kinds.
const MOST_FOODS: usize = 30;

/// How it is tamed, the plans, and its torpor.
pub fn tame_document(response: &Response<Tame>, style: Style) -> Document {
    let tame = &response.result;
    let mut document = Document::default();
    let elixir = if tame.elixir {
        ", with Sanguine Elixir"
    } else {
        ""
    };
    document.heading(
        heading(
            &tame.creature,
            tame.level,
            tame.game,
            &tame.rates,
            &tame.notes,
        ) + elixir,
    );
    style.lead(&mut document, &tame.notes);

    let by_method: Vec<&[Plan]> = tame.plans.chunk_by(|a, b| a.method == b.method).collect();
    for plans in &by_method {
        let labels = [
            method_label(tame, &plans[0], by_method.len() > 1),
            plans[0].assumed.then(|| "assumed figures".to_owned()),
        ];
        let labels: Vec<String> = labels.into_iter().flatten().collect();
        if !labels.is_empty() {
            document.paragraph(capitalised(&labels.join(", on ")) + ":");
        }
        match plans {
            [plan] => one_plan(&mut document, plan, tame.level),
            _ => several_plans(&mut document, plans, tame.level),
        }
    }
    if tame.is_knocked_out {
        document.facts(torpor_facts(tame));
    }
    if style.explain {
        document.facts(explanation::of_tame(tame));
    }
    style.caveats(&mut document, &tame.notes);
    style.constants(&mut document, &response.constants);
    document
}

fn method_label(tame: &Tame, plan: &Plan, has_both: bool) -> Option<String> {
    match (plan.method, tame.least_player_level) {
        (Method::Knockout, _) => has_both.then(|| "knocked out".to_owned()),
        (Method::Passive, Some(level @ 2..)) => {
            Some(format!("while awake, by a player of level {level} or more"))
        }
        (Method::Passive, _) => Some("while awake".to_owned()),
    }
}

/// Such as "5 Raw Prime Meat and 115 Raw Meat".
pub(super) fn meal(plan: &Plan) -> String {
    let offered = plan.foods.iter().filter(|food| food.count + food.spare > 0);
    let portions: Vec<String> = offered
        .map(|food| format!("{} {}", count(food.count), food_name(food)))
        .collect();
    names::list(&portions, "and")
}

fn food_name(food: &Eaten) -> String {
    let mut remarks = Vec::new();
    if food.count > food.feeds {
        remarks.push(format!("{} a feed", count(food.count / food.feeds)));
    }
    if food.spare > 0 {
        remarks.push(format!("{} to spare", count(food.spare)));
    }
    if remarks.is_empty() {
        food.name.clone()
    } else {
        format!("{} ({})", food.name, remarks.join(", "))
    }
}

/// To a tenth, rounded the way that agrees with the bonus levels: 99.97% at level 90 isn't "100.0%".
fn effectiveness(plan: &Plan, level: Level) -> String {
    let tenths = plan.effectiveness * 10.0;
    let mut roundings = [tenths.round(), tenths.floor(), tenths.ceil()].into_iter();
    let agreeing = roundings.find(|tenths| bonus_levels(level, tenths / 10.0) == plan.bonus_levels);
    format!("{:.1}%", agreeing.unwrap_or(tenths) / 10.0)
}

fn time(plan: &Plan) -> Option<String> {
    plan.seconds_range
        .map(time_range)
        .or(plan.seconds.map(time_needed))
}

pub(super) fn doses(doses: PerNarcotic<u64>) -> String {
    if doses.0 == [0; 4] {
        return "none".to_owned();
    }
    let each: Vec<String> = doses
        .iter()
        .map(|(narcotic, doses)| format!("{} {}", count(doses), narcotic.name))
        .collect();
    names::list(&each, "or")
}

fn one_plan(document: &mut Document, plan: &Plan, level: Level) {
    if let Some(short) = &plan.shortfall {
        document.alert(shortfall(plan, short));
        return;
    }
    let mut facts = vec![("Food", meal(plan))];
    facts.extend(time(plan).map(|time| ("Time", time)));
    match plan.method {
        Method::Knockout => facts.extend(narcotic_facts(plan)),
        Method::Passive => facts.extend(waits(plan).map(|waits| ("Waits", waits))),
    }
    facts.push((
        "Effectiveness",
        format!(
            "{}, for {} bonus levels",
            effectiveness(plan, level),
            plan.bonus_levels
        ),
    ));
    facts.extend(starving(plan).map(|starving| ("To starve tame", starving)));
    document.facts(facts);
}

fn shortfall(plan: &Plan, short: &Shortfall) -> String {
    format!(
        "{} won't tame it: {}% of the bar is left, which takes {} more {}.",
        meal(plan),
        number((short.percent * 10.0).ceil() / 10.0, 1),
        count(short.count),
        short.food
    )
}

fn narcotic_facts(plan: &Plan) -> Vec<(&'static str, String)> {
    let mut facts = Vec::new();
    facts.extend(plan.narcotics.map(|least| ("Narcotics", doses(least))));
    if plan.narcotics_safe != plan.narcotics {
        facts.extend(plan.narcotics_safe.map(|safe| ("To be safe", doses(safe))));
    }
    let Some((narcotic, dosing)) = plan
        .dosing
        .and_then(|dosing| dosing.iter().next())
        .filter(|(_, dosing)| dosing.count > 0)
    else {
        return facts;
    };
    let first = if dosing.first_seconds < 1.0 {
        "now".to_owned()
    } else {
        format!("within {}", time_left(dosing.first_seconds))
    };
    let mut when = format!("{} {} {first}", count(dosing.first_batch), narcotic.name);
    let (rest, at_torpor) = (
        dosing.count - dosing.first_batch,
        number(dosing.at_torpor.ceil(), 0),
    );
    if rest > dosing.batch {
        when += &format!(
            ", then {} each time its torpor falls to {at_torpor}",
            count(dosing.batch)
        );
    } else if rest > 0 {
        when += &format!(
            ", then {} when its torpor falls to {at_torpor}",
            count(rest)
        );
    }
    facts.push(("Give", when));
    facts
}

fn waits(plan: &Plan) -> Option<String> {
    let first = time_range(plan.first_wait?);
    let eaten = plan.foods.iter().filter(|food| food.feeds > 0);
    let mut later: Vec<String> = eaten
        .clone()
        .filter_map(|food| food.feed_interval)
        .map(time_needed)
        .collect();
    later.dedup();
    Some(match eaten.map(|food| food.feeds).sum::<u64>() {
        ..=2 => format!("{first} after the first feed"),
        _ => format!(
            "{first} after the first feed, then {} after each",
            names::list(&later, "or")
        ),
    })
}

fn starving(plan: &Plan) -> Option<String> {
    let remaining = plan.remaining?;
    let food = number(plan.food_restored.ceil(), 0);
    Some(if remaining.starve_seconds < 1.0 {
        "feed it now".to_owned()
    } else if remaining.starve_seconds < remaining.seconds {
        format!(
            "feed it within {}, before its food runs out, and keep it down",
            time_left(remaining.starve_seconds)
        )
    } else {
        format!(
            "feed it in {}, when it has lost {food} food",
            time_needed(remaining.starve_seconds)
        )
    })
}

fn several_plans(document: &mut Document, plans: &[Plan], level: Level) {
    let shown = &plans[..plans.len().min(MOST_FOODS)];
    let by_hand = shown[0].method == Method::Passive;
    let is_unsure = shown
        .iter()
        .any(|plan| plan.narcotics_safe != plan.narcotics);
    let foods = counts_beside(
        shown
            .iter()
            .map(|plan| (count(plan.foods[0].count), food_name(&plan.foods[0]))),
    );
    let narcotics =
        |doses: Option<PerNarcotic<u64>>| or_none(doses, |doses| count(doses.narcotic()));
    let only_if = |shown: bool, cell: String| if shown { cell } else { String::new() };
    let mut table = Table::new(&[
        "Food",
        ">Time",
        ">Every",
        ">Narcotics",
        ">To be safe",
        ">Effectiveness",
        ">Levels",
    ]);
    for (rank, (plan, food)) in shown.iter().zip(foods).enumerate() {
        table.marked_row(
            rank == 0,
            [
                food,
                time(plan).unwrap_or_default(),
                only_if(
                    by_hand,
                    plan.feed_interval.map(time_needed).unwrap_or_default(),
                ),
                only_if(
                    !by_hand && plan.narcotics.is_some(),
                    narcotics(plan.narcotics),
                ),
                only_if(is_unsure, narcotics(plan.narcotics_safe)),
                effectiveness(plan, level),
                format!("+{}", plan.bonus_levels),
            ],
        );
    }
    document.table(table);
    if let Some(first_wait) = shown[0].first_wait {
        document.facts([(
            "First wait",
            format!("{}, which the times include", time_range(first_wait)),
        )]);
    }
    if plans.len() > shown.len() {
        document.paragraph(format!(
            "It takes {} more foods; name one to see its plan.",
            plans.len() - shown.len()
        ));
    }
}

fn torpor_facts(tame: &Tame) -> Vec<(&'static str, String)> {
    let max = number(tame.max_torpor, 0);
    let torpor = tame.torpor.map_or(max.clone(), |torpor| {
        format!("{} of {max}", number(torpor, 0))
    });
    let earliest = tame
        .wake_range
        .filter(|_| tame.rival.is_none())
        .map(|range| time_left(range.low));
    let wakes = match (tame.wake_seconds.map(time_left), earliest) {
        (Some(likely), Some(earliest)) if likely != earliest => {
            format!(", and it wakes in {likely} (at the earliest {earliest})")
        }
        (Some(likely), _) => format!(", and it wakes in {likely}"),
        (None, _) if tame.torpor_drain.is_some() => ", and it never wakes".to_owned(),
        (None, _) => String::new(),
    };
    vec![("Torpor", torpor + &wakes)]
}
