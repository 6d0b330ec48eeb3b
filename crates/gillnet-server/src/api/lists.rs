//! The queue and the blocklist.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use gillnet_detect::scan::Risk;
use gillnet_report::blocklist::tagpack;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{JSON, json, typed};
use crate::desk::{Desk, Filter, QueuePage};
use crate::extract::{Hex, Query};
use crate::problem::Problem;

/// Accounts ranked by risk
///
/// It holds the accounts of the files and the chain, and those decided on. Evidence ranks before the model's score.
#[utoipa::path(get, path = "/v1/queue", tag = "review", params(Filter), responses(
    (status = 200, description = "One page", body = QueuePage),
))]
pub(super) async fn queue(State(desk): State<Arc<Desk>>, Query(filter): Query<Filter>) -> Result<Response, Problem> {
    desk.run(move |desk| Ok(json(&desk.queue(&filter)?))).await
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
enum Tier {
    High,
    Medium,
}

#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
enum Format {
    #[default]
    Json,
    Text,
    Tagpack,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Choice {
    /// Also block the accounts that the model alone puts at this risk or above. Many will be innocent.
    #[param(inline)]
    model: Option<Tier>,
    /// `json` by default, `text` for an address a line, or a GraphSense `tagpack`.
    #[param(inline)]
    format: Option<Format>,
}

#[derive(Serialize, ToSchema)]
struct Blocklist {
    /// Gravest first.
    addresses: Vec<Hex>,
}

/// The accounts to block
///
/// They are the confirmed and known accounts and those that a rule found, less the dismissed and allowed ones.
#[utoipa::path(get, path = "/v1/blocklist", tag = "accounts", params(Choice), responses(
    (status = 200, description = "All of them",
        content((Blocklist = JSON), (String = "text/plain"), (Object = "application/yaml"))),
))]
pub(super) async fn blocklist(
    State(desk): State<Arc<Desk>>,
    Query(choice): Query<Choice>,
) -> Result<Response, Problem> {
    let model_from = choice.model.map(|tier| match tier {
        Tier::High => Risk::High,
        Tier::Medium => Risk::Medium,
    });
    desk.run(move |desk| {
        let blocked = desk.blocklist(model_from).into_iter();
        Ok(match choice.format.unwrap_or_default() {
            Format::Json => json(&Blocklist { addresses: blocked.map(Hex).collect() }),
            Format::Text => {
                let lines: Vec<String> = blocked.map(|address| format!("{address:#x}\n")).collect();
                typed("text/plain; charset=utf-8", lines.concat())
            }
            Format::Tagpack => {
                let (view, mut yaml) = (desk.view(None)?, Vec::new());
                let without_evidence = |verdict| gillnet_detect::scan::Verdict { evidence: None, ..verdict };
                let verdicts = blocked.map(|address| view.verdict(address).map(without_evidence));
                tagpack(&verdicts.collect::<Result<Vec<_>, _>>()?, &mut yaml).map_err(Problem::internal)?;
                typed("application/yaml", yaml)
            }
        })
    })
    .await
}
