//! Scans of uploaded exports.

use std::str::FromStr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use gillnet_detect::scan::{Tally, Verdict};
use gillnet_io::ReadOptions;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::json;
use crate::desk::{Desk, Upload};
use crate::extract::{Path, Query, page_size, page_start, read_body};
use crate::limits;
use crate::problem::Problem;

const FIRST_PAGE: usize = 100;
const NAME_CHARS: usize = 255;

/// As the flags of `gillnet scan`, for a file that does not settle these itself.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Reading {
    /// The file's name, which for some exports tells whose they are. It is never opened.
    #[param(max_length = 255)]
    name: Option<String>,
    /// Scan it together with the files of this scan, which the new one replaces.
    onto: Option<String>,
    #[param(pattern = "^(wei|gwei|ether)$")]
    unit: Option<String>,
    #[param(pattern = "^(dmy|mdy)$")]
    date_order: Option<String>,
    #[param(pattern = "^(point|comma)$")]
    decimal_mark: Option<String>,
    skip_bad_rows: Option<bool>,
    /// The chain's id, if it is not mainnet.
    chain: Option<u64>,
}

fn parse<T: FromStr<Err: ToString>>(text: &Option<String>) -> Result<Option<T>, Problem> {
    text.as_deref().map(str::parse).transpose().map_err(Problem::malformed)
}

#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
struct File(axum::body::Bytes);

#[derive(Serialize, ToSchema)]
struct Scan<'a> {
    /// Pass it as `scan` to read the upload's accounts.
    id: &'a str,
    files: &'a [String],
    transfers: usize,
    /// Of the upload alone, when it was scanned.
    tally: Tally,
    notes: &'a [String],
    /// How many accounts `gillnet scan` would list.
    total: usize,
    /// A page of those, with what the server's other sources add.
    verdicts: Vec<Verdict>,
}

fn page(desk: &Desk, upload: &Arc<Upload>, offset: usize, limit: usize) -> Result<Response, Problem> {
    let Upload { id, names: files, transfers, tally, notes, listed, .. } = &**upload;
    let verdicts = desk.listed(upload, offset, limit)?;
    Ok(json(&Scan { id, files, transfers: *transfers, tally: *tally, notes, total: listed.len(), verdicts }))
}

/// Scan an export
///
/// The body is the file itself, in any format that `gillnet scan` reads. It is held in memory and never written.
#[utoipa::path(post, path = "/v1/scans", tag = "review", params(Reading),
    request_body(content = inline(File), content_type = "application/octet-stream"), responses(
    (status = 201, description = "The scan, with its first 100 verdicts", body = Scan,
        links(("scan" = (operation_id = "scan", parameters(("id" = "$response.body#/id")))))),
    (status = 404, description = "The scan `onto` is not kept", body = Problem),
    (status = 408, description = "The body came too slowly", body = Problem),
    (status = 413, description = "Over 32 MiB, or over 128 MiB unpacked", body = Problem),
    (status = 415, description = "The body is a multipart form, or has a Content-Encoding", body = Problem),
    (status = 422, description = "The file cannot be read", body = Problem),
))]
pub(super) async fn upload(
    State(desk): State<Arc<Desk>>,
    Query(reading): Query<Reading>,
    request: Request,
) -> Result<Response, Problem> {
    let options = ReadOptions {
        unit: parse(&reading.unit)?,
        date_order: parse(&reading.date_order)?,
        decimal_mark: parse(&reading.decimal_mark)?,
        skip_bad_rows: reading.skip_bad_rows.unwrap_or(false),
        ..ReadOptions::default()
    };
    let name = reading.name.filter(|name| !name.is_empty()).unwrap_or_else(|| "upload".into());
    if name.chars().count() > NAME_CHARS {
        return Err(Problem::malformed(format!("name is over {NAME_CHARS} characters")));
    }
    if request.headers().get(header::CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/")) {
        let message = "send the file itself as the body, as `curl --data-binary @FILE` does";
        return Err(Problem::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, message));
    }
    let turn = desk.upload_turn()?;
    let file = File(read_body(request, limits::UPLOAD_BYTES).await?);
    desk.run(move |desk| {
        let upload = desk.scan((name, file.0), reading.onto.as_deref(), options, reading.chain)?;
        drop(turn);
        let location = [(header::LOCATION, format!("/v1/scans/{}", upload.id))];
        Ok((StatusCode::CREATED, location, page(desk, &upload, 0, FIRST_PAGE)?).into_response())
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Paging {
    #[param(maximum = 1_000_000_000)]
    offset: Option<usize>,
    #[param(minimum = 1, maximum = 1000, default = 100)]
    limit: Option<usize>,
}

impl Paging {
    /// The offset and the limit.
    pub(super) fn checked(&self) -> Result<(usize, usize), Problem> {
        Ok((page_start(self.offset)?, page_size(self.limit, FIRST_PAGE)?))
    }
}

/// An uploaded scan
#[utoipa::path(get, path = "/v1/scans/{id}", tag = "review", params(("id" = String, Path), Paging), responses(
    (status = 200, description = "The scan, with a page of its verdicts", body = Scan),
    (status = 404, description = "The scan is not kept", body = Problem),
))]
pub(super) async fn scan(
    State(desk): State<Arc<Desk>>,
    Path(id): Path<String>,
    Query(paging): Query<Paging>,
) -> Result<Response, Problem> {
    let (offset, limit) = paging.checked()?;
    desk.run(move |desk| page(desk, &desk.upload(&id)?, offset, limit)).await
}
