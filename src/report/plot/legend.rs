//! A plot's legend, in rows above its panels, where it can't cover anything.

use plotters::prelude::RGBColor;

use super::draw::GAP;
use super::{Marker, Panel, Weight};

/// In shown pixels. A letter's width is a generous average, so that layout needs no font.
const LETTER: f64 = 7.2;
pub(super) const KEY: f64 = 25.0;
const SPACE: f64 = 10.0;
pub(super) const MARGIN: f64 = 14.0;

/// What an entry shows beside its name.
pub(super) enum Key<'p> {
    Line(RGBColor, Weight),
    /// With its opacity.
    Patch(RGBColor, f64),
    Marker(&'p Marker),
}

pub(super) struct Entry<'p> {
    pub name: &'p str,
    pub key: Key<'p>,
    pub row: u32,
    pub left: f64,
}

/// One entry for each name in the panels, wrapped to `width`.
pub(super) fn entries(panels: &[Panel], width: f64) -> Vec<Entry<'_>> {
    let charts = panels.iter().map(|panel| &panel.main);
    let lines = charts
        .clone()
        .flat_map(|chart| &chart.lines)
        .map(|line| (&*line.name, Key::Line(line.colour, line.weight)));
    let bands = charts
        .clone()
        .filter_map(|chart| chart.band.as_ref())
        .map(|(_, colour)| ("95% interval", Key::Patch(*colour, 0.25)));
    let gaps = panels
        .iter()
        .flat_map(|panel| &panel.gaps)
        .map(|_| ("no readings", Key::Patch(GAP, 1.0)));
    let markers = charts
        .flat_map(|chart| &chart.dots)
        .map(|dot| (&*dot.marker.name, Key::Marker(&dot.marker)));

    let mut entries: Vec<Entry> = Vec::new();
    let (mut row, mut left) = (0, MARGIN);
    for (name, key) in lines.chain(bands).chain(gaps).chain(markers) {
        if name.is_empty() || entries.iter().any(|entry| entry.name == name) {
            continue;
        }
        let length = KEY + LETTER * name.chars().count() as f64;
        if left + length > width && left > MARGIN {
            (row, left) = (row + 1, MARGIN);
        }
        entries.push(Entry {
            name,
            key,
            row,
            left,
        });
        left += length + SPACE;
    }
    entries
}
