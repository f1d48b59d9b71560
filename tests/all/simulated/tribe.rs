//! Simulated readings of five friends, each on a server of their own.

use rand::RngExt;

use super::{Player, SPECIES, TORPOR_HEADER};

const UNNOTED_RATES: [f64; 8] = [0.5, 0.75, 0.8, 0.9, 1.1, 1.25, 1.5, 2.0];
const FRIENDS: usize = 5;
const ROWS_EACH: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Server {
    Sound,
    /// It has this torpor drain, and its rows don't say so.
    Rate(f64),
    /// Each reading loses 1% to 7% of its time.
    Laggy,
}

/// A fifth of the servers have an unnoted rate and a fifth lag, but most are always sound.
pub fn servers(player: &mut Player) -> Vec<Server> {
    loop {
        let server = |_| match player.random.random_range(0..5) {
            0 => Server::Rate(player.pick(&UNNOTED_RATES)),
            1 => Server::Laggy,
            _ => Server::Sound,
        };
        let servers: Vec<Server> = (0..FRIENDS).map(server).collect();
        if 2 * servers
            .iter()
            .filter(|&&server| server == Server::Sound)
            .count()
            > FRIENDS
        {
            return servers;
        }
    }
}

/// Their rows, 4% of them slips. The source of each is `server-` and its index.
pub fn table(player: &mut Player, servers: &[Server], curve: impl Fn(f64) -> f64) -> String {
    let mut table = format!("source,{TORPOR_HEADER}");
    player.slips = 0.04;
    for (index, server) in servers.iter().enumerate() {
        player.reaction = player.random.random_range(0.15..0.5);
        for _ in 0..ROWS_EACH {
            let factor = match server {
                Server::Sound => 1.0,
                Server::Rate(rate) => *rate,
                Server::Laggy => 1.0 - player.random.random_range(0.01..0.07),
            };
            let (species, level) = (player.pick(&SPECIES), player.wild_level());
            let seconds =
                player.pick(&[30.0, 60.0, 120.0, 300.0]) * player.random.random_range(0.9..1.1);
            table += &format!(
                "server-{index},{}",
                player.reading(species, level, seconds, |level| factor * curve(level))
            );
        }
    }
    table
}
