//! The HTTP API. Each route's OpenAPI description stands beside its handler, and one line registers both.

mod accounts;
mod alerts;
mod decisions;
mod document;
mod health;
mod lists;
mod scans;
mod screen;

use std::sync::Arc;

use axum::Router;
use axum::body::Bytes;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::desk::Desk;

const JSON: &str = "application/json";

pub(crate) fn routes() -> Router<Arc<Desk>> {
    let (router, described) = OpenApiRouter::new()
        .routes(routes!(accounts::verdict))
        .routes(routes!(accounts::transfers))
        .routes(routes!(accounts::neighbours))
        .routes(routes!(screen::screen))
        .routes(routes!(lists::queue))
        .routes(routes!(lists::blocklist))
        .routes(routes!(alerts::alerts))
        .routes(routes!(alerts::stream))
        .routes(routes!(scans::upload))
        .routes(routes!(scans::scan))
        .routes(routes!(decisions::decisions))
        .routes(routes!(decisions::decision, decisions::decide, decisions::reopen))
        .routes(routes!(decisions::undo))
        .routes(routes!(decisions::labels))
        .routes(routes!(health::status))
        .routes(routes!(health::healthz))
        .routes(routes!(health::metrics))
        .split_for_parts();
    let document = Bytes::from(document::finish(described).to_pretty_json().expect("every key is text"));
    router.route("/openapi.json", get(async move || typed(JSON, document)))
}

fn typed(content_type: &'static str, body: impl Into<Bytes>) -> Response {
    ([(header::CONTENT_TYPE, header::HeaderValue::from_static(content_type))], body.into()).into_response()
}

/// Serialises on the caller's thread, which for a large body should be a worker.
fn json(value: &impl serde::Serialize) -> Response {
    typed(JSON, serde_json::to_vec(value).expect("every key is text"))
}
