//! How the server is doing. None of these waits for a judge or a worker.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use serde::Serialize;
use utoipa::ToSchema;

use super::{json, typed};
use crate::desk::{Desk, Status};
use crate::problem::Problem;

/// What the server answers from
#[utoipa::path(get, path = "/v1/status", tag = "operations", responses(
    (status = 200, description = "Its model, files, chain and explorer", body = Status),
))]
pub(super) async fn status(State(desk): State<Arc<Desk>>) -> Response {
    json(&desk.status())
}

#[derive(Serialize, ToSchema)]
struct Health {
    healthy: bool,
}

/// Whether its verdicts are current
#[utoipa::path(get, path = "/healthz", tag = "operations", security(()), responses(
    (status = 200, description = "They are", body = Health),
    (status = 503, description = "The follower is behind, or has lost its node", body = Problem),
))]
pub(super) async fn healthz(State(desk): State<Arc<Desk>>) -> Result<Response, Problem> {
    match desk.status().chain.and_then(|chain| chain.problem) {
        Some(problem) => Err(Problem::new(StatusCode::SERVICE_UNAVAILABLE, problem)),
        None => Ok(json(&Health { healthy: true })),
    }
}

/// Metrics for Prometheus
#[utoipa::path(get, path = "/metrics", tag = "operations", responses(
    (status = 200, description = "OpenMetrics text", body = String, content_type = "application/openmetrics-text"),
))]
pub(super) async fn metrics(State(desk): State<Arc<Desk>>) -> Response {
    typed("application/openmetrics-text; version=1.0.0; charset=utf-8", crate::metrics::render(&desk))
}
