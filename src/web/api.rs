//! The page's requests. Each reads the workspace afresh, so edits made meanwhile are picked up.

use std::collections::BTreeMap;

use axum::extract::{Query, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::query::{self, Nothing, Pairs};
use crate::api::TimerEvent;
use crate::calculator::Note;
use crate::error::Result;
use crate::measurement::{Column, Entry, Kind, Period};
use crate::present::{self, Answer, Style};
use crate::report::{fit_json, fit_overview};
use crate::workspace::Workspace;

const STYLE: Style = Style {
    explain: false,
    remedy: |note| match note {
        Note::OutOfDate => Some("Refit them under Fit."),
        Note::HungerUnknown | Note::DrainUnknown => Some("Time it under Measure."),
        _ => None,
    },
};

pub fn router(workspace: Workspace) -> Router {
    Router::new()
        .route("/api/tame", asking(tame))
        .route("/api/knockout", asking(knockout))
        .route("/api/damage", asking(damage))
        .route("/api/suggest", asking(suggest))
        .route("/api/choices", asking(choices))
        .route("/api/timer", sending(timer))
        .route("/api/log", sending(log))
        .route("/api/undo", sending(undo))
        .route("/api/fit", sending(fit))
        .route("/report", get(report))
        .with_state(workspace)
}

fn asking(work: fn(&Workspace, &Pairs) -> Result<Value>) -> MethodRouter<Workspace> {
    get(
        move |State(workspace): State<Workspace>, Query(query): Query<Pairs>| {
            respond(move || work(&workspace, &query).map(Json))
        },
    )
}

/// A JSON body can't be sent by another site without the browser asking first, which is never granted.
fn sending<Body: DeserializeOwned + Send + 'static>(
    work: fn(&Workspace, &Pairs, Body) -> Result<Value>,
) -> MethodRouter<Workspace> {
    post(
        move |State(workspace): State<Workspace>,
              Query(query): Query<Pairs>,
              Json(body): Json<Body>| {
            respond(move || work(&workspace, &query, body).map(Json))
        },
    )
}

/// Does the work on a thread of its own. 400 means that the input must change, and 409 that a file must.
async fn respond<T: IntoResponse + Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Response {
    match tokio::task::spawn_blocking(work).await {
        Ok(Ok(answer)) => answer.into_response(),
        Ok(Err(error)) => {
            let in_file = error.problems.iter().any(|problem| problem.file.is_some());
            (
                if in_file {
                    StatusCode::CONFLICT
                } else {
                    StatusCode::BAD_REQUEST
                },
                error.to_string(),
            )
                .into_response()
        }
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}

fn shown(answer: Answer) -> Value {
    json!({"result": answer.json, "html": answer.document.to_html()})
}

fn tame(workspace: &Workspace, query: &Pairs) -> Result<Value> {
    let (request, settings) = query::parse(query)?;
    let response = workspace.session(settings, None)?.tame(&request)?;
    Ok(shown(Answer::new(
        &response,
        present::tame_document(&response, STYLE),
    )))
}

fn knockout(workspace: &Workspace, query: &Pairs) -> Result<Value> {
    let (request, settings) = query::parse(query)?;
    let response = workspace.session(settings, None)?.knockout(&request)?;
    Ok(shown(Answer::new(
        &response,
        present::knockout_document(&response, STYLE),
    )))
}

fn damage(workspace: &Workspace, query: &Pairs) -> Result<Value> {
    let (request, settings) = query::parse(query)?;
    let damage = workspace
        .session_for_game_data(settings)?
        .damage(&request)?;
    Ok(shown(Answer::new(
        &damage,
        present::damage_document(&damage, STYLE),
    )))
}

fn suggest(workspace: &Workspace, query: &Pairs) -> Result<Value> {
    let (request, settings) = query::parse(query)?;
    workspace.suggest(&request, settings).map(shown)
}

/// What the page's lists offer, and the remembered settings.
fn choices(workspace: &Workspace, query: &Pairs) -> Result<Value> {
    let (request, settings) = query::parse(query)?;
    let mut choices = json!(workspace.session_for_game_data(settings)?.choices(&request));
    choices["remembered"] = json!(workspace.remembered()?);
    Ok(choices)
}

fn timer(workspace: &Workspace, query: &Pairs, events: Vec<TimerEvent>) -> Result<Value> {
    let (request, settings) = query::parse(query)?;
    let timer = workspace
        .session_for_game_data(settings)?
        .timer(&request, &events)?;
    Ok(present::timer_json(&timer))
}

#[derive(Deserialize)]
struct NewRow {
    /// The same for every sending of one reading.
    token: String,
    kind: Kind,
    cells: BTreeMap<Column, String>,
}

fn log(
    workspace: &Workspace,
    query: &Pairs,
    NewRow { token, kind, cells }: NewRow,
) -> Result<Value> {
    let (Nothing {}, settings) = query::parse(query)?;
    workspace
        .log_entry(Entry { kind, cells }, settings, Some(&token))
        .map(shown)
}

#[derive(Deserialize)]
struct SavedRow {
    token: String,
}

fn undo(workspace: &Workspace, _: &Pairs, row: SavedRow) -> Result<Value> {
    Ok(json!({"row": workspace.log().undo(Some(&row.token))?.row}))
}

fn fit(workspace: &Workspace, _: &Pairs, _: Value) -> Result<Value> {
    let catalogs = workspace.catalogs()?;
    let refit = workspace.refit(Period::default(), &catalogs)?;
    let mut document = fit_overview(&refit.outcome, &catalogs, refit.before.as_ref());
    document.notes(refit.warnings);
    Ok(shown(Answer {
        json: fit_json(&refit.outcome, usize::MAX),
        document,
    }))
}

async fn report(State(workspace): State<Workspace>) -> Response {
    const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'";
    let none = || {
        "<meta name=color-scheme content='light dark'><p style='font-family: system-ui'>There is no report yet."
            .to_owned()
    };
    respond(move || {
        Ok((
            [(header::CONTENT_SECURITY_POLICY, POLICY)],
            Html(workspace.report()?.unwrap_or_else(none)),
        ))
    })
    .await
}
