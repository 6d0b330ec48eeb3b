//! The follower's alerts and retractions, by the page or as they come.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::State;
use axum::http::HeaderMap;
use axum::response::sse::{self, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use gillnet_watch::Event;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tokio::sync::Semaphore;
use utoipa::{IntoParams, ToSchema};

use super::json;
use crate::desk::Desk;
use crate::extract::{Query, page_size};
use crate::limits;
use crate::problem::Problem;

/// Events read from the store at a time, for a stream.
const STEP: usize = 100;

/// The line that `gillnet watch` prints, with its cursor. An alert also has the fields of a verdict, and a retraction
/// has `retracts`, the id of an alert whose block left the chain.
#[derive(Serialize, Deserialize, ToSchema)]
struct Alert {
    /// Its place among the events.
    #[serde(default)]
    #[schema(required)]
    cursor: u64,
    /// The same however often the event is sent.
    id: String,
    /// `alert` or `retraction`.
    #[serde(rename = "type")]
    kind: String,
    block: u64,
    address: String,
    risk: gillnet_detect::scan::Risk,
    #[serde(flatten)]
    #[schema(value_type = Object, ignore)]
    rest: Map<String, Value>,
}

fn read(desk: &Desk, after: u64, limit: usize) -> Result<Alerts, Problem> {
    let alert = |event: Event| Ok(Alert { cursor: event.cursor, ..serde_json::from_str(&event.json)? });
    let (latest, events) = (desk.alert_cursor(), desk.alerts(after, limit)?);
    // With none to give, those up to the latest have expired with their blocks.
    let next = events.last().map_or(latest, |event| event.cursor);
    let alerts = events.into_iter().map(alert).collect::<serde_json::Result<_>>().map_err(Problem::internal)?;
    Ok(Alerts { alerts, next, more: next < latest })
}

/// A cursor past the end belongs to another store, and waiting for it would silently skip alerts.
fn check(desk: &Desk, cursor: u64) -> Result<u64, Problem> {
    let message = "no alert has that cursor: the server's store is not the one that gave it; start again from 0";
    if cursor > desk.alert_cursor() { Err(Problem::not_found(message)) } else { Ok(cursor) }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Start {
    /// Give the events after this one. 0 is before the first.
    #[serde(alias = "after")]
    cursor: Option<u64>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Size {
    #[param(minimum = 1, maximum = 1000, default = 100)]
    limit: Option<usize>,
}

#[derive(Serialize, ToSchema)]
struct Alerts {
    /// Oldest first.
    alerts: Vec<Alert>,
    /// The cursor to ask with next, now or later.
    next: u64,
    /// Whether more are already waiting.
    more: bool,
}

/// Alerts and retractions, by cursor
///
/// They come from the followed chain. The accounts flagged in files are in the queue.
#[utoipa::path(get, path = "/v1/alerts", tag = "alerts", params(Start, Size), responses(
    (status = 200, description = "One page", body = Alerts),
    (status = 404, description = "The cursor is past the latest event", body = Problem),
))]
pub(super) async fn alerts(
    State(desk): State<Arc<Desk>>,
    Query(start): Query<Start>,
    Query(size): Query<Size>,
) -> Result<Response, Problem> {
    let (limit, after) = (page_size(size.limit, 100)?, check(&desk, start.cursor.unwrap_or(0))?);
    desk.run(move |desk| Ok(json(&read(desk, after, limit)?))).await
}

static SEATS: Semaphore = Semaphore::const_new(limits::STREAMS);

/// Alerts and retractions, as server-sent events
///
/// Each event's id is its cursor, and its data is an alert as JSON. The stream starts after `Last-Event-ID`, or else
/// after `cursor`, or else with the next new event.
#[utoipa::path(get, path = "/v1/alerts/stream", tag = "alerts",
    params(Start, ("Last-Event-ID" = Option<u64>, Header, nullable = false)), responses(
    (status = 200, description = "It ends when the server does", body = String, content_type = "text/event-stream"),
    (status = 404, description = "The cursor is past the latest event", body = Problem),
))]
pub(super) async fn stream(
    State(desk): State<Arc<Desk>>,
    Query(start): Query<Start>,
    headers: HeaderMap,
) -> Result<Response, Problem> {
    let resumed = headers.get("last-event-id").map(|id| id.to_str().ok().and_then(|id| id.parse().ok()));
    let resumed =
        resumed.map(|id| id.ok_or_else(|| Problem::malformed("Last-Event-ID must be a cursor"))).transpose()?;
    let after = resumed.or(start.cursor).map_or(Ok(desk.alert_cursor()), |cursor| check(&desk, cursor))?;
    let seat = SEATS.try_acquire().map_err(|_| Problem::busy(limits::STREAMS, "event streams"))?;

    let stopper = desk.stopper.clone();
    // A failure ends the stream, and the client comes back with the last id that it got.
    let batches = stream::unfold((desk, after, seat), async |(desk, after, seat)| {
        desk.await_alert(after).await;
        let Alerts { alerts, next, .. } = desk.run(move |desk| read(desk, after, STEP)).await.ok()?;
        Some((stream::iter(alerts), (desk, next, seat)))
    });
    let events = batches.flatten().map(|alert| {
        let data = serde_json::to_string(&alert).expect("every key is text");
        sse::Event::default().id(alert.cursor.to_string()).data(data)
    });
    // An id without data raises no event, but a client that loses the connection resumes from it.
    let opening = stream::iter([sse::Event::default().id(after.to_string())]);
    let events = opening.chain(events).take_until(async move { stopper.stopped().await }).map(Ok::<_, Infallible>);
    Ok(([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default())).into_response())
}
