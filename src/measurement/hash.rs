//! The hash behind rows' fingerprints. `constants.toml` stores them, so it must never change.

use crate::game::{Multiplier, Rates};

/// Folds a word into a hash with SplitMix64's finaliser.
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    let z = (hash ^ word).wrapping_add(0x9e37_79b9_7f4a_7c15);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

pub(crate) fn mix_text(hash: u64, text: &str) -> u64 {
    let word = |bytes: &[u8]| {
        bytes
            .iter()
            .fold(0, |word, &byte| word << 8 | u64::from(byte))
    };
    text.as_bytes().chunks(8).map(word).fold(hash, mix)
}

pub(crate) fn mix_numbers<const N: usize>(hash: u64, numbers: [f64; N]) -> u64 {
    numbers.into_iter().map(f64::to_bits).fold(hash, mix)
}

pub(crate) fn mix_rates(hash: u64, rates: &Rates) -> u64 {
    let feeding = [
        rates.taming_speed,
        rates.food_drain,
        rates.passive_interval,
        rates.hidden_multiplier,
    ];
    let fighting = [
        rates.torpor_drain,
        rates.player_damage,
        rates.dino_resistance,
    ];
    let hash = mix_numbers(hash, feeding.map(Multiplier::get));
    let hash = mix_numbers(hash, fighting.map(Multiplier::get));
    // A row that doesn't state this rate keeps its stored fingerprint.
    if rates.tamed_damage == Multiplier::ONE {
        hash
    } else {
        mix_numbers(hash, [rates.tamed_damage.get()])
    }
}
