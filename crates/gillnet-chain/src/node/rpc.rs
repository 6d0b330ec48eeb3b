//! One JSON-RPC call, and what its error means. Clients and providers agree on few codes, so wording counts too.

use std::sync::atomic::Ordering::Relaxed;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::Node;
use crate::Error;
use crate::endpoint::mentions;

const METHOD_NOT_FOUND: i64 = -32601;
const METHOD_NOT_SUPPORTED: i64 = -32004;
const LIMIT_EXCEEDED: i64 = -32005;
const PRUNED_HISTORY: i64 = 4444;

const BUSY: &[&str] = &["rate limit", "too many requests", "per second", "capacity", "temporar", "try again"];
const WITHHELD: &[&str] = &[
    "method not found",
    "not exist",
    "not supported",
    "unsupported",
    "not available",
    "not allowed",
    "not enabled",
    "not implemented",
    "whitelist",
    "disabled",
    "unknown method",
];

/// What the node said to one call; `None` is its `null`.
pub(super) type Answer<T> = Result<Option<T>, Fault>;

/// An error that the node sent, or the proxy before it.
#[derive(Debug)]
pub(super) struct Fault {
    pub(super) status: u16,
    pub(super) code: i64,
    pub(super) message: String,
}

#[derive(Deserialize)]
pub(super) struct Reply<T> {
    #[serde(default)]
    pub(super) id: Value,
    result: Option<T>,
    error: Option<Value>,
}

impl<T> Reply<T> {
    pub(super) fn answer(self, status: u16) -> Answer<T> {
        match self.error {
            None if status == 200 => Ok(self.result),
            None => Err(Fault::http(status)),
            Some(error) => Err(Fault {
                status,
                code: error["code"].as_i64().unwrap_or(0),
                message: error["message"].as_str().map_or_else(|| error.to_string(), String::from),
            }),
        }
    }
}

impl Fault {
    fn http(status: u16) -> Self {
        Self { status, code: 0, message: format!("HTTP {status}") }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.status == 429 || matches!(self.code, 429 | LIMIT_EXCEEDED) || mentions(&self.message, BUSY)
    }

    /// The node lacks the method, or keeps it from this user.
    pub(super) fn withholds(&self, method: &str) -> bool {
        let worded = mentions(&self.message, &["method", &method.to_lowercase()]) && mentions(&self.message, WITHHELD);
        let coded =
            matches!(self.code, METHOD_NOT_FOUND | METHOD_NOT_SUPPORTED) || matches!(self.status, 401..=403 | 405);
        (worded || coded) && !self.is_busy()
    }
}

pub(super) fn request(id: usize, method: &str, params: &Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
}

impl Node {
    pub(super) fn call<T: DeserializeOwned>(&self, method: &str, params: Value) -> Result<Option<T>, Error> {
        self.ask(method, &params)?.map_err(|fault| self.failure(method, &fault))
    }

    /// Like [`Self::call`], for a caller that can work around some faults.
    pub(super) fn ask<T: DeserializeOwned>(&self, method: &str, params: &Value) -> Result<Answer<T>, Error> {
        let received = self.endpoint.post(&request(0, method, params).to_string())?;
        let reply = serde_json::from_str::<Reply<T>>(&received.text);
        // A firewall's page says nothing of the method or the key, if the node has answered before.
        let is_worded = reply.as_ref().is_ok_and(|reply| reply.error.is_some());
        if received.status == 403 && !is_worded && self.has_answered.load(Relaxed) {
            return Err(self.endpoint.passing(&format!("{method}: HTTP 403")));
        }
        match reply {
            Ok(reply) => Ok(reply.answer(received.status).inspect(|_| self.has_answered.store(true, Relaxed))),
            Err(_) if received.status != 200 => Ok(Err(Fault::http(received.status))),
            Err(cause) => Err(self.endpoint.passing(&format!("its reply to {method} cannot be read: {cause}"))),
        }
    }

    pub(super) fn failure(&self, method: &str, fault: &Fault) -> Error {
        let cause = format!("{method}: {}", fault.message);
        // A proxy says 404 of a mistyped path, but also of a node that is restarting.
        let misplaced = matches!(fault.status, 300..400 | 404) && !self.has_answered.load(Relaxed);
        let is_final = misplaced || fault.withholds(method) || fault.code == PRUNED_HISTORY;
        if is_final { self.endpoint.refused(&cause) } else { self.endpoint.passing(&cause) }
    }
}
