//! An ordinary mistake can't move the calculator, and `fit` and `check` name its true cause.

use serde_json::Value;

use crate::simulated::{Player, TORPOR_HEADER, hyperbolic, in_turn, pool};
use crate::support::{Folder, assert_near, assert_says, in_repository};

fn with_mistake(name: &str) -> Folder {
    let folder = Folder::empty();
    folder.copy_in(
        in_repository(&format!("tests/fixtures/mistakes/{name}.csv")),
        "measurements/rows.csv",
    );
    folder
}

/// The code of each finding, then of each row set aside.
fn causes(result: &Value) -> Vec<&str> {
    let of_fits = result["fits"].as_array().into_iter().flatten();
    let lists = [&result["findings"], &result["set_aside"]]
        .into_iter()
        .chain(of_fits.map(|fit| &fit["set_aside"]));
    let entries = lists.flat_map(|list| list.as_array().unwrap());
    entries
        .map(|entry| entry["code"].as_str().unwrap())
        // The bundled rows have one of these.
        .filter(|code| *code != "figure_disputed")
        .collect()
}

/// The lines for `sources.toml` that a result offers.
fn remedy(result: &Value) -> &str {
    let mut findings = result["findings"].as_array().unwrap().iter();
    let rate = findings.find(|finding| finding["code"] == "unnoted_rate");
    rate.unwrap()["remedy"].as_str().unwrap()
}

#[track_caller]
fn assert_rex_is_unmoved(folder: &Folder) {
    let tame = folder.json("tame rex 150 --food meat");
    let plan = &tame["plans"][0];
    assert_near(&tame["wake_seconds"], 5058.0, 1.0);
    assert_near(&plan["seconds"], 15600.0, 1.0);
    assert_near(&plan["effectiveness"], 55.17, 0.01);
    assert_eq!(plan["narcotics"]["narcotic"], 499);
    assert_near(
        &folder.json("tame rex 150 --game ase")["wake_seconds"],
        6159.0,
        1.0,
    );
}

#[test]
fn each_mistake_leaves_the_calculator_as_it_was_and_is_named() {
    let cases: [(&str, &[&str], &str); 14] = [
        ("unnoted-rate", &["unnoted_rate"], "torpor_drain = 0.5"),
        (
            "unnoted-rate-one-creature",
            &["unnoted_rate"],
            "torpor_drain = 0.5",
        ),
        ("unnoted-rate-ase", &["unnoted_rate"], "torpor_drain = 0.5"),
        (
            "two-servers-unlabelled",
            &["two_servers"],
            "others at 0.500",
        ),
        ("tamed-levels", &["tamed_levels"], "max_torpor"),
        ("steady-lag", &["lag"], "5% slow"),
        ("lag-at-low-levels", &["lag"], "5% slow"),
        ("narcotic-acting", &["too_low"], "narcotic still acting"),
        ("pasted-thrice", &[], "sound"),
        ("patch", &["change"], "between 2026-03-20 and 2026-11-05"),
        ("one-damaged-tame", &["too_low"], "damage while it was down"),
        ("taming-event", &["unnoted_rate"], "taming_speed = 2"),
        ("unnoted-food-drain", &["unnoted_rate"], "food_drain = 2"),
        ("unnoted-hunger", &["unnoted_rate"], "food_drain = 2"),
    ];
    for (name, expected, phrase) in cases {
        let folder = with_mistake(name);
        for command in ["check", "fit", "check"] {
            assert_eq!(
                causes(&folder.json(command)),
                expected,
                "{command} on {name}"
            );
            assert_says(folder.ok(command), &[phrase]);
        }
        assert_rex_is_unmoved(&folder);
    }
}

#[test]
fn the_remedy_that_is_printed_makes_the_source_sound_and_ends_the_calculators_note() {
    for name in [
        "unnoted-rate",
        "taming-event",
        "unnoted-food-drain",
        "unnoted-hunger",
    ] {
        let folder = with_mistake(name);
        let fit = folder.json("fit");
        assert_says(folder.ok("tame rex 150"), &["point to a server rate"]);
        folder.write("measurements/sources.toml", remedy(&fit));
        assert_eq!(causes(&folder.json("fit")), [""; 0], "{name}");
        assert!(!folder.ok("tame rex 150").contains("server rate"));
    }
    let folder = with_mistake("unnoted-rate");
    folder.ok("fit");
    assert!(
        !folder
            .ok("tame rex 150 --torpor-drain 0.5")
            .contains("server rate")
    );
}

#[test]
fn a_rate_that_began_at_a_date_is_recorded_from_that_date() {
    let mut player = Player::new(1);
    let before = in_turn("date", &["2026-03-01"], &player.torpor_table(8, pool));
    let after = in_turn(
        "date",
        &["2026-11-01"],
        &player.torpor_table(8, |level| 0.8 * pool(level)),
    );
    let folder = Folder::with_rows(&(before + &after));
    let fit = folder.json("fit");
    assert_eq!(fit["changes"][0]["first_after"], "2026-11-01");
    assert_eq!(
        remedy(&fit),
        "[[source]]\nname = \"rows.csv\"\nsince = 2026-11-01\ntorpor_drain = 0.8"
    );
    assert_rex_is_unmoved(&folder);
}

#[test]
fn one_right_reading_in_an_empty_folder_keeps_the_bundled_evidence() {
    let folder = Folder::empty();
    folder.ok("log torpor rex 150 --torpor-start 15000 --torpor-end 14086.3 --seconds 5:00");
    folder.ok("fit");
    assert_rex_is_unmoved(&folder);
}

#[test]
fn hours_and_minutes_read_as_minutes_and_seconds_are_questioned() {
    let rows = "Rex,150,prime,44,91.6,1:28\nRex,140,prime,41,92.1,1:22\nRex,130,prime,39,92.5,1:18";
    let table = format!("creature,level,food,count,effectiveness,seconds\n{rows}");
    for checked in ["no", "yes"] {
        let folder = Folder::with_rows(&in_turn("rates_checked", &[checked], &table));
        assert_says(folder.ok("fit"), &["60 times too short", "1:28:00"]);
        assert_near(
            &folder.json("tame rex 150 --food prime")["plans"][0]["seconds"],
            5280.0,
            1.0,
        );
    }
}

#[test]
fn a_logged_reading_that_favours_a_rival_curve_is_no_slip() {
    let log = |folder: &Folder, rest: &str| {
        folder.ok(&format!("log torpor rex 150 --torpor-start 15000 {rest}"))
    };
    let on_pool = log(
        &Folder::empty(),
        "--torpor-end 14086.3 --seconds 300 --game ase",
    );
    assert!(on_pool.contains("This favours pool") && !on_pool.contains("slip"));
    let on_published = log(&Folder::empty(), "--torpor-end 14249.5 --seconds 300");
    assert!(on_published.contains("This favours published") && !on_published.contains("slip"));

    let folder = Folder::empty();
    assert_says(
        log(&folder, "--torpor-end 14543.1 --seconds 300"),
        &["looks like a slip"],
    );
    assert_says(
        log(&folder, "--torpor-end 14634.5 --seconds 240"),
        &["torpor_drain = 0.5"],
    );
}

#[test]
fn a_creature_that_dropped_where_never_is_predicted_fails_any_limit() {
    let folder = Folder::with_rows("creature,level,weapon,hits,interval\nGiga,150,tranq-dart,46,7");
    let run = folder.run("check --max-error 1");
    assert_eq!(run.status, 1);
    assert_says(run.out, &["never"]);
}

#[test]
fn rows_that_changed_a_figure_are_marked_as_fitted_and_the_safe_count_covers_the_games() {
    let folder = with_mistake("unnoted-hunger");
    folder.write(
        "measurements/sources.toml",
        "[[source]]\nname = 'rows.csv'\nrates_checked = true",
    );
    assert_says(folder.ok("fit"), &["Rex's hunger went from 0.4167 to 0.83"]);
    let check = folder.json("check");
    assert!(
        check["rows"]
            .as_array()
            .unwrap()
            .iter()
            .all(|row| row["fitted"] == true)
    );
    assert!(!folder.ok("check").contains("held-out"));

    let tame = folder.json("tame rex 150 --food meat");
    assert_near(&tame["plans"][0]["seconds"], 7800.0, 10.0);
    assert_eq!(tame["plans"][0]["narcotics_safe"]["narcotic"], 499);
    assert_says(&tame["notes"], &["overrule the game data"]);
}

#[test]
fn the_lowest_reading_is_found_among_thousands() {
    let many = Player::new(1).feeding_table(3000, 10, hyperbolic(1.0));
    let ids: Vec<String> = (0..3003).map(|id| id.to_string()).collect();
    let ids: Vec<&str> = ids.iter().map(String::as_str).collect();
    let low = "Rex,150,meat,125,56.1\nRex,150,meat,126,55.9\nRex,150,meat,124,56.3";
    let said = |table: &str| {
        Folder::with_rows(&in_turn("id", &ids, table)).ok("fit measurements/rows.csv")
    };
    assert_says(said(&many), &["No reading is below 86.5%"]);
    assert!(!said(&(many + low)).contains("No reading is below"));
}

#[test]
fn a_save_row_pasted_again_is_no_third_reading() {
    let rows = [100.0, 200.0, 200.0]
        .map(|level| format!("ase,save,Rex,{level},{}\n", 0.725 * pool(level)));
    let folder = Folder::with_rows(&format!(
        "game,origin,creature,level,rate\n{}",
        rows.concat()
    ));
    assert_eq!(folder.json("fit")["fits"][2]["code"], "too_few");
    assert_rex_is_unmoved(&folder);
}

#[test]
fn a_creature_with_no_known_drain_gets_a_range_and_says_nothing_of_the_curve() {
    let rows = format!("{TORPOR_HEADER}Ichthyosaurus,150,2000,1990,3,");
    let folder = Folder::with_rows(&in_turn("game", &["ase"], &rows));
    folder.write(
        "custom.toml",
        "[[creature]]\nname = 'Ichthyosaurus'\nknockout = true",
    );
    let before = folder.json("tame rex 150 --game ase")["wake_range"].clone();
    folder.ok("fit");
    assert_eq!(folder.json("tame rex 150 --game ase")["wake_range"], before);

    let tame = folder.json("tame ichthy 150 --game ase --method knockout --food meat");
    let seconds = |end: &str| tame["wake_range"][end].as_f64().unwrap();
    assert!(seconds("high") > 1.5 * seconds("low"));
    let doses = |count: &str| tame["plans"][0][count]["narcotic"].as_u64().unwrap();
    assert!(doses("narcotics_safe") > doses("narcotics"));
}
