//! One quantity in one game, from its samples to its constants and its summary.

use std::num::Wrapping;

use rayon::prelude::*;

use super::measured::{Measured, significant};
use super::sample::{Sample, fingerprint_text};
use super::standing::Standing;
use super::study::Study;
use super::{ModelFit, Noise, Picture, Quantity, QuantityFit};
use crate::game::Game;
use crate::measurement::{Measurements, Origin};
use crate::model::{Adopted, Curve, Evidence, Figure, Support};

/// The most rows whose fingerprints are stored one by one.
const MOST_FINGERPRINTS: usize = 1000;

pub(super) struct Fitted<X: 'static> {
    pub adopted: Adopted<X>,
    pub summary: QuantityFit,
    pub figures: Vec<Figure>,
}

pub(super) fn fit<X: Measured>(
    game: Game,
    quantity: Quantity,
    [save, player]: [Sample<X>; 2],
    all: &Measurements,
) -> Fitted<X> {
    let rows = save.len() + player.len();
    let save = Study::of(save, None);
    let player = Study::of(
        player,
        save.as_ref().map(|save| save.curve(save.choose().model)),
    );
    let Some(standing) = Standing::of(save.as_ref(), player.as_ref()) else {
        return without_rows(game, quantity);
    };
    let Standing {
        deciding,
        choice,
        evidence,
        verdict,
        in_conflict,
        challenger,
        other,
    } = standing;
    let (curve, fit) = (deciding.curve(choice.model), &deciding.fits[choice.model]);
    let trusted =
        |study: &&Study<X>| evidence != Evidence::Conflict || study.sample.origin == Origin::Player;
    let behind: Vec<&Study<X>> = save.iter().chain(&player).filter(trusted).collect();
    let (models, mut support) = rayon::join(
        || deciding.compare(),
        || Support {
            evidence,
            ..support(&behind)
        },
    );

    let (mut figures, mut marks, mut set_aside) = (Vec::<Figure>::new(), Vec::new(), Vec::new());
    for (study, fit) in [(deciding, fit)]
        .into_iter()
        .chain(other.as_ref().map(|(study, fit)| (*study, fit)))
    {
        let mut found = study.figures(game, fit);
        found.retain(|new| figures.iter().all(|known| known.owner() != new.owner()));
        figures.extend(found);
        marks.extend(study.marks(fit, &curve));
        set_aside.extend(study.set_aside(all));
    }
    if !curve.is_published() {
        (support.rmse, support.cv_rmse) = (models[choice.model].rmse, models[choice.model].cv_rmse);
        (support.digest, support.fingerprints) = fingerprints(&deciding.sample);
    }
    // The first model after `published` is its own formula with the parameters set free.
    let freed = deciding.fits[1].is_ok().then(|| deciding.curve(1));
    let rival = match evidence {
        Evidence::None => None,
        // Two readings that match it are no test of its parameters.
        Evidence::Conflict if !choice.tested => None,
        _ if curve.is_published() => freed,
        Evidence::Save => Some(Curve::published()),
        _ => None,
    };
    let curves: Vec<_> = (0..models.len())
        .filter(|&m| deciding.fits[m].is_ok())
        .map(|m| (m, deciding.curve(m)))
        .collect();
    let player_fit = player
        .as_ref()
        .and_then(|study| Some((study, study.fits[study.best()].as_ref().ok()?)));
    let span = quantity.span(&marks);
    let summary = QuantityFit {
        game,
        quantity,
        rows,
        rows_compared: deciding.sample.kept(),
        compared_on: Some(deciding.sample.origin),
        adopted: curve.formula.name,
        reason: choice.reason,
        evidence,
        verdict,
        in_conflict,
        linearized_slope: freed
            .filter(|_| quantity == Quantity::Torpor)
            .map(|power| linearized_slope(&power)),
        models,
        noise: player_fit
            .filter(|_| quantity == Quantity::Torpor)
            .map(|(_, fit)| Noise::of(fit.sizes)),
        set_aside,
        picture: Picture::new(marks, span, &curves, &curve),
        precision: player_fit.map_or(Vec::new(), |(study, fit)| {
            let known = study
                .pool
                .weighted(fit.sizes, None)
                .into_iter()
                .filter(|p| !study.free[study.sample.subject_of[p.point]]);
            known
                .map(|point| (study.sample.points[point.point].level, point.weight))
                .collect()
        }),
    };
    Fitted {
        adopted: Adopted {
            curve,
            support,
            rivals: rival.into_iter().chain(challenger).collect(),
        },
        summary,
        figures,
    }
}

fn without_rows<X: Measured>(game: Game, quantity: Quantity) -> Fitted<X> {
    let published = Curve::<X>::published();
    let summary = QuantityFit {
        game,
        quantity,
        rows: 0,
        rows_compared: 0,
        compared_on: None,
        adopted: published.formula.name,
        reason: format!(
            "There are no {} rows for {game}, so published stays.",
            quantity.kind()
        ),
        evidence: Evidence::None,
        verdict: None,
        in_conflict: false,
        linearized_slope: None,
        models: X::FORMULAS
            .iter()
            .map(|formula| ModelFit::unfitted(formula, "there are no rows".to_owned()))
            .collect(),
        noise: None,
        set_aside: Vec::new(),
        picture: Picture::new(
            Vec::new(),
            quantity.span(&[]),
            &[(0, published)],
            &published,
        ),
        precision: Vec::new(),
    };
    Fitted {
        adopted: Adopted::default(),
        summary,
        figures: Vec::new(),
    }
}

/// How many rows there are, and which levels have one near them.
fn support<X: Measured>(studies: &[&Study<X>]) -> Support {
    const NEAR_FACTOR: f64 = 1.2;
    const NEAR_LEVELS: f64 = 5.0;
    let (mut rows, mut levels) = (0, Vec::new());
    for study in studies {
        let mut has_rows = vec![false; study.sample.points.len()];
        for reading in study.sample.readings().filter(|reading| !reading.set_aside) {
            has_rows[reading.point as usize] = true;
            rows += 1;
        }
        levels.extend(
            study
                .sample
                .points
                .iter()
                .zip(has_rows)
                .filter(|(_, has_rows)| *has_rows)
                .map(|(point, _)| point.level),
        );
    }
    levels.sort_unstable_by(f64::total_cmp);
    let mut covered: Vec<[f64; 2]> = Vec::new();
    for &level in &levels {
        let low = (level / NEAR_FACTOR)
            .min(level - NEAR_LEVELS)
            .max(1.0)
            .round();
        let high = (level * NEAR_FACTOR).max(level + NEAR_LEVELS).round();
        match covered.last_mut() {
            Some(span) if low <= span[1] + 1.0 => span[1] = high,
            _ => covered.push([low, high]),
        }
    }
    Support {
        rows,
        levels: levels
            .first()
            .zip(levels.last())
            .map(|(low, high)| [low, high].map(|level| (level * 10.0).round() / 10.0)),
        covered,
        ..Support::default()
    }
}

/// One fingerprint for all of a sample's rows, and one for each.
fn fingerprints<X: Measured>(sample: &Sample<X>) -> (String, String) {
    let digest = sample
        .par_readings()
        .map(|reading| Wrapping(reading.fingerprint))
        .sum::<Wrapping<u64>>()
        .0;
    let few = sample
        .readings()
        .take(if sample.len() <= MOST_FINGERPRINTS {
            MOST_FINGERPRINTS
        } else {
            0
        });
    let mut each: Vec<String> = few
        .map(|reading| fingerprint_text(reading.fingerprint))
        .collect();
    each.sort();
    (fingerprint_text(digest), each.join(" "))
}

/// The least-squares slope of 1 + slope·L through a curve, over levels 1 to 120.
fn linearized_slope<X: Measured>(curve: &Curve<X>) -> f64 {
    let levels = (1..=120).map(f64::from);
    let rise: f64 = levels
        .clone()
        .map(|level| level * (curve.at(&X::at_abscissa(level)) - 1.0))
        .sum();
    significant(rise / levels.map(|level| level * level).sum::<f64>(), 8)
}
