//! Knock-outs and damage in words.

use super::document::{Document, Table};
use super::format::{count, duration, number, or_none};
use super::taming::rates_in_force;
use crate::calculator::{Damage, Hits, Knockout, Note};
use crate::game::Rates;

/// No weapon can be swung or fired more often than this, in seconds.
const FASTEST_PACE: f64 = 0.25;

/// Hits by weapon, with the chance of death and the slowest pace that works.
pub fn knockout_document(knockout: &Knockout, rates: &Rates) -> Document {
    let mut document = Document::default();
    document.heading(format!(
        "{}, level {} ({}{})",
        knockout.creature,
        knockout.level,
        knockout.game,
        rates_in_force(rates)
    ));
    let (unusual, notes): (Vec<&Note>, Vec<&Note>) = knockout
        .notes
        .iter()
        .partition(|note| matches!(note, Note::Unusual(_) | Note::TamedAwake));
    unusual
        .iter()
        .for_each(|note| document.alert(note.to_string()));
    let drain = knockout
        .torpor_drain
        .map(|drain| format!(", losing {drain:.4} a second"))
        .unwrap_or_default();
    let zones: Vec<String> = knockout
        .zones
        .iter()
        .map(|(zone, factor)| format!("{zone} ×{factor}"))
        .collect();
    let facts = [
        Some((
            "Torpor",
            format!("{}{drain}", number(knockout.max_torpor, 1)),
        )),
        knockout
            .results
            .first()
            .map(|result| ("Hits on", result.zone.clone())),
        (!zones.is_empty()).then(|| ("Zones", zones.join(", "))),
    ];
    document.facts(facts.into_iter().flatten());

    let too_fast = |result: &Hits| {
        result
            .slowest_interval
            .is_some_and(|seconds| seconds < FASTEST_PACE)
    };
    let mut table = Table::new(&[
        "Weapon",
        ">Hits",
        ">Torpor",
        ">Damage",
        ">Dies first",
        ">Slowest pace",
    ]);
    for result in &knockout.results {
        table.row([
            result.weapon.to_owned(),
            result.hits.map_or("never".to_owned(), count),
            number(result.torpor_per_hit, 1),
            number(result.damage_per_hit, 1),
            or_none(result.death_chance, chance),
            or_none(result.slowest_interval, |seconds| {
                duration(seconds) + if too_fast(result) { " !" } else { "" }
            }),
        ]);
    }
    document.table(table);
    let never = knockout
        .results
        .iter()
        .any(|result| result.hits.is_none())
        .then(|| Note::NeverAtThisPace.to_string());
    let unreachable = knockout
        .results
        .iter()
        .any(too_fast)
        .then(|| "! Nobody hits that fast: alone, that weapon never drops it.".to_owned());
    document.notes(
        never
            .into_iter()
            .chain(unreachable)
            .chain(notes.into_iter().map(Note::to_string)),
    );
    document
}

/// A chance that never rounds to certainty either way.
fn chance(chance: f64) -> String {
    match 100.0 * chance {
        percent if percent > 0.0 && percent < 0.1 => "<0.1%".to_owned(),
        percent if percent > 99.9 && percent < 100.0 => ">99.9%".to_owned(),
        percent => format!("{}%", number(percent, 1)),
    }
}

/// The damage of one hit, step by step.
pub fn damage_document(damage: &Damage) -> Document {
    let mut document = Document::default();
    document.heading(format!("{:.2} damage per hit", damage.damage));
    let others: Vec<String> = damage
        .other_attacks
        .iter()
        .map(|(attack, damage)| format!("{attack} {}", number(*damage, 2)))
        .collect();
    let facts = [
        damage.attack.map(|attack| ("Attack", attack.to_owned())),
        Some(("Base", number(damage.base, 2))),
        Some(("With stats and buffs", number(damage.before_armor, 2))),
        Some((
            "Armor stops",
            format!("{}%", number(damage.armor_reduction, 1)),
        )),
        damage
            .hits_to_kill
            .map(|hits| ("Hits to kill", count(hits))),
        (!others.is_empty()).then(|| ("Other attacks", others.join(", "))),
    ];
    document.facts(facts.into_iter().flatten());
    document.notes(&damage.notes);
    document
}
