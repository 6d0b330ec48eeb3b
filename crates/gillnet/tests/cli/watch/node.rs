//! A node whose blocks fit mainnet, so that the built-in model runs.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard};

use serde_json::{Value, json};

use crate::http::serve;
use crate::support::{Pay, START, address};

/// The mainnet block at `START`.
pub(crate) const FIRST: u64 = 12_584_000;
/// It is in the node's URL.
pub(crate) const KEY: &str = "a-secret-key";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fault {
    Down,
    /// A proxy answers that there is no such page.
    Gone,
    NullReceipts,
    /// It hides this many of its latest blocks.
    Behind(usize),
    /// It never answers.
    Hung,
}

#[derive(Default)]
pub(crate) struct Chain {
    pub(crate) id: u64,
    pub(crate) genesis: u64,
    /// Each with its receipts, in order of number.
    pub(crate) blocks: Vec<(Value, Value)>,
    pub(crate) fault: Option<Fault>,
    /// The nonce of an account's next transaction.
    pub(crate) nonces: HashMap<u32, u32>,
    pub(crate) calls: usize,
    /// Makes every hash new.
    made: u64,
}

pub(crate) struct Node {
    pub(crate) url: String,
    chain: Arc<Mutex<Chain>>,
}

impl Node {
    pub(crate) fn new() -> Self {
        let chain = Arc::new(Mutex::new(Chain { id: 1, ..Chain::default() }));
        let shared = Arc::clone(&chain);
        let url = serve(move |_, body| {
            let mut chain = shared.lock().unwrap();
            chain.calls += 1;
            match chain.fault {
                Some(Fault::Down) => ("503 Service Unavailable", format!("no route to /{KEY}")),
                Some(Fault::Gone) => ("404 Not Found", String::new()),
                Some(Fault::Hung) => {
                    drop(chain);
                    loop {
                        std::thread::park();
                    }
                }
                _ => ("200 OK", chain.reply(&serde_json::from_str(body).unwrap()).to_string()),
            }
        });
        Self { url: format!("{url}/{KEY}"), chain }
    }

    pub(crate) fn chain(&self) -> MutexGuard<'_, Chain> {
        self.chain.lock().unwrap()
    }

    pub(crate) fn head(&self) -> u64 {
        number(&self.chain().blocks.last().unwrap().0["number"])
    }

    pub(crate) fn mine(&self, payments: &[Pay]) -> String {
        self.chain().mine(payments)
    }
}

impl Chain {
    /// Adds a block at the time of its first payment, or else 12 seconds on, and gives its hash.
    pub(crate) fn mine(&mut self, payments: &[Pay]) -> String {
        let (height, last) = (FIRST + self.blocks.len() as u64, self.blocks.last().map(|block| block.0.clone()));
        let soonest = last.as_ref().map_or(START.into(), |last| number(&last["timestamp"]) + 12);
        let (time, hash) = (payments.first().map_or(0, |first| first.time.into()).max(soonest), self.hash());
        let transaction = |payment: &Pay| {
            let (wei, nonce) =
                ((payment.eth * 1e9).round() as u128 * 1_000_000_000, self.nonces.entry(payment.from).or_default());
            *nonce += 1;
            json!({"nonce": format!("{:#x}", *nonce - 1), "from": address(payment.from), "to": address(payment.to),
                "value": format!("{wei:#x}"), "hash": self.hash()})
        };
        let transactions: Vec<Value> = payments.iter().map(transaction).collect();
        self.add(json!({"number": format!("{height:#x}"), "hash": hash, "timestamp": format!("{time:#x}"),
            "parentHash": last.map_or(word(0).into(), |last| last["hash"].clone()), "transactions": transactions}));
        hash
    }

    /// Every transaction succeeds, with no logs.
    pub(crate) fn add(&mut self, block: Value) {
        let receipt = |transaction: &Value| json!({"transactionHash": transaction["hash"], "blockHash": block["hash"], "status": "0x1", "logs": []});
        let receipts = block["transactions"].as_array().unwrap().iter().map(receipt).collect();
        self.blocks.push((block, receipts));
    }

    fn hash(&mut self) -> String {
        self.made += 1;
        format!("0x{:016x}{}", self.made, "c".repeat(48))
    }

    fn reply(&self, call: &Value) -> Value {
        if let Some(batch) = call.as_array() {
            return batch.iter().map(|call| self.reply(call)).collect();
        }
        let hidden = if let Some(Fault::Behind(blocks)) = self.fault { blocks } else { 0 };
        let (blocks, asked) = (&self.blocks[..self.blocks.len() - hidden], &call["params"][0]);
        let find = |field: &str| blocks.iter().find(|block| block.0[field] == *asked);
        let result = match call["method"].as_str().unwrap() {
            "eth_chainId" => format!("{:#x}", self.id).into(),
            "eth_getBlockByNumber" if asked == "0x0" => json!({"number": "0x0", "hash": word(self.genesis),
                "parentHash": word(0), "timestamp": "0x0", "transactions": []}),
            "eth_getBlockByNumber" if asked == "latest" => blocks.last().map(|block| block.0.clone()).into(),
            "eth_getBlockByNumber" => find("number").map(|block| block.0.clone()).into(),
            "eth_getBlockReceipts" if self.fault == Some(Fault::NullReceipts) => Value::Null,
            "eth_getBlockReceipts" => find("hash").map(|block| block.1.clone()).into(),
            "eth_call" => "0x".into(),
            _ => return json!({"id": call["id"], "error": {"code": -32601, "message": "Method not found"}}),
        };
        json!({"jsonrpc": "2.0", "id": call["id"], "result": result})
    }
}

pub(crate) fn number(hex: &Value) -> u64 {
    u64::from_str_radix(&hex.as_str().unwrap()[2..], 16).unwrap()
}

fn word(number: u64) -> String {
    format!("0x{number:064x}")
}
