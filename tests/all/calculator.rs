//! The calculator core: taming, passive taming and timers, and what holds for every answer.

use rand::RngExt;
use serde_json::Value;
use tamefit::calculator::{Calculator, Event, KnockoutInput, TameInput, Timeline};
use tamefit::game::{Amount, Game, Level, Multiplier, Narcotic};
use tamefit::model::Constants;

use crate::simulated::Player;
use crate::support::{CATALOGS, Folder, assert_near, assert_says};

pub fn ask(line: &str) -> Value {
    Folder::empty().json(line)
}

#[test]
fn a_rex_drains_by_the_fitted_curve_in_asa_and_the_published_one_elsewhere() {
    assert_near(&ask("tame Rex 150")["torpor_drain"], 3.0458, 5e-5);
    assert_near(
        &ask("tame Rex 150 --game ase")["torpor_drain"],
        2.5016,
        5e-5,
    );
    assert_near(
        &ask("tame Rex 150 --constants published")["torpor_drain"],
        2.5016,
        5e-5,
    );
}

#[test]
fn while_only_save_rows_speak_the_plan_is_safe_under_both_curves() {
    let tame = ask("tame Rex 150 --food meat");
    assert_near(&tame["wake_range"]["low"], 15407.0 / 3.0458, 0.2);
    assert_near(&tame["wake_range"]["high"], 15407.0 / 2.5016, 0.2);
    assert_says(&tame["notes"], &["timed readings have yet to confirm it"]);
    // Far up, the published curve is the faster one.
    let plan = &ask("tame Rex 5000 --food meat")["plans"][0];
    let published = &ask("tame Rex 5000 --food meat --constants published")["plans"][0];
    assert_eq!(plan["narcotics_safe"], published["narcotics"]);
    assert_ne!(plan["narcotics_safe"], plan["narcotics"]);
}

#[test]
fn the_table_has_one_kibble_the_lowest_that_works() {
    let kibbles = |line| {
        ask(line)["plans"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|plan| plan["foods"].to_string().contains("Kibble"))
            .count()
    };
    assert_eq!(
        (kibbles("tame rex 150"), kibbles("tame rex 150 --all-foods")),
        (1, 8)
    );
    assert_eq!(
        ask("tame anky 150 --food kibble")["plans"][0]["foods"][0]["name"],
        "Regular Kibble"
    );
}

#[test]
fn a_mixed_meal_is_the_same_in_any_order() {
    let plan = &ask("tame rex 150 --food prime:5 --food meat")["plans"][0];
    assert_eq!(
        plan,
        &ask("tame rex 150 --food meat --food prime:5")["plans"][0]
    );
    assert_eq!(
        ask("tame rex 150 --food prime:40 --food meat:99")["plans"],
        ask("tame rex 150 --food meat:99 --food prime:40")["plans"]
    );
    assert_eq!(plan["foods"][1]["count"], 115);
    assert_near(
        &plan["effectiveness"],
        100.0 / (1.0 + 1.25 * (5.0 / 600.0 + 115.0 / 200.0)),
        1e-9,
    );
}

#[test]
fn a_short_meal_says_by_how_much() {
    let short = &ask("tame rex 150 --food prime:40")["plans"][0]["shortfall"];
    assert_eq!(
        (&short["affinity"], &short["count"]),
        (&1950.0.into(), &4.into())
    );
}

#[test]
fn an_elixir_saves_three_tenths() {
    assert_eq!(
        ask("tame rex 150 --food meat --elixir")["plans"][0]["foods"][0]["count"],
        91
    );
}

#[test]
fn present_torpor_and_food_give_what_is_left() {
    let tame = ask(
        "tame rex 150 --game ase --food meat --current-torpor 5000 --current-food 4000 --max-food 5000",
    );
    assert_near(&tame["wake_seconds"], 5000.0 / 2.5016, 0.1);
    assert_eq!(tame["top_up"]["narcotic"], 260);
    // The meal is 6,500 food, more than it has: starving ends at zero, and the rest is eaten at its own pace.
    assert_near(
        &tame["plans"][0]["remaining"]["starve_seconds"],
        4000.0 * 2.4,
        0.01,
    );
    assert_near(
        &tame["plans"][0]["remaining"]["seconds"],
        5500.0 * 2.4,
        0.01,
    );
}

#[test]
fn hand_feeding_runs_at_the_faster_hunger() {
    assert_near(
        &ask("tame mantis 150")["plans"][0]["feed_interval"],
        180.06,
        0.005,
    );
    let plan = &ask("tame ichthy 150 --food meat")["plans"][0];
    assert_eq!(plan["foods"][0]["count"], 40);
    assert_near(&plan["feed_interval"], 24.7, 0.05);
    for end in ["low", "high"] {
        let first_wait = plan["first_wait"][end].as_f64().unwrap();
        assert_near(&plan["seconds_range"][end], first_wait + 38.0 * 24.686, 0.1);
    }
    assert_eq!(
        ask("tame electrophorus 150 --food meat")["plans"][0]["feed_interval"],
        15.0
    );
    assert!(plan["first_wait"]["low"].as_f64() < plan["first_wait"]["high"].as_f64());
}

#[test]
fn a_diplodocus_has_both_methods_and_a_squid_eats_stacks() {
    let plans = ask("tame diplo 100 --food mejo")["plans"].clone();
    assert_eq!(
        [&plans[0]["method"], &plans[1]["method"]],
        ["knockout", "passive"]
    );
    let pearls = &ask("tame tuso 150 --food pearls")["plans"][0]["foods"][0];
    assert_eq!([&pearls["count"], &pearls["feeds"]], [200, 4]);
}

#[test]
fn what_the_data_lacks_is_said_and_the_rest_is_given() {
    for (line, missing) in [
        ("tame deinotherium 100", "diet"),
        ("tame troodon 100", "left to kill"),
        ("tame cat 100", "we don't know how"),
    ] {
        let tame = ask(line);
        assert!(tame["plans"].as_array().unwrap().is_empty() && tame["max_torpor"].is_number());
        assert_says(&tame["reason"], &[missing]);
    }
    let gacha = &ask("tame gacha 100")["plans"][0];
    assert!(gacha["seconds"].is_null() && gacha["reason"].is_string());
}

#[test]
fn impossible_questions_get_clear_errors() {
    for (line, message) in [
        ("tame rex 0", "a level can't be \"0\""),
        ("tame rex 1e9", "from 1 to 100000"),
        ("tame rex 150 --taming-speed -1", "a rate can't be \"-1\""),
        ("tame rex 150 --torpor-drain NaN", "a rate can't be \"NaN\""),
        (
            "tame rex 150 --current-torpor 13.600",
            "may part the thousands",
        ),
        ("tame rex 150x", "a level can't be"),
        ("tame rex 150 --taming-speed 300%", "a rate can't be"),
        (
            "tame rex 150 --taming-speed 1,500",
            "may part the thousands",
        ),
        (
            "tame ceratosaurus 150 --game ase",
            "Ceratosaurus is only in ASA",
        ),
        ("tame rex 150 --diet cat", "no diet to borrow"),
        ("damage \"tranq arrow\"", "Bow, Compound Bow or Crossbow"),
        ("tame rex 150 --food mejo", "Rex doesn't eat \"mejo\""),
        (
            "tame rex 150 --food meat --food prime",
            "two foods have no count",
        ),
        ("tame rex 150 --method passive", "no passive taming"),
        (
            "tame rex 150 --current-torpor 99999",
            "above this Rex's maximum",
        ),
        ("tame raptr 150", "Did you mean Raptor"),
        ("knockout rex 150 --zone wing", "no hit zone"),
        ("damage 62 --imprint 150", "from 0 to 100"),
    ] {
        assert_says(Folder::empty().refusal(line), &[message]);
    }
}

#[test]
fn numbers_are_read_as_players_type_them() {
    for (typed, plain) in [
        ("damage rex --health 10,000", "damage rex --health 10000"),
        (
            "damage 1,000.5 --imprint 33.333%",
            "damage 1000.5 --imprint 33.3330",
        ),
        (
            "knockout rex 150 --interval 0:07",
            "knockout rex 150 --interval 7",
        ),
        (
            "knockout rex 150 --interval 1m5s",
            "knockout rex 150 --interval 65",
        ),
        (
            "tame rex 1,500 --torpor 1350,5",
            "tame rex 1500 --torpor 1350.5",
        ),
        (
            "tame rex 150 --taming-speed 1.125x",
            "tame rex 150 --taming-speed 1,1250",
        ),
        (
            "tame rex 150 --food meat:1,000",
            "tame rex 150 --food meat:1000",
        ),
    ] {
        assert_eq!(ask(typed), ask(plain), "{typed}");
    }
}

#[test]
fn what_is_printed_leads_with_the_answer_and_has_one_caveat_at_most() {
    for (line, phrases) in [
        (
            "tame rex 150 --current-torpor 2000",
            &["17 Exceptional Kibble         58m        134", "rival"][..],
        ),
        (
            "tame diplodocus 150 --food kibble:2",
            &["won't tame it", "56 more", "18 more"],
        ),
        (
            "tame diplodocus 150 --food kibble:2 --food mejo",
            &["2 Regular Kibble and 513 Mejoberry", "and 159 Mejoberry"],
        ),
        ("tame rex 150 --elixir", &["with Sanguine Elixir"]),
        (
            "tame araneo 150 --game ase",
            &["While awake, by a player of level 40"],
        ),
        ("tame araneo 150", &["Narcotics"]),
        (
            "tame moschops 150",
            &["a different food at each feed", "no time is given"],
        ),
        (
            "tame ceratosaurus 150",
            &["Hemogoblin Cocktail", "Extraordinary Kibble"],
        ),
        (
            "tame bison 150 --current-food 900",
            &["Assumed figures", "Mejoberry"],
        ),
        (
            "tame megaraptor 90 --diet raptor",
            &["9 Simple Kibble", "it eats as Raptor does"],
        ),
        (
            "tame rex 90 --food kibble --taming-speed 5",
            &["99.9%, for 44 bonus levels"],
        ),
        (
            "knockout \"rock elemental\" 150",
            &["Tranquillisers don't drop it", "cannon"],
        ),
        (
            "knockout giga 150 --game ase",
            &["none works", "Fewest hits"],
        ),
        ("damage direwolf", &["33 damage per hit: Direwolf"]),
        ("damage managarmr", &["35 damage per hit: Managarmr, Bite"]),
        (
            "damage pteranodon",
            &["18 damage per hit: Pteranodon", "Barrel Roll 50"],
        ),
    ] {
        let printed = Folder::empty().ok(line);
        assert_says(&printed, phrases);
        let caveats: Vec<&str> = printed
            .lines()
            .filter(|line| line.starts_with("- "))
            .collect();
        assert!(
            caveats.len() <= 1 && caveats.concat().chars().count() <= 100,
            "{printed}"
        );
    }
    assert_says(
        Folder::empty().ok("tame bison 150 --explain"),
        &["Assumed", "rival", "Constants:", "1,600 affinity"],
    );
    assert_eq!(
        ask("knockout \"rock elemental\" 150")["results"],
        serde_json::json!([])
    );
}

fn timeline(events: &[(f64, Event)]) -> Timeline {
    let events: Vec<_> = events
        .iter()
        .map(|&(seconds, event)| (Amount::new(seconds).unwrap(), event))
        .collect();
    // A level 1 Raptor has 180 torpor, and loses 0.3 a second.
    let raptor = CATALOGS.ase.find("Raptor").unwrap();
    Calculator::new(Game::Ase, &Constants::published())
        .timer(raptor, Level::new(1).unwrap(), &events)
        .unwrap()
}

#[test]
fn doses_queue_pause_the_drain_and_stop_at_the_maximum() {
    let doses = |count| Event::Doses(Narcotic::find("narcotic").unwrap(), count);
    assert_near(timeline(&[]).wake_seconds, 600.0, 1e-9);
    assert_near(
        timeline(&[(400.0, doses(1))]).wake_seconds,
        600.0 + 40.0 / 0.3 + 9.0,
        1e-9,
    );
    assert_near(
        timeline(&[(400.0, doses(1)), (402.0, doses(1))]).wake_seconds,
        600.0 + 80.0 / 0.3 + 17.0,
        1e-9,
    );
    assert_near(
        timeline(&[(10.0, doses(5))]).wake_seconds,
        10.0 + 41.0 + 600.0,
        1e-9,
    );
    assert_near(timeline(&[(700.0, doses(5))]).wake_seconds, 600.0, 1e-9);
}

#[test]
fn a_correction_shows_the_drain_unless_doses_were_wasted() {
    let (dose, reading) = (
        Event::Doses(Narcotic::find("narcotic").unwrap(), 1),
        Event::Reading(Amount::new(100).unwrap()),
    );
    let corrected = timeline(&[(200.0, dose), (309.0, reading)]);
    assert_near(
        corrected.observed.unwrap().per_second(),
        (180.0 + 40.0 - 100.0) / 300.0,
        1e-9,
    );
    assert_near(corrected.wake_seconds, 309.0 + 100.0 / 0.3, 1e-9);
    assert_eq!(timeline(&[(10.0, dose), (309.0, reading)]).observed, None);
}

/// JSON writes NaN and infinity as null, so the figures are read from the debug form.
fn assert_sane(result: &impl std::fmt::Debug) {
    let text = format!("{result:?}");
    assert!(
        !["NaN", ": inf", "(inf", "[inf", ": -", "(-"]
            .iter()
            .any(|bad| text.contains(bad)),
        "{text}"
    );
}

#[test]
fn every_creature_food_and_weapon_gives_sane_figures_at_any_level_and_rate() {
    let (constants, mut random) = (Constants::bundled(), Player::new(1).random);
    for game in Game::ALL {
        for creature in CATALOGS.of(game).creatures() {
            let mut calculator = Calculator::new(game, &constants);
            let mut rate = || match random.random_range(-1.2..=3.0) {
                ..-1.0 => Multiplier::new(0).unwrap(),
                power => Multiplier::new(10_f64.powf(power)).unwrap(),
            };
            (
                calculator.rates.taming_speed,
                calculator.rates.food_drain,
                calculator.rates.torpor_drain,
            ) = (rate(), rate(), rate());
            let mut needed = std::collections::HashMap::new();
            for level in [
                1,
                random.random_range(2..100),
                random.random_range(100..2000),
                2000,
            ]
            .map(|level| Level::new(level).unwrap())
            {
                let tame = calculator
                    .tame(
                        creature,
                        level,
                        &TameInput {
                            all_foods: true,
                            ..TameInput::default()
                        },
                    )
                    .unwrap();
                assert_sane(&tame);
                for plan in tame.plans {
                    let before = needed.insert(
                        (plan.method, plan.foods[0].name.clone()),
                        plan.foods[0].count,
                    );
                    assert!(
                        plan.foods[0].count >= before.unwrap_or(1),
                        "{} needs less food at {level}",
                        creature.name
                    );
                }
                let interval = random
                    .random_bool(0.5)
                    .then(|| Amount::new(random.random_range(0.0..20.0)).unwrap());
                assert_sane(
                    &calculator
                        .knockout(
                            creature,
                            level,
                            &KnockoutInput {
                                interval,
                                ..KnockoutInput::default()
                            },
                        )
                        .unwrap(),
                );
            }
        }
    }
}
