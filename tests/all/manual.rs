//! The commands in the README, the manual and `--help` all run.

use std::fs;

use crate::mods::mod_file;
use crate::saves::build::{self, Dino};
use crate::support::{Folder, assert_near, assert_says, in_repository};

/// Runs each `tamefit` line in turn, in a workspace that has the files which the examples name.
fn run_all<'a>(lines: impl Iterator<Item = &'a str>, custom: &str, log: &str) -> (usize, Folder) {
    let folder = Folder::started();
    folder.write("my-mod.json", mod_file("Example", "Examplosaur"));
    folder.write("custom.toml", custom);
    folder.write("measurements/log.csv", log);
    folder.write(
        "measurements/mine.csv",
        "creature,level,rate,game\nRex,150,3.05,asa",
    );
    folder.write("SavedArks/pods", build::pod_backup(&[Dino::tamed_rex(1)]));
    folder.copy_in(
        in_repository("tests/fixtures/utf16-GameUserSettings.ini"),
        "GameUserSettings.ini",
    );
    folder.copy_in(
        in_repository("tests/fixtures/lowercase-Game.ini"),
        "Game.ini",
    );
    let commands = lines.filter_map(|line| {
        line.trim()
            .strip_prefix("tamefit ")
            .or(line.strip_prefix("cargo run --release -- "))
    });
    let run = |command: &str| {
        let command = command.split(['#', '>']).next().unwrap().trim();
        if let Some(flags) = command.strip_prefix("serve") {
            assert!(folder.serve(flags).address.starts_with("http://"));
        } else if command.starts_with("log ") && !command.contains("--") {
            assert!(
                folder.refusal(command).contains("on a terminal"),
                "{command}"
            );
        } else {
            folder.ok(command);
        }
    };
    (commands.map(run).count(), folder)
}

/// The text of each fenced block in `language`.
fn blocks<'a>(page: &'a str, language: &str) -> impl Iterator<Item = &'a str> {
    page.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

fn run_page(page: &str) -> (usize, Folder) {
    let is_custom = |block: &&str| block.contains("[[creature]]") || block.contains("[[model]]");
    let custom = blocks(page, "toml").find(is_custom).unwrap_or_default();
    run_all(
        blocks(page, "sh").flat_map(str::lines),
        custom,
        blocks(page, "csv").next().unwrap_or_default(),
    )
}

#[test]
fn the_worked_example_ends_with_its_formula_in_the_plots_and_the_code() {
    let (_, folder) = run_page(&fs::read_to_string(in_repository("docs/own-formula.md")).unwrap());
    assert_says(
        folder.read("trial/torpor.svg"),
        &["ASE, levels 1 to 150: log adopted"],
    );
    assert_says(
        folder.ok("export python --game ase"),
        &["base_drain * (1 + fitted_gain * math.log(level))"],
    );
    assert_near(
        &folder.json("export --game ase")["torpor"]["parameters"]["gain"],
        0.5,
        0.005,
    );
}

#[test]
fn the_manuals_commands_run() {
    let pages = fs::read_dir(in_repository("docs"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([in_repository("README.md")]);
    let commands: usize = pages
        .filter(|path| path.extension().unwrap() == "md")
        .map(|path| run_page(&fs::read_to_string(path).unwrap()).0)
        .sum();
    assert!(commands > 25, "only {commands} commands were found");
}

#[test]
fn every_commands_help_has_examples_that_run() {
    let overview = Folder::empty().ok("--help");
    let listed = overview
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    for name in listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .filter(|name| *name != "help")
    {
        let help = Folder::empty().ok(&format!("{name} --help"));
        assert!(
            run_all(help.split_once("Examples:").unwrap().1.lines(), "", "").0 > 0,
            "{name}"
        );
    }
}
