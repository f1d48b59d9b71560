//! Times every way in: the command as a whole process, the library, and the page's requests.
//!
//!     cargo bench --bench speed [FILTER]
//!
//! Every row here is simulated.

#[path = "../tests/all/saves/build.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod build;
#[path = "../tests/all/simulated/mod.rs"]
mod simulated;
#[path = "../tests/all/support.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod support;

use std::fmt::Write;

use build::Dino;
use divan::Bencher;
use rand::RngExt;
use simulated::{Player, Species, hyperbolic, power};
use support::{CATALOGS, Folder};

const ROWS: [usize; 3] = [200, 10_000, 1_000_000];

fn main() {
    divan::main();
}

fn stopwatch_rows(rows: usize) -> String {
    Player::new(1).torpor_table(rows, power(0.87, 26.0))
}

/// Every species with a known drain, at any level up to 1,500, with slips and lag.
fn varied_rows(rows: usize) -> String {
    let known = CATALOGS
        .asa
        .creatures()
        .iter()
        .filter(|creature| creature.torpor_gain == 0.06);
    let species: Vec<Species> = known
        .filter_map(|c| {
            Some((
                &*c.name,
                c.torpor,
                c.torpor_rate.filter(|rate| *rate > 0.0)?,
            ))
        })
        .collect();
    let (mut player, mut table) = (
        Player {
            slips: 0.05,
            lag: 0.005,
            ..Player::new(2)
        },
        simulated::TORPOR_HEADER.to_owned(),
    );
    for _ in 0..rows {
        let (which, level) = (
            player.random.random_range(0..species.len()),
            player.random.random_range(1..=1500),
        );
        let seconds = player.random.random_range(20.0..300.0);
        table += &player.reading(species[which], level.into(), seconds, simulated::pool);
    }
    table
}

mod command {
    use super::*;

    fn time(bencher: Bencher, folder: &Folder, line: &str) {
        bencher.bench(|| folder.ok(line));
    }

    #[divan::bench(args = ["", "1 + gain * log(level)", "1 + a * (level - 1)^b / (c + level)", "a + b * level^c + d * exp(-f * level) + g * pool"], sample_count = 15)]
    fn fit_200_rows_with_a_formula(bencher: Bencher, formula: &str) {
        let flag = if formula.is_empty() {
            String::new()
        } else {
            format!("--model \"own: {formula}\"")
        };
        time(
            bencher,
            &Folder::with_rows(&stopwatch_rows(200)),
            &format!("fit {flag}"),
        );
    }

    #[divan::bench(args = ["tame rex 150", "creatures"], sample_count = 9)]
    fn with_20_000_imported_creatures(bencher: Bencher, line: &str) {
        let species = (0..20_000).map(|number| {
            serde_json::json!({
                "name": format!("Simulated {number}"),
                "blueprintPath": format!("/Game/Mods/Simulated/Dinos/{number}/Dino_Character_BP.Dino_Character_BP"),
                "fullStatsRaw": [[100, 0.2], null, [number + 1, 0.06]],
                "taming": {"violent": true, "affinityNeeded0": 1000, "tamingIneffectiveness": 1},
            })
        });
        let file = serde_json::json!({"mod": {"tag": "Simulated", "ASA": true}, "species": species.collect::<Vec<_>>()});
        let folder = Folder::empty();
        folder.write("mod.json", file.to_string());
        folder.ok("import mod.json");
        time(bencher, &folder, line);
    }

    #[divan::bench(args = [
        "tame rex 150",
        "tame titanoboa 2000 --taming-speed 0.1 --all-foods",
        "knockout rex 150",
        "damage rex",
        "creatures",
        "suggest",
        "export",
    ])]
    fn answer(bencher: Bencher, line: &str) {
        time(bencher, &Folder::started(), line);
    }

    #[divan::bench]
    fn log(bencher: Bencher) {
        time(bencher, &Folder::started(), "log torpor rex 150 --rate 3");
    }

    #[divan::bench(args = ROWS, sample_count = 9)]
    fn fit(bencher: Bencher, rows: usize) {
        time(bencher, &Folder::with_rows(&stopwatch_rows(rows)), "fit");
    }

    #[divan::bench(args = ROWS, sample_count = 9)]
    fn check(bencher: Bencher, rows: usize) {
        time(bencher, &Folder::with_rows(&stopwatch_rows(rows)), "check");
    }

    #[divan::bench(args = ROWS, sample_count = 3)]
    fn fit_many_creatures_and_levels(bencher: Bencher, rows: usize) {
        time(bencher, &Folder::with_rows(&varied_rows(rows)), "fit");
    }

    #[divan::bench(args = ROWS, sample_count = 3)]
    fn fit_feeding_with_large_counts(bencher: Bencher, rows: usize) {
        time(
            bencher,
            &Folder::with_rows(&Player::new(3).feeding_table(rows, 3000, hyperbolic(1.2))),
            "fit",
        );
    }

    #[divan::bench(args = ROWS, sample_count = 3)]
    fn fit_with_quoted_notes_and_runs(bencher: Bencher, rows: usize) {
        let mut table = String::new();
        for (number, row) in stopwatch_rows(rows).lines().enumerate() {
            let more = if number == 0 {
                ",date,run".to_owned()
            } else {
                format!("\"by the river, at dusk\",2026-05-01,r{}", number / 4)
            };
            writeln!(table, "{row}{more}").unwrap();
        }
        time(bencher, &Folder::with_rows(&table), "fit");
    }

    /// Half of the creatures are loose, and half in cryopods.
    #[divan::bench(args = [100, 10_000], sample_count = 5)]
    fn import_world(bencher: Bencher, creatures: u32) {
        let loose: Vec<Dino> = (0..creatures / 2)
            .map(|id| Dino::wild_rex(id, 1 + id % 150))
            .collect();
        let in_pods: Vec<Dino> = (creatures / 2..creatures).map(Dino::tamed_rex).collect();
        let saves = Folder::empty();
        build::world(&saves.path("world.ark"), 14, &loose, &in_pods);
        let line = format!("import \"{}\"", saves.path("world.ark").display());
        bencher
            .with_inputs(Folder::empty)
            .bench_refs(|folder| folder.ok(&line));
    }

    #[divan::bench(sample_count = 3)]
    fn fit_2000_files_of_50_rows(bencher: Bencher) {
        let (folder, mut player) = (Folder::empty(), Player::new(4));
        (0..2000).for_each(|file| {
            folder.write(
                &format!("measurements/{file}.csv"),
                player.torpor_table(50, simulated::pool),
            )
        });
        time(bencher, &folder, "fit");
    }

    #[divan::bench(sample_count = 3)]
    fn fit_spreadsheet_of_100_000_rows(bencher: Bencher) {
        let (folder, mut workbook) = (Folder::started(), rust_xlsxwriter::Workbook::new());
        let sheet = workbook.add_worksheet();
        for (cells, row) in stopwatch_rows(100_000).lines().zip(0..) {
            for (cell, column) in cells.split(',').zip(0..) {
                match cell.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number).unwrap(),
                    Err(_) => sheet.write(row, column, cell).unwrap(),
                };
            }
        }
        workbook
            .save(folder.path("measurements/rows.xlsx"))
            .unwrap();
        time(bencher, &folder, "fit");
    }
}

mod library {
    use tamefit::calculator::{Calculator, KnockoutInput, TameInput};
    use tamefit::game::{Catalog, Game, Level};
    use tamefit::{measurement::Measurements, model::Constants};

    use super::*;

    #[divan::bench]
    fn load_catalog() -> Catalog {
        Catalog::bundled(Game::Asa)
    }

    #[divan::bench(args = [150, 100_000])]
    fn tame_and_knockout(bencher: Bencher, level: u32) {
        let (constants, rex, level) = (
            Constants::bundled(),
            CATALOGS.asa.find("Rex").unwrap(),
            Level::new(level).unwrap(),
        );
        let calculator = Calculator::new(Game::Asa, &constants);
        bencher.bench(|| {
            (
                calculator.tame(rex, level, &TameInput::default()),
                calculator.knockout(rex, level, &KnockoutInput::default()),
            )
        });
    }

    /// The floor under reading: the `csv` crate alone, on one thread.
    #[divan::bench(args = ROWS, sample_count = 9)]
    fn bare_csv_pass(bencher: Bencher, rows: usize) {
        let table = stopwatch_rows(rows);
        bencher.bench(|| {
            let (mut reader, mut record) = (
                csv::Reader::from_reader(table.as_bytes()),
                csv::ByteRecord::new(),
            );
            std::iter::from_fn(|| reader.read_byte_record(&mut record).unwrap().then_some(()))
                .count()
        });
    }

    #[divan::bench(args = ROWS, sample_count = 9)]
    fn parse(bencher: Bencher, rows: usize) {
        let table = stopwatch_rows(rows);
        bencher.bench(|| {
            Measurements::parse("rows", &table, &CATALOGS)
                .unwrap()
                .rows()
        });
    }

    #[divan::bench(args = ROWS, sample_count = 9)]
    fn fit(bencher: Bencher, rows: usize) {
        let rows = Measurements::parse("rows", &stopwatch_rows(rows), &CATALOGS).unwrap();
        bencher.bench(|| tamefit::fit::fit(&rows));
    }
}

#[divan::bench(args = [
    "tame?creature=rex&level=150",
    "knockout?creature=rex&level=150",
    "damage?attacker=rex",
    "choices?creature=rex",
    "suggest",
])]
fn page(bencher: Bencher, question: &str) {
    let folder = Folder::started();
    let (server, request) = (folder.serve(""), format!("GET /api/{question}"));
    bencher.bench_local(|| server.json(&request, None));
}
