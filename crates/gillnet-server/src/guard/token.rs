//! The token: a program sends it with each request, and a browser trades it for a cookie.

use axum::extract::Request;
use axum::http::{HeaderMap, Method, StatusCode, Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use serde::Deserialize;
use subtle::ConstantTimeEq;

use super::{text, wants_page};
use crate::desk::random_id;
use crate::extract::read_body;
use crate::problem::Problem;
use crate::{Error, limits, page};

pub(crate) const SHORTEST_TOKEN: usize = 12;

pub(super) struct Token {
    secret: String,
    /// The cookie's value, good until a restart. It is not the token, as a browser sends it to the host's other ports.
    session: String,
}

#[derive(Deserialize)]
struct Form {
    token: String,
    #[serde(default)]
    next: String,
}

fn same(given: &str, secret: &str) -> bool {
    given.trim().as_bytes().ct_eq(secret.as_bytes()).into()
}

impl Token {
    pub(super) fn new(secret: &str) -> Result<Self, Error> {
        let secret = secret.trim();
        if secret.len() < SHORTEST_TOKEN || !secret.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::WeakToken);
        }
        Ok(Self { secret: secret.into(), session: random_id() })
    }

    pub(super) fn is_shown(&self, headers: &HeaderMap, cookie: &str) -> bool {
        let bearer = text(headers, header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        let cookies = headers.get(header::COOKIE).map(|value| String::from_utf8_lossy(value.as_bytes()));
        let mut cookies = cookies.iter().flat_map(|all| all.split(';')).filter_map(|each| each.trim().split_once('='));
        bearer.is_some_and(|(scheme, given)| scheme.eq_ignore_ascii_case("bearer") && same(given, &self.secret))
            || cookies.any(|(name, given)| name == cookie && same(given, &self.session))
    }

    pub(super) async fn sign_in(&self, request: Request, cookie: &str) -> Result<Response, Problem> {
        if request.method() != Method::POST {
            return Ok(Redirect::to("/").into_response());
        }
        let over_tls = text(request.headers(), header::ORIGIN).is_some_and(|origin| origin.starts_with("https:"));
        let form: Form = serde_urlencoded::from_bytes(&read_body(request, limits::JSON_BYTES).await?)
            .map_err(|_| Problem::malformed("the form needs a token"))?;
        let next = if is_local(&form.next) { &form.next } else { "/" };
        if !same(&form.token, &self.secret) {
            return Ok(form_page(next, true));
        }
        let secure = if over_tls { "; Secure" } else { "" };
        let cookie = format!("{cookie}={}; Path=/; HttpOnly; SameSite=Lax{secure}", self.session);
        Ok(([(header::SET_COOKIE, cookie)], Redirect::to(next)).into_response())
    }
}

/// Browsers read `//host` and `/\host` as another site, and skip tabs on the way.
fn is_local(path: &str) -> bool {
    path.starts_with('/')
        && !path.starts_with("//")
        && path.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\')
}

fn form_page(next: &str, refused: bool) -> Response {
    let form = page::sign_in(next, refused);
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], form).into_response()
}

pub(super) fn demand(uri: &Uri, headers: &HeaderMap) -> Response {
    if wants_page(uri, headers) {
        return form_page(uri.path_and_query().map_or("/", |path| path.as_str()), false);
    }
    Problem::new(StatusCode::UNAUTHORIZED, "send the server's token as `Authorization: Bearer TOKEN`").into_response()
}
