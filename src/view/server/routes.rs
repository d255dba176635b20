//! What is served. No path leads to the disk.

use std::sync::{Arc, mpsc};

use axum::extract::rejection::JsonRejection;
use axum::extract::{DefaultBodyLimit, Path, State, WebSocketUpgrade};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::assets::Asset;
use super::gate::{Token, guard};
use super::link::{SessionLink, aside};
use super::socket;
use crate::case::EXAMPLES;
use crate::error::{Error, ErrorKind, Result};
use crate::view::editing::{Download, export};
use crate::view::session::{Action, Detail, Request, Wish, no_case};
use crate::view::showing::{Look, Seen};

/// Of one action. It leaves room for 16 MiB of files in base 64.
const MOST_ACTION_BYTES: usize = 22 << 20;
/// Of what a page says of its view.
const MOST_LOOK_BYTES: usize = 4 << 10;
/// Each costs the solver a fetch of the fields for every frame.
const MOST_PAGES: usize = 16;

#[derive(Clone)]
struct Shared {
    session: SessionLink,
    seats: Arc<Semaphore>,
}

/// It goes to the page as plain text.
struct Refusal {
    status: StatusCode,
    text: String,
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Refusal {
        let is_input = error.kind() == ErrorKind::Input;
        let status = if is_input { StatusCode::UNPROCESSABLE_ENTITY } else { StatusCode::INTERNAL_SERVER_ERROR };
        Refusal { status, text: error.to_string() }
    }
}

impl From<JsonRejection> for Refusal {
    fn from(rejection: JsonRejection) -> Refusal {
        let text = match rejection.status() {
            StatusCode::PAYLOAD_TOO_LARGE => {
                "this is past the limit of 16 MiB of files\nhelp: use a smaller file".into()
            }
            _ => rejection.body_text(),
        };
        Refusal { status: rejection.status(), text }
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, self.text).into_response()
    }
}

impl IntoResponse for Download {
    fn into_response(self) -> Response {
        ([(header::CONTENT_TYPE, self.media_type)], self.contents).into_response()
    }
}

pub fn router(token: &Token, session: mpsc::Sender<Request>) -> Router {
    let root = format!("/{}", token.as_str());
    let path = |rest: &str| format!("{root}/{rest}");
    Router::new()
        // The page's links are relative, and so need the slash.
        .route(&root, get(Redirect::temporary(&path(""))))
        .route(&path(""), get(|| asset(Path("index.html".to_owned()))))
        .route(&path("{*file}"), get(asset))
        .route(&path("examples"), get(examples))
        .route(&path("frames"), get(frames))
        .route(&path("act"), post(act).layer(DefaultBodyLimit::max(MOST_ACTION_BYTES)))
        .route(&path("picture"), post(picture).layer(DefaultBodyLimit::max(MOST_LOOK_BYTES)))
        .route(&path("case"), get(case))
        .layer(middleware::from_fn_with_state(token.clone(), guard))
        .with_state(Shared { session: SessionLink(session), seats: Arc::new(Semaphore::new(MOST_PAGES)) })
}

async fn asset(Path(file): Path<String>) -> Response {
    match Asset::named(&file) {
        Some(asset) => ([(header::CONTENT_TYPE, asset.media_type())], asset.text).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn examples() -> Json<Vec<Value>> {
    Json(EXAMPLES.iter().map(|example| json!({ "name": example.name, "description": example.description() })).collect())
}

async fn frames(State(shared): State<Shared>, upgrade: WebSocketUpgrade) -> Response {
    let seat = shared.seats.try_acquire_owned();
    let upgrade = upgrade.max_message_size(MOST_LOOK_BYTES).max_frame_size(MOST_LOOK_BYTES);
    upgrade.on_upgrade(|connection| async move {
        match seat {
            Ok(_held_meanwhile) => socket::serve(connection, shared.session).await,
            Err(_) => {
                let error = Error::input(format!("{MOST_PAGES} pages are watching already, which is the limit"));
                socket::turn_away(connection, &error.help("close one of them")).await;
            }
        }
    })
}

async fn act(State(shared): State<Shared>, action: Result<Json<Action>, JsonRejection>) -> Result<StatusCode, Refusal> {
    let Json(action) = action?;
    shared.session.ask(|reply| Request::Act { action, reply }).await??;
    Ok(StatusCode::NO_CONTENT)
}

async fn picture(State(shared): State<Shared>, look: Result<Json<Look>, JsonRejection>) -> Result<Download, Refusal> {
    let Json(look) = look?;
    look.check()?;
    let wish =
        |reply| Request::Watch(Wish { look: look.clone(), detail: Detail::EveryCell, seen: Seen::default(), reply });
    let shown = shared.session.ask(wish).await??.flow.ok_or_else(no_case)?;
    Ok(Download { media_type: "image/png", contents: aside(move || shown.figure(&look)).await? })
}

async fn case(State(shared): State<Shared>) -> Result<Download, Refusal> {
    let document = shared.session.ask(Request::Document).await?.ok_or_else(no_case)?;
    Ok(aside(move || export(&document)).await?)
}
