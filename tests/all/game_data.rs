//! Names, server settings, imports and a user's own figures.

use tamefit::calculator::{Calculator, Note, TameInput};
use tamefit::game::{Game, Level, Narcotic, Weapon};
use tamefit::model::Constants;

use crate::mods::mod_file;
use crate::support::{CATALOGS, Folder, assert_near, assert_says, in_repository};

#[test]
fn names_are_found_as_players_type_them() {
    for (typed, name) in [
        ("REX", "Rex"),
        ("argy", "Argentavis"),
        ("dire wolf", "Direwolf"),
        ("Spinosaurus", "Spino"),
        ("Quetzalcoatlus", "Quetzal"),
        ("tek trike", "Tek Triceratops"),
        ("x argy", "X-Argentavis"),
        ("rex", "Rex"),
    ] {
        assert_eq!(CATALOGS.asa.find(typed).unwrap().name, name);
    }
    assert_says(CATALOGS.asa.find("mega").unwrap_err(), &["Did you mean"]);
    assert!(CATALOGS.ase.find("Deinotherium").is_err() && CATALOGS.asa.find("VR Rex").is_err());
}

#[test]
fn every_short_form_leads_to_its_own_name() {
    let aliases = std::fs::read_to_string(in_repository("data/aliases.csv")).unwrap();
    for (name, shorts) in aliases
        .lines()
        .skip(2)
        .filter_map(|line| line.split_once(','))
    {
        for short in shorts.split('|') {
            let mut foods = CATALOGS
                .asa
                .creatures()
                .iter()
                .filter_map(|creature| Some(&creature.find_food(short).ok()?.name));
            let others = [
                CATALOGS.asa.find(short).map(|c| &c.name),
                CATALOGS.ase.find(short).map(|c| &c.name),
                Weapon::find(short).map(|w| &w.name),
                Narcotic::find(short).map(|n| &n.name),
            ];
            assert!(
                others.into_iter().flatten().any(|found| found == name)
                    || Weapon::ammunition_named(short) == Some(name)
                    || foods.any(|found| found == name),
                "{short} isn't {name}"
            );
        }
    }
}

#[test]
fn variants_eat_as_their_species_and_algae_is_only_in_asa() {
    assert_eq!(
        CATALOGS.ase.find("X-Rex").unwrap().foods,
        CATALOGS.ase.find("Rex").unwrap().foods
    );
    let eats_algae = |game| {
        CATALOGS
            .of(game)
            .find("anky")
            .unwrap()
            .find_food("Archelon Algae")
            .is_ok()
    };
    assert_eq!([Game::Asa, Game::Ase].map(eats_algae), [true, false]);
}

/// Creatures with counts, times and doses; with counts alone; with a known method; and with none.
fn coverage(game: Game) -> [usize; 4] {
    let constants = Constants::bundled();
    let mut counts = [0; 4];
    for creature in CATALOGS.of(game).tameable() {
        let tame = Calculator::new(game, &constants).tame(
            creature,
            Level::new(150).unwrap(),
            &TameInput::default(),
        );
        let tame = tame.unwrap();
        let kind = match (tame.plans.first(), tame.reason) {
            (Some(plan), _) if plan.seconds.is_some() && plan.narcotics.is_some() => 0,
            (Some(_), _) => 1,
            (None, Some(Note::OwnMethod(Some(_)) | Note::DietUnknown(_))) => 2,
            (None, Some(Note::OwnMethod(None))) => 3,
            (None, other) => panic!("{} says {other:?}", creature.name),
        };
        counts[kind] += 1;
    }
    counts
}

#[test]
fn the_manual_counts_the_creatures_that_have_a_plan_or_an_attack() {
    let manual = std::fs::read_to_string(in_repository("docs/game.md")).unwrap();
    for game in Game::ALL {
        let [complete, counted, described, unknown] = coverage(game);
        let attackers = CATALOGS
            .of(game)
            .tameable()
            .filter(|creature| !creature.attacks().is_empty())
            .count();
        let row =
            format!("| {game} | {complete} | {counted} | {described} | {unknown} | {attackers} |");
        assert!(manual.contains(&row), "the manual lacks {row}");
    }
}

#[test]
fn newer_creatures_have_a_plan_that_is_marked_as_assumed() {
    for (name, kibble) in [
        ("Maewing", "Basic"),
        ("Xiphactinus", "Superior"),
        ("Bison", "Superior"),
        ("Cryolophosaurus", "Exceptional"),
        ("Fasolasuchus", "Exceptional"),
        ("Acrocanthosaurus", "Exceptional"),
    ] {
        let tame = Folder::empty().json(&format!("tame {name} 150 --food kibble"));
        let plan = &tame["plans"][0];
        assert_eq!(plan["foods"][0]["name"], format!("{kibble} Kibble"));
        assert!(
            plan["assumed"] == true && plan["seconds"].is_number() && plan["narcotics"].is_object()
        );
    }
    assert!(
        CATALOGS
            .asa
            .find("Bison")
            .unwrap()
            .find_food("meat")
            .is_err()
    );
    // The game data's default for mutton, 300, is one that almost no creature has.
    assert_eq!(
        CATALOGS
            .asa
            .find("Xiphactinus")
            .unwrap()
            .find_food("mutton")
            .unwrap()
            .affinity,
        187.5
    );
    assert_eq!(
        CATALOGS
            .asa
            .find("X-Rex")
            .unwrap()
            .find_food("cooked fish meat")
            .unwrap()
            .affinity,
        10.0
    );
}

#[test]
fn a_row_on_assumed_figures_is_checked_but_not_fitted() {
    let folder = Folder::with_rows("creature,level,food,effectiveness\nBison,150,Berries,60");
    assert_eq!(
        folder.json("fit measurements/rows.csv")["fits"][1]["rows"],
        0
    );
    assert_near(&folder.json("check")["rows"][0]["predicted"], 16.6, 0.05);
}

#[test]
fn dropped_and_renamed_creatures_leave_the_lists_and_their_rows_still_open() {
    let folder = Folder::with_rows("creature,level,rate\nNeophyte,1,2.13\nChalk Golem,1,0.325");
    let listed = folder.ok("creatures");
    assert!(
        !["Neophyte", "Alpha Palaeoctopus", "Chalk Golem"]
            .iter()
            .any(|name| listed.contains(name))
    );
    assert_eq!(folder.json("tame neophyte 1")["code"], "untameable");
    assert_eq!(folder.json("check")["rows"].as_array().unwrap().len(), 2);
}

#[test]
fn a_creature_known_to_one_game_can_be_customised_without_naming_the_game() {
    let folder = Folder::started();
    folder.write("mod.json", mod_file("Test", "Testosaur"));
    folder.ok("import mod.json");
    folder.write(
        "custom.toml",
        "[[creature]]\nname = 'Testosaur'\ndiet = 'Rex'\n[[food]]\nname = 'Archelon Algae'\naffinity = 1",
    );
    folder.ok("fit");
    folder.ok("tame rex 1 --game ase");
    assert_eq!(
        folder.json("tame testosaur 100 --food meat")["plans"][0]["foods"][0]["count"],
        10
    );
}

#[test]
fn custom_figures_add_and_correct_and_slips_are_placed() {
    let folder = Folder::empty();
    folder.write(
        "custom.toml",
        "[[creature]]\nname = 'Mini Rex'\nlike = 'Rex'\ntorpor = 10\n\n[[food]]\nname = 'kibble'\nfood_value = 50",
    );
    let tame = folder.json("tame \"mini rex\" 1");
    assert_eq!(tame["max_torpor"], 10.0);
    assert_near(&tame["plans"][0]["feed_interval"], 120.0, 1e-3);
    for (text, phrase) in [
        ("name = 'Rex'\ntorpor = -1", "torpor of -1"),
        ("name = 'Rex'\ntorpr = 1", "torpr"),
        ("name = 'Rexx'", "Did you mean Rex"),
    ] {
        folder.write("custom.toml", format!("\n[[creature]]\n{text}"));
        assert_says(folder.refusal("tame rex 1"), &["custom.toml:2", phrase]);
    }
}

#[test]
fn a_workspace_in_the_first_released_formats_opens_whole() {
    let workspace = in_repository("tests/fixtures/format-1");
    let ask = |line: &str| Folder::empty().json(&format!("-C \"{}\" {line}", workspace.display()));
    let tame = ask("tame testosaur 150 --food meat");
    assert_near(&tame["torpor_drain"], 2.0 * 4.2011, 1e-3);
    assert_eq!(tame["plans"][0]["foods"][0]["count"], 7);
    assert_near(&ask("tame bulbdog 1")["torpor_drain"], 0.3, 1e-6);
    assert_eq!(ask("check")["rows"].as_array().unwrap().len(), 5);
}
