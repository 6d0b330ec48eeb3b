//! A mock on loopback that pages, limits and refuses as Etherscan's free tier does.

use std::collections::BTreeMap;
use std::process::Command;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use crate::support::{Pay, Ran, START, Scratch, address};

pub(crate) const KEY: &str = "A-SECRET-KEY";
/// The mainnet block at `START`.
const START_BLOCK: u32 = 12_584_000;

pub(crate) type Query = BTreeMap<String, String>;
/// An HTTP status and a body.
pub(crate) type Reply = (&'static str, String);

/// Every account's rows, oldest first, each with the action that lists it.
#[derive(Clone, Default)]
pub(crate) struct Rows(pub(crate) Vec<(&'static str, Value)>);

pub(crate) struct Etherscan {
    pub(crate) url: String,
    queries: Arc<Mutex<Vec<Query>>>,
}

pub(crate) fn envelope(status: &str, message: &str, result: impl Into<Value>) -> Reply {
    ("200 OK", json!({"status": status, "message": message, "result": result.into()}).to_string())
}

pub(crate) fn refusal(result: &str) -> Reply {
    envelope("0", "NOTOK", result)
}

pub(crate) fn number(query: &Query, name: &str) -> usize {
    query[name].parse().unwrap()
}

fn row(transfer: &Pay, hash: usize) -> Value {
    json!({"blockNumber": (i64::from(START_BLOCK) + (i64::from(transfer.time) - i64::from(START)) / 13).to_string(), "timeStamp": transfer.time.to_string(),
        "hash": format!("0x{hash:064x}"), "from": address(transfer.from), "to": address(transfer.to),
        "value": format!("{:.0}000000000", transfer.eth * 1e9), "contractAddress": ""})
}

impl Rows {
    /// Transactions whose hashes follow their order in time.
    pub(crate) fn of(transfers: &[Pay]) -> Self {
        let (mut transfers, mut rows) = (transfers.to_vec(), Self::default());
        transfers.sort_by_key(|transfer| transfer.time);
        transfers
            .iter()
            .zip(1..)
            .for_each(|(transfer, hash)| rows.add("txlist", transfer, hash, json!({"isError": "0"})));
        rows
    }

    pub(crate) fn add(&mut self, action: &'static str, transfer: &Pay, hash: usize, more: Value) {
        let mut row = row(transfer, hash);
        more.as_object().unwrap().iter().for_each(|(name, value)| row[name] = value.clone());
        self.0.push((action, row));
    }

    pub(crate) fn page(&self, query: &Query) -> Reply {
        if query.get("apikey").is_none_or(|key| key != KEY) {
            return refusal("Missing/Invalid API Key");
        }
        if !query.contains_key("chainid") {
            return refusal("Missing or unsupported chainid parameter (required for v2 api)");
        }
        let size = number(query, "offset").min(1_000);
        if number(query, "page") * number(query, "offset") > 10_000 {
            let message = "Result window is too large, PageNo x Offset size must be less than or equal to 10000";
            return envelope("0", message, Value::Null);
        }
        let (span, owner) = (number(query, "startblock")..=number(query, "endblock"), query["address"].as_str());
        let listed = self.0.iter().filter(|(action, _)| *action == query["action"]).map(|(_, row)| row);
        let mut rows: Vec<&Value> = listed
            .filter(|row| row["from"] == owner || row["to"] == owner)
            .filter(|row| span.contains(&row["blockNumber"].as_str().unwrap().parse().unwrap()))
            .collect();
        if query["sort"] == "desc" {
            rows.reverse();
        }
        let rows: Vec<Value> = rows.into_iter().skip((number(query, "page") - 1) * size).take(size).cloned().collect();
        if rows.is_empty() { envelope("0", "No transactions found", rows) } else { envelope("1", "OK", rows) }
    }

    pub(crate) fn serve(self) -> Etherscan {
        self.serve_but(|_, _| None)
    }

    /// `odd` has the first say on each query, and also gets the number of earlier ones.
    pub(crate) fn serve_but(self, odd: impl Fn(&Query, usize) -> Option<Reply> + Send + Sync + 'static) -> Etherscan {
        let queries = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&queries);
        let url = crate::http::serve(move |target, _| {
            let pairs = target.split(['?', '&']).filter_map(|pair| pair.split_once('='));
            let query: Query = pairs.map(|(name, value)| (name.into(), value.into())).collect();
            let mut log = log.lock().unwrap();
            let earlier = log.len();
            log.push(query.clone());
            drop(log);
            odd(&query, earlier).unwrap_or_else(|| self.page(&query))
        });
        Etherscan { url: format!("{url}/v2/api"), queries }
    }
}

impl Etherscan {
    pub(crate) fn queries(&self) -> Vec<Query> {
        self.queries.lock().unwrap().clone()
    }

    /// With the key, and without waits unless the line has `--rate`.
    pub(crate) fn command(&self, scratch: &Scratch, line: &str) -> Command {
        let rate = if line.contains("--rate") { "" } else { " --rate 1000" };
        let mut command = scratch.command(&format!("{line} --explorer {}{rate}", self.url));
        command.env("ETHERSCAN_API_KEY", KEY);
        command
    }

    /// However the command ends, it must have shown neither the key nor the URL.
    #[track_caller]
    pub(crate) fn run(&self, scratch: &Scratch, line: &str) -> Ran {
        let ran = Ran::from(self.command(scratch, line).output().unwrap());
        let shown = format!("{}{}", ran.stdout, ran.stderr);
        assert!(!shown.contains(KEY) && !shown.contains("127.0.0.1"), "{shown}");
        ran
    }

    #[track_caller]
    pub(crate) fn ok(&self, scratch: &Scratch, line: &str) -> Ran {
        let ran = self.run(scratch, line);
        assert_eq!(ran.status, 0, "gillnet {line}\n{}", ran.stderr);
        ran
    }
}
