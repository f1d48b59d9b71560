//! What all commands share, and the report's files.

use std::{fs, process::Stdio};

use crate::mods::mod_file;
use crate::support::{Folder, assert_says, in_repository};

#[test]
fn residuals_are_drawn_by_date_once_rows_span_two_days() {
    for (second_day, is_drawn) in [("2026-05-01", false), ("2026-06-01", true)] {
        let folder = Folder::with_rows(&format!(
            "game,creature,level,rate,date\nase,Rex,50,1.8,2026-05-01\nase,Rex,150,2.5,{second_day}"
        ));
        folder.ok("fit");
        let plot = folder.read("reports/torpor.svg");
        assert_eq!(plot.contains("ASE, residuals by date"), is_drawn);
    }
}

#[test]
fn a_fit_writes_the_same_report_wherever_it_runs() {
    let [first, second] = [Folder::started(), Folder::started()];
    first.ok("fit");
    Folder::empty().ok(&format!("-C \"{}\" fit", second.path("").display()));
    for file in [
        "index.html",
        "fit.json",
        "torpor.svg",
        "torpor.png",
        "effectiveness.svg",
        "effectiveness.png",
    ] {
        let [first, second] =
            [&first, &second].map(|folder| fs::read(folder.path("reports").join(file)).unwrap());
        assert!(first == second && first.len() > 1000, "{file}");
    }
    assert_says(
        first.read("reports/index.html"),
        &[
            "<svg",
            "Drain and hunger, per second",
            "The published calculator on the bundled rows",
            "href=\"#accuracy\"",
            "href=\"https://github.com/cadon/ARKStatsExtractor/issues/7\"",
        ],
    );
}

#[test]
fn users_text_stays_text_in_the_report_and_the_terminal() {
    let folder = Folder::with_rows(
        "creature,level,rate,source,note\n<img src=x>,150,8.4,javascript:alert(1),<script>\x1b[31m</script>",
    );
    folder.write("mod.json", mod_file("Test", "<img src=x>"));
    folder.ok("import mod.json");
    folder.ok("fit");
    let page = folder.read("reports/index.html");
    assert!(
        page.contains("alert(1)")
            && !["<script", "<img", "href=\"javascript", "\x1b"]
                .iter()
                .any(|live| page.contains(live))
    );
    assert!(!folder.refusal("tame \x1b[2J 1").contains('\x1b'));
}

#[test]
fn a_fit_that_cant_write_everything_writes_nothing() {
    let folder = Folder::started();
    fs::create_dir_all(folder.path("reports/torpor.png")).unwrap();
    assert_says(folder.refusal("fit"), &["torpor.png", "can't write"]);
    assert!(!folder.path("constants.toml").exists());
    assert_eq!(fs::read_dir(folder.path("reports")).unwrap().count(), 1);
}

#[test]
fn init_leaves_what_is_there() {
    let folder = Folder::empty();
    assert_says(folder.refusal("fit"), &["tamefit init"]);
    folder.write("new/measurements/torpor.csv", "mine");
    folder.ok("init new");
    assert!(
        folder.read("new/measurements/torpor.csv") == "mine"
            && folder.path("new/measurements/feeding.csv").exists()
    );
}

#[test]
fn output_fits_a_narrow_terminal_and_survives_a_closed_pipe() {
    let folder = Folder::started();
    for line in [
        "tame rex 150",
        "knockout rex 150",
        "fit",
        "check",
        "suggest",
    ] {
        let text = String::from_utf8(
            folder
                .command(line)
                .env("COLUMNS", "44")
                .output()
                .unwrap()
                .stdout,
        )
        .unwrap();
        assert!(
            text.lines().count() > 10 && text.lines().all(|line| line.chars().count() <= 44),
            "{text}"
        );
    }
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let closed = folder
        .command("creatures")
        .stdout(writer)
        .stderr(Stdio::piped())
        .output()
        .unwrap();
    assert!(closed.status.success() && closed.stderr.is_empty());
}

#[test]
fn folders_use_only_those_above_them() {
    let order = [
        "game",
        "model",
        "calculator",
        "api",
        "present",
        "measurement",
        "save",
        "stats",
        "fit",
        "check",
        "report",
        "workspace",
        "web",
        "cli",
    ];
    for (rank, folder) in order.iter().enumerate() {
        let files = walkdir::WalkDir::new(in_repository("src").join(folder))
            .into_iter()
            .map(Result::unwrap);
        for file in files.filter(|file| file.file_type().is_file()) {
            let source = fs::read_to_string(file.path()).unwrap();
            let forbidden = if *folder == "stats" {
                &order[..]
            } else {
                &order[rank + 1..]
            };
            assert!(
                !forbidden
                    .iter()
                    .any(|other| other != folder && source.contains(&format!("crate::{other}"))),
                "{}",
                file.path().display()
            );
        }
    }
}
