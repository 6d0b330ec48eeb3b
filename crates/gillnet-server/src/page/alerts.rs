//! The followed chain: its alerts, and the parts of a screen that `assets/live.js` keeps current.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use gillnet_detect::scan::Category;
use gillnet_features::words::{counted, grouped};
use gillnet_ledger::Time;
use gillnet_report::html::{badge, category, sentence};
use gillnet_report::wording::moment;
use gillnet_watch::{Event, EventKind};
use maud::{Html, html};
use serde::Deserialize;

use super::frame::{Screen, Tab, show};
use super::list::who;
use super::notices::empty;
use crate::desk::{Desk, Status};
use crate::extract::Query;
use crate::problem::Problem;

const MOST_LISTED: usize = 200;
/// New alerts are shown above the queue, which they must not push out of sight.
const MOST_NEW: u64 = 3;

#[derive(Deserialize)]
pub(super) struct Seen {
    after: u64,
}

/// What a row needs from an event's JSON. A retraction has only the time.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Details {
    time: Time,
    category: Option<Category>,
    reasons: Vec<String>,
}

pub(super) async fn page(State(desk): State<Arc<Desk>>) -> Response {
    show(&desk, |desk| {
        let (events, status) = (desk.latest_alerts(MOST_LISTED)?, desk.status());
        let body = html! {
            .title { h1 { "Alerts" } (state(&status)) }
            #new-alerts {}
            @if status.chain.is_none() {
                (empty("No chain is followed", html! { "Start the server with " code { "--rpc" } " to get alerts." }))
            } @else if events.is_empty() {
                (empty("No alerts yet", html! { "They appear here as blocks arrive." }))
            } @else {
                ul.list.rows { @for event in &events { (row(desk, event)) } }
                @if events.len() == MOST_LISTED { p.soft { "These are the latest " (MOST_LISTED) ". " code { "/v1/alerts" } " has them all." } }
            }
        };
        Ok(Screen { title: "Alerts".into(), tab: Some(Tab::Alerts), body })
    })
    .await
}

pub(super) async fn live(State(desk): State<Arc<Desk>>, seen: Result<Query<Seen>, Problem>) -> Result<Html, Problem> {
    let after = seen?.0.after;
    desk.run(move |desk| {
        let count = desk.alert_cursor().saturating_sub(after);
        let (new, count) = (desk.latest_alerts(count.min(MOST_NEW) as usize)?, grouped(count.into()));
        let parts = html! {
            (state(&desk.status()))
            span #new-count { @if !new.is_empty() { " " span.badge.high { (count) } } }
            #new-alerts { @if !new.is_empty() {
                p.title role="status" {
                    b { (count) " new from the chain" }
                    button.button.small data-refresh { "Show in the list" kbd { "r" } }
                }
                ul.list { @for event in &new { (row(desk, event)) } }
            } }
        };
        Ok(parts)
    })
    .await
}

fn row(desk: &Desk, event: &Event) -> Html {
    let details: Details = serde_json::from_str(&event.json).unwrap_or_default();
    let retracted = event.kind == EventKind::Retraction;
    let withdrawn = "retracted: the block that raised this alert is no longer on the chain";
    let (decision, note) = desk.decision(event.address).map(|decided| (decided.decision, decided.note)).unzip();
    html! { li.retracted[retracted] data-address=(event.address) data-decision=[decision] data-note=[note] {
        (badge(event.risk))
        (who(event.address, None, if retracted { Some(withdrawn) } else { details.reasons.first().map(String::as_str) }))
        .kind { @if let Some(name) = details.category { (category(name)) } @if let Some(decision) = decision { small { (decision) } } }
        .end.when { span.soft { "block " (grouped(event.block.into())) small { (moment(details.time)) } } }
    } }
}

/// What the server holds, and whether it keeps up with its chain.
pub(super) fn state(status: &Status) -> Html {
    html! { span #state.soft {
        @if let Some(files) = &status.files { (counted(files.transfers, "transfer")) " of " (counted(files.accounts, "account")) }
        @if let Some(chain) = &status.chain {
            @if status.files.is_some() { " · " }
            span.dot.low[status.healthy].high[!status.healthy] {
                @if let Some(block) = chain.block { "block " (grouped(block.into())) } @else { "no block yet" }
                @if let Some(problem) = &chain.problem { ": " (sentence(problem)) } @else { ", following" }
            }
        }
    } }
}
