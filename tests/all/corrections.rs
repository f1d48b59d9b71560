//! Choosing and correcting rows without editing them: `sources.toml`, `--set`, `exclude` and periods.

use crate::support::{Folder, assert_near, assert_says, in_repository};

const ROWS: &str = "source,date,creature,level,rate\n\
    Home,2026-03-01,Rex,1,0.725\n\
    home,2026-11-01,Rex,1,0.3625\n\
    ,,Raptor,1,0.3\n";

/// Each row's predicted drain, to three decimals.
fn predictions(folder: &Folder, flags: &str) -> Vec<f64> {
    let check = folder.json(&format!("check {flags}"));
    let rows = check["rows"].as_array().unwrap().iter();
    rows.map(|row| (1000.0 * row["predicted"].as_f64().unwrap()).floor() / 1000.0)
        .collect()
}

fn corrected(entries: &str) -> Folder {
    let folder = Folder::with_rows(ROWS);
    folder.write("measurements/sources.toml", entries);
    folder
}

#[test]
fn an_entry_corrects_a_source_or_a_file_within_its_dates_and_the_later_one_wins() {
    let by_source = "[[source]]\nname = 'HOME'\nsince = 2026-11-01\ntorpor_drain = 0.5\n";
    assert_eq!(predictions(&corrected(by_source), ""), [0.725, 0.362, 0.3]);
    let by_file = "[[source]]\nname = 'rows.csv'\ntorpor_drain = 2\n";
    assert_eq!(
        predictions(&corrected(&format!("{by_file}{by_source}")), ""),
        [1.45, 0.362, 0.6]
    );
    assert_eq!(
        predictions(&corrected(by_file), "measurements/rows.csv"),
        [1.45, 1.45, 0.6]
    );
    assert_eq!(
        predictions(
            &corrected(by_file),
            "measurements/rows.csv --set torpor_drain=4"
        ),
        [2.9, 2.9, 1.2]
    );
}

#[test]
fn a_value_is_read_by_its_own_decimal_mark_and_may_supply_a_missing_column() {
    let folder = Folder::empty();
    folder.write("mine.csv", "level;rate\n1;0,8");
    let check =
        folder.json("check mine.csv --set creature=Rex --set game=ase --set torpor_drain=1.125");
    assert_eq!(check["rows"][0]["game"], "ase");
    assert_near(&check["rows"][0]["predicted"], 0.725 * 1.125, 1e-9);
}

#[test]
fn a_bad_entry_is_refused_at_its_line_and_an_idle_one_is_named() {
    for (line, cause) in [
        ("torpor_drian = 2", "Did you mean torpor_drain"),
        ("torpor_drain = -1", "torpor_drain can't be"),
        ("game = 'asd'", "asd"),
        ("exclude = 'perhaps'", "Use yes or no"),
        ("torpor_drain = [1]", "a list"),
    ] {
        let folder = corrected(&format!("[[source]]\nname = 'home'\n{line}"));
        assert_says(
            folder.refusal("fit"),
            &["measurements/sources.toml:3", cause],
        );
    }
    assert_says(
        corrected("[[source]]\ntorpor_drain = 2").refusal("fit"),
        &["sources.toml:1", "has no name"],
    );
    let misspelt = corrected("\n[[source]]\nname = 'hoem'\ntorpor_drain = 2");
    assert_says(
        misspelt.run("fit").err,
        &["sources.toml:2", "corrects no row"],
    );
    assert_says(
        misspelt.refusal("check measurements/rows.csv --set torpor_drain"),
        &["--set", "gives no value"],
    );
}

#[test]
fn excluded_rows_are_listed_and_needn_t_be_valid() {
    let folder = Folder::with_rows("creature,level,rate,exclude\nRex,1,0.725,\nNobody,0,oops,Yes");
    assert_eq!(predictions(&folder, ""), [0.725]);
    assert_says(
        folder.ok("fit"),
        &["Excluded: 1 row", "measurements/rows.csv:3"],
    );
    assert_says(
        folder.read("reports/index.html"),
        &["measurements/rows.csv:3"],
    );
    let whole_source = corrected("[[source]]\nname = 'home'\nexclude = true");
    assert_eq!(
        whole_source.json("check")["excluded"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn a_period_takes_its_own_days_and_the_bundled_rows_and_stays_current() {
    let folder = Folder::with_rows(ROWS);
    assert_eq!(
        predictions(&folder, "--since 2026-03-01 --until 2026-03-01").len(),
        1
    );
    assert_says(
        folder.run("check --since 2026-03-02").err,
        &["no date", "leaves out 1"],
    );
    assert_eq!(
        folder.json("fit --since 2026-11-01")["fits"][0]["adopted"],
        "pool"
    );
    assert_eq!(
        folder.json("tame rex 150")["constants"]["out_of_date"],
        false
    );

    assert_says(
        folder.refusal("fit --since 2026-12-01 --until 2026-01-01"),
        &["Swap"],
    );
    folder.write(
        "measurements/vague.csv",
        "date,creature,level,rate\n3/4/2026,Rex,1,0.7",
    );
    assert_says(
        folder.refusal("check --since 2026-04-01"),
        &["vague.csv:2", "may mean"],
    );
}

#[test]
fn logging_with_a_servers_settings_marks_the_rates_as_checked() {
    let folder = Folder::empty();
    folder.copy_in(
        in_repository("tests/fixtures/lowercase-Game.ini"),
        "Game.ini",
    );
    folder.ok("log torpor rex 150 --rate 3 --settings Game.ini");
    folder.ok("log torpor rex 100 --rate 2.4");
    let check = folder.json("check");
    let sources = check["sources"].as_array().unwrap().iter();
    assert_eq!(
        sources
            .map(|source| source["rates_checked"] == true)
            .collect::<Vec<_>>(),
        [false, true]
    );
}
