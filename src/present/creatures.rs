//! The game data in words.

use super::document::{Document, Table};
use super::format::{count, number, or_none, zones};
use crate::game::{Creature, Rules, names};

/// Both games have fewer; only large mods pass it.
const MOST_LISTED: usize = 500;

fn tamed_by(creature: &Creature) -> String {
    let methods: Vec<String> = creature
        .methods()
        .map(|method| method.to_string())
        .collect();
    match creature.rules {
        Rules::Never => "nothing".to_owned(),
        Rules::Own if creature.note.is_none() => "we don't know".to_owned(),
        Rules::Own => "its own way".to_owned(),
        Rules::Usual | Rules::Untimed => names::list(&methods, "or"),
    }
}

/// One line for each creature.
pub fn creatures_document(creatures: &[&Creature]) -> Document {
    let mut table = Table::new(&[
        "Creature",
        "Tamed by",
        ">Torpor",
        ">Drain",
        ">Hunger",
        "Best food",
    ]);
    for creature in creatures.iter().take(MOST_LISTED) {
        let best = creature.everyday_foods().reduce(|best, food| {
            if food.affinity > best.affinity {
                food
            } else {
                best
            }
        });
        table.row([
            creature.name.clone(),
            tamed_by(creature),
            number(creature.torpor, 1),
            or_none(creature.torpor_rate, |rate| number(rate, 4)),
            or_none(creature.food_rate, |rate| number(rate, 4)),
            or_none(best.filter(|_| creature.rules.is_fed()), |food| {
                food.name.clone()
            }),
        ]);
    }
    let mut document = Document::default();
    document.table(table);
    if creatures.len() > MOST_LISTED {
        let more = count((creatures.len() - MOST_LISTED) as u64);
        document.paragraph(format!(
            "There are {more} more. Give part of a name to find one."
        ));
    }
    document.notes(["Torpor and drain are at level 1; drain and hunger are per second."]);
    document
}

/// Everything that the game data says of one creature.
pub fn creature_document(creature: &Creature) -> Document {
    let mut document = Document::default();
    document.heading(&creature.name);
    let rate = |rate: Option<f64>, unit: &str| {
        rate.map_or("not in the game data".to_owned(), |rate| {
            format!("{} {unit}", number(rate, 4))
        })
    };
    let listed = |items: Vec<String>| (!items.is_empty()).then(|| items.join(", "));
    let facts = [
        ("Tamed by", Some(tamed_by(creature))),
        (
            "Torpor",
            Some(format!(
                "{} at level 1, and {}% of that per level",
                number(creature.torpor, 1),
                number(100.0 * creature.torpor_gain, 2)
            )),
        ),
        (
            "Drain",
            Some(rate(creature.torpor_rate, "a second at level 1")),
        ),
        ("Hunger", Some(rate(creature.food_rate, "a second"))),
        (
            "Affinity",
            Some(format!(
                "{} + {} per level",
                number(creature.affinity, 1),
                number(creature.affinity_per_level, 1)
            )),
        ),
        ("Ineffectiveness", Some(number(creature.ineffectiveness, 4))),
        (
            "Hit zones",
            Some(zones(creature.zones.iter())).filter(|zones| !zones.is_empty()),
        ),
        (
            "Attacks",
            listed(
                creature
                    .attacks()
                    .iter()
                    .map(|attack| format!("{} {}", attack.attack, attack.damage))
                    .collect(),
            ),
        ),
        (
            "Also called",
            listed(names::aliases(&creature.name).map(str::to_owned).collect()),
        ),
    ];
    document.facts(
        facts
            .into_iter()
            .filter_map(|(label, value)| Some((label, value?))),
    );
    let mut table = Table::new(&["Food", ">Food value", ">Affinity"]);
    for food in creature.everyday_foods() {
        table.row([
            format!(
                "{}{}",
                food.name,
                if food.assumed { " (assumed)" } else { "" }
            ),
            number(food.food_value, 3),
            number(food.affinity, 3),
        ]);
    }
    document.table(table);
    document.notes(
        creature
            .note
            .iter()
            .chain(&creature.doubt)
            .map(|note| format!("{note}.")),
    );
    document
}
