//! What a reply means. Explorers send their errors as HTTP 200, so only known forms count as an empty history.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::endpoint::mentions;

const EMPTY: [&str; 3] = ["No transactions found", "No internal transactions found", "No token transfers found"];
/// Checked before [`PASSING`]: the daily limit's message also speaks of a rate limit.
pub(super) const FINAL: &[&str] = &["max daily", "community free api limit", "invalid api key"];
const PASSING: &[&str] = &["rate limit", "temporarily unavailable", "server too busy", "too many requests"];

pub(super) enum Reply {
    Found(Found),
    /// A narrower query may succeed.
    TooSlow,
    Retry(String),
    Stop(String),
}

pub(super) struct Found {
    /// The result, left as text: a token's name can hold what is not Unicode.
    pub(super) json: String,
    /// False where Blockscout has not finished indexing the range.
    pub(super) complete: bool,
}

#[derive(Deserialize)]
struct Envelope<'a> {
    status: Option<String>,
    message: Option<String>,
    #[serde(borrow)]
    result: Option<&'a RawValue>,
    /// With `error`, the form in which the `proxy` module answers.
    jsonrpc: Option<String>,
    #[serde(default)]
    error: Value,
}

impl Reply {
    pub(super) fn new(http_status: u16, text: &str) -> Self {
        let passing = matches!(http_status, 408 | 429 | 500..);
        let envelope = serde_json::from_str::<Envelope>(text).ok();
        let Some(envelope) = envelope.filter(|it| it.status.is_some() || it.jsonrpc.is_some()) else {
            // A firewall's page comes with either status.
            let cause = format!("HTTP {http_status}, and not an explorer's reply");
            return if passing || matches!(http_status, 200 | 403) { Self::Retry(cause) } else { Self::Stop(cause) };
        };
        let (message, result) = (envelope.message.unwrap_or_default(), envelope.result.map_or("", RawValue::get));
        let found = |complete| Self::Found(Found { json: result.into(), complete });
        let none_found = || EMPTY.contains(&&*message) && serde_json::from_str::<[(); 0]>(result).is_ok();
        match (http_status, envelope.status.as_deref(), result.as_bytes()) {
            (200, Some("1"), [b'[', ..]) | (200, None, [b'{', ..]) => found(true),
            (200, Some("2"), [b'[', ..]) => found(false),
            (200, Some("0"), _) if none_found() => found(true),
            _ => {
                let said = [serde_json::from_str(result).ok(), envelope.error["message"].as_str().map(String::from)];
                let mut said = said.into_iter().flatten().chain([message]);
                let cause = said.find(|text| !text.is_empty()).unwrap_or_else(|| "it gave no result".into());
                match cause {
                    _ if mentions(&cause, FINAL) => Self::Stop(cause),
                    _ if mentions(&cause, &["query timeout"]) => Self::TooSlow,
                    _ if passing || mentions(&cause, PASSING) => Self::Retry(cause),
                    _ => Self::Stop(cause),
                }
            }
        }
    }
}
