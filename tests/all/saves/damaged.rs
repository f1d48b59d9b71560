//! Cut, corrupt and huge files.

use std::fs;

use rand::RngExt;
use tamefit::save::{Contents, Harvest, read_file};

use super::build::{self, Dino};
use crate::simulated::Player;
use crate::support::{CATALOGS, Folder, assert_says};

/// One of a few changes: a cut, a random byte, or an extreme length.
fn mutate(bytes: &mut Vec<u8>, player: &mut Player) {
    let at = player.random.random_range(0..bytes.len());
    match player.random.random_range(0..8) {
        0 => bytes.truncate(at + 1),
        1..5 => bytes[at] = player.random.random(),
        _ => {
            let extreme = player.pick(&[0, 1, -1, i32::MAX, i32::MIN]).to_le_bytes();
            bytes.splice(at..bytes.len().min(at + 4), extreme);
        }
    }
}

#[test]
fn mutated_files_are_read_or_refused_and_never_panic() {
    let dinos = [Dino::tamed_rex(1), Dino::wild_rex(2, 30)];
    let files = [
        build::cluster_file(&dinos, &dinos),
        build::pod_backup(&dinos),
        build::dino_storage(&dinos),
        build::library(),
    ];
    let (mut player, mut harvest) = (Player::new(1), Harvest::new(&CATALOGS));
    for file in files {
        let mut read = 0;
        for _ in 0..3000 {
            let mut bytes = file.clone();
            for _ in 0..player.random.random_range(1..4) {
                mutate(&mut bytes, &mut player);
            }
            if let Ok(contents) = Contents::parse(&bytes) {
                harvest.add(&contents, "mutated");
                read += 1;
            }
        }
        assert!((10..2900).contains(&read), "{read}");
    }

    // Whatever was read, the tables that result can be read again.
    let folder = Folder::started();
    let log = tamefit::workspace::Workspace::open(folder.path(""))
        .unwrap()
        .log();
    log.add_batches(harvest.finish().0, &CATALOGS).unwrap();
    folder.ok("fit");
}

#[test]
fn mutated_worlds_are_read_or_refused_and_never_panic() {
    let (folder, mut player) = (Folder::empty(), Player::new(2));
    let dinos: Vec<Dino> = (1..6).map(Dino::tamed_rex).collect();
    let long_ago = std::time::SystemTime::UNIX_EPOCH;
    for version in [13, 14] {
        build::world(&folder.path(&version.to_string()), version, &dinos, &dinos);
        let world = fs::read(folder.path(&version.to_string())).unwrap();
        let mut whole = 0;
        for _ in 0..400 {
            let mut bytes = world.clone();
            for _ in 0..5 {
                mutate(&mut bytes, &mut player);
            }
            folder.write("mutated", bytes);
            fs::File::options()
                .write(true)
                .open(folder.path("mutated"))
                .unwrap()
                .set_modified(long_ago)
                .unwrap();
            whole += usize::from(
                read_file(&folder.path("mutated"))
                    .is_ok_and(|contents| contents.creatures.len() == 10),
            );
        }
        assert!((10..390).contains(&whole), "{whole}");
    }
}

#[test]
fn a_cut_or_huge_file_is_refused_and_nothing_is_written() {
    let folder = Folder::empty();
    let dinos: Vec<Dino> = (1..40).map(Dino::tamed_rex).collect();
    build::world(&folder.path("good"), 14, &dinos, &[]);
    let world = fs::read(folder.path("good")).unwrap();
    let account = "76561198000000001";
    let zeros = [&b"GVAS"[..], &vec![0; 4 << 20]].concat();
    let bomb = {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
        std::io::Write::write_all(&mut encoder, &zeros).unwrap();
        encoder.finish().unwrap()
    };
    for (bytes, cause) in [
        (world[..world.len() / 2].to_vec(), "ends too early"),
        (build::gzipped(&world)[..900].to_vec(), "ends too early"),
        (build::library()[..100].to_vec(), "ends too early"),
        (bomb, "far more than the game ever writes"),
    ] {
        folder.write(account, bytes);
        let refusal = folder.refusal(&format!("import good {account}"));
        assert_says(&refusal, &["7656…", cause]);
        assert!(!refusal.contains(account) && !folder.path("measurements").exists());
    }
    folder.write("huge", "GVAS");
    fs::File::options()
        .write(true)
        .open(folder.path("huge"))
        .unwrap()
        .set_len(300 << 20)
        .unwrap();
    assert_says(folder.refusal("import huge"), &["far more"]);
}

#[test]
fn a_file_that_the_game_is_still_writing_is_read_once_it_is_whole() {
    let folder = Folder::empty();
    let whole = build::pod_backup(&[Dino::tamed_rex(1)]);
    folder.write("pods", &whole[..200]);
    std::thread::scope(|scope| {
        let reader = scope.spawn(|| read_file(&folder.path("pods")));
        std::thread::sleep(std::time::Duration::from_millis(100));
        folder.write("pods", &whole);
        assert_eq!(reader.join().unwrap().unwrap().creatures.len(), 1);
    });
}
