//! Knock-outs and damage in words.

use super::answer::heading;
use super::document::{Document, Table};
use super::format::{count, counts_beside, number, or_none, time_left, zones};
use super::{Style, explanation};
use crate::api::Response;
use crate::calculator::{Damage, Knockout, Note};

/// Hits by weapon, with the chance of death and the slowest pace that works.
pub fn knockout_document(response: &Response<Knockout>, style: Style) -> Document {
    let knockout = &response.result;
    let mut document = Document::default();
    document.heading(heading(
        &knockout.creature,
        knockout.level,
        knockout.game,
        &knockout.rates,
        &knockout.notes,
    ));
    style.lead(&mut document, &knockout.notes);
    document.table(hits_table(knockout, style.explain));

    let mut facts = vec![("Torpor", number(knockout.max_torpor, 0))];
    if let Some(best) = knockout.results.first() {
        let zones = zones(
            knockout
                .zones
                .iter()
                .map(|(zone, factor)| (zone.as_str(), *factor)),
        );
        facts.push((
            "Hits on",
            if zones.is_empty() {
                best.zone.clone()
            } else {
                format!("{} ({zones})", best.zone)
            },
        ));
        if style.explain {
            facts.extend(explanation::of_knockout(knockout, best));
        }
    }
    document.facts(facts);
    style.caveats(&mut document, &knockout.notes);
    style.constants(&mut document, &response.constants);
    document
}

fn hits_table(knockout: &Knockout, explain: bool) -> Table {
    let results = &knockout.results;
    let hits = if knockout.notes.contains(&Note::DrainIgnored) {
        "Fewest hits"
    } else {
        "Hits"
    };
    let weapons = counts_beside(results.iter().map(|result| {
        let doubt = if result.unconfirmed {
            " (unconfirmed)"
        } else {
            ""
        };
        (
            result.hits.map_or("never".to_owned(), count),
            format!("{}{doubt}", result.weapon_name),
        )
    }));
    let per_hit = |amount: f64| {
        if explain {
            number(amount, 1)
        } else {
            String::new()
        }
    };
    let mut table = Table::new(&[hits, ">Dies first", ">Slowest pace", ">Torpor", ">Damage"]);
    for (result, weapon) in results.iter().zip(weapons) {
        table.row([
            weapon,
            or_none(result.death_chance, chance),
            if result.is_out_of_reach() {
                "none works".to_owned()
            } else {
                or_none(result.slowest_interval, time_left)
            },
            per_hit(result.torpor_per_hit),
            per_hit(result.damage_per_hit),
        ]);
    }
    table
}

/// A chance that never rounds to certainty either way.
fn chance(chance: f64) -> String {
    match 100.0 * chance {
        percent if percent > 0.0 && percent < 0.1 => "<0.1%".to_owned(),
        percent if percent > 99.9 => ">99.9%".to_owned(),
        percent => format!(
            "{}%",
            number(percent, usize::from(!(1.0..=99.0).contains(&percent)))
        ),
    }
}

/// The damage of one hit, step by step.
pub fn damage_document(damage: &Damage, style: Style) -> Document {
    let mut document = Document::default();
    let dealer = match (&damage.attacker, damage.attack) {
        (Some(creature), Some(attack)) => format!(": {creature}, {attack}"),
        (Some(weapon), None) => format!(": {weapon}"),
        (None, _) => String::new(),
    };
    document.heading(format!(
        "{} damage per hit{dealer}",
        number(damage.damage, 2)
    ));
    let mut facts = Vec::new();
    facts.extend(
        damage
            .hits_to_kill
            .map(|hits| ("Hits to kill", count(hits))),
    );
    if damage.base != damage.damage {
        facts.push(("Base", number(damage.base, 2)));
    }
    if damage.armor_reduction > 0.0 {
        facts.push(("Before armor", number(damage.before_armor, 2)));
        facts.push((
            "Armor stops",
            format!("{}%", number(damage.armor_reduction, 1)),
        ));
    }
    let others: Vec<String> = damage
        .other_attacks
        .iter()
        .map(|(attack, damage)| format!("{attack} {}", number(*damage, 1)))
        .collect();
    if !others.is_empty() {
        facts.push(("Other attacks", others.join(", ")));
    }
    document.facts(facts);
    style.caveats(&mut document, &damage.notes);
    document
}
