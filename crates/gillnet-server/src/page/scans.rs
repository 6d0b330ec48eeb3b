//! Uploaded exports: the place to drop one, and its verdicts.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::response::Response;
use gillnet_features::words::counted;
use gillnet_report::html::{notes, sentence, tally, trust};
use maud::html;
use serde::Deserialize;

use super::choice::{Choice, select};
use super::frame::{Screen, Tab, show};
use super::list::{ROWS, list, pages, within};
use super::notices::empty;
use crate::desk::Desk;
use crate::extract::Query;
use crate::limits::UPLOAD_BYTES;
use crate::problem::Problem;

/// What a file may leave open.
#[rustfmt::skip]
const READING: [Choice; 4] = [
    ("unit", "Unit", &[("", "As the file shows"), ("wei", "wei"), ("gwei", "gwei"), ("ether", "ether")]),
    ("date_order", "Date order", &[("", "As the file shows"), ("dmy", "day, month, year"), ("mdy", "month, day, year")]),
    ("decimal_mark", "Decimal mark", &[("", "As the file shows"), ("point", "point"), ("comma", "comma")]),
    ("skip_bad_rows", "Bad rows", &[("", "Stop"), ("true", "Skip")]),
];

#[derive(Deserialize)]
pub(super) struct Paging {
    #[serde(default)]
    offset: usize,
}

pub(super) async fn form(State(desk): State<Arc<Desk>>) -> Response {
    let body = html! { .card.empty.dashed {
        h1 { "Drop an export anywhere on the page" }
        p {
            "CSV, JSON, Parquet or xlsx from an explorer, a node or a data warehouse, of up to " (UPLOAD_BYTES >> 20) " MiB. "
            "Drop an account's transactions and token transfers together, so that every check can run."
        }
        p { button.button.primary data-choose-files { "Choose files" } }
        form #reading { @for choice in READING { (select(choice, "")) } }
    } };
    show(&desk, |_| Ok(Screen { title: "Scan a file".into(), tab: Some(Tab::Scan), body })).await
}

pub(super) async fn page(
    State(desk): State<Arc<Desk>>,
    Path(id): Path<String>,
    paging: Result<Query<Paging>, Problem>,
) -> Response {
    show(&desk, move |desk| {
        let upload = desk.upload(&id)?;
        let (total, names) = (upload.listed.len(), upload.names.join(", "));
        let offset = within(paging?.0.offset, total);
        let verdicts = desk.listed(&upload, offset, ROWS)?;
        let body = html! {
            .title {
                h1 { (sentence(&names)) }
                span.soft { (counted(upload.transfers, "transfer")) ", kept in memory for a while and not added to the queue" }
            }
            (notes(&upload.notes))
            (tally(&upload.tally))
            @if total == 0 {
                (empty("No account is flagged", html! { "Accounts at unknown risk were not judged, and are not cleared." }))
            } @else {
                (list(desk, verdicts.iter(), Some(&id)))
                (pages(offset, total, |offset| format!("/scans/{id}?offset={offset}")))
            }
            details { summary { "About the model" } (trust(&desk.model().card)) }
        };
        Ok(Screen { title: "Scan".into(), tab: Some(Tab::Scan), body })
    })
    .await
}
