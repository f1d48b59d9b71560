//! Fits, checks and advice as JSON. Each decision is given as a sentence and as a stable code.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::words;
use crate::check::{Check, Comparison, WholeMeals};
use crate::fit::{
    Advice, Change, Diagnosis, ModelFit, Outcome, Quantity, QuantityFit, SetAside, SourceFinding,
    Verdict,
};
use crate::model::Figure;

fn code<'d, D>(decision: &'d D) -> &'static str
where
    &'static str: From<&'d D>,
{
    decision.into()
}

/// `base`, which serialises as an object, with the keys of `more`.
fn with(base: &impl Serialize, more: Value) -> Value {
    let mut joined = json!(base);
    if let (Value::Object(joined), Value::Object(more)) = (&mut joined, more) {
        joined.extend(more);
    }
    joined
}

/// The whole fit, with at most `most_rows` in each list of rows.
pub fn fit_json(outcome: &Outcome, most_rows: usize) -> Value {
    let diagnosis = &outcome.diagnosis;
    let set_aside = |belongs: &dyn Fn(&SetAside) -> bool| -> Vec<Value> {
        diagnosis
            .set_aside
            .iter()
            .filter(|row| belongs(row))
            .take(most_rows)
            .map(set_aside)
            .collect()
    };
    let fits = outcome.fits.iter().map(|fit| {
        quantity_fit(
            fit,
            set_aside(&|row| row.game == fit.game && row.slip.quantity == fit.quantity),
        )
    });
    let figures: &[Figure] = &outcome.constants.figures;
    let own = json!({
        "fits": fits.collect::<Vec<_>>(),
        "figures": figures,
        "set_aside": set_aside(&|row| !matches!(row.slip.quantity, Quantity::Torpor | Quantity::Effectiveness)),
    });
    with(&own, diagnosis_json(diagnosis, most_rows))
}

fn quantity_fit(fit: &QuantityFit, set_aside: Vec<Value>) -> Value {
    let model = |model: &ModelFit| {
        with(
            model,
            json!({"reason": model.lack.map(words::lack), "code": model.lack.as_ref().map(code)}),
        )
    };
    let more = json!({
        "reason": words::decision(fit),
        "code": code(&fit.decision),
        "verdict": fit.verdict.map(words::verdict),
        "verdict_code": fit.verdict.as_ref().map(code),
        "in_conflict": matches!(fit.verdict, Some(Verdict::Conflict { .. })),
        "models": fit.models.iter().map(model).collect::<Vec<_>>(),
        "set_aside": set_aside,
    });
    with(fit, more)
}

fn set_aside(row: &SetAside) -> Value {
    with(
        &row.place,
        json!({"reason": words::slip(&row.slip), "code": code(&row.slip.cause)}),
    )
}

/// The keys that `fit` and `check` share.
fn diagnosis_json(diagnosis: &Diagnosis, most_rows: usize) -> Value {
    let change = |change: &Change| {
        json!({
            "game": change.game,
            "quantity": change.quantity,
            "last_before": change.last_before.to_string(),
            "first_after": change.first_after.to_string(),
        })
    };
    json!({
        "sources": diagnosis.sources.iter().map(source).collect::<Vec<_>>(),
        "changes": diagnosis.changes.iter().map(change).collect::<Vec<_>>(),
        "findings": words::findings(diagnosis),
        "excluded": diagnosis.excluded.iter().take(most_rows).collect::<Vec<_>>(),
    })
}

fn source(finding: &SourceFinding) -> Value {
    json!({
        "game": finding.game,
        "quantity": finding.quantity,
        "origin": finding.origin,
        "name": finding.source.name,
        "rates_checked": finding.source.rates_checked,
        "since": finding.period.since.map(|day| day.to_string()),
        "until": finding.period.until.map(|day| day.to_string()),
        "rows": finding.rows,
        "factor": finding.factor.value,
        "low": finding.factor.low,
        "high": finding.factor.high,
        "status": finding.status,
        "reason": words::source(finding),
        "code": finding.cause.as_ref().map(code),
        "remedy": words::remedy(finding),
    })
}

/// A check and its diagnosis. Rows are written as they are compared, however many there are.
pub fn check_json<'c>(
    check: &'c Check,
    diagnosis: &Diagnosis,
    meals: &[WholeMeals],
) -> impl Serialize + use<'c> {
    #[derive(Serialize)]
    struct CheckJson<'c> {
        #[serde(serialize_with = "every_row")]
        rows: &'c Check<'c>,
        #[serde(flatten)]
        rest: Value,
    }
    fn every_row<S: Serializer>(check: &&Check, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(check.rows().map(comparison_json))
    }
    let patterns: Vec<String> = words::findings(diagnosis)
        .into_iter()
        .map(|finding| finding.text)
        .collect();
    let own = json!({
        "summary": check.summary,
        "predictors": check.predictors,
        "worst": check.worst.iter().copied().map(comparison_json).collect::<Vec<_>>(),
        "fitted": check.fitted,
        "wild_points": check.wild_points,
        "whole_meals": meals,
        "patterns": patterns,
        "set_aside": diagnosis.set_aside.iter().map(set_aside).collect::<Vec<_>>(),
    });
    CheckJson {
        rows: check,
        rest: with(&own, diagnosis_json(diagnosis, usize::MAX)),
    }
}

/// One comparison, with why it has no prediction if it has none.
fn comparison_json(comparison: Comparison<'_>) -> impl Serialize {
    #[derive(Serialize)]
    struct ComparisonJson<'c> {
        #[serde(flatten)]
        comparison: Comparison<'c>,
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<&'static str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        code: Option<&'static str>,
    }
    let lack = comparison.lack();
    ComparisonJson {
        comparison,
        reason: lack.map(words::no_prediction),
        code: lack.as_ref().map(code),
    }
}

/// The advice, with its open questions.
pub fn advice_json(advice: &Advice) -> Value {
    let also = advice.also.iter();
    let more = json!({
        "purpose": super::advice::purpose(advice),
        "code": advice.purpose.as_ref().map_or("sharpen", code),
        "also": also.clone().map(|&question| words::question(question, advice.game)).collect::<Vec<_>>(),
        "also_codes": also.map(code).collect::<Vec<_>>(),
    });
    with(advice, more)
}
