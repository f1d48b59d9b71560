//! Fits to the real rows, and to simulated ones whose truth is known.

use std::fs;

use tamefit::fit::{AdviceInput, Outcome, Quantity, QuantityFit, fit, suggest};
use tamefit::game::Game;
use tamefit::measurement::Measurements;
use tamefit::model::{Evidence, FigureKind, Size};
use tamefit::workspace::Workspace;

use crate::simulated::{
    self, Player, SPECIES, TORPOR_HEADER, hyperbolic, linear, pool, power, published,
};
use crate::support::{CATALOGS, Folder, assert_near, assert_says, in_repository};

fn fitted(table: &str) -> Outcome {
    fit(&Measurements::parse("simulated.csv", table, &CATALOGS).unwrap())
}

fn beside_the_real_rows(table: &str) -> Outcome {
    let folder = Folder::with_rows(table);
    Workspace::init(folder.path(""))
        .unwrap()
        .0
        .preview_fit(&[])
        .unwrap()
        .outcome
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
fn the_real_rows_adopt_pool_and_supply_two_missing_drains() {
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
    assert_eq!(
        outcome
            .figures
            .iter()
            .map(|figure| figure.owner())
            .collect::<Vec<_>>(),
        ["Bulbdog", "Deinotherium"]
    );
    outcome
        .figures
        .iter()
        .for_each(|figure| assert_near(figure.value, 0.3, 1e-6));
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
    let outcome = fitted("creature,level,rate\nDirewolf,10,0.5\nDirewolf,20,1.5\nDirewolf,30,2");
    let models = torpor(&outcome);
    assert_near(
        models.model("affine").unwrap().cv_rmse,
        ((1.0_f64 + 0.25 + 1.0) / 3.0).sqrt(),
        1e-4,
    );
    let squares: f64 = [(10.0, 1.0), (20.0, 3.0), (30.0, 4.0)]
        .iter()
        .map(|&(level, ratio)| (ratio - published(level)).powi(2))
        .sum();
    assert_near(
        models.model("published").unwrap().rmse,
        (squares / 3.0).sqrt(),
        1e-4,
    );
}

#[test]
fn another_effectiveness_scale_comes_back_and_reaches_the_calculator() {
    let folder = Folder::started();
    folder.write(
        "measurements/simulated.csv",
        Player::new(2).feeding_table(30, 100, hyperbolic(1.3)),
    );
    let fit = &folder.json("fit")["fits"][1];
    assert_eq!(fit["adopted"], "hyperbolic");
    assert_near(
        &fit["models"][1]["parameters"]["scale"]["value"],
        1.3,
        0.005,
    );
    assert_near(
        &folder.json("tame rex 150 --food meat")["plans"][0]["effectiveness"],
        100.0 / (1.0 + 1.3 * 130.0 * 1.25 / 200.0),
        0.1,
    );
}

#[test]
fn other_effectiveness_shapes_are_recognised() {
    let adopted = |share: fn(f64, f64) -> f64| {
        fitted(&Player::new(2).feeding_table(40, 60, share))
            .of(Game::Asa, Quantity::Effectiveness)
            .adopted
    };
    assert_eq!(adopted(|k, count| (-k * count).exp()), "exponential");
    assert_eq!(adopted(|k, count| 1.0 - 0.8 * k * count), "linear");
    assert_eq!(
        adopted(|k, count| (0..count as u32).fold(1.0, |e, _| e - k * e * e * e)),
        "stepwise"
    );
}

#[test]
fn too_little_evidence_keeps_published_and_says_what_is_missing() {
    let one_x = format!(
        "{}{}",
        simulated::FEEDING_HEADER,
        "Rex,150,meat,50,70\n".repeat(4)
    );
    for (table, missing) in [
        (rex_rows(&[], pool), "no torpor rows"),
        (rex_rows(&[150.0], pool), "Too few rows"),
        (rex_rows(&[150.0; 6], pool), "all at one level"),
        (one_x, "all at one amount"),
    ] {
        let folder = Folder::with_rows(&table);
        assert_says(folder.ok("fit"), &[missing]);
        assert_near(&folder.json("tame rex 150")["torpor_drain"], 2.5016, 1e-4);
        for file in ["constants.toml", "reports/index.html", "reports/fit.json"] {
            assert!(
                !folder
                    .read(file)
                    .split(|c: char| !c.is_alphabetic())
                    .any(|word| ["NaN", "nan", "inf"].contains(&word)),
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
    assert_eq!(
        outcome.slips().map(|slip| slip.line).collect::<Vec<_>>(),
        [42, 43]
    );
    assert_says(
        outcome.slips().next().unwrap().reason,
        &["ten times too long: a misplaced decimal point?"],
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
    assert_eq!(
        beside_the_real_rows(&player.torpor_table(30, |level| 1.5 * pool(level)))
            .slips()
            .count(),
        0
    );
    let odd: String = (0..3)
        .map(|_| player.random_reading(&[("Parasaur", 150.0, 0.6)], pool))
        .collect();
    let outcome = fitted(&(player.torpor_table(30, pool) + &odd));
    assert_eq!(
        (outcome.slips().count(), outcome.figures[0].owner()),
        (0, "Parasaur")
    );
}

#[test]
fn timed_rows_confirm_the_save_rows_or_overrule_them() {
    let confirmed = beside_the_real_rows(&rex_rows(&[5.0, 150.0], pool));
    assert_eq!(
        (torpor(&confirmed).adopted, torpor(&confirmed).evidence),
        ("pool", Evidence::Confirmed)
    );
    let folder = Folder::started();
    folder.write("measurements/timed.csv", rex_rows(&[5.0, 150.0], published));
    assert!(folder.ok("fit").starts_with("ASA torpor. Conflict"));
    assert_near(&folder.json("tame rex 150")["torpor_drain"], 2.5016, 1e-4);
    assert_near(&folder.json("tame bulbdog 1")["torpor_drain"], 0.3, 1e-6);
}

#[test]
fn a_conflict_hints_at_a_server_rate_only_when_one_would_explain_it() {
    let verdict = |curve: fn(f64) -> f64| {
        torpor(&beside_the_real_rows(
            &Player::new(5).torpor_table(40, curve),
        ))
        .verdict
        .clone()
        .unwrap()
    };
    assert_says(
        verdict(|level| 1.5 * pool(level)),
        &["Conflict", "1.50 times its size"],
    );
    assert!(!verdict(|level| power(0.87, 26.0)(level)).contains("server rate"));
}

#[test]
fn one_slip_among_few_readings_overturns_nothing() {
    let pair = beside_the_real_rows(&(rex_rows(&[5.0], pool) + "Rex,150,15000,14086.3,450,"));
    assert_eq!(
        (torpor(&pair).adopted, torpor(&pair).in_conflict),
        ("pool", true)
    );
    for seconds in [270, 330, 450] {
        let four = beside_the_real_rows(&format!(
            "{}Rex,150,15000,14086.3,{seconds},",
            rex_rows(&[5.0, 35.0, 150.0], pool)
        ));
        assert_eq!(
            (
                torpor(&four).evidence,
                four.slips().map(|slip| slip.line).collect()
            ),
            (Evidence::Confirmed, vec![5])
        );
    }
}

#[test]
fn readings_at_one_level_that_fit_no_curve_widen_the_range() {
    let outcome = beside_the_real_rows(&rex_rows(&[150.0; 5], |level| 1.15 * pool(level)));
    assert!(torpor(&outcome).in_conflict);
    assert!(
        outcome
            .constants
            .asa
            .torpor
            .range(&Size::usual(150.0))
            .unwrap()
            .1
            > 1.149 * pool(150.0)
    );
}

#[test]
fn one_odd_creature_changes_its_own_figure_and_not_everyones_curve() {
    let outcome = beside_the_real_rows(&rex_rows(&[5.0, 60.0, 100.0, 150.0], |level| {
        2.0 * pool(level)
    }));
    assert_eq!(torpor(&outcome).adopted, "pool");
    assert_near(
        outcome
            .figures
            .iter()
            .find(|figure| figure.owner() == "Rex")
            .unwrap()
            .value,
        1.45,
        0.005,
    );

    let mut species = SPECIES;
    species[2].2 *= 1.03;
    let outcome = fitted(&Player::new(6).torpor_table_of(&species, 60, pool));
    assert_eq!(
        outcome
            .figures
            .iter()
            .map(|figure| figure.owner())
            .collect::<Vec<_>>(),
        ["Doedicurus"]
    );
    assert_near(outcome.figures[0].value, 0.75 * 1.03, 0.003);
}

#[test]
fn the_laps_of_one_knock_out_are_one_reading() {
    let laps: String = (0..6)
        .map(|lap| format!("Rex,150,{},{},60,a\n", 15000 - 183 * lap, 14817 - 183 * lap))
        .collect();
    let outcome = fitted(&format!(
        "creature,level,torpor_start,torpor_end,seconds,run\n{laps}Rex,5,1900,1651.2,300,b"
    ));
    assert_says(
        &torpor(&outcome).reason,
        &["there are 2 independent readings"],
    );

    let damaged: String = [(10, 84.7), (30, 75.8), (60, 65.5), (90, 57.6)]
        .map(|(count, shown)| format!("Rex,150,meat,{count},{shown},a\n"))
        .concat();
    let outcome = beside_the_real_rows(&format!(
        "creature,level,food,count,effectiveness,run\n{damaged}"
    ));
    assert!(
        outcome.constants.asa.effectiveness.curve.is_published()
            && outcome.figures.iter().all(|figure| figure.owner() != "Rex")
    );
}

#[test]
fn hunger_ineffectiveness_and_food_value_are_corrected_when_clearly_wrong() {
    let only_figure = |table: &str| {
        let Outcome { figures, fits, .. } = fitted(table);
        assert_eq!(figures.len(), 1, "{table}\n{:?}", fits[1].set_aside);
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
        let (mut player, mut table) = (Player::new(8), format!("game,{TORPOR_HEADER}"));
        for next in &advice.suggestions {
            let creature = CATALOGS.of(game).find(&next.creature).unwrap();
            let species = (
                &*creature.name,
                creature.torpor,
                creature.torpor_rate.unwrap(),
            );
            assert!(next.seconds <= 300.0);
            table += &format!(
                "{game},{}",
                player.reading(species, next.level.into(), next.seconds, truth)
            );
        }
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
