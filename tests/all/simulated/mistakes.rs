//! Simulated rows in which the standing curves are true, and one ordinary mistake of random size is made.

use rand::RngExt;

use super::{Player, SPECIES, Species, TORPOR_HEADER, pool, published};

/// Makes a table of about so many rows.
pub type Mistake = fn(&mut Player, usize) -> String;

pub const MISTAKES: [(&str, Mistake); 15] = [
    ("An unnoted torpor drain", unnoted_rate),
    (
        "The same, on Rexes near level 150",
        unnoted_rate_on_one_creature,
    ),
    ("The same, in ASE", unnoted_rate_in_ase),
    ("Two servers in one file, by level", two_servers_by_level),
    ("Two servers in one file, mixed", two_servers_mixed),
    ("Tamed creatures' levels", tamed_levels),
    ("Steady lag", steady_lag),
    ("Steady lag at low levels", lag_at_low_levels),
    ("A narcotic still acting", narcotic_acting),
    ("Rows pasted again", pasted),
    ("A patch", patch),
    ("Damaged tames", damaged_tames),
    ("A taming event", taming_event),
    ("An unnoted food drain, in tames", unnoted_food_drain),
    ("An unnoted food drain, in hunger", unnoted_hunger),
];

/// A name, the affinity that it needs at level 0 and for each level, its ineffectiveness and its hunger.
type Eater = (&'static str, f64, f64, f64, f64);

const EATERS: [Eater; 3] = [
    ("Rex", 3450.0, 150.0, 1.25, 0.4166667),
    ("Raptor", 1200.0, 60.0, 3.125, 1.0),
    ("Carnotaurus", 2000.0, 100.0, 1.875, 0.37037),
];

/// A server rate from 0.3 to 0.93, or one over that.
fn rate(player: &mut Player) -> f64 {
    let slow = player
        .random
        .random_range(0.3_f64.ln()..0.93_f64.ln())
        .exp();
    if player.random.random() {
        slow
    } else {
        slow.recip()
    }
}

/// Timed rows at levels in a range, each reading `multiple` of the level-1 drain.
fn readings(
    player: &mut Player,
    rows: usize,
    species: &[Species],
    levels: (u32, u32),
    multiple: impl Fn(f64) -> f64,
) -> String {
    let row = |_| {
        let level = 5.0 * f64::from(player.random.random_range(levels.0 / 5..=levels.1 / 5));
        let (species, seconds) = (
            player.pick(species),
            player.pick(&[60.0, 120.0, 300.0, 300.0]),
        );
        player.reading(species, level, seconds, &multiple)
    };
    (0..rows).map(row).collect()
}

fn scaled(player: &mut Player, rows: usize, levels: (u32, u32), factor: f64) -> String {
    readings(player, rows, &SPECIES, levels, |level| factor * pool(level))
}

/// Each row with a cell in front.
fn led_by(cell: &str, rows: &str) -> String {
    rows.lines().map(|row| format!("{cell},{row}\n")).collect()
}

fn unnoted_rate(player: &mut Player, rows: usize) -> String {
    let factor = rate(player);
    TORPOR_HEADER.to_owned() + &scaled(player, rows, (5, 150), factor)
}

fn unnoted_rate_on_one_creature(player: &mut Player, rows: usize) -> String {
    let factor = rate(player);
    TORPOR_HEADER.to_owned()
        + &readings(player, rows, &SPECIES[3..4], (130, 150), |level| {
            factor * pool(level)
        })
}

fn unnoted_rate_in_ase(player: &mut Player, rows: usize) -> String {
    let factor = rate(player);
    let rows = readings(player, rows, &SPECIES, (5, 150), |level| {
        factor * published(level)
    });
    format!("game,{TORPOR_HEADER}{}", led_by("ase", &rows))
}

fn two_servers(player: &mut Player, rows: usize, levels: [(u32, u32); 2]) -> String {
    let (factor, first) = (rate(player), player.random.random_range(1..rows));
    let factors = if player.random.random() {
        [1.0, factor]
    } else {
        [factor, 1.0]
    };
    TORPOR_HEADER.to_owned()
        + &scaled(player, first, levels[0], factors[0])
        + &scaled(player, rows - first, levels[1], factors[1])
}

fn two_servers_by_level(player: &mut Player, rows: usize) -> String {
    two_servers(player, rows, [(5, 40), (120, 150)])
}

fn two_servers_mixed(player: &mut Player, rows: usize) -> String {
    two_servers(player, rows, [(5, 150); 2])
}

/// Each creature's level counts some that gave it no torpor. Half of the sets have wild rows too.
fn tamed_levels(player: &mut Player, rows: usize) -> String {
    let wild = if player.random.random() { rows / 3 } else { 0 };
    let most_added = player.random.random_range(0.05..0.3);
    let mut table = TORPOR_HEADER.to_owned() + &scaled(player, wild, (5, 150), 1.0);
    for _ in wild..rows {
        let true_share = 1.0 - most_added * player.random.random_range(0.5..1.0);
        table += &readings(player, 1, &SPECIES, (170, 260), |level| {
            pool(level * true_share)
        });
    }
    table
}

fn steady_lag(player: &mut Player, rows: usize) -> String {
    let pace = player.random.random_range(0.9..0.99);
    TORPOR_HEADER.to_owned() + &scaled(player, rows, (5, 150), pace)
}

fn lag_at_low_levels(player: &mut Player, rows: usize) -> String {
    let pace = player.random.random_range(0.9..0.99);
    TORPOR_HEADER.to_owned() + &scaled(player, rows, (5, 20), pace)
}

/// Up to a third of the readings are slowed, each by its own amount.
fn narcotic_acting(player: &mut Player, rows: usize) -> String {
    let spoiled = player.random.random_range(1..=rows / 3);
    let mut table = TORPOR_HEADER.to_owned() + &scaled(player, rows - spoiled, (5, 150), 1.0);
    for _ in 0..spoiled {
        let factor = player.random.random_range(0.5..0.98);
        table += &scaled(player, 1, (5, 150), factor);
    }
    table
}

fn pasted(player: &mut Player, rows: usize) -> String {
    let times = player.random.random_range(2..=5);
    let honest: String = (0..rows.div_ceil(times))
        .map(|_| player.random_reading(&SPECIES, pool))
        .collect();
    TORPOR_HEADER.to_owned() + &honest.repeat(times)
}

/// March follows the published curve, and November the standing one, with three rows at least.
fn patch(player: &mut Player, rows: usize) -> String {
    let later = player.random.random_range(3..=rows);
    let mut table = format!("date,{TORPOR_HEADER}");
    for (month, rows, curve) in [
        (3, rows - later, published as fn(f64) -> f64),
        (11, later, pool),
    ] {
        for day in 1..=rows {
            table += &led_by(
                &format!("2026-{month}-{day}"),
                &readings(player, 1, &SPECIES, (5, 150), curve),
            );
        }
    }
    table
}

/// A finished tame on raw meat: its creature, level, count, effectiveness and seconds.
fn tame(player: &mut Player, speed: f64) -> (&'static str, u32, f64, f64, f64) {
    let (name, base, per_level, ineffectiveness, hunger) = player.pick(&EATERS);
    let level = player.wild_level();
    let affinity = 200.0 * speed;
    let count = ((base + per_level * level) / affinity).ceil();
    (
        name,
        level as u32,
        count,
        100.0 / (1.0 + count * ineffectiveness / affinity),
        count * 50.0 / hunger,
    )
}

const TAMES_HEADER: &str = "creature,level,food,count,finished,effectiveness,seconds\n";

fn damaged_tames(player: &mut Player, rows: usize) -> String {
    let damaged = player.random.random_range(1..=rows / 3);
    let row = |index| {
        let (name, level, count, effectiveness, _) = tame(player, 1.0);
        let left = if index < damaged {
            player.random.random_range(0.5..0.99)
        } else {
            1.0
        };
        format!(
            "{name},{level},Raw Meat,{count},yes,{:.1},\n",
            left * effectiveness
        )
    };
    TAMES_HEADER.to_owned() + &(0..rows).map(row).collect::<String>()
}

/// Half of the sets note their counts.
fn taming_event(player: &mut Player, rows: usize) -> String {
    let (speed, is_counted) = (rate(player), player.random.random::<bool>());
    let row = |_| {
        let (name, level, count, effectiveness, _) = tame(player, speed);
        let count = if is_counted {
            count.to_string()
        } else {
            String::new()
        };
        format!("{name},{level},Raw Meat,{count},yes,{effectiveness:.1},\n")
    };
    TAMES_HEADER.to_owned() + &(0..rows).map(row).collect::<String>()
}

fn unnoted_food_drain(player: &mut Player, rows: usize) -> String {
    let drain = rate(player);
    let row = |_| {
        let (name, level, count, effectiveness, seconds) = tame(player, 1.0);
        let timed = seconds / drain + player.normal(5.0);
        format!("{name},{level},Raw Meat,{count},yes,{effectiveness:.1},{timed:.0}\n")
    };
    TAMES_HEADER.to_owned() + &(0..rows).map(row).collect::<String>()
}

fn unnoted_hunger(player: &mut Player, rows: usize) -> String {
    let (drain, species) = (rate(player), player.random.random_range(1..=EATERS.len()));
    let row = |_| {
        let (name, .., hunger) = player.pick(&EATERS[..species]);
        let start = player.random.random_range(1500.0..3000.0);
        format!(
            "{name},150,{start:.1},{:.1},{:.1}\n",
            start - 300.0 * hunger * drain,
            300.0 + player.normal(0.42)
        )
    };
    "creature,level,food_start,food_end,seconds\n".to_owned()
        + &(0..rows).map(row).collect::<String>()
}
