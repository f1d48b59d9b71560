//! The diagnosis of the rows of one game, quantity and origin.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::causes::Suspect;
use super::{Change, Diagnosis, Misfit, MisfitKind, SetAside, Slip, SourceFinding};
use crate::fit::candidates::{Candidates, KnownCurves};
use crate::fit::changes::{Span, first_and_last_day, spans};
use crate::fit::figures::{consensus, votes};
use crate::fit::noise::Status;
use crate::fit::observations::{Layout, Observation, Observations};
use crate::fit::outliers::Screened;
use crate::fit::quantities::Measured;
use crate::fit::selection::{Decision, Selection, select};
use crate::fit::significant;
use crate::fit::sources::{Explanation, Group};
use crate::measurement::{Measurements, Origin, Period, Place, Row};
use crate::model::{Constants, Z_95};
use crate::stats::Estimate;

/// Causes are tried on at most this many rows of a source, and this many slips.
const MOST_TRIED: usize = 30;

struct Examiner<'e, 'a, Q: Measured> {
    all: &'e Measurements<'a>,
    layout: &'e Layout<'a, Q>,
    constants: &'e Constants,
}

pub(in crate::fit) fn examine<'a, Q: Measured>(
    all: &Measurements<'a>,
    observations: &Observations<'a, Q>,
    constants: &Constants,
) -> Diagnosis {
    let layout = &observations.layout;
    let examiner = Examiner {
        all,
        layout,
        constants,
    };
    let known = KnownCurves::in_force::<Q>(constants, layout.game);
    let spans = spans(layout, &observations.all, &known);
    let mut diagnosis = Diagnosis::default();
    for (index, span) in spans.iter().enumerate().rev() {
        let sample = layout.sample(span);
        let Some(candidates) = Candidates::fit_if_troubled(layout, &sample, &known) else {
            continue;
        };
        let selection = select(layout, &sample, &candidates);
        let is_superseded = index + 1 < spans.len();
        let mut found = examiner.sources_and_slips(span, selection.leader(), &spans, index);
        if !is_superseded {
            found.misfits = examiner.misfits(&sample, &selection);
            doubt_sources::<Q>(&mut found, &selection);
        }
        diagnosis.extend(found);
    }
    diagnosis.set_aside.sort_by(|a, b| a.place.cmp(&b.place));
    let change = |pair: &[Span]| {
        let (_, last_before) = first_and_last_day(&pair[0])?;
        let (first_after, _) = first_and_last_day(&pair[1])?;
        Some(Change {
            game: layout.game,
            quantity: Q::QUANTITY,
            last_before,
            first_after,
        })
    };
    diagnosis.changes = spans.windows(2).filter_map(change).collect();
    diagnosis
}

/// A source that is sound under a favoured rival, and not under the curve in use, is neither yet.
fn doubt_sources<Q: Measured>(found: &mut Diagnosis, selection: &Selection<Q::X>) {
    let Some(rival) = selection.favoured else {
        return;
    };
    for (finding, group) in found.sources.iter_mut().zip(rival.known_groups()) {
        let accused = selection
            .adopted
            .group_of(group.key.source)
            .filter(|own| own.status != Status::Sound || own.slips > group.slips);
        if let Some(accused) = accused.filter(|_| finding.status == Status::Sound) {
            finding.status = Status::Unclear;
            finding.factor = factor::<Q>(accused);
            finding.cause = Some(super::Cause::FavoursCurve {
                rival: rival.name(),
            });
        }
    }
}

fn factor<Q: Measured>(group: &Group) -> Estimate {
    let reach = Z_95 * group.offset_variance.sqrt();
    let [value, one_end, other_end] = [0.0, -reach, reach]
        .map(|step| significant(Q::factor((group.offset + step).clamp(-99.0, 99.0)), 8));
    Estimate {
        value,
        low: one_end.min(other_end),
        high: one_end.max(other_end),
    }
}

impl<'e, 'a, Q: Measured> Examiner<'e, 'a, Q> {
    fn sources_and_slips(
        &self,
        span: &[Observation],
        leader: &Explanation<Q::X>,
        spans: &[Span],
        index: usize,
    ) -> Diagnosis {
        let layout = self.layout;
        let mut rows_by_group = vec![0; leader.groups.len()];
        let mut slips: Vec<Screened> = Vec::new();
        for row in leader.screen.apply(layout, span) {
            rows_by_group[row.group] += 1;
            // An exact reading that disputes an unknown figure is reported as that.
            if row.is_slip
                && (layout.noise.is_timed || leader.groups[row.group].key.unknown_subject.is_none())
            {
                slips.push(row);
            }
        }
        let is_troubled = |group: &&Group| {
            group.status != Status::Sound
                || leader.hypothesis().splits.contains_key(&group.key.source)
        };
        let of_sources = leader
            .known_groups()
            .filter(is_troubled)
            .flat_map(|group| group.kept.iter().take(MOST_TRIED));
        let rows = self
            .rows_of(of_sources.chain(slips.iter().take(MOST_TRIED).map(|slip| slip.observation)));
        let row_of =
            |observation: &Observation| rows.get(&(observation.file, observation.line)).copied();

        let [earlier, later] = [&spans[..index], &spans[index + 1..]].map(sources_in);
        let days = first_and_last_day(span);
        let mut diagnosis = Diagnosis::default();
        for (group, rows) in leader.groups.iter().zip(rows_by_group) {
            if group.key.unknown_subject.is_some() {
                continue;
            }
            let suspect = Suspect {
                all: self.all,
                layout,
                constants: self.constants,
                leader,
                group,
                rows: group
                    .kept
                    .iter()
                    .take(MOST_TRIED)
                    .filter_map(row_of)
                    .collect(),
            };
            let (status, cause) = suspect.status_and_cause();
            let source = group.key.source;
            diagnosis.sources.push(SourceFinding {
                game: layout.game,
                quantity: Q::QUANTITY,
                origin: layout.origin,
                source: layout.sources[source].0.clone(),
                period: Period {
                    since: days
                        .map(|(first, _)| first)
                        .filter(|_| earlier.contains(&source)),
                    until: days
                        .map(|(_, last)| last)
                        .filter(|_| later.contains(&source)),
                },
                is_superseded: index + 1 < spans.len(),
                rows,
                factor: factor::<Q>(group),
                status,
                cause,
            });
        }
        let set_aside = |row: &Screened| SetAside {
            place: Place {
                file: self.all.files[usize::from(row.observation.file)].clone(),
                line: row.observation.line,
            },
            game: layout.game,
            slip: Slip::new::<Q>(
                layout.origin,
                row.observation.value,
                row.miss,
                row_of(row.observation),
                self.constants,
            ),
        };
        diagnosis.set_aside = slips.iter().map(set_aside).collect();
        diagnosis
    }

    /// The rows that these observations came from, by file and line.
    fn rows_of<'o>(
        &self,
        observations: impl Iterator<Item = &'o Observation>,
    ) -> FxHashMap<(u16, u32), &'e Row<'a, Q::Reading>> {
        let wanted: FxHashSet<(u16, u32)> = observations
            .map(|observation| (observation.file, observation.line))
            .collect();
        if wanted.is_empty() {
            return FxHashMap::default();
        }
        let placed = Q::rows(self.all)
            .iter()
            .map(|row| ((row.file, row.line), row));
        placed.filter(|(place, _)| wanted.contains(place)).collect()
    }

    fn misfits(&self, sample: &[Observation], selection: &Selection<Q::X>) -> Vec<Misfit> {
        let (layout, leader) = (self.layout, selection.leader());
        let owner = |subject: usize| layout.subjects[subject].name.to_owned();
        let mut kinds = Vec::new();
        match (selection.decision, selection.favoured) {
            (Decision::Replaced { rival, .. }, _) => kinds.push(MisfitKind::CurveIsOff { rival }),
            (_, Some(rival)) => kinds.push(MisfitKind::CurveInDoubt {
                rival: rival.name(),
            }),
            _ => {}
        }
        for (&subject, &offset) in &leader.hypothesis().figures {
            kinds.push(MisfitKind::FigureIsOff {
                owner: owner(subject),
                factor: Q::factor(offset),
            });
        }
        // Where players have overruled the save rows, a fit would change nothing.
        if layout.origin == Origin::Save
            && Q::in_force(self.constants.of(layout.game))
                .overruled()
                .is_some()
        {
            kinds.clear();
        }
        for (subject, votes) in votes(layout, sample, leader) {
            if consensus(&votes).is_none() {
                let values = votes
                    .iter()
                    .map(|vote| Q::factor(vote.offset.value))
                    .collect();
                kinds.push(MisfitKind::FigureDisputed {
                    owner: owner(subject),
                    values,
                });
            }
        }
        kinds
            .into_iter()
            .map(|kind| Misfit {
                game: layout.game,
                quantity: Q::QUANTITY,
                kind,
            })
            .collect()
    }
}

fn sources_in(spans: &[Span]) -> BTreeSet<usize> {
    let by_source = spans
        .iter()
        .flat_map(|span| span.chunk_by(|a, b| a.source() == b.source()));
    by_source.map(|of_source| of_source[0].source()).collect()
}
