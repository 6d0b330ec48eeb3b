//! Reads the parts of a request within their limits, and refuses with a [`Problem`].

use std::borrow::Cow;

use axum::body::{Bytes, HttpBody};
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use futures_util::StreamExt;
use gillnet_ledger::Address;
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tokio::time::{Instant, timeout_at};
use utoipa::openapi::{ObjectBuilder, RefOr, Schema, Type};
use utoipa::{PartialSchema, ToSchema};

use crate::limits;
use crate::problem::Problem;

/// An address in a request or a response. As an extractor, it is the path's one parameter.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hex(pub(crate) Address);

pub(crate) fn lower_case<S: Serializer>(address: &Address, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&format_args!("{address:#x}"))
}

impl Serialize for Hex {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        lower_case(&self.0, serializer)
    }
}

impl<'de> Deserialize<'de> for Hex {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        gillnet_io::parse_address(&String::deserialize(deserializer)?).map(Self).map_err(D::Error::custom)
    }
}

impl PartialSchema for Hex {
    fn schema() -> RefOr<Schema> {
        ObjectBuilder::new()
            .schema_type(Type::String)
            .pattern(Some("^(0x)?[0-9a-fA-F]{40}$"))
            .examples(["0x5aaeb6053f3e94c9b9a09f33669435e7ef1beaed"])
            .into()
    }
}

impl ToSchema for Hex {
    fn name() -> Cow<'static, str> {
        "Address".into()
    }
}

impl<S: Send + Sync> FromRequestParts<S> for Hex {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let Path::<String>(text) = Path::from_request_parts(parts, state).await?;
        gillnet_io::parse_address(&text).map(Self).map_err(Problem::malformed)
    }
}

pub(crate) struct Path<T>(pub(crate) T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        path.map(|path| Self(path.0)).map_err(|refusal| Problem::malformed(refusal.body_text()))
    }
}

pub(crate) struct Query<T>(pub(crate) T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        let query = axum::extract::Query::try_from_uri(&parts.uri);
        query.map(|query| Self(query.0)).map_err(|refusal| Problem::malformed(refusal.body_text()))
    }
}

/// The size of a page that a client asked for.
pub(crate) fn page_size(limit: Option<usize>, default: usize) -> Result<usize, Problem> {
    Some(limit.unwrap_or(default))
        .filter(|limit| (1..=limits::PAGE).contains(limit))
        .ok_or_else(|| Problem::malformed(format!("limit must be from 1 to {}", limits::PAGE)))
}

/// How many items a client asked to skip.
pub(crate) fn page_start(offset: Option<usize>) -> Result<usize, Problem> {
    Some(offset.unwrap_or(0))
        .filter(|&offset| offset <= limits::OFFSET)
        .ok_or_else(|| Problem::malformed(format!("offset must be at most {}", limits::OFFSET)))
}

/// A JSON object, whatever its `Content-Type`: `curl -d` sends the wrong one, and the guard keeps other sites' forms out.
pub(crate) struct JsonBody<T>(pub(crate) T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for JsonBody<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        let body = read_body(request, limits::JSON_BYTES).await?;
        let json = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&body).trim_ascii_start();
        // Serde would also fill a struct from an array.
        if !json.starts_with(b"{") {
            return Err(Problem::malformed("the body must be a JSON object"));
        }
        axum::Json::from_bytes(json).map(|json| Self(json.0)).map_err(|refusal| Problem::malformed(refusal.body_text()))
    }
}

/// A body that declares too great a length is refused unread.
pub(crate) async fn read_body(request: Request, most: usize) -> Result<Bytes, Problem> {
    if request.headers().get(header::CONTENT_ENCODING).is_some_and(|encoding| encoding != "identity") {
        return Err(Problem::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "send the body with no Content-Encoding"));
    }
    let too_large = || Problem::too_large(format!("the body is over the limit of {most} bytes"));
    if request.body().size_hint().lower() > most as u64 {
        return Err(too_large());
    }
    let (mut chunks, mut bytes) = (request.into_body().into_data_stream(), Vec::new());
    let deadline = Instant::now() + limits::BODY_TIME;
    let too_slow = |_| Problem::new(StatusCode::REQUEST_TIMEOUT, "the body came too slowly");
    while let Some(chunk) =
        timeout_at(deadline.min(Instant::now() + limits::STALL), chunks.next()).await.map_err(too_slow)?
    {
        let chunk = chunk.map_err(|_| Problem::malformed("the body is cut short or badly framed"))?;
        if bytes.len() + chunk.len() > most {
            return Err(too_large());
        }
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes.into())
}
