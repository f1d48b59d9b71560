//! Choosing a model for one sample. `published` stays until the rows clearly favour another.

use super::measured::{Candidate, Measured};
use super::study::{CLEAR_LEAD, FEWEST_READINGS, Study, score};
use crate::model::Curve;

/// A model with more parameters must lead a simpler one by this much more.
const NEAR_TIE: f64 = 2.0;

#[derive(Debug, Clone)]
pub(super) struct Choice {
    /// The index of the chosen formula.
    pub model: usize,
    /// Whether the rows were enough to put `published` to the test.
    pub tested: bool,
    pub reason: String,
}

impl<X: Measured> Study<'_, X> {
    pub fn choose(&self) -> Choice {
        let untested = |lack: String| Choice {
            model: 0,
            tested: false,
            reason: format!("{lack}, so published stays."),
        };
        let readings = self.freedom();
        if self.sample.len() > 1 && readings > 0 && !self.has_spread() {
            return untested(format!(
                "The rows are all at one {0}, and a curve needs rows at another {0}",
                X::SPREAD
            ));
        }
        if readings < FEWEST_READINGS {
            let have = if readings == 1 {
                "is 1 independent reading".to_owned()
            } else {
                format!("are {readings} independent readings")
            };
            return untested(format!(
                "Too few rows: there {have} to test a curve with, and it takes {FEWEST_READINGS}"
            ));
        }
        let scores: Vec<f64> = self.fits.iter().map(score).collect();
        let (top, size) = (scores[self.best()], |model: usize| {
            X::FORMULAS[model].parameters.len()
        });
        let rival = (1..scores.len())
            .max_by(|&a, &b| scores[a].total_cmp(&scores[b]))
            .unwrap_or_default();
        if scores[rival] == f64::NEG_INFINITY {
            return untested("The rows don't determine any other model".to_owned());
        }
        let close = (1..scores.len()).filter(|&model| scores[model] >= top - NEAR_TIE);
        let simplest = close
            .min_by(|&a, &b| size(a).cmp(&size(b)).then(scores[b].total_cmp(&scores[a])))
            .unwrap_or(rival);
        let (name, lead) = (X::FORMULAS[simplest].name, scores[rival] - scores[0]);
        let (model, reason) = if lead <= CLEAR_LEAD {
            let name = X::FORMULAS[rival].name;
            let standing = if lead > 0.0 {
                format!("leads it by only {lead:.1}")
            } else {
                format!("trails it by {:.1}", -lead)
            };
            (
                0,
                format!(
                    "published stays: the best other model, {name}, {standing} in score, and it takes a lead above \
                     {CLEAR_LEAD} to replace it."
                ),
            )
        } else if !self.tells_apart(&self.curve(simplest), &Curve::published()) {
            (
                0,
                format!(
                    "published stays: {name} scores higher, but predicts the same to within 0.02%."
                ),
            )
        } else {
            let tie = if simplest == rival {
                ""
            } else {
                " It is the simplest of the models that nearly tie."
            };
            let lead = scores[simplest] - scores[0];
            (
                simplest,
                format!(
                    "{name} replaces published: it leads by {lead:.1} in score, and chance seldom gives \
                     {CLEAR_LEAD}.{tie}"
                ),
            )
        };
        Choice {
            model,
            tested: true,
            reason,
        }
    }

    /// Whether the readings that bear on the curve lie at two places or more.
    pub fn has_spread(&self) -> bool {
        let readings = &self.readings;
        self.spread(|subject| !self.free[subject]) > 1
            || (0..readings.len())
                .any(|free| self.free[free] && readings[free] > 1 && self.spread(|s| s == free) > 1)
    }

    /// A model's fitted curve; the published one if it has none.
    pub fn curve(&self, model: usize) -> Curve<X> {
        self.fits[model].as_ref().map_or(Curve::published(), |fit| {
            Candidate::free(&X::FORMULAS[model]).fitted(fit)
        })
    }

    /// Whether two curves differ anywhere among the readings by enough to matter to a player.
    pub fn tells_apart(&self, a: &Curve<X>, b: &Curve<X>) -> bool {
        const SMALLEST_DIFFERENCE: f64 = 2e-4;
        let (a, b) = (Candidate::held(*a), Candidate::held(*b));
        self.sample.points.iter().any(|point| {
            let (a, b) = (a.tangent(&point.x, &[], 0.0), b.tangent(&point.x, &[], 0.0));
            (a.value - b.value).abs() > SMALLEST_DIFFERENCE * b.lever.abs()
        })
    }
}
