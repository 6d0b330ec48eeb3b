//! Alerts and their retractions, as they are stored and sent.

use std::fmt::Write;

use gillnet_detect::scan::{Risk, Verdict};
use gillnet_ledger::Address;
use serde::Serialize;
use strum::{EnumString, IntoStaticStr};

use crate::store::Stamp;

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr, Serialize)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "kebab-case")]
pub enum EventKind {
    Alert,
    /// The block that raised an alert is no longer on the chain.
    Retraction,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    /// Its place among the store's events. It rises, and is never used again.
    pub cursor: u64,
    /// The same however often the event is sent.
    pub id: String,
    pub kind: EventKind,
    /// The block that raised the alert.
    pub block: u64,
    pub address: Address,
    pub risk: Risk,
    /// The whole event as one line of JSON.
    pub json: String,
}

/// How much of the account's life an alert rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Seen {
    /// The retained blocks hold the first transaction that it ever sent.
    New,
    Partial,
    /// The explorer gave what came before the retained blocks.
    Filled,
}

#[derive(Serialize)]
struct Line<'a, T> {
    id: &'a str,
    r#type: EventKind,
    chain: u64,
    block: u64,
    block_hash: String,
    time: u32,
    #[serde(flatten)]
    rest: T,
}

#[derive(Serialize)]
struct Raised<'a> {
    history: Seen,
    #[serde(flatten)]
    verdict: &'a Verdict,
}

#[derive(Serialize)]
struct Retracted<'a> {
    retracts: &'a str,
    address: String,
    risk: Risk,
}

/// The store gives an event its cursor.
impl Event {
    pub(crate) fn alert(id: String, chain: u64, block: Stamp, verdict: &Verdict, history: Seen) -> Self {
        Self::new(id, EventKind::Alert, chain, block, (verdict.address, verdict.risk), Raised { history, verdict })
    }

    pub(crate) fn retraction(retracts: &str, chain: u64, block: Stamp, address: Address, risk: Risk) -> Self {
        let rest = Retracted { retracts, address: format!("{address:#x}"), risk };
        Self::new(format!("{retracts}-retracted"), EventKind::Retraction, chain, block, (address, risk), rest)
    }

    fn new(id: String, kind: EventKind, chain: u64, at: Stamp, about: (Address, Risk), rest: impl Serialize) -> Self {
        let block_hash = format!("{:#x}", at.hash);
        let line = Line { id: &id, r#type: kind, chain, block: at.number, block_hash, time: at.time, rest };
        let json = ascii(&serde_json::to_string(&line).expect("every key is text"));
        Self { cursor: 0, id, kind, block: at.number, address: about.0, risk: about.1, json }
    }
}

/// Token symbols are hostile, and the lines go to terminals and logs.
fn ascii(json: &str) -> String {
    json.encode_utf16().fold(String::with_capacity(json.len()), |mut text, unit| {
        match u8::try_from(unit) {
            Ok(byte @ b' '..=b'~') => text.push(byte.into()),
            _ => write!(text, "\\u{unit:04x}").expect("a string grows"),
        }
        text
    })
}
