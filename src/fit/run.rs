//! Each quantity in turn, for both games and both origins.

use super::adoption::Testimony;
use super::assessment::{assess, assess_figures};
use super::candidates::KnownCurves;
use super::diagnosis::{Diagnosis, examine};
use super::observations::Observations;
use super::outcome::{Outcome, QuantityFit};
use super::provenance::{self, behind_figures, rows_digest};
use super::quantities::{Curved, Effectiveness, Hits, Hunger, Measured, Time, Torpor};
use crate::game::Game;
use crate::measurement::{Measurements, Origin};
use crate::model::{Constants, Figure, OwnModel};

/// Save rows come first, since players' readings are held against what they give.
const ORIGINS: [Origin; 2] = [Origin::Save, Origin::Player];

/// Fits every quantity, for both games.
///
/// ```
/// use tamefit::{fit::fit, game::Catalogs, measurement::Measurements};
///
/// let catalogs = Catalogs::bundled();
/// let rows = Measurements::parse("torpor.csv", include_str!("../../measurements/torpor.csv"), &catalogs)?;
/// assert_eq!(fit(&rows).constants.asa.torpor.curve.name(), "pool");
/// # Ok::<(), tamefit::Error>(())
/// ```
pub fn fit(all: &Measurements) -> Outcome {
    fit_with(all, &[])
}

/// The same, with a user's formulas among the rivals.
pub fn fit_with(all: &Measurements, models: &[OwnModel]) -> Outcome {
    let (mut torpor, mut feeding) = (Fitter::new(all), Fitter::new(all));
    rayon::join(
        || {
            torpor.curve::<Torpor>(models);
            torpor.figures::<Hits>();
        },
        || {
            feeding.curve::<Effectiveness>(models);
            feeding.figures::<Hunger>();
            feeding.figures::<Time>();
        },
    );

    let Fitter {
        mut constants,
        mut fits,
        mut diagnosis,
        ..
    } = torpor;
    for game in Game::ALL {
        constants.of_mut(game).effectiveness = feeding.constants.of(game).effectiveness.clone();
    }
    constants.figures.extend(feeding.constants.figures);
    constants
        .figures
        .sort_by_cached_key(|figure| (figure.game, figure.figure, figure.owner().to_owned()));
    fits.extend(feeding.fits);
    fits.sort_by_key(|fit| (fit.game, fit.quantity));
    diagnosis.extend(feeding.diagnosis);
    let diagnosis = finished(diagnosis, all);
    constants.unnoted_rates = diagnosis.unnoted_rates();
    constants.inputs.rows = rows_digest(all);
    constants.inputs.behind_figures = behind_figures(all, &constants);
    Outcome {
        fits,
        constants,
        diagnosis,
    }
}

/// How the rows stand with some constants. A fit ends with the same diagnosis of the ones that it found.
pub fn diagnose(all: &Measurements, constants: &Constants) -> Diagnosis {
    fn of<Q: Measured>(all: &Measurements, constants: &Constants) -> Diagnosis {
        let mut diagnosis = Diagnosis::default();
        for origin in ORIGINS {
            for game in Game::ALL {
                diagnosis.extend(examine(
                    all,
                    &Observations::<Q>::gather(all, game, origin, constants),
                    constants,
                ));
            }
        }
        diagnosis
    }
    let mut diagnosis = Diagnosis::default();
    for of_quantity in [
        of::<Torpor>,
        of::<Effectiveness>,
        of::<Hunger>,
        of::<Time>,
        of::<Hits>,
    ] {
        diagnosis.extend(of_quantity(all, constants));
    }
    finished(diagnosis, all)
}

fn finished(mut diagnosis: Diagnosis, all: &Measurements) -> Diagnosis {
    diagnosis.sources.sort_by_key(|finding| {
        (
            finding.game,
            finding.quantity,
            finding.origin == Origin::Save,
        )
    });
    diagnosis
        .changes
        .sort_by_key(|change| (change.game, change.quantity));
    diagnosis
        .misfits
        .sort_by_key(|misfit| (misfit.game, misfit.quantity));
    diagnosis
        .set_aside
        .sort_by_key(|row| (row.game, row.slip.quantity));
    diagnosis.excluded.clone_from(&all.excluded);
    diagnosis
}

/// Quantities that are fitted one after another, each on the constants that those before it gave.
struct Fitter<'f, 'a> {
    all: &'f Measurements<'a>,
    constants: Constants,
    fits: Vec<QuantityFit>,
    diagnosis: Diagnosis,
}

/// Observations, unless the figures that they are relative to have changed since.
type Gathered<'a, Q> = (Game, Origin, Option<Observations<'a, Q>>);

impl<'f, 'a> Fitter<'f, 'a> {
    fn new(all: &'f Measurements<'a>) -> Self {
        Self {
            all,
            constants: Constants::published(),
            fits: Vec::new(),
            diagnosis: Diagnosis::default(),
        }
    }

    fn curve<Q: Curved>(&mut self, models: &[OwnModel]) {
        let mut testimonies = Game::ALL.map(|_| Testimony {
            save: None,
            player: None,
        });
        let mut rows = Game::ALL.map(|_| 0);
        self.each_origin_and_game(|observations: &Observations<Q>, constants| {
            let (game, origin) = (observations.layout.game, observations.layout.origin);
            let assessment = assess(
                observations,
                &KnownCurves::in_force::<Q>(constants, game).with(models),
            );
            let figures = assessment
                .as_ref()
                .map_or(Vec::new(), |assessment| assessment.figures.clone());
            let testimony = &mut testimonies[game as usize];
            match origin {
                Origin::Save => testimony.save = assessment,
                Origin::Player => testimony.player = assessment,
            }
            *Q::adopted(constants.of_mut(game)) = testimony.adopted();
            rows[game as usize] += observations.all.len();
            figures
        });
        for (game, testimony) in Game::ALL.into_iter().zip(testimonies) {
            if let Some((origin, _)) = testimony.fitted_on() {
                let support = &mut Q::adopted(self.constants.of_mut(game)).support;
                support.digest = provenance::digest(Q::rows(self.all), game, origin);
                support.fingerprints =
                    provenance::listed(provenance::of(Q::rows(self.all).iter(), game, origin));
            }
            self.fits
                .push(testimony.summary::<Q>(game, rows[game as usize]));
        }
    }

    fn figures<Q: Measured>(&mut self) {
        self.each_origin_and_game(|observations: &Observations<Q>, _| assess_figures(observations));
    }

    /// Has `adopt` take each set of observations in turn, keeps the figures that it finds, and then
    /// examines the rows against the result.
    fn each_origin_and_game<Q: Measured>(
        &mut self,
        mut adopt: impl FnMut(&Observations<'a, Q>, &mut Constants) -> Vec<Figure>,
    ) {
        let mut gathered: Vec<Gathered<Q>> = Vec::new();
        for origin in ORIGINS {
            for game in Game::ALL {
                let observations = Observations::gather(self.all, game, origin, &self.constants);
                let figures = adopt(&observations, &mut self.constants);
                gathered.push((game, origin, Some(observations)));
                for figure in figures {
                    gathered
                        .iter_mut()
                        .for_each(|(.., observations)| *observations = None);
                    self.constants.set_figure(figure);
                }
            }
        }
        for (game, origin, observations) in gathered {
            let observations = observations
                .unwrap_or_else(|| Observations::gather(self.all, game, origin, &self.constants));
            self.diagnosis
                .extend(examine(self.all, &observations, &self.constants));
        }
    }
}
