//! A node that has one block, and the pieces to write one by hand.

use std::sync::{Arc, Mutex};

use gillnet_chain::{Block, Node};
use gillnet_io::{ReadOptions, Source, read_memory};
use gillnet_ledger::{Address, Ledger};
use serde_json::{Value, json};

use crate::http::serve;

pub(crate) const NUMBER: u64 = 20_000_000;
pub(crate) const TRANSFER: &str = "0xddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef";

/// A result, or an error's code and message.
pub(crate) type Answer = Result<Value, (i64, &'static str)>;
pub(crate) const NO_METHOD: Answer = Err((-32601, "Method not found"));

/// Answers a call, or a batch in reverse.
pub(crate) fn rpc(request: &Value, answer: &impl Fn(&str, &Value) -> Answer) -> Value {
    if let Some(batch) = request.as_array() {
        return batch.iter().rev().map(|request| rpc(request, answer)).collect();
    }
    match answer(request["method"].as_str().unwrap(), &request["params"]) {
        Ok(result) => json!({"jsonrpc": "2.0", "id": request["id"], "result": result}),
        Err((code, message)) => {
            json!({"jsonrpc": "2.0", "id": request["id"], "error": {"code": code, "message": message}})
        }
    }
}

#[derive(Clone)]
pub(crate) struct Chain {
    pub(crate) block: Value,
    pub(crate) receipts: Value,
}

pub(crate) struct Mock {
    pub(crate) node: Node,
    methods: Arc<Mutex<Vec<String>>>,
}

impl Chain {
    /// Each transaction, from account 1 to account 2 with 100 wei, succeeds with these logs.
    pub(crate) fn with_logs(logs: Vec<Vec<Value>>) -> Self {
        let transaction = |at| {
            json!({"hash": word(at), "from": account(1), "to": account(2), "value": "0x64", "nonce": format!("{at:#x}"),
                "gas": "0x5208", "input": "0x", "type": "0x7f", "transactionIndex": format!("{at:#x}")})
        };
        let mut chain = Self::succeeding(json!({"number": format!("{NUMBER:#x}"), "hash": word(0xb10c),
            "parentHash": word(0xb10b), "timestamp": "0x665ba27f",
            "transactions": Value::from_iter((0..logs.len() as u64).map(transaction))}));
        logs.into_iter().enumerate().for_each(|(at, logs)| chain.receipts[at]["logs"] = logs.into());
        chain
    }

    /// With receipts of success, and no logs.
    pub(crate) fn succeeding(block: Value) -> Self {
        let receipt = |transaction: &Value| {
            json!({"transactionHash": transaction["hash"], "blockHash": block["hash"], "status": "0x1",
                "cumulativeGasUsed": "0x0", "gasUsed": "0x5208", "logs": []})
        };
        Self { receipts: block["transactions"].as_array().unwrap().iter().map(receipt).collect(), block }
    }

    pub(crate) fn answer(&self, method: &str, params: &Value) -> Answer {
        let mut receipts = self.receipts.as_array().unwrap().iter();
        Ok(match method {
            "eth_getBlockByNumber" => self.block.clone(),
            "eth_getBlockReceipts" if params[0] == self.block["hash"] => self.receipts.clone(),
            "eth_getTransactionReceipt" => receipts.find(|it| it["transactionHash"] == params[0]).cloned().into(),
            "eth_call" => "0x".into(),
            _ => return NO_METHOD,
        })
    }

    /// `odd` has the first say on each call.
    pub(crate) fn serve(&self, odd: impl Fn(&str, &Value) -> Option<Answer> + Send + Sync + 'static) -> Mock {
        let (chain, methods) = (self.clone(), Arc::new(Mutex::new(Vec::new())));
        let log = Arc::clone(&methods);
        let answer = move |method: &str, params: &Value| {
            log.lock().unwrap().push(method.to_owned());
            odd(method, params).unwrap_or_else(|| chain.answer(method, params))
        };
        let url = serve(move |_, body| ("200 OK", rpc(&serde_json::from_str(body).unwrap(), &answer).to_string()));
        Mock { node: Node::new(&url).unwrap(), methods }
    }

    /// Gives each of these answers in turn to `method`, and then the last one again and again.
    pub(crate) fn serve_with(&self, method: &'static str, answers: Vec<Answer>) -> Mock {
        let answers = Mutex::new(answers);
        self.serve(move |asked, _| {
            let mut answers = answers.lock().unwrap();
            (asked == method).then(|| if answers.len() > 1 { answers.remove(0) } else { answers[0].clone() })
        })
    }
}

impl Mock {
    #[track_caller]
    pub(crate) fn block(&self) -> Block {
        self.node.block(NUMBER).unwrap().unwrap()
    }

    #[track_caller]
    pub(crate) fn fails_for_now(&self) -> String {
        let error = self.node.block(NUMBER).unwrap_err();
        assert!(error.is_passing(), "{error}");
        error.to_string()
    }

    pub(crate) fn calls(&self, method: &str) -> usize {
        self.methods.lock().unwrap().iter().filter(|asked| *asked == method).count()
    }
}

pub(crate) fn account(number: u8) -> Address {
    Address::with_last_byte(number)
}

pub(crate) fn word(number: u64) -> String {
    format!("0x{number:064x}")
}

pub(crate) fn transfer_log(contract: Address, from: u8, to: u8, amount: u64) -> Value {
    json!({"address": contract, "topics": [TRANSFER, word(from.into()), word(to.into())], "data": word(amount)})
}

/// A call of the first transaction, as `trace_block` gives it.
pub(crate) fn step(path: &[u32], from: u8, to: u8, wei: u64) -> Value {
    json!({"type": "call", "traceAddress": path, "blockHash": word(0xb10c), "transactionHash": word(0),
        "action": {"callType": "call", "from": account(from), "to": account(to), "value": format!("{wei:#x}")}})
}

/// Replies as `scan` reads them from files.
pub(crate) fn read(files: &[&Value]) -> Ledger {
    let source = |(at, file): (usize, &&Value)| Source::Bytes { name: format!("{at}"), bytes: file.to_string().into() };
    read_memory(files.iter().enumerate().map(source).collect(), &ReadOptions::default()).unwrap().ledger
}
