//! Colours and marks. The colours are Okabe and Ito's, which colour-blind readers can tell apart.

use std::collections::BTreeMap;

use plotters::prelude::RGBColor;

use super::{Marker, Shape};
use crate::fit::Mark;
use crate::measurement::Origin;

pub(super) const BLUE: RGBColor = RGBColor(0, 114, 178);
pub(super) const VERMILION: RGBColor = RGBColor(213, 94, 0);
pub(super) const GREY: RGBColor = RGBColor(110, 110, 110);
pub(super) const INK: RGBColor = RGBColor(20, 20, 20);
const GREEN: RGBColor = RGBColor(0, 158, 115);
const PURPLE: RGBColor = RGBColor(204, 121, 167);

const MODEL_COLOURS: [RGBColor; 8] = [
    GREY,
    BLUE,
    VERMILION,
    GREEN,
    PURPLE,
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(90, 50, 150),
];
/// The sources with the most readings have a mark each.
const SOURCE_MARKS: [(Shape, RGBColor); 5] = [
    (Shape::Disc, INK),
    (Shape::Square, BLUE),
    (Shape::Triangle, GREEN),
    (Shape::Disc, PURPLE),
    (Shape::Square, RGBColor(140, 80, 10)),
];
const LONGEST_LABEL: usize = 24;

/// The first colour is the published curve's alone.
pub(super) fn model_colour(index: usize) -> RGBColor {
    MODEL_COLOURS[index
        .checked_sub(1)
        .map_or(0, |rank| 1 + rank % (MODEL_COLOURS.len() - 1))]
}

/// The mark of each source in one plot.
pub(super) struct SourceMarkers(BTreeMap<u64, Marker>);

impl SourceMarkers {
    pub fn new<'m>(marks: impl Iterator<Item = &'m Mark>) -> Self {
        let mut counts: BTreeMap<u64, (usize, &str)> = BTreeMap::new();
        for mark in marks.filter(|mark| mark.origin == Origin::Player) {
            counts
                .entry(mark.source.key)
                .or_insert((0, &mark.source.name))
                .0 += 1;
        }
        let mut sources: Vec<(u64, (usize, &str))> = counts.into_iter().collect();
        sources.sort_by_key(|&(_, (count, name))| (std::cmp::Reverse(count), name));
        let markers =
            sources
                .into_iter()
                .zip(SOURCE_MARKS)
                .map(|((key, (_, name)), (shape, colour))| {
                    (key, Marker::new(&label(name), shape, colour))
                });
        Self(markers.collect())
    }

    pub fn of(&self, mark: &Mark) -> Marker {
        match mark.origin {
            _ if mark.set_aside => Marker::new("set aside", Shape::Cross, VERMILION),
            Origin::Save => Marker::new("save files", Shape::Diamond, GREY),
            Origin::Player => self
                .0
                .get(&mark.source.key)
                .cloned()
                .unwrap_or_else(|| Marker::new("other sources", Shape::Ring, GREY)),
        }
    }
}

/// The end of a long name, which is what tells paths and addresses apart.
fn label(name: &str) -> String {
    let letters: Vec<char> = name.replace(char::is_control, " ").chars().collect();
    match letters.len().checked_sub(LONGEST_LABEL) {
        Some(excess @ 1..) => ['…'].iter().chain(&letters[excess + 1..]).collect(),
        _ => letters.into_iter().collect(),
    }
}
