//! One account: its verdict, its transfers and its neighbours.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use gillnet_detect::scan::{TokenAmount, Verdict};
use gillnet_ledger::{Kind, TxHash};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{JSON, json, typed};
use crate::desk::{Answer, Desk, Direction, Entry, Neighbours};
use crate::extract::{Hex, Query, page_size};
use crate::problem::Problem;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Scope {
    /// Also read this uploaded scan.
    scan: Option<String>,
}

/// An account's verdict
///
/// It is the verdict that `gillnet scan` gives as JSON. An unknown account is looked up, if the server has an explorer.
#[utoipa::path(get, path = "/v1/accounts/{address}", tag = "accounts", params(("address" = Hex, Path), Scope), responses(
    (status = 200, description = "The verdict", body = Verdict),
    (status = 404, description = "The scan is not kept", body = Problem),
))]
pub(super) async fn verdict(
    State(desk): State<Arc<Desk>>,
    Hex(address): Hex,
    Query(Scope { scan }): Query<Scope>,
) -> Result<Response, Problem> {
    let answer = match scan.is_none().then(|| desk.quick_answer(address)).flatten() {
        Some(answer) => answer,
        None => {
            desk.look_up(address).await?;
            let answer = move |desk: &Desk| match scan {
                Some(id) => Ok(Answer::from(&desk.view(Some(&id))?.verdict(address)?)),
                None => desk.answer(address),
            };
            desk.run(answer).await?
        }
    };
    desk.metrics.verdict(answer.risk);
    Ok(typed(JSON, answer.json.get().to_owned()))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Paging {
    /// The `next` of the page before.
    #[param(pattern = "^[0-9]{1,10}-[0-9]{1,10}$")]
    cursor: Option<String>,
    #[param(minimum = 1, maximum = 1000, default = 100)]
    limit: Option<usize>,
}

#[derive(Serialize, ToSchema)]
struct Transfers {
    /// Newest first.
    transfers: Vec<Transfer>,
    /// The cursor of the next page, if there is one.
    next: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Transfer {
    /// `transaction`, `internal` or `token`.
    kind: &'static str,
    time: u32,
    block: Option<u32>,
    #[schema(value_type = Option<String>)]
    hash: Option<TxHash>,
    from: Option<Hex>,
    to: Option<Hex>,
    /// Zero for a token transfer.
    wei: String,
    token: Option<TokenAmount>,
    /// A failed transfer moved nothing.
    failed: bool,
    /// A rule found that an attacker planted it: a forged log, or a poisoner's dust.
    planted: bool,
}

impl From<Entry> for Transfer {
    fn from(Entry { transfer, planted }: Entry) -> Self {
        let token = transfer.token.filter(|_| transfer.kind == Kind::Token);
        Self {
            kind: match transfer.kind {
                Kind::Transaction => "transaction",
                Kind::Internal => "internal",
                Kind::Token => "token",
            },
            time: transfer.time,
            block: transfer.block,
            hash: transfer.hash,
            from: transfer.from.map(Hex),
            to: transfer.to.map(Hex),
            wei: if transfer.kind == Kind::Token { "0".into() } else { transfer.amount.to_string() },
            token: token.map(|token| TokenAmount::new(&token, transfer.amount)),
            failed: transfer.failed,
            planted,
        }
    }
}

/// An account's transfers
#[utoipa::path(get, path = "/v1/accounts/{address}/transfers", tag = "accounts",
    params(("address" = Hex, Path), Paging, Scope), responses(
    (status = 200, description = "A page of those that the server holds", body = Transfers),
    (status = 404, description = "The scan is not kept", body = Problem),
))]
pub(super) async fn transfers(
    State(desk): State<Arc<Desk>>,
    Hex(address): Hex,
    Query(paging): Query<Paging>,
    Query(Scope { scan }): Query<Scope>,
) -> Result<Response, Problem> {
    let (cursor, limit) = (paging.cursor.as_deref().map(str::parse).transpose()?, page_size(paging.limit, 100)?);
    desk.look_up(address).await?;
    desk.run(move |desk| {
        let page = desk.view(scan.as_deref())?.transfers(address, cursor, limit);
        let transfers = page.transfers.into_iter().map(Transfer::from).collect();
        Ok(json(&Transfers { transfers, next: page.next.map(|next| next.to_string()) }))
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Choice {
    /// `in` for its payers, `out` for its payees. By default, both.
    #[param(inline)]
    direction: Option<Direction>,
    #[param(minimum = 1, maximum = 1000, default = 100)]
    limit: Option<usize>,
}

/// The accounts that it has dealt with
#[utoipa::path(get, path = "/v1/accounts/{address}/neighbours", tag = "accounts",
    params(("address" = Hex, Path), Choice, Scope), responses(
    (status = 200, description = "The largest, each with its risk", body = Neighbours),
    (status = 404, description = "The scan is not kept", body = Problem),
))]
pub(super) async fn neighbours(
    State(desk): State<Arc<Desk>>,
    Hex(address): Hex,
    Query(Choice { direction, limit }): Query<Choice>,
    Query(Scope { scan }): Query<Scope>,
) -> Result<Response, Problem> {
    let limit = page_size(limit, 100)?;
    desk.look_up(address).await?;
    desk.run(move |desk| Ok(json(&desk.view(scan.as_deref())?.neighbours(address, direction, limit)))).await
}
