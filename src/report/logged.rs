//! The answer to a row just logged.

use serde_json::{Value, json};

use super::accuracy::{figures_of, show};
use super::diagnosis::remedy_document;
use super::plot::Plot;
use super::words;
use crate::check::{Check, Measure};
use crate::fit::Remark;
use crate::measurement::Place;
use crate::model::Constants;
use crate::present::document::{Document, Table};
use crate::present::format::capitalised;

/// A row beside its predictions. `check` is the check of that row alone.
pub fn logged_document(
    place: &Place,
    check: &Check,
    remarks: &[Remark],
    constants: &Constants,
) -> Document {
    let mut table = Table::new(&["", ">Reading", ">Predicted", ">Error", ">Published"]);
    let mut notes = Vec::new();
    for row in check.rows() {
        let [observed, predicted, error] = figures_of(&row);
        let published = row.published.map(|published| show(&row, published));
        let published = published
            .filter(|published| *published != predicted)
            .unwrap_or_default();
        table.row([
            capitalised(&row.quantity.to_string()),
            observed,
            predicted,
            error,
            published,
        ]);
        notes.extend(row.lack().map(|lack| {
            format!(
                "There is no prediction of {}: {}.",
                row.quantity,
                words::no_prediction(lack)
            )
        }));
    }

    let mut document = Document::default();
    document.paragraph(format!("Logged in {}, line {}.", place.file, place.line));
    document.table(table);
    document.notes(notes);
    for remark in remarks {
        document.notes([sentence(remark)]);
        if let Remark::LikeItsSource(finding) = remark
            && let Some(lines) = words::remedy(finding)
        {
            document.append(remedy_document(&lines));
        }
    }
    let drains = check.rows().filter(|row| row.quantity == Measure::Drain);
    for plot in
        drains.filter_map(|row| Plot::of_reading(&row, &constants.of(row.game).torpor.curve))
    {
        document.plot(plot);
    }
    document
}

/// The same for programs.
pub fn logged_json(place: &Place, check: &Check, remarks: &[Remark]) -> Value {
    let rows = check.rows().map(|row| {
        json!({
            "quantity": row.quantity,
            "observed": row.observed,
            "predicted": row.predicted,
            "reason": row.lack().map(words::no_prediction),
            "code": row.lack().map(<&str>::from),
        })
    });
    let remarks = remarks
        .iter()
        .map(|remark| json!({"code": <&str>::from(remark), "text": sentence(remark)}));
    json!({"file": place.file, "line": place.line, "rows": rows.collect::<Vec<_>>(), "remarks": remarks.collect::<Vec<_>>()})
}

fn sentence(remark: &Remark) -> String {
    match remark {
        Remark::Favours {
            model,
            in_use: true,
        } => format!("This favours {model}, the curve in use."),
        Remark::Favours {
            model,
            in_use: false,
        } => {
            format!(
                "This favours {model} over the curve in use. Take the rest of what `tamefit suggest` asks for, then refit."
            )
        }
        Remark::LikeItsSource(finding) => words::source(finding).unwrap_or_default(),
        Remark::LikeOtherRows(kind) => format!(
            "This agrees with your other readings: {}",
            words::misfit(kind)
        ),
        Remark::Slip(slip) => format!(
            "This looks like a slip: {} If it is one, undo it.",
            words::slip(slip)
        ),
    }
}
