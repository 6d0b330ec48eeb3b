//! Screening many addresses at once, or a payment before it is sent.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use gillnet_detect::scan::{Basis, Imitation, Risk, Verdict};
use gillnet_ledger::Address;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use utoipa::ToSchema;

use super::json;
use crate::desk::{Answer, Desk};
use crate::extract::{Hex, JsonBody};
use crate::limits;
use crate::problem::Problem;

const SHAPES: &str = r#"send {"addresses": [ADDRESS, …]}, or {"from": ADDRESS, "to": ADDRESS}"#;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Batch {
    #[schema(min_items = 1, max_items = 1000)]
    addresses: Vec<Hex>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Payment {
    #[serde(alias = "sender")]
    from: Hex,
    #[serde(alias = "recipient")]
    to: Hex,
}

#[derive(ToSchema)]
#[serde(untagged)]
enum Question {
    Batch(Batch),
    Payment(Payment),
}

impl Question {
    /// Serde's untagged enums do not say what was wrong, such as which address.
    fn read(fields: serde_json::Map<String, serde_json::Value>) -> Result<Self, Problem> {
        let question = match fields.get("addresses") {
            Some(serde_json::Value::Array(addresses)) if addresses.len() > limits::BATCH => {
                let (count, most) = (addresses.len(), limits::BATCH);
                return Err(Problem::too_large(format!("{count} addresses are over the limit of {most}")));
            }
            Some(serde_json::Value::Array(none)) if none.is_empty() => {
                return Err(Problem::malformed("there is no address to screen"));
            }
            Some(_) => Batch::deserialize(fields).map(Self::Batch),
            None => Payment::deserialize(fields).map(Self::Payment),
        };
        question.map_err(|cause| Problem::malformed(format!("{cause}; {SHAPES}")))
    }
}

#[derive(Serialize, ToSchema)]
struct Screening<'a> {
    /// The gravest of the verdicts' risks, in which `unknown` is graver than `low`; `high` if there is an imitation.
    risk: Risk,
    /// For a payment whose recipient looks like an account that the sender has dealt with.
    imitation: Option<Imitation>,
    /// About a payment as a whole.
    reasons: Vec<String>,
    /// In the order asked. For a payment, the sender's and then the recipient's.
    #[schema(value_type = Vec<Verdict>)]
    verdicts: Vec<&'a RawValue>,
}

/// Screen up to 1,000 addresses, or a payment
///
/// Unknown addresses are looked up as far as there is room; the rest have `the explorer` among `not_checked`. A payment
/// is also checked for a recipient that imitates one of the sender's counterparties.
#[utoipa::path(post, path = "/v1/screen", tag = "accounts", request_body = Question, responses(
    (status = 200, description = "A verdict for each address", body = Screening),
    (status = 408, description = "The body came too slowly", body = Problem),
    (status = 413, description = "Over 1,000 addresses, or over 256 KiB", body = Problem),
    (status = 415, description = "The body has a Content-Encoding", body = Problem),
))]
pub(super) async fn screen(
    State(desk): State<Arc<Desk>>,
    JsonBody(fields): JsonBody<serde_json::Map<String, serde_json::Value>>,
) -> Result<Response, Problem> {
    let (addresses, payment) = match Question::read(fields)? {
        Question::Batch(batch) => (batch.addresses.into_iter().map(|hex| hex.0).collect(), None),
        Question::Payment(Payment { from, to }) => (vec![from.0, to.0], Some((from.0, to.0))),
    };
    // The sender's latest dealings are what a poisoner imitates, so they are fetched even if its risk is known.
    let looked_up = desk.look_up_all(addresses.clone(), payment.map(|payment| payment.0)).await;
    payment.map_or(Ok(()), |_| looked_up)?;
    desk.run(move |desk| respond(desk, &addresses, payment)).await
}

fn respond(desk: &Desk, addresses: &[Address], payment: Option<(Address, Address)>) -> Result<Response, Problem> {
    let answers: Vec<Answer> = addresses.iter().map(|&address| desk.answer(address)).collect::<Result<_, _>>()?;
    answers.iter().for_each(|answer| desk.metrics.verdict(answer.risk));
    let mut screening = Screening {
        risk: answers.iter().map(|answer| answer.risk).max().unwrap_or(Risk::Unknown),
        imitation: None,
        reasons: Vec::new(),
        verdicts: answers.iter().map(|answer| &*answer.json).collect(),
    };
    let view = desk.view(None)?;
    let is_trusted = |recipient| {
        let brief = view.brief(recipient);
        brief.risk == Risk::Low && matches!(brief.basis, Some(Basis::Analyst | Basis::List))
    };
    // A person's word on the recipient outranks a rule.
    if let Some((victim, lookalike)) = payment.filter(|payment| !is_trusted(payment.1)) {
        if let Some(warning) = view.imitation(victim, lookalike) {
            screening.risk = Risk::High;
            screening.imitation = Some(Imitation { lookalike, imitated: warning.imitated, victim });
            screening.reasons.push(warning.reason);
        } else if !view.covers(victim) {
            screening.risk = screening.risk.max(Risk::Unknown);
            screening
                .reasons
                .push("the sender's history was not seen in full, so a lookalike cannot be ruled out".into());
        }
    }
    Ok(json(&screening))
}
