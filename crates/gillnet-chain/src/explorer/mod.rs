//! One call to an explorer, with its rate limit and retries.

mod paging;
mod reply;

use std::sync::Mutex;
use std::time::{Duration, Instant};

pub(crate) use paging::{LAST_BLOCK, List};
use reply::{FINAL, Reply};

use crate::endpoint::{Endpoint, mentions};
use crate::node::wire;
use crate::retry::retry;
use crate::{Error, Service};

pub const ETHERSCAN: &str = "https://api.etherscan.io/v2/api";

const TRIES: u32 = 5;
/// A little over a second, since calls do not arrive as evenly as they leave.
const RATE_PERIOD: Duration = Duration::from_millis(1_100);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// What each call sets for itself.
const PARAMETERS: [&str; 8] = ["module", "action", "address", "startblock", "endblock", "page", "offset", "sort"];

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub calls_a_second: u32,
    /// Paging stops once a list has this many rows, so that an exchange does not take hours.
    pub rows: u32,
}

impl Default for Limits {
    /// The rate is that of Etherscan's free tier.
    fn default() -> Self {
        Self { calls_a_second: 3, rows: 20_000 }
    }
}

/// Threads that share one keep to one rate limit.
pub struct Explorer {
    endpoint: Endpoint,
    pub chain: u64,
    key: Option<String>,
    pub(crate) limits: Limits,
    /// Held by the thread that calls next, while it waits.
    turn: Mutex<()>,
    next_call: Mutex<Instant>,
    last_refusal: Mutex<Option<(Instant, String)>>,
}

impl Explorer {
    /// Checks the settings, and makes no call.
    pub fn new(url: &str, chain: u64, key: Option<&str>, limits: Limits) -> Result<Self, Error> {
        let key = key.map(str::trim).filter(|key| !key.is_empty());
        let endpoint = Endpoint::new(Service::Explorer, url, key)?;
        if key.or(endpoint.parameter("apikey")).is_none() && endpoint.host().eq_ignore_ascii_case("api.etherscan.io") {
            return Err(Error::NoKey);
        }
        if let Some(name) = PARAMETERS.into_iter().find(|name| endpoint.parameter(name).is_some()) {
            return Err(Error::Request(format!("the explorer's URL sets \"{name}\"\n  hint: end it before the \"?\"")));
        }
        if endpoint.parameter("chainid").is_some_and(|id| id.parse() != Ok(chain)) {
            let hint = "hint: leave chainid out of the URL, and pass --chain ID";
            return Err(Error::Request(format!("the explorer's URL is not for chain {chain}\n  {hint}")));
        }
        let (key, next_call) = (key.map(String::from), Instant::now().into());
        Ok(Self { endpoint, chain, key, limits, turn: Mutex::default(), next_call, last_refusal: Mutex::default() })
    }

    /// An explorer of one chain ignores the id that it is sent, so what it gave is no answer for another explorer.
    pub(crate) fn journal_name(&self) -> String {
        format!("{} {:x}", self.chain, self.endpoint.fingerprint())
    }

    /// Enough calls at once to reach the rate limit, though each takes a second or two.
    pub(crate) fn threads(&self) -> usize {
        (2 * self.limits.calls_a_second as usize).clamp(1, 32)
    }

    /// A block's transactions, through the node behind the explorer.
    pub(crate) fn transactions(&self, block: u64) -> Result<Vec<wire::Transaction>, Error> {
        let tag = format!("{block:#x}");
        let query = [("module", "proxy"), ("action", "eth_getBlockByNumber"), ("tag", &tag), ("boolean", "true")];
        let found = self.call(&query)?.and_then(|found| serde_json::from_str::<wire::Block<_>>(&found.json).ok());
        Ok(found.ok_or_else(|| self.endpoint.refused(&format!("it did not give block {block}")))?.transactions)
    }

    /// `None` if the query took the explorer too long.
    fn call(&self, query: &[(&str, &str)]) -> Result<Option<reply::Found>, Error> {
        let chain = self.chain.to_string();
        let common = [("chainid", chain.as_str())].into_iter().chain(self.key.as_deref().map(|key| ("apikey", key)));
        retry(
            TRIES,
            |wait| self.hold_off(wait),
            || {
                self.take_turn()?;
                let received = self.endpoint.get(query.iter().copied().chain(common.clone()))?;
                match Reply::new(received.status, &received.text) {
                    Reply::Found(found) => Ok(Some(found)),
                    Reply::TooSlow => Ok(None),
                    Reply::Retry(cause) => {
                        self.hold_off(received.retry_after.unwrap_or_default());
                        Err(self.endpoint.passing(&cause))
                    }
                    Reply::Stop(cause) => {
                        let error = self.endpoint.refused(&cause);
                        *self.last_refusal.lock().unwrap() = Some((Instant::now(), cause));
                        Err(error)
                    }
                }
            },
        )
    }

    /// Waits for the rate limit. A refusal meanwhile holds for this call too, and one of the key holds for a minute: a
    /// few bad keys get an address blocked.
    fn take_turn(&self) -> Result<(), Error> {
        let (asked, _turn) = (Instant::now(), self.turn.lock().unwrap());
        let holds =
            |(at, cause): &&(Instant, String)| *at > asked || mentions(cause, FINAL) && at.elapsed() < LONGEST_WAIT;
        loop {
            if let Some((_, cause)) = self.last_refusal.lock().unwrap().as_ref().filter(holds) {
                return Err(self.endpoint.refused(cause));
            }
            let wait = self.next_call.lock().unwrap().saturating_duration_since(Instant::now());
            if wait.is_zero() {
                self.hold_off(RATE_PERIOD / self.limits.calls_a_second.max(1));
                return Ok(());
            }
            std::thread::sleep(wait);
        }
    }

    /// Keeps every thread from calling for this long.
    fn hold_off(&self, wait: Duration) {
        let mut next = self.next_call.lock().unwrap();
        *next = (*next).max(Instant::now() + wait.min(LONGEST_WAIT));
    }
}
