//! What one new row says, beside the constants and the earlier rows of its source.

use super::candidates::KnownCurves;
use super::diagnosis::{MisfitKind, Slip, SourceFinding, examine};
use super::hypothesis::Candidate;
use super::observations::Observations;
use super::policy::{CLEAR_LEAD, LAG, SLIP_DEVIATIONS};
use super::quantities::{Effectiveness, Hits, Hunger, Measured, Time, Torpor};
use super::{Cause, Status};
use crate::measurement::Measurements;
use crate::model::{Constants, Curve};

/// Something worth telling whoever logged a row.
#[derive(Debug, Clone, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[allow(missing_docs, reason = "the fields are as the variants describe them")]
pub enum Remark {
    /// Of the curves in question, it lies on `model`, which is or isn't the one `in_use`.
    Favours { model: &'static str, in_use: bool },
    /// It is off as the other rows of its source are.
    LikeItsSource(SourceFinding),
    /// It is off as sound rows are, so the constants miss.
    LikeOtherRows(MisfitKind),
    /// Nothing known explains it.
    Slip(Slip),
}

/// The remarks on the row at `line` of the one table in `all`.
pub fn remarks_on(all: &Measurements, line: u32, constants: &Constants) -> Vec<Remark> {
    let remarks = [
        remark::<Torpor>(all, line, constants),
        remark::<Effectiveness>(all, line, constants),
        remark::<Hunger>(all, line, constants),
        remark::<Time>(all, line, constants),
        remark::<Hits>(all, line, constants),
    ];
    remarks.into_iter().flatten().collect()
}

fn remark<Q: Measured>(all: &Measurements, line: u32, constants: &Constants) -> Option<Remark> {
    let row = Q::rows(all).iter().find(|row| row.line == line)?;
    let observations = Observations::<Q>::gather(all, row.game, row.origin, constants);
    let layout = &observations.layout;
    let observation = observations
        .all
        .iter()
        .find(|observation| observation.line == line)?;
    layout.subjects[layout.subject(observation.point())].in_force?;

    let known = KnownCurves::in_force::<Q>(constants, row.game);
    let x = &layout.point(observation.point()).x;
    let miss =
        |curve: Curve<Q::X>| observation.value - Candidate::Held(curve).at::<Q>(&[])(x).value;
    let deviations =
        |curve: Curve<Q::X>| (miss(curve) / layout.generous_deviation(observation)).abs();
    let nearest = known
        .all()
        .min_by(|&a, &b| deviations(a).total_cmp(&deviations(b)))?;
    let beats = |other: Curve<Q::X>| {
        (deviations(other).powi(2) - deviations(nearest).powi(2)) / 2.0 > CLEAR_LEAD
    };
    let is_on_nearest = deviations(nearest) < SLIP_DEVIATIONS;
    if is_on_nearest && !beats(known.standing) {
        let model = known.standing.name();
        return (nearest == known.standing && known.all().any(beats)).then_some(Remark::Favours {
            model,
            in_use: true,
        });
    }

    let diagnosis = examine(all, &observations, constants);
    let set_aside = diagnosis
        .set_aside
        .iter()
        .find(|set_aside| set_aside.place.line == line);
    let source = &layout.sources[observation.source()].0;
    let finding = diagnosis
        .sources
        .iter()
        .find(|finding| finding.source == *source)?;
    let is_alone = matches!(
        finding.cause,
        Some(Cause::OneReading { .. } | Cause::FavoursCurve { .. })
    ) || finding.rows == 1;
    if set_aside.is_none() && !is_alone && finding.status != Status::Sound {
        return Some(Remark::LikeItsSource(finding.clone()));
    }
    if is_on_nearest {
        return Some(Remark::Favours {
            model: nearest.name(),
            in_use: false,
        });
    }
    if let Some(misfit) = diagnosis.misfits.first().filter(|_| set_aside.is_none()) {
        return Some(Remark::LikeOtherRows(misfit.kind.clone()));
    }
    // One reading a few percent off may be lag, or a curve that no one has proposed.
    let may_be_right = layout.noise.is_timed && miss(known.standing).abs() < -LAG.start;
    let slip = Slip::new::<Q>(
        row.origin,
        observation.value,
        miss(known.standing),
        Some(row),
        constants,
    );
    (!may_be_right).then_some(Remark::Slip(
        set_aside.map_or(slip, |set_aside| set_aside.slip),
    ))
}
