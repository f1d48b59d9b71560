//! Running trials, and printing their results beside their targets.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use crate::simulated::Player;

/// The target of a figure that is only reported.
pub const ANY: RangeInclusive<f64> = 0.0..=100.0;
/// A short run has this many times fewer data sets.
const SHORTENING: u64 = 5;

pub struct Report {
    is_short: bool,
    /// How many data sets the present table has.
    sets: u64,
    pub missed: bool,
}

impl Report {
    pub fn new(is_short: bool) -> Self {
        Self {
            is_short,
            sets: 0,
            missed: false,
        }
    }

    pub fn table(&mut self, title: &str, sets: u64) {
        self.sets = if self.is_short {
            sets / SHORTENING
        } else {
            sets
        };
        println!(
            "\n| {title}, {} data sets | Result | Target |\n|---|---|---|",
            self.sets
        );
    }

    /// One result for each of the table's data sets, each from its own seed.
    pub fn trials<T: Send>(&self, series: u64, trial: impl Fn(Player) -> T + Sync) -> Vec<T> {
        (0..self.sets)
            .into_par_iter()
            .map(|set| trial(Player::new(series << 32 | set)))
            .collect()
    }

    /// How often something happened. A short run is allowed three standard errors.
    pub fn share(
        &mut self,
        case: &str,
        outcomes: impl IntoIterator<Item = bool>,
        target: RangeInclusive<f64>,
    ) {
        let outcomes: Vec<bool> = outcomes.into_iter().collect();
        let count = outcomes.len() as f64;
        let percent = 100.0 * outcomes.iter().filter(|&&happened| happened).count() as f64 / count;
        let nearest = percent.clamp(*target.start(), *target.end());
        let room = 3.0 * (nearest * (100.0 - nearest) / count).sqrt();
        self.row(case, percent, target, room);
    }

    /// A quantile of some errors in percent. A short run is allowed a third more.
    pub fn quantile(
        &mut self,
        case: &str,
        errors: impl IntoIterator<Item = f64>,
        share: f64,
        at_most: f64,
    ) {
        self.row(case, quantile(errors, share), 0.0..=at_most, at_most / 3.0);
    }

    pub fn row(&mut self, case: &str, value: f64, target: RangeInclusive<f64>, room_if_short: f64) {
        let (low, high) = target.clone().into_inner();
        let wanted = match (low, high) {
            _ if target == ANY => String::new(),
            (0.0, _) => format!("at most {high}%"),
            (_, 100.0) => format!("at least {low}%"),
            _ => format!("{low}% to {high}%"),
        };
        let room = if self.is_short { room_if_short } else { 0.0 };
        let is_met = (low - room..=high + room).contains(&value);
        self.missed |= !is_met;
        let decimals = if value < 1.0 { 3 } else { 1 };
        println!(
            "| {case} | {value:.decimals$}%{} | {wanted} |",
            if is_met { "" } else { " **missed**" }
        );
    }
}

pub fn quantile(values: impl IntoIterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[(share * values.len() as f64) as usize]
}
