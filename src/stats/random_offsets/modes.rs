//! Each group's likeliest state, by iterated conditional modes.
//!
//! Each group in turn takes the state with the highest restricted likelihood, given the others'.
//! The parameters are then solved for again, until no state changes. One step of expectation-
//! maximisation then weighs the data by each group's likely noise, and not only its likeliest.
//!
//! Besag, "On the statistical analysis of dirty pictures", JRSS B 48 (1986).

use super::averaging::{Averager, Fit};
use super::likelihood::{GroupSums, Quadratic};
use super::{PARAMETERS, Problem, State};
use crate::stats::SolveError;

const MOST_ROUNDS: usize = 6;
/// With more groups than this, no one of them moves the parameters much.
const MANY_GROUPS: usize = 20;
const TOLERANCE: f64 = 1e-10;

impl Problem<'_> {
    /// Fits from `start`, which must be near. `states` lists, for each group, those that it may be in.
    pub fn fit(&self, start: &[f64], states: &[&[State]]) -> Result<Fit, SolveError> {
        // Most of the time goes into small matrices, so they are no larger than they must be.
        match start.len() {
            ..=1 => self.fit_within::<1>(start, states),
            2 => self.fit_within::<2>(start, states),
            _ => self.fit_within::<PARAMETERS>(start, states),
        }
    }

    fn fit_within<const N: usize>(
        &self,
        start: &[f64],
        states: &[&[State]],
    ) -> Result<Fit, SolveError> {
        // With no parameters the groups are independent, and a sweep from any states finds the modes.
        let mut chosen: Vec<State> = match start {
            [] => states.iter().map(|states| states[0]).collect(),
            _ => self.likeliest_at::<N>(start, states),
        };
        let mut parameters = self.solve(&self.weights(&chosen), start, TOLERANCE)?;
        let mut rounds = 0;
        loop {
            let fit = self.sweep::<N>(&parameters, states, &chosen)?;
            let modes = fit.modes(states);
            rounds += 1;
            if start.is_empty() || modes == chosen || rounds == MOST_ROUNDS {
                return self.soften(fit, states);
            }
            parameters = self.solve(&self.weights(&modes), &parameters, TOLERANCE)?;
            // Among many groups, some always change between states that are nearly alike.
            if self.groups > MANY_GROUPS && fit.is_near(&parameters) {
                return self.soften(fit, states);
            }
            chosen = modes;
        }
    }

    /// Each group's likeliest state if the parameters were known.
    fn likeliest_at<const N: usize>(&self, parameters: &[f64], states: &[&[State]]) -> Vec<State> {
        let likeliest = |(sums, states): (&GroupSums<N>, &&[State])| {
            let rated = states
                .iter()
                .map(|state| (state, sums.in_state(state).likelihood.here()));
            rated
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .map_or(states[0], |(state, _)| *state)
        };
        self.group_sums(parameters)
            .iter()
            .zip(states)
            .map(likeliest)
            .collect()
    }

    /// Solves again with each datum's weight averaged over the states that share its mode's offset.
    fn soften(&self, mut fit: Fit, states: &[&[State]]) -> Result<Fit, SolveError> {
        if fit.parameters.is_empty() {
            return Ok(fit);
        }
        let modes = fit.modes(states);
        let mut weights = self.weights(&modes);
        for (weight, datum) in weights.data.iter_mut().zip(self.data) {
            let (mut sum, mut total) = (0.0, 0.0);
            for &(index, chance) in &fit.groups[datum.group].weights {
                let state = &states[datum.group][index];
                if state.offset == modes[datum.group].offset {
                    sum += chance / state.variance(datum.variance);
                    total += chance;
                }
            }
            *weight = datum.values.count * sum / total;
        }
        fit.move_to(self.solve(&weights, &fit.parameters, TOLERANCE)?);
        Ok(fit)
    }

    /// Weighs each group's states, given the new modes of the groups before it and the old ones after.
    fn sweep<const N: usize>(
        &self,
        parameters: &[f64],
        states: &[&[State]],
        chosen: &[State],
    ) -> Result<Fit, SolveError> {
        let sums = self.group_sums::<N>(parameters);
        // Taking a group out of the total instead would lose the digits of the less precise ones.
        let mut from_here_on = vec![Quadratic::flat(); self.groups + 1];
        for group in (0..self.groups).rev() {
            from_here_on[group] =
                from_here_on[group + 1] + sums[group].in_state(&chosen[group]).likelihood;
        }
        let mut averager = Averager::new(
            parameters,
            &from_here_on[0],
            parameters.is_empty() || self.groups > MANY_GROUPS,
        )?;
        let mut before = Quadratic::flat();
        for (group, sums) in sums.iter().enumerate() {
            let mode = averager.add_group(sums, states[group], before + from_here_on[group + 1])?;
            before = before + mode;
        }
        averager.finish()
    }
}
