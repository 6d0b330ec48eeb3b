//! Screens that have nothing else to show: errors, and the request for the token.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use gillnet_report::html::sentence;
use maud::{Html, html};

use super::frame::{Screen, document, framed};
use crate::problem::Problem;

pub(super) fn empty(heading: &str, text: Html) -> Html {
    html! { .card.empty { h2 { (heading) } p { (text) } } }
}

pub(super) fn failed(problem: &Problem) -> Response {
    let title = match problem.status {
        StatusCode::NOT_FOUND => "Not found",
        StatusCode::TOO_MANY_REQUESTS => "The server is busy",
        status if status.is_client_error() => "That cannot be shown",
        _ => "The server failed",
    };
    let body =
        empty(title, html! { span #problem { (sentence(&problem.message)) } br; a href="/" { "Go to the queue" } });
    (problem.status, framed(&Screen { title: title.into(), tab: None, body }, false, 0)).into_response()
}

pub(crate) async fn not_found() -> Response {
    failed(&Problem::not_found("There is no page at this link."))
}

/// `next` is the page that was asked for.
pub(crate) fn sign_in(next: &str, refused: bool) -> Html {
    let body = html! { main { .card.empty {
        h1 { "This server needs its token" }
        p { "Whoever started it set the token in " code { "GILLNET_TOKEN" } "." }
        @if refused { p.high role="alert" { "That is not the token." } }
        form method="post" action="/session" {
            input type="hidden" name="next" value=(next);
            input.control type="password" name="token" placeholder="Token" aria-label="Token" autocomplete="current-password" required autofocus;
            button.button.primary { "Sign in" }
        }
    } } };
    document("Sign in", false, body)
}
