//! What an explorer's or a node's reply says of itself.

use super::json_object::Object;
use crate::error::{Error, Result};
use crate::text::quoted;

/// If this is a service's reply, whether it says that it is incomplete. A refusal is an error, never an empty history.
pub(super) fn reply(object: &Object) -> Result<Option<bool>> {
    let text = |key| object.get(key).map(|field| field.text());
    let refusal = |said: &str| {
        Err(Error::new(format!("it is an error reply, not data: {}", quoted(said))).hint("fetch it again"))
    };
    match (text("status"), text("message"), text("result")) {
        (Some("0"), Some(message), Some("[]" | "") | None) if message.starts_with("No ") => Ok(Some(false)),
        (Some("0"), Some("NOTOK"), Some(said)) | (Some("0"), Some(said), _) => refusal(said),
        (Some(status), Some(_), Some(_)) => Ok(Some(status == "2")),
        (.., result) if object.get("jsonrpc").is_some() => match text("error").filter(|error| !error.is_empty()) {
            Some(said) => refusal(said),
            None if result == Some("") => refusal("null"),
            None => Ok(Some(false)),
        },
        _ => Ok(text("items").and(text("next_page_params")).map(|_| false)),
    }
}
