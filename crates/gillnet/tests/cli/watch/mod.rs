//! `watch` against a node on loopback whose chain and faults the tests choose.

mod fill;
mod following;
pub(crate) mod node;
mod real;
mod reorgs;
pub(crate) mod running;
mod store;
mod webhook;

use node::{FIRST, Node};
use serde_json::Value;

use crate::support::{Scratch, address};

/// With these accounts in `known.txt`.
fn knowing(accounts: &[u32]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("known.txt", accounts.iter().map(|&account| address(account) + "\n").collect::<String>());
    scratch
}

/// A command line that follows the node's whole chain into the store `NAME.db`.
fn line(node: &Node, name: &str) -> String {
    format!("watch --rpc {} --store {name}.db --from {FIRST} --poll 10ms", node.url)
}

/// The events of a run that ends at the node's head.
#[track_caller]
fn run_to_head(scratch: &Scratch, node: &Node, name: &str, flags: &str) -> Vec<Value> {
    running::parse(&scratch.ok(format!("{} --until {} {flags}", line(node, name), node.head()).trim()).stdout)
}

/// Each event's type, account and block, counted from the first.
fn outline(events: &[Value]) -> Vec<(&str, u32, u64)> {
    let account = |event: &Value| (0..1_000).find(|&account| event["address"] == address(account)).unwrap();
    let block = |event: &Value| event["block"].as_u64().unwrap() - FIRST;
    events.iter().map(|event| (event["type"].as_str().unwrap(), account(event), block(event))).collect()
}
