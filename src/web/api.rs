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
use crate::calculator::{Event, ObservedDrain};
use crate::error::Result;
use crate::game::{Amount, Creature, Narcotic, Weapon};
use crate::measurement::{Column, Entry, Kind, Period};
use crate::report::{fit_json, fit_overview};
use crate::request::{self, Answer, DamageArgs, KnockoutArgs, Session, SuggestArgs, TameArgs};
use crate::workspace::Workspace;

pub fn router(workspace: Workspace) -> Router {
    Router::new()
        .route(
            "/api/tame",
            asking(|workspace, query| calculate(workspace, query, TameArgs::answer)),
        )
        .route(
            "/api/knockout",
            asking(|workspace, query| calculate(workspace, query, KnockoutArgs::answer)),
        )
        .route(
            "/api/damage",
            asking(|workspace, query| calculate(workspace, query, DamageArgs::answer)),
        )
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

fn calculate<Question: clap::Args + clap::FromArgMatches>(
    workspace: &Workspace,
    query: &Pairs,
    answer: fn(&Question, &Session) -> Result<Answer>,
) -> Result<Value> {
    let (question, settings) = query::parse(query)?;
    answer(&question, &Session::open(workspace, settings, None)?).map(shown)
}

fn suggest(workspace: &Workspace, query: &Pairs) -> Result<Value> {
    let (question, settings) = query::parse::<SuggestArgs>(query)?;
    question.answer(workspace, settings).map(shown)
}

/// What the page's lists offer, and the remembered settings.
fn choices(workspace: &Workspace, query: &Pairs) -> Result<Value> {
    #[derive(clap::Args)]
    struct About {
        #[arg(long)]
        creature: Option<String>,
    }
    let (About { creature }, settings) = query::parse(query)?;
    let session = Session::open(workspace, settings, None)?;
    let foods = creature
        .and_then(|typed| session.catalog.find(&typed).ok())
        .into_iter()
        .flat_map(Creature::everyday_foods);
    Ok(json!({
        "creatures": session.catalog.creatures().iter().map(|creature| &creature.name).collect::<Vec<_>>(),
        "foods": foods.map(|food| &food.name).collect::<Vec<_>>(),
        "weapons": Weapon::all().iter().map(|weapon| &weapon.name).collect::<Vec<_>>(),
        "narcotics": Narcotic::all().iter().map(|narcotic| &narcotic.name).collect::<Vec<_>>(),
        "remembered": workspace.remembered()?,
    }))
}

#[derive(Deserialize)]
#[serde(untagged)]
enum TimerEvent {
    Doses {
        seconds: Amount,
        narcotic: String,
        count: u16,
    },
    Reading {
        seconds: Amount,
        torpor: String,
    },
}

fn timer(workspace: &Workspace, query: &Pairs, events: Vec<TimerEvent>) -> Result<Value> {
    let (question, settings) = query::parse::<TameArgs>(query)?;
    let event = |event: TimerEvent| match event {
        TimerEvent::Doses {
            seconds,
            narcotic,
            count,
        } => Ok((
            seconds,
            Event::Doses(Narcotic::find(&narcotic)?, count.into()),
        )),
        TimerEvent::Reading { seconds, torpor } => Ok((seconds, Event::Reading(torpor.parse()?))),
    };
    let events = events.into_iter().map(event).collect::<Result<Vec<_>>>()?;
    let (tame, timeline) = question.timer(&Session::open(workspace, settings, None)?, &events)?;
    let starving = tame.plans.first().and_then(|plan| {
        let foods: Vec<String> = plan
            .foods
            .iter()
            .map(|food| format!("{} {}", food.count, food.name))
            .collect();
        Some(json!({
            "seconds": plan.remaining.map(|left| left.starve_seconds).or(plan.seconds)?,
            "meal": foods.join(" + ") + if plan.shortfall.is_some() { " (not enough)" } else { "" },
        }))
    });
    // A short or wild reading corrects the timer, but is no evidence.
    let likely = |ratio: f64| (0.5..2.0).contains(&ratio);
    let telling = |seen: &ObservedDrain| {
        seen.seconds >= 60.0
            && tame
                .torpor_drain
                .is_some_and(|drain| likely(seen.per_second() / drain))
    };
    let name = format!("{} {}", tame.creature, tame.level);
    Ok(json!({
        "name": name,
        "measurement": timeline.observed.filter(telling).map(measurement),
        "timeline": timeline,
        "starving": starving,
    }))
}

/// The cells of the torpor row that a corrected timer amounts to.
fn measurement(observed: ObservedDrain) -> Value {
    let ObservedDrain {
        start,
        end,
        added,
        seconds,
    } = observed;
    if added > 0.0 {
        let note = format!(
            "from a timer: {start:.1} to {end:.1} with {added:.1} dosed, over {seconds:.1} s of drain"
        );
        return json!({"rate": format!("{:.5}", observed.per_second()), "note": note});
    }
    json!({
        "torpor_start": format!("{start:.1}"),
        "torpor_end": format!("{end:.1}"),
        "seconds": format!("{seconds:.2}"),
        "note": "from a timer",
    })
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
    request::log(workspace, Entry { kind, cells }, settings, Some(&token)).map(shown)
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
