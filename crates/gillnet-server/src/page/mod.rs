//! The analyst's page.

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};

use crate::desk::Desk;

pub(crate) fn routes() -> Router<Arc<Desk>> {
    Router::new()
}

pub(crate) fn sign_in(next: &str, refused: bool) -> Markup {
    html! { form method="post" action="/session" {
        @if refused { p { "That is not the token." } }
        input type="password" name="token";
        input type="hidden" name="next" value=(next);
    } }
}

pub(crate) async fn not_found() -> Response {
    StatusCode::NOT_FOUND.into_response()
}
