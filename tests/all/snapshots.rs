//! What each command prints, so that every change to it is a chosen one.
//!
//! After a wanted change, run `INSTA_UPDATE=always cargo test snapshots` and read the diff.

use crate::simulated::{Player, power};
use crate::support::Folder;

/// Each command and what it prints, in turn.
fn transcript(folder: &Folder, commands: &[&str]) -> String {
    let run = |line: &&str| {
        let output = folder.command(line).env("COLUMNS", "100").output();
        let printed = String::from_utf8(output.unwrap().stdout).unwrap();
        format!("$ tamefit {line}\n{printed}\n")
    };
    commands.iter().map(run).collect()
}

#[test]
fn calculator() {
    let commands = [
        "tame rex 150",
        "tame rex 150 --game ase --food prime:5 --food meat --taming-speed 2",
        "tame anky 90 --food mejo --current-torpor 1500 --current-food 5200 --max-food 6600",
        "tame ichthy 100",
        "knockout trike 120",
        "damage rex --health 5000",
        "creatures raptor",
        "export python",
    ];
    insta::assert_snapshot!(transcript(&Folder::empty(), &commands));
}

#[test]
fn real_rows() {
    let commands = [
        "fit",
        "check",
        "suggest",
        "suggest --game ase",
        "log torpor rex 150 --torpor-start 15000 --torpor-end 14086.3 --seconds 5:00",
    ];
    insta::assert_snapshot!(transcript(&Folder::started(), &commands));
}

#[test]
fn simulated_rows() {
    let folder = Folder::started();
    let mut player = Player::new(1);
    player.slips = 0.1;
    let table = player.torpor_table(30, power(0.87, 26.0));
    folder.write("measurements/simulated.csv", table);
    let commands = ["check", "fit", "tame rex 150 --food meat"];
    insta::assert_snapshot!(transcript(&folder, &commands));
}
