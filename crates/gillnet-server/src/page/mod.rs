//! The analyst's page. Each screen is HTML from the server with a link of its own, made of the report's views; the
//! scripts in `assets` add the keys, the decisions, uploads and live alerts.

mod account;
mod alerts;
mod assets;
mod choice;
mod frame;
mod list;
mod notices;
mod queue;
mod scans;
mod search;

use std::sync::Arc;

use axum::Router;
use axum::routing::get;
pub(crate) use notices::{not_found, sign_in};

use crate::desk::Desk;

pub(crate) fn routes() -> Router<Arc<Desk>> {
    Router::new()
        .route("/", get(queue::page))
        .route("/accounts/{address}", get(account::page))
        .route("/alerts", get(alerts::page))
        .route("/live", get(alerts::live))
        .route("/scans", get(scans::form))
        .route("/scans/{id}", get(scans::page))
        .route("/search", get(search::page))
        .route("/assets/{*name}", get(assets::serve))
}
