//! The calculator knows when its constants are out of date.

use crate::simulated::{Player, pool};
use crate::support::{Folder, assert_near, in_repository};

fn is_out_of_date(folder: &Folder) -> bool {
    folder.ok("tame rex 150").contains("out of date")
}

#[test]
fn any_change_to_the_rows_or_the_game_data_shows_until_the_next_fit() {
    let folder = Folder::started();
    assert!(!is_out_of_date(&folder) && !is_out_of_date(&Folder::empty()));
    let changes: [&dyn Fn(); 5] = [
        &|| drop(folder.ok("log torpor rex 150 --rate 3.05")),
        &|| {
            folder.write(
                "measurements/sources.toml",
                "[[source]]\nname = 'logged-torpor.csv'\ntorpor_drain = 2",
            )
        },
        &|| drop(folder.ok("log --undo")),
        &|| folder.write("custom.toml", "[[creature]]\nname = 'Rex'\ntorpor_rate = 1"),
        &|| folder.write("custom.toml", "[[creature]]\nname = 'Rex'\ntorpor_rate = 2"),
    ];
    for change in changes {
        change();
        assert!(is_out_of_date(&folder));
        assert!(
            !folder
                .ok("tame rex 150 --constants published")
                .contains("out of date")
        );
        folder.ok("fit");
        assert!(!is_out_of_date(&folder));
    }
}

#[test]
fn saving_the_same_rows_in_another_form_is_no_change() {
    let table = Player::new(1).torpor_table(10, pool);
    let folder = Folder::with_rows(&table);
    folder.ok("fit");
    folder.write(
        "measurements/rows.csv",
        table.replace(',', ";").replace('\n', "\r\n"),
    );
    assert!(!is_out_of_date(&folder));
}

#[test]
fn a_large_workspace_goes_by_its_files_times() {
    let folder = Folder::with_rows(&Player::new(1).torpor_table(12_000, pool));
    folder.ok("fit");
    assert!(!is_out_of_date(&folder));
    let rows = std::fs::File::options()
        .write(true)
        .open(folder.path("measurements/rows.csv"))
        .unwrap();
    rows.set_modified(std::time::SystemTime::now() + std::time::Duration::from_secs(5))
        .unwrap();
    assert!(is_out_of_date(&folder));
}

#[test]
fn a_workspace_of_the_first_release_asks_for_a_refit_and_keeps_every_row_once() {
    let folder = Folder::started();
    let fixture = in_repository("tests/fixtures/format-1");
    for entry in walkdir::WalkDir::new(&fixture)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
    {
        let name = entry
            .path()
            .strip_prefix(&fixture)
            .unwrap()
            .to_str()
            .unwrap();
        folder.copy_in(entry.path().to_owned(), name);
    }
    assert!(is_out_of_date(&folder));
    folder.ok("log torpor rex 5 --rate 0.829 --game asa --torpor-drain 1");
    let run = folder.run("fit --json");
    assert!(!run.err.contains("warning"), "{}", run.err);
    let fit: serde_json::Value = serde_json::from_str(&run.out).unwrap();
    let bundled = Folder::started().json("fit")["fits"][0]["rows"]
        .as_f64()
        .unwrap();
    assert_near(&fit["fits"][0]["rows"], bundled + 2.0, 0.0);
    // The old log and the one that continues it are one source.
    assert_eq!(
        (&fit["sources"][0]["name"], &fit["sources"][0]["rows"]),
        (&"logged-torpor.csv".into(), &2.into())
    );
    assert!(!is_out_of_date(&folder));
}
