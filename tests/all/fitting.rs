//! Fits to the real rows, and to simulated ones whose truth is known.

use std::fs;

use tamefit::fit::{
    AdviceInput, Decision, Outcome, Quantity, QuantityFit, SlipCause, fit, suggest,
};
use tamefit::game::Game;
use tamefit::measurement::{Measurements, Reader};
use tamefit::model::{Evidence, FigureKind, Size};

use crate::simulated::{
    self, Player, SPECIES, TORPOR_HEADER, hyperbolic, in_turn, linear, pool, power, published,
};
use crate::support::{CATALOGS, Folder, assert_near, assert_says, in_repository};

fn fitted(table: &str) -> Outcome {
    fit(&Measurements::parse("simulated.csv", table, &CATALOGS).unwrap())
}

fn beside_the_real_rows(table: &str) -> Outcome {
    let own = Measurements::parse("simulated.csv", table, &CATALOGS).unwrap();
    fit(&Reader::new(&CATALOGS).add_bundled(own).unwrap())
}

fn slip_lines(outcome: &Outcome) -> Vec<u32> {
    outcome
        .diagnosis
        .set_aside
        .iter()
        .map(|row| row.place.line)
        .collect()
}

/// The owner and value of each figure that overrules the game data.
fn corrections(outcome: &Outcome) -> Vec<(&str, f64)> {
    let corrected = outcome
        .constants
        .figures
        .iter()
        .filter(|figure| figure.replaces.is_some());
    corrected
        .map(|figure| (figure.owner(), figure.value))
        .collect()
}

fn torpor(outcome: &Outcome) -> &QuantityFit {
    outcome.of(Game::Asa, Quantity::Torpor)
}

fn parameter(fit: &QuantityFit, model: &str, name: &str) -> f64 {
    fit.model(model).unwrap().parameters[name].value
}

/// Five minutes of a Rex at each level.
fn rex_rows(levels: &[f64], curve: impl Fn(f64) -> f64 + Copy) -> String {
    let mut player = Player::new(9);
    levels
        .iter()
        .fold(TORPOR_HEADER.to_owned(), |table, &level| {
            table + &player.reading(SPECIES[3], level, 300.0, curve)
        })
}

#[test]
fn the_real_rows_adopt_pool_and_supply_missing_drains() {
    let outcome = beside_the_real_rows("");
    assert_eq!(
        outcome
            .fits
            .iter()
            .map(|fit| fit.adopted)
            .collect::<Vec<_>>(),
        ["pool", "published", "published", "published"]
    );
    assert_near(parameter(torpor(&outcome), "pool", "exponent"), 0.625, 1e-5);
    let figures = &outcome.constants.figures;
    let drain_of = |name: &str| figures.iter().find(|figure| figure.owner() == name);
    assert_near(drain_of("Bulbdog").unwrap().value, 0.3, 1e-6);
    assert_near(drain_of("Deinotherium").unwrap().value, 0.3, 1e-6);
    assert!(drain_of("Rex").is_none(), "the game data has its drain");
    assert!(drain_of("Fire Wyvern").is_none(), "its rates disagree");
}

#[test]
fn exact_published_rates_give_back_the_published_constants() {
    let rows: String = (1..=30)
        .map(|step| 5.0 * f64::from(step))
        .map(|level| format!("Rex,{level},{}\n", 0.725 * published(level)))
        .collect();
    let outcome = fitted(&format!("creature,level,rate\n{rows}"));
    assert_eq!(torpor(&outcome).adopted, "published");
    assert_near(
        parameter(torpor(&outcome), "power", "exponent"),
        0.800403,
        1e-6,
    );
    assert_near(
        parameter(torpor(&outcome), "power", "coefficient"),
        22.3967,
        1e-4,
    );
    assert_near(torpor(&outcome).linearized_slope, 0.01819, 5e-6);
}

#[test]
fn each_true_curve_is_adopted_and_the_next_tame_uses_it() {
    type Case = (fn(f64) -> f64, &'static [&'static str]);
    let cases: [Case; 4] = [
        (published, &["published"]),
        (|l| power(0.87, 26.0)(l), &["power"]),
        (pool, &["pool"]),
        (linear, &["linear", "affine"]),
    ];
    for (curve, names) in cases {
        let folder = Folder::with_rows(&Player::new(1).torpor_table(30, curve));
        assert!(names.contains(&folder.json("fit")["fits"][0]["adopted"].as_str().unwrap()));
        assert_near(
            &folder.json("tame rex 150")["torpor_drain"],
            0.725 * curve(150.0),
            0.01,
        );
    }
}

#[test]
fn errors_are_unweighted_and_held_out_ones_leave_each_row_out() {
    // Two rows fix `affine`, so each of three is predicted by the line through the other two.
    let rows = [(10.0, 1.26), (20.0, 1.48), (30.0, 1.66)];
    let cells = rows.map(|(level, ratio)| format!("Direwolf,{level},{}\n", 0.5 * ratio));
    let outcome = fitted(&format!("creature,level,rate\n{}", cells.concat()));
    let held_out = ((0.04_f64.powi(2) * 2.0 + 0.02_f64.powi(2)) / 3.0).sqrt();
    assert_near(
        torpor(&outcome).model("affine").unwrap().cv_rmse,
        held_out,
        1e-5,
    );
    let squares = rows.map(|(level, ratio)| (ratio - published(level)).powi(2));
    let rmse = (squares.iter().sum::<f64>() / 3.0).sqrt();
    assert_near(
        torpor(&outcome).model("published").unwrap().rmse,
        rmse,
        1e-6,
    );
}

#[test]
fn another_effectiveness_scale_takes_two_sources_or_checked_rates() {
    let table = Player::new(2).feeding_table(30, 100, hyperbolic(1.3));
    let proofs = [
        ("source", &["a"][..], 1.0),
        ("source", &["a", "b"], 1.3),
        ("rates_checked", &["yes"], 1.3),
    ];
    for (column, cells, scale) in proofs {
        let folder = Folder::with_rows(&in_turn(column, cells, &table));
        let fit = &folder.json("fit")["fits"][1];
        assert_near(
            &fit["models"][1]["parameters"]["scale"]["value"],
            1.3,
            0.005,
        );
        let tame = folder.json("tame rex 150 --food meat");
        assert_near(
            &tame["plans"][0]["effectiveness"],
            100.0 * hyperbolic(scale)(1.25 / 200.0, 130.0),
            0.1,
        );
        assert_eq!(tame["notes"].to_string().contains("overrule"), scale != 1.0);
    }
}

#[test]
fn other_effectiveness_shapes_are_recognised() {
    let decision = |share: fn(f64, f64) -> f64| {
        fitted(&Player::new(2).feeding_table(40, 60, share))
            .of(Game::Asa, Quantity::Effectiveness)
            .decision
    };
    let exponential = decision(|k, count| (-k * count).exp());
    assert!(matches!(
        exponential,
        Decision::Replaced {
            rival: "exponential",
            ..
        }
    ));
    let stepwise = decision(|k, count| (0..count as u32).fold(1.0, |e, _| e - k * e * e * e));
    assert!(matches!(
        stepwise,
        Decision::Replaced {
            rival: "stepwise",
            ..
        }
    ));
    assert_eq!(
        decision(|k, count| 1.0 - 0.8 * k * count),
        Decision::ScaleUnproven { rival: "linear" }
    );
}

#[test]
fn too_little_evidence_changes_nothing_and_says_what_is_missing() {
    let one_x = ["70", "70.1", "69.9"].map(|shown| format!("Rex,150,meat,50,{shown}\n"));
    for (table, missing) in [
        (rex_rows(&[], pool), "no torpor rows"),
        (rex_rows(&[150.0], pool), "takes 3 independent readings"),
        (rex_rows(&[150.0; 6], pool), "all at one level"),
        (
            simulated::FEEDING_HEADER.to_owned() + &one_x.concat(),
            "all at one amount",
        ),
    ] {
        let folder = Folder::with_rows(&table);
        assert_says(folder.ok("fit measurements/rows.csv"), &[missing]);
        folder.ok("fit");
        assert_near(&folder.json("tame rex 150")["torpor_drain"], 3.0458, 1e-4);
        for file in ["constants.toml", "reports/index.html", "reports/fit.json"] {
            let text = folder.read(file);
            let mut words = text.split(|c: char| !c.is_alphabetic());
            assert!(
                !words.any(|word| ["NaN", "nan", "inf"].contains(&word)),
                "{file}"
            );
        }
    }
}

#[test]
fn slips_are_set_aside_with_their_likely_cause() {
    let table = Player::new(4).torpor_table(40, pool)
        + "Rex,150,15000,14634.5,1200,\nRex,150,15000,14086.3,315,\n";
    let outcome = fitted(&table);
    assert_eq!(slip_lines(&outcome), [42, 43]);
    assert_eq!(
        outcome.diagnosis.set_aside[0].slip.cause,
        SlipCause::DecimalPoint(10.0)
    );
    assert_near(
        parameter(torpor(&outcome), "pool", "exponent"),
        0.625,
        0.001,
    );
}

#[test]
fn rows_that_agree_with_each_other_are_no_slips() {
    let mut player = Player::new(5);
    let all_off = beside_the_real_rows(&player.torpor_table(30, |level| 1.5 * pool(level)));
    assert_eq!(slip_lines(&all_off), [0; 0]);
    let odd: String = (0..3)
        .map(|_| player.random_reading(&[("Parasaur", 150.0, 0.6)], pool))
        .collect();
    let outcome = fitted(&(player.torpor_table(30, pool) + &odd));
    assert_eq!(slip_lines(&outcome), [0; 0]);
    assert_eq!(corrections(&outcome)[0].0, "Parasaur");
}

#[test]
fn timed_rows_confirm_the_save_rows_or_overrule_them() {
    let confirmed = beside_the_real_rows(&rex_rows(&[5.0, 150.0], pool));
    assert_eq!(
        (torpor(&confirmed).adopted, torpor(&confirmed).evidence),
        ("pool", Evidence::Confirmed)
    );

    let folder = Folder::with_rows(&rex_rows(&[5.0, 150.0, 5.0, 150.0], published));
    assert_says(
        folder.ok("fit"),
        &[
            "follows the published curve, in place of the pool one",
            "Conflict",
        ],
    );
    let tame = folder.json("tame rex 150 --food meat");
    assert_near(&tame["torpor_drain"], 2.5016, 1e-4);
    assert_says(&tame["notes"], &["overrule the game's own figures"]);
    // The safe count is still the one for the save rows' faster drain.
    assert_eq!(tame["plans"][0]["narcotics_safe"]["narcotic"], 499);
    assert_near(&folder.json("tame bulbdog 1")["torpor_drain"], 0.3, 1e-6);
}

#[test]
fn one_slip_among_few_readings_overturns_nothing() {
    let pair = beside_the_real_rows(&(rex_rows(&[5.0], pool) + "Rex,150,15000,14086.3,450,"));
    assert_eq!(
        (torpor(&pair).adopted, torpor(&pair).evidence),
        ("pool", Evidence::Save)
    );
    for seconds in [270, 330, 450] {
        let sound = rex_rows(&[5.0, 35.0, 150.0], pool);
        let four = beside_the_real_rows(&format!("{sound}Rex,150,15000,14086.3,{seconds},"));
        assert_eq!(
            (torpor(&four).evidence, slip_lines(&four)),
            (Evidence::Confirmed, vec![5])
        );
    }
}

#[test]
fn readings_at_one_level_that_favour_a_known_curve_only_widen_the_range() {
    let table = in_turn("game", &["ase"], &rex_rows(&[150.0; 3], pool));
    let torpor = beside_the_real_rows(&table).constants.ase.torpor;
    assert!(torpor.curve.is_published());
    assert_near(
        torpor.range(&Size::usual(150.0)).unwrap().1,
        pool(150.0),
        1e-4,
    );
}

#[test]
fn one_odd_creature_changes_its_own_figure_only_with_proof_of_the_rates() {
    let doubled = rex_rows(&[5.0, 60.0, 100.0, 150.0], |level| 2.0 * pool(level));
    assert_eq!(corrections(&beside_the_real_rows(&doubled)), []);
    let checked = beside_the_real_rows(&in_turn("rates_checked", &["yes"], &doubled));
    assert_eq!(torpor(&checked).adopted, "pool");
    assert_near(corrections(&checked)[0].1, 1.45, 0.005);

    let mut species = SPECIES;
    species[2].2 *= 1.03;
    let outcome = fitted(&Player::new(6).torpor_table_of(&species, 60, pool));
    let [("Doedicurus", drain)] = corrections(&outcome)[..] else {
        panic!("{:?}", corrections(&outcome))
    };
    assert_near(drain, 0.75 * 1.03, 0.003);
}

#[test]
fn the_laps_of_one_knock_out_are_one_reading() {
    let laps: String = (0..6)
        .map(|lap| format!("Rex,150,{},{},60,a\n", 15000 - 183 * lap, 14817 - 183 * lap))
        .collect();
    let outcome = fitted(&format!(
        "creature,level,torpor_start,torpor_end,seconds,run\n{laps}Rex,5,1900,1651.2,300,b"
    ));
    assert_eq!(torpor(&outcome).decision, Decision::TooFew { readings: 2 });

    let damaged: String = [(10, 84.7), (30, 75.8), (60, 65.5), (90, 57.6)]
        .map(|(count, shown)| format!("Rex,150,meat,{count},{shown},a\n"))
        .concat();
    let outcome = beside_the_real_rows(&format!(
        "creature,level,food,count,effectiveness,run\n{damaged}"
    ));
    assert!(
        outcome.constants.asa.effectiveness.curve.is_published()
            && outcome
                .constants
                .figures
                .iter()
                .all(|figure| figure.owner() != "Rex")
    );
}

#[test]
fn hunger_ineffectiveness_and_food_value_are_corrected_when_clearly_wrong() {
    let only_figure = |table: &str| {
        let figures = fitted(table).constants.figures;
        assert_eq!(figures.len(), 1, "{table}");
        (figures[0].figure, figures[0].value)
    };
    let hunger = "creature,level,food_start,food_end,seconds\nRex,5,3000,2850,300.2\nRex,50,4000,3900,199.7\n\
        Rex,9,3000,2940,120.1\n\
        Raptor,5,1200,900,300\nRaptor,9,1200,1000,200.3\nRaptor,7,1100,1000,99.8";
    assert_eq!(only_figure(hunger).0, FigureKind::FoodRate);
    assert_near(only_figure(hunger).1, 0.5, 0.002);

    let wolves: String = [10.0, 25.0, 40.0]
        .map(|count| {
            format!(
                "Direwolf,150,meat,{count},{:.1}\n",
                100.0 * hyperbolic(1.0)(5.0 / 200.0, count)
            )
        })
        .concat();
    let (kind, value) =
        only_figure(&(Player::new(7).feeding_table(20, 50, hyperbolic(1.0)) + &wolves));
    assert_eq!(kind, FigureKind::Ineffectiveness);
    assert_near(value, 5.0, 0.03);

    let timed = "creature,level,food,count,effectiveness,seconds\nRex,150,kibble,17,98.7,2174\n\
        Rex,100,kibble,12,99.1,1535\nRex,50,kibble,7,99.5,895";
    assert!(fitted(timed).constants.figures.is_empty());
    let timed = &in_turn("rates_checked", &["yes"], timed);
    assert_near(only_figure(timed).1, 53.28, 0.1);
    let folder = Folder::with_rows(timed);
    folder.ok("fit");
    assert_near(
        &folder.json("tame rex 150 --food kibble")["plans"][0]["seconds"],
        2174.0,
        4.0,
    );
}

#[test]
fn doing_what_suggest_says_gets_a_verdict() {
    for (game, truth, verdict) in [
        (Game::Asa, pool as fn(f64) -> f64, Evidence::Confirmed),
        (Game::Asa, published, Evidence::Conflict),
        (Game::Ase, pool, Evidence::Player),
    ] {
        let advice = suggest(
            &beside_the_real_rows(""),
            CATALOGS.of(game),
            &AdviceInput::default(),
        )
        .unwrap();
        let [low, high, ..] = &advice.suggestions[..] else {
            panic!()
        };
        assert!(
            low.creature == high.creature
                && (low.level, high.level) == (5, 150)
                && high.predictions.len() == 2
        );
        let table = format!(
            "game,{TORPOR_HEADER}{}",
            Player::new(8).follow(&advice, &CATALOGS, truth)
        );
        assert_eq!(
            beside_the_real_rows(&table)
                .of(game, Quantity::Torpor)
                .evidence,
            verdict
        );
    }
}

#[test]
fn neither_row_order_nor_threads_change_the_result() {
    for rows in [40, 45_000] {
        let table = Player {
            slips: 0.05,
            lag: 0.005,
            ..Player::new(10)
        }
        .torpor_table(rows, power(0.85, 25.0));
        let reversed: String = table
            .lines()
            .skip(1)
            .collect::<Vec<_>>()
            .iter()
            .rev()
            .map(|row| format!("{row}\n"))
            .collect();
        let [forward, backward] =
            [(table, "1"), (format!("{TORPOR_HEADER}{reversed}"), "3")].map(|(table, threads)| {
                let folder = Folder::with_rows(&table);
                assert!(
                    folder
                        .command("fit")
                        .env("RAYON_NUM_THREADS", threads)
                        .output()
                        .unwrap()
                        .status
                        .success()
                );
                assert!(folder.read("reports/index.html").len() < 600_000);
                ["constants.toml", "reports/torpor.svg"].map(|file| folder.read(file))
            });
        assert!(forward == backward, "{rows} rows");
    }
}

#[test]
fn the_committed_constants_are_current_and_stale_ones_are_caught() {
    let folder = Folder::started();
    assert_eq!(folder.run("fit --check").status, 1);
    folder.write(
        "constants.toml",
        fs::read(in_repository("constants.toml")).unwrap(),
    );
    folder.ok("fit --check");
    folder.write("measurements/more.csv", rex_rows(&[150.0], pool));
    assert_eq!(folder.run("fit --check").status, 1);
    folder.ok("fit measurements/more.csv");
    assert!(!folder.path("reports").exists());
}

/// lmfit 1.3.4's profile intervals for the same rows, weighted by 1 ÷ (0.18 ÷ seconds² + 0.01 ÷ 6 ÷ drop²).
#[test]
fn intervals_agree_with_lmfits_on_clean_rows() {
    let outcome =
        fitted(&fs::read_to_string(in_repository("tests/fixtures/simulated-60.csv")).unwrap());
    for (name, low, high) in [
        ("exponent", 0.869278, 0.873997),
        ("coefficient", 25.9325, 26.4564),
    ] {
        let found = torpor(&outcome).model("power").unwrap().parameters[name];
        // Ours also allows for lag and an unnoted rate, so it is a little wider.
        assert_near(found.low, low, 0.15 * (high - low));
        assert_near(found.high, high, 0.15 * (high - low));
    }
}
