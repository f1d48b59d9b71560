//! Knock-outs and damage.

use serde_json::Value;

use crate::calculator::ask;
use crate::support::{assert_near, assert_says};

fn first_result(line: &str) -> Value {
    ask(&format!("knockout {line}"))["results"][0].clone()
}

#[test]
fn hit_zones_go_by_plain_names_and_by_game() {
    for (line, factor) in [
        ("rex 150 --zone head", 1.5),
        ("rex 150 --zone head --game ase", 1.0),
        ("carno 150 --zone head --game ase", 1.0),
        ("turtle 150 --zone shell", 0.2),
        ("turtle 150", 1.0),
        ("stego 150 --zone back", 0.7),
        ("trike 150 --zone head", 0.15),
        ("rex 150 --player-damage 2 --dino-resistance 1.5", 3.0),
    ] {
        assert_near(
            &first_result(&format!("{line} --weapon crossbow"))["damage_per_hit"],
            35.0 * factor,
            1e-9,
        );
    }
}

#[test]
fn drain_between_hits_costs_hits_or_wins() {
    // A level 1 Giganotosaurus has 10,000 torpor and loses 120 a second; a dart adds 221 and pauses that for 5.
    assert_eq!(
        first_result("giga 1 --weapon tranq-dart --interval 5")["hits"],
        46
    );
    assert_eq!(
        first_result("giga 1 --weapon tranq-dart --interval 6")["hits"],
        98
    );
    let never = first_result("giga 1 --weapon tranq-dart --interval 7");
    assert!(never["hits"].is_null());
    assert_says(&never["reason"], &["Never, at this pace"]);
    assert_near(&never["slowest_interval"], 5.0 + 221.0 / 120.0, 1e-9);
    // A sting's 45 torpor doesn't stack, so at half its ten seconds only half lands.
    assert_eq!(
        first_result("raptor 1 --weapon scorpion --interval 5")["hits"],
        7
    );
}

#[test]
fn the_chance_of_death_is_binomial() {
    // One bolt of 35 × 1.3 kills a level 3 Dodo unless a point went to its 40 health.
    let chance = |game| {
        first_result(&format!(
            "dodo 3 --weapon crossbow --weapon-damage 130 --game {game}"
        ))["death_chance"]
            .clone()
    };
    assert_near(&chance("ase"), (6.0_f64 / 7.0).powi(2), 1e-9);
    assert_near(&chance("asa"), (5.0_f64 / 6.0).powi(2), 1e-9);
    assert_eq!(first_result("dodo 3 --weapon fists")["death_chance"], 0.0);
}

#[test]
fn damage_multiplies_stats_and_buffs_and_armor_divides() {
    let hit =
        ask("damage 62 --melee-damage 400 --mate-boost --imprint 100 --armor 25 --health 1000");
    assert_near(&hit["damage"], 214.88, 0.005);
    assert_eq!(
        (&hit["armor_reduction"], &hit["hits_to_kill"]),
        (&50.0.into(), &5.into())
    );
    assert_near(
        &ask("damage rex --weapon-damage 300 --courage --armor 100 --armor-coefficient 1")["damage"],
        62.0 * 1.25 / 2.0,
        1e-9,
    );
    assert_near(
        &ask("damage crossbow --melee-damage 300 --mate-boost")["damage"],
        35.0,
        1e-9,
    );
}

#[test]
fn weapons_go_by_the_games_names_and_the_short_ones() {
    for (typed, weapons) in [
        ("Tranquilizer Dart", &["tranq-dart"][..]),
        ("Longneck Rifle", &["tranq-dart"]),
        ("tranq-dart", &["tranq-dart"]),
        ("Harpoon Launcher", &["spear-bolt"]),
        ("Tranq Arrow", &["crossbow", "compound-bow", "bow"]),
    ] {
        let results = ask(&format!("knockout rex 150 --weapon \"{typed}\""))["results"].clone();
        let found: Vec<&Value> = results
            .as_array()
            .unwrap()
            .iter()
            .map(|result| &result["weapon"])
            .collect();
        assert_eq!(found, weapons);
    }
    assert_eq!(
        first_result("rex 150 --weapon spear-bolt")["weapon_name"],
        "Tranq Spear Bolt"
    );
}
