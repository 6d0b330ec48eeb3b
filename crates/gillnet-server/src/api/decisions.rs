//! Confirming, dismissing and undoing, and the decisions as labels.

use std::sync::Arc;

use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use gillnet_detect::scan::Decision;
use gillnet_io::Table;
use gillnet_ledger::Label;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::scans::Paging;
use super::{json, typed};
use crate::desk::{Decided, Desk};
use crate::extract::{Hex, JsonBody, Query};
use crate::limits;
use crate::problem::Problem;

#[derive(Serialize, ToSchema)]
struct Decisions<'a> {
    total: usize,
    /// Latest first.
    decisions: Vec<&'a Decided>,
}

/// The decisions that hold
#[utoipa::path(get, path = "/v1/decisions", tag = "review", params(Paging), responses(
    (status = 200, description = "One page", body = Decisions),
))]
pub(super) async fn decisions(
    State(desk): State<Arc<Desk>>,
    Query(paging): Query<Paging>,
) -> Result<Response, Problem> {
    let (offset, limit) = paging.checked()?;
    desk.run(move |desk| {
        let mut all = desk.decisions();
        all.sort_by_key(|decided| std::cmp::Reverse(decided.time));
        let decisions = all.iter().skip(offset).take(limit).collect();
        Ok(json(&Decisions { total: all.len(), decisions }))
    })
    .await
}

/// The decision on an account
#[utoipa::path(get, path = "/v1/decisions/{address}", tag = "review", params(("address" = Hex, Path)), responses(
    (status = 200, description = "The decision", body = Decided),
    (status = 404, description = "There is none", body = Problem),
))]
pub(super) async fn decision(State(desk): State<Arc<Desk>>, Hex(address): Hex) -> Result<Response, Problem> {
    let decided = desk.run(move |desk| Ok(desk.decision(address))).await?;
    decided.as_ref().map(json).ok_or_else(|| Problem::not_found("this account has no decision"))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Ruling {
    decision: Decision,
    #[serde(default)]
    #[schema(max_length = 2000)]
    note: String,
}

/// Confirm or dismiss an account
///
/// A confirmed account is `high` and blocked, and a dismissed one is `low`, whatever the lists, rules and model say.
#[utoipa::path(put, path = "/v1/decisions/{address}", tag = "review", params(("address" = Hex, Path)),
    request_body = Ruling, responses(
    (status = 200, description = "It is saved", body = Decided),
    (status = 408, description = "The body came too slowly", body = Problem),
    (status = 413, description = "The body is over 256 KiB", body = Problem),
    (status = 415, description = "The body has a Content-Encoding", body = Problem),
))]
pub(super) async fn decide(
    State(desk): State<Arc<Desk>>,
    Hex(address): Hex,
    JsonBody(ruling): JsonBody<Ruling>,
) -> Result<Response, Problem> {
    if ruling.note.chars().count() > limits::NOTE_CHARS {
        return Err(Problem::malformed(format!("the note is over the limit of {} characters", limits::NOTE_CHARS)));
    }
    desk.run(move |desk| Ok(json(&desk.decide(address, Some(ruling.decision), &ruling.note)?))).await
}

/// Reopen an account
#[utoipa::path(delete, path = "/v1/decisions/{address}", tag = "review", params(("address" = Hex, Path)), responses(
    (status = 204, description = "It has no decision"),
))]
pub(super) async fn reopen(State(desk): State<Arc<Desk>>, Hex(address): Hex) -> Result<StatusCode, Problem> {
    desk.run(move |desk| desk.decide(address, None, "")).await.map(|_| StatusCode::NO_CONTENT)
}

#[derive(Serialize, ToSchema)]
struct Undone {
    /// The decision that holds again, if there was one before.
    restored: Option<Decided>,
}

/// Undo an account's latest decision or reopening
#[utoipa::path(post, path = "/v1/decisions/{address}/undo", tag = "review", params(("address" = Hex, Path)), responses(
    (status = 200, description = "It is undone", body = Undone),
    (status = 404, description = "There is nothing to undo", body = Problem),
))]
pub(super) async fn undo(State(desk): State<Arc<Desk>>, Hex(address): Hex) -> Result<Response, Problem> {
    desk.run(move |desk| Ok(json(&Undone { restored: desk.undo(address)? }))).await
}

/// The decisions as labels for `gillnet train`
#[utoipa::path(get, path = "/v1/labels", tag = "review", responses(
    (status = 200, description = "address,label,decided_at,note", body = String, content_type = "text/csv"),
))]
pub(super) async fn labels(State(desk): State<Arc<Desk>>) -> Result<Response, Problem> {
    desk.run(|desk| {
        let (all, mut csv) = (desk.decisions(), Vec::new());
        let label = |decided: &Decided| match decided.decision {
            Decision::Confirmed => Label::Phishing,
            Decision::Dismissed => Label::Benign,
        };
        Table::new(all.len())
            .address("address", |row| all[row].address)
            .text("label", |row| Some(label(&all[row]).name()))
            .text("decided_at", |row| jiff::Timestamp::from_second(all[row].time).ok().map(|time| time.to_string()))
            // One line a row, so that no line of a note can pass for a row.
            .text("note", |row| Some(all[row].note.replace(char::is_control, " ")))
            .write_csv(&mut csv)
            .map_err(Problem::internal)?;
        let download = [(header::CONTENT_DISPOSITION, "attachment; filename=\"labels.csv\"")];
        Ok((download, typed("text/csv; charset=utf-8", csv)).into_response())
    })
    .await
}
