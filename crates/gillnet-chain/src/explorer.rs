//! One call to an explorer, with its rate limit and retries.

use std::time::{Duration, Instant};

use gillnet_io::terminal_safe;
use serde_json::Value;
use ureq::Agent;
use ureq::http::Uri;

use crate::Error;
use crate::reply::Reply;

pub const ETHERSCAN: &str = "https://api.etherscan.io/v2/api";

/// Etherscan's free tier allows three calls a second.
const BETWEEN_CALLS: Duration = Duration::from_millis(350);
const TRIES: u32 = 5;
/// A page of rows with large inputs is a few tens of megabytes.
const LARGEST_REPLY: u64 = 256 << 20;

pub struct Explorer {
    agent: Agent,
    url: String,
    pub(crate) chain: u64,
    key: Option<String>,
    next_call: Instant,
}

impl Explorer {
    pub fn new(url: &str, chain: u64, key: Option<String>) -> Result<Self, Error> {
        let uri: Uri = url.parse().map_err(|_| Error::BadUrl)?;
        if !matches!(uri.scheme_str(), Some("http" | "https")) {
            return Err(Error::BadUrl);
        }
        let key = key.map(|key| key.trim().to_owned()).filter(|key| !key.is_empty());
        if key.is_none() && url == ETHERSCAN {
            return Err(Error::NoKey);
        }
        // A redirect could take the key to another host.
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(Duration::from_secs(60)));
        Ok(Self { agent: config.build().into(), url: url.into(), chain, key, next_call: Instant::now() })
    }

    /// The rows, and whether the explorer says that they are all there are.
    pub(crate) fn call(&mut self, query: &[(&str, String)]) -> Result<(Vec<Value>, bool), Error> {
        let mut last = String::new();
        for attempt in 0..TRIES {
            std::thread::sleep(self.next_call.saturating_duration_since(Instant::now()));
            let reply = self.send(query).unwrap_or_else(|cause| Reply::Retry(describe(&cause)));
            self.next_call = Instant::now() + BETWEEN_CALLS;
            match reply {
                Reply::Rows(rows) => return Ok((rows, true)),
                Reply::Incomplete(rows) => return Ok((rows, false)),
                Reply::Stop(cause) => return Err(Error::Refused(self.redact(&cause))),
                Reply::Retry(cause) => {
                    (last, self.next_call) = (cause, Instant::now() + BETWEEN_CALLS * (2 << attempt))
                }
            }
        }
        Err(Error::Unavailable { tries: TRIES, last: self.redact(&last) })
    }

    fn send(&self, query: &[(&str, String)]) -> Result<Reply, ureq::Error> {
        let request = self.agent.get(&self.url).query("chainid", self.chain.to_string()).query("module", "account");
        let request = request
            .query_pairs(query.iter().map(|(name, value)| (*name, value)))
            .query_pairs(self.key.iter().map(|key| ("apikey", key)));
        let mut response = request.call()?;
        let body = response.body_mut().with_config().limit(LARGEST_REPLY).read_to_vec()?;
        Ok(Reply::new(response.status().as_u16(), &body))
    }

    /// A server may quote the request, and so the key.
    fn redact(&self, text: &str) -> String {
        let own_query = self.url.split_once('?').map(|(_, query)| query).into_iter().flat_map(|query| query.split('&'));
        let secrets = self
            .key
            .as_deref()
            .into_iter()
            .chain(own_query.filter_map(|pair| pair.strip_prefix("apikey=")))
            .filter(|secret| !secret.is_empty());
        let text = secrets.fold(text.to_owned(), |text, secret| text.replace(secret, "[key]"));
        terminal_safe(&text.chars().take(300).collect::<String>()).into_owned()
    }
}

/// Only the kinds whose text is known to hold no URL are spelt out.
fn describe(error: &ureq::Error) -> String {
    match error {
        ureq::Error::Io(_) | ureq::Error::Timeout(_) | ureq::Error::HostNotFound | ureq::Error::BodyExceedsLimit(_) => {
            error.to_string()
        }
        _ => "the connection failed".into(),
    }
}
