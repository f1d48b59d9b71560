//! The calculator beside measurements, and the patterns in its errors.

use crate::simulated::{Player, SPECIES, pool, published};
use crate::support::{Folder, assert_near, assert_says};

fn patterns(table: &str) -> String {
    Folder::with_rows(table).json("check")["patterns"].to_string()
}

#[test]
fn the_real_ase_tames_are_predicted_and_fitted_rows_are_marked() {
    let folder = Folder::started();
    let check = folder.json("check");
    let rows = check["rows"].as_array().unwrap();
    let tames: Vec<_> = rows
        .iter()
        .filter(|row| row["game"] == "ase" && row["quantity"] == "effectiveness")
        .collect();
    assert_near(&tames[0]["predicted"], 86.49, 0.005);
    assert_near(&tames[1]["predicted"], 96.97, 0.005);
    folder.ok("log torpor rex 150 --rate 3");
    assert_says(
        folder.ok("check"),
        &[
            "fitted on 12 rows here (measurements/torpor.csv:2-13)",
            "held out",
        ],
    );
}

#[test]
fn every_quantity_of_a_row_is_checked() {
    let folder = Folder::with_rows(
        "game,creature,level,food,count,effectiveness,finished,bonus_levels,seconds,narcotics\n\
            ase,Rex,150,meat,125,56,yes,42,15000,370",
    );
    folder.write(
        "measurements/hunger.csv",
        "creature,level,food_start,food_end,seconds,food_drain\nRex,150,3000,2900,120,2",
    );
    folder.write(
        "measurements/hits.csv",
        "creature,level,weapon,hits,zone\nRex,150,crossbow,70,head",
    );
    let check = folder.json("check");
    for (quantity, predicted) in [
        ("hunger", 0.8333),
        ("effectiveness", 56.14),
        ("count", 130.0),
        ("bonus_levels", 42.0),
        ("time", 15000.0),
        ("narcotics", 369.0),
        ("hits", 66.0),
    ] {
        assert_near(
            &check["rows"]
                .as_array()
                .unwrap()
                .iter()
                .find(|row| row["quantity"] == quantity)
                .unwrap()["predicted"],
            predicted,
            0.01,
        );
    }
    let count = check["summary"]
        .as_array()
        .unwrap()
        .iter()
        .find(|row| row["quantity"] == "count")
        .unwrap();
    assert_eq!(
        (&count["bias"], &count["rmse_percent"]),
        (&5.0.into(), &4.0.into())
    );
}

/// cadon/ARKStatsExtractor issue 652.
#[test]
fn an_event_tame_is_explained_by_a_taming_speed_of_two() {
    let folder = Folder::started();
    folder.ok(
        "log feeding sabertooth 150 --game ase --food kibble --effectiveness 98.6 --bonus-levels 73 --date 2018-03-26",
    );
    assert_says(
        folder.ok("check"),
        &[
            "95.2%",
            "(measurements/logged-feeding.csv:2). That fits a taming speed of 2",
        ],
    );
    assert_eq!(
        [
            folder.run("check --max-error 2").status,
            folder.run("check --max-error 5").status
        ],
        [1, 0]
    );
    assert_eq!(folder.json("fit")["fits"][3]["adopted"], "published");
}

#[test]
fn drain_patterns_name_the_server_the_creature_or_the_curve() {
    let mut player = Player::new(1);
    assert_says(
        patterns(&player.torpor_table(30, |level| 1.5 * pool(level))),
        &["a torpor drain of 1.5 (WildDinoTorporDrainMultiplier)"],
    );
    let mut species = SPECIES;
    species[3].2 *= 1.2;
    assert_says(
        patterns(&player.torpor_table_of(&species, 30, pool)),
        &["only Rex is off", "1.20 times"],
    );
    assert_says(
        patterns(&player.torpor_table(30, published)),
        &["the curve is off, and the published one fits"],
    );
    assert_eq!(
        patterns(
            &Player {
                slips: 0.1,
                ..player
            }
            .torpor_table(30, pool)
        ),
        "[]"
    );
}

#[test]
fn a_limit_fails_on_no_rows() {
    assert_eq!(Folder::with_rows("").run("check --max-error 5").status, 1);
}
