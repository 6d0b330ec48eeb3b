//! What every request must pass, and what every response carries.

mod origin;
mod token;

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::extract::{MatchedPath, Request, State};
use axum::http::{HeaderMap, HeaderName, HeaderValue, Uri, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use origin::Hosts;
pub(crate) use token::SHORTEST_TOKEN;
use token::Token;

use crate::Error;
use crate::desk::Desk;

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
    img-src 'self' data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

/// A route may set its own.
static HEADERS: [(HeaderName, HeaderValue); 6] = [
    (header::CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY)),
    (header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff")),
    (header::X_FRAME_OPTIONS, HeaderValue::from_static("DENY")),
    // With `no-referrer`, a browser would send `Origin: null` from the page's own form.
    (header::REFERRER_POLICY, HeaderValue::from_static("same-origin")),
    (header::CACHE_CONTROL, HeaderValue::from_static("no-store")),
    (HeaderName::from_static("cross-origin-resource-policy"), HeaderValue::from_static("same-origin")),
];

/// Who may use the server.
pub struct Access {
    pub listen: SocketAddr,
    pub token: Option<String>,
    /// The names by which clients may call it, besides `localhost`.
    pub hosts: Vec<String>,
}

pub(crate) struct Guard {
    hosts: Hosts,
    token: Option<Token>,
}

impl Guard {
    pub(crate) fn new(Access { listen, token, hosts }: Access) -> Result<Self, Error> {
        let (token, on_loopback) = (token.as_deref().map(Token::new).transpose()?, origin::is_loopback(listen.ip()));
        match (&token, hosts.first()) {
            (None, _) if !on_loopback => Err(Error::NoToken(listen.to_string())),
            // A name means a proxy in front, which makes loopback as public as the proxy is.
            (None, Some(name)) => Err(Error::NoToken(name.clone())),
            _ => Ok(Self { hosts: Hosts::new(&hosts, token.is_some()), token }),
        }
    }
}

struct Gate {
    guard: Guard,
    /// The session cookie's name. It holds the port, as all the ports of a host share their cookies.
    cookie: String,
    desk: Arc<Desk>,
}

pub(crate) fn protect(router: Router<Arc<Desk>>, guard: Guard, port: u16, desk: &Arc<Desk>) -> Router<Arc<Desk>> {
    let gate = Gate { guard, cookie: format!("gillnet-{port}"), desk: Arc::clone(desk) };
    router.layer(from_fn_with_state(Arc::new(gate), pass))
}

async fn pass(State(gate): State<Arc<Gate>>, request: Request, next: Next) -> Response {
    let (start, route) = (Instant::now(), request.extensions().get::<MatchedPath>().cloned());
    let mut response = match (origin::check(&gate.guard.hosts, &request), &gate.guard.token) {
        (Err(problem), _) => problem.into_response(),
        (Ok(()), Some(token)) if request.uri().path() == "/session" => {
            Box::pin(token.sign_in(request, &gate.cookie)).await.into_response()
        }
        (Ok(()), Some(token)) if !is_public(route.as_ref()) && !token.is_shown(request.headers(), &gate.cookie) => {
            token::demand(request.uri(), request.headers())
        }
        (Ok(()), _) => next.run(request).await,
    };
    for (name, value) in &HEADERS {
        response.headers_mut().entry(name).or_insert_with(|| value.clone());
    }
    gate.desk.metrics.request(route.as_ref().map_or("none", MatchedPath::as_str), response.status(), start.elapsed());
    response
}

/// A load balancer has no token, and the sign-in form needs its style sheet.
fn is_public(route: Option<&MatchedPath>) -> bool {
    route.map(MatchedPath::as_str).is_some_and(|route| route == "/healthz" || route.starts_with("/assets/"))
}

/// Whether a person in a browser, and not a program, should be answered.
pub(crate) fn wants_page(uri: &Uri, headers: &HeaderMap) -> bool {
    !uri.path().starts_with("/v1/") && text(headers, header::ACCEPT).is_some_and(|accept| accept.contains("text/html"))
}

/// A value that is not ASCII counts as empty, which nothing accepts.
fn text(headers: &HeaderMap, name: impl header::AsHeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}
