//! What a reply means. Explorers send their errors as HTTP 200, so only known forms count as an empty history.

use serde::Deserialize;
use serde_json::Value;

const EMPTY: [&str; 3] = ["No transactions found", "No internal transactions found", "No token transfers found"];
/// Checked before [`PASSING`]: the daily limit's message also speaks of a rate limit.
const FINAL: [&str; 2] = ["max daily", "community free api limit"];
const PASSING: [&str; 3] = ["rate limit", "temporarily unavailable", "query timeout"];

#[derive(Debug, PartialEq)]
pub(crate) enum Reply {
    Rows(Vec<Value>),
    /// Blockscout has not finished indexing the range.
    Incomplete(Vec<Value>),
    Retry(String),
    Stop(String),
}

#[derive(Deserialize)]
struct Envelope {
    status: Option<String>,
    #[serde(default)]
    message: String,
    #[serde(default)]
    result: Value,
}

impl Reply {
    pub(crate) fn new(http_status: u16, body: &[u8]) -> Self {
        let passing = http_status == 429 || http_status >= 500;
        let envelope = serde_json::from_slice::<Envelope>(body).ok().filter(|envelope| envelope.status.is_some());
        let Some(Envelope { status, message, result }) = envelope else {
            // A proxy's or a firewall's page can also come with status 200.
            let cause = format!("HTTP {http_status}, and not an explorer's reply");
            return if passing || http_status == 200 { Self::Retry(cause) } else { Self::Stop(cause) };
        };
        match (http_status, status.as_deref(), result) {
            (200, Some("1"), Value::Array(rows)) => Self::Rows(rows),
            (200, Some("2"), Value::Array(rows)) => Self::Incomplete(rows),
            (200, Some("0"), Value::Array(rows)) if rows.is_empty() && EMPTY.contains(&message.as_str()) => {
                Self::Rows(rows)
            }
            (_, _, result) => {
                let cause = result.as_str().filter(|text| !text.is_empty()).map_or(message, String::from);
                let says = |phrases: &[&str]| phrases.iter().any(|phrase| cause.to_lowercase().contains(phrase));
                if !says(&FINAL) && (passing || says(&PASSING)) { Self::Retry(cause) } else { Self::Stop(cause) }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_error_is_an_empty_history() {
        let reply = |message: &str, result: Value| {
            Reply::new(
                200,
                serde_json::json!({"status": "0", "message": message, "result": result}).to_string().as_bytes(),
            )
        };
        assert_eq!(reply("No token transfers found", Value::Array(Vec::new())), Reply::Rows(Vec::new()));
        assert!(matches!(reply("NOTOK", "Max calls per sec rate limit reached (3/sec)".into()), Reply::Retry(_)));
        assert!(matches!(reply("NOTOK", "Max daily rate limit reached".into()), Reply::Stop(_)));
        assert!(matches!(reply("Invalid address format", Value::Null), Reply::Stop(_)));
        assert!(matches!(reply("Something new", Value::Array(Vec::new())), Reply::Stop(_)));
        assert!(matches!(Reply::new(200, b"<html>"), Reply::Retry(_)));
        assert!(matches!(Reply::new(404, b"{}"), Reply::Stop(_)));
    }
}
