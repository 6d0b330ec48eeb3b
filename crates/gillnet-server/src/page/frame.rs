//! What surrounds every screen: the bar, the search box, messages and the list of keys.

use std::sync::Arc;

use axum::response::{IntoResponse, Response};
use maud::{DOCTYPE, Html, html};

use super::{assets, notices};
use crate::desk::Desk;
use crate::limits::UPLOAD_BYTES;
use crate::problem::Problem;

const KEYS: [(&[&str], &str); 11] = [
    (&["j", "k"], "Next or previous account"),
    (&["Enter"], "Open the account"),
    (&["c"], "Confirm as phishing"),
    (&["d"], "Dismiss"),
    (&["n"], "Write a note"),
    (&["u"], "Undo"),
    (&["f"], "Follow the money to the cash-out"),
    (&["q"], "Back to the list"),
    (&["r"], "Refresh"),
    (&["/"], "Search"),
    (&["Esc"], "Leave a field, or close a message"),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tab {
    Queue,
    Alerts,
    Scan,
}

pub(super) struct Screen {
    pub(super) title: String,
    pub(super) tab: Option<Tab>,
    pub(super) body: Html,
}

/// Draws a screen off the server's threads, or the problem that stopped it.
pub(super) async fn show(
    desk: &Arc<Desk>,
    draw: impl FnOnce(&Desk) -> Result<Screen, Problem> + Send + 'static,
) -> Response {
    let drawn = desk.run(move |desk| {
        // Read first: an alert raised while the screen is drawn then counts as new.
        let seen = desk.alert_cursor();
        Ok(framed(&draw(desk)?, desk.status().chain.is_some(), seen))
    });
    drawn.await.map_or_else(|problem| notices::failed(&problem), IntoResponse::into_response)
}

pub(super) fn framed(screen: &Screen, follows_chain: bool, alerts_seen: u64) -> Html {
    let tabs = [(Tab::Queue, "/", "Queue"), (Tab::Alerts, "/alerts", "Alerts"), (Tab::Scan, "/scans", "Scan a file")];
    let body = html! {
        header.bar { div {
            a.logo href="/" aria-label="Gillnet" { img src=(assets::url("icon.svg")) alt="" width="26" height="26"; span { "Gillnet" } }
            nav { @for (tab, link, name) in tabs { @if follows_chain || tab != Tab::Alerts {
                a href=(link) aria-current=[(screen.tab == Some(tab)).then_some("page")] {
                    (name) @if tab == Tab::Alerts { span #new-count {} }
                }
            } } }
            form action="/search" role="search" {
                input #search.control type="search" name="q" placeholder="Search by address" aria-label="Search by address" autocomplete="off" autocapitalize="off" spellcheck="false" required;
            }
            .tools {
                button #theme.button aria-label="Switch between light and dark" title="Light or dark" { "◐" }
                button.button popovertarget="keys" aria-label="Keyboard shortcuts" title="Keyboard shortcuts" { "?" }
            }
        } }
        p #lost role="alert" hidden {}
        noscript { p.notes { "Decisions, uploads, charts and live alerts need JavaScript." } }
        main data-alerts=(alerts_seen) { (screen.body) }
        #toast role="status" hidden {
            span {}
            button.plain data-undo { "Undo " kbd { "u" } }
            button.plain data-close aria-label="Close" { "✕" }
        }
        #drop hidden { "Drop the export to scan it" }
        input #files type="file" multiple hidden data-most-bytes=(UPLOAD_BYTES);
        #keys.card popover {
            h2 { "Keys" }
            dl { @for (keys, action) in KEYS { dt { @for key in keys { kbd { (key) } " " } } dd { (action) } } }
        }
    };
    document(&screen.title, true, body)
}

pub(super) fn document(title: &str, with_modules: bool, body: Html) -> Html {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · Gillnet" }
                (assets::tags(with_modules))
            }
            body { (body) }
        }
    }
}
