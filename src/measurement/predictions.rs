//! Columns that hold another calculator's predictions.

use std::{collections::BTreeSet, str::FromStr};

use super::{Column, Kind, Measurements, Rows};
use crate::error::{Error, Result, quoted};
use crate::game::names;

/// What a feeding row shows, by the word for it.
const OUTCOMES: [(&str, Column); 5] = [
    ("effectiveness", Column::Effectiveness),
    ("bonus", Column::BonusLevels),
    ("time", Column::Seconds),
    ("narcotics", Column::Narcotics),
    ("count", Column::Count),
];

/// A column of predictions, as `COLUMN`, or as `COLUMN=OUTCOME` to say what it predicts of a tame.
#[derive(Debug, Clone, PartialEq)]
pub struct PredictedColumn {
    /// Its header.
    pub name: String,
    outcome: Option<Column>,
}

/// One row's cell in such a column.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Prediction {
    /// The column's place among those asked for.
    pub predictor: usize,
    /// The column whose figure it predicts. `rate` stands for a drain or a hunger.
    pub of: Column,
    /// The figure.
    pub value: f64,
}

impl FromStr for PredictedColumn {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((name, outcome)) = text.rsplit_once('=') else {
            return Ok(Self {
                name: text.trim().to_owned(),
                outcome: None,
            });
        };
        let outcome = named_outcome(outcome).ok_or_else(|| {
            let words = names::list(&OUTCOMES.map(|(word, _)| word), "or");
            Error::new(
                format!("a tame has no outcome {}", quoted(outcome)),
                format!("Use {words}"),
            )
        })?;
        Ok(Self {
            name: name.trim().to_owned(),
            outcome: Some(outcome),
        })
    }
}

impl Measurements<'_> {
    /// The place of each column of predictions that some row has a figure in.
    pub(crate) fn predictors_with_values(&self) -> BTreeSet<usize> {
        fn of<T>(rows: &Rows<T>, found: &mut BTreeSet<usize>) {
            let details = rows.iter().filter_map(|row| row.details.as_ref());
            found.extend(
                details
                    .flat_map(|details| &details.predictions)
                    .map(|prediction| prediction.predictor),
            );
        }
        let mut found = BTreeSet::new();
        if !self.predictors.is_empty() {
            of(&self.torpor, &mut found);
            of(&self.hunger, &mut found);
            of(&self.feeding, &mut found);
            of(&self.knockout, &mut found);
            of(&self.wild, &mut found);
        }
        found
    }
}

fn named_outcome(text: &str) -> Option<Column> {
    let key = names::key(text);
    let by_word = OUTCOMES
        .iter()
        .find(|(word, column)| key.contains(word) || key.contains(&names::key(column.name())));
    by_word.map(|(_, column)| *column)
}

impl PredictedColumn {
    /// What it predicts in a table of this kind that `has` these columns.
    pub(super) fn of(&self, kind: Kind, has: impl Fn(Column) -> bool) -> Result<Column> {
        let outcomes: Vec<&(&str, Column)> =
            OUTCOMES.iter().filter(|(_, column)| has(*column)).collect();
        // A count beside another outcome mostly says how far the tame had got.
        let main: Vec<Column> = outcomes
            .iter()
            .map(|(_, column)| *column)
            .filter(|&column| column != Column::Count || outcomes.len() == 1)
            .collect();
        match (
            kind,
            self.outcome.or_else(|| named_outcome(&self.name)),
            &main[..],
        ) {
            (Kind::Torpor | Kind::Hunger, ..) => Ok(Column::Rate),
            (Kind::Knockout, ..) => Ok(Column::Hits),
            (Kind::Wild, ..) => Ok(Column::RequiredAffinity),
            (Kind::Feeding, Some(outcome), _) | (Kind::Feeding, None, &[outcome]) => Ok(outcome),
            (Kind::Feeding, None, _) => {
                let ways: Vec<String> = outcomes
                    .iter()
                    .map(|(word, _)| quoted(&format!("{}={word}", self.name)))
                    .collect();
                let cause = format!(
                    "the column {} may predict any of this table's outcomes",
                    quoted(&self.name)
                );
                Err(Error::new(
                    cause,
                    format!("Name it as {}", names::list(&ways, "or")),
                ))
            }
        }
    }
}
