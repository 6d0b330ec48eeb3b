//! Recorded mainnet blocks give the same rows from a node as from their files.

use gillnet_chain::Block;
use gillnet_ledger::{Ledger, Row, Transfer, U256};
use serde_json::{Value, json};

use crate::mock::{Chain, NO_METHOD, read, word};

const FORMATS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/formats");

/// Some files are a bare result, and some a reply or a batch of replies.
fn recorded(name: &str) -> Option<Value> {
    let value: Value = serde_json::from_slice(&std::fs::read(format!("{FORMATS}/{name}")).ok()?).unwrap();
    let results = [&value, &value[0], &value[1]].map(|reply| &reply["result"]);
    Some(results.into_iter().find(|result| result.is_array() || result["hash"].is_string()).unwrap_or(&value).clone())
}

fn rows(ledger: &Ledger) -> Vec<Transfer> {
    (0..ledger.len() as Row).map(|row| ledger.transfer(row)).collect()
}

fn fetch(chain: &Chain, odd: &'static str, answer: crate::mock::Answer) -> Block {
    let number = u64::from_str_radix(&chain.block["number"].as_str().unwrap()[2..], 16).unwrap();
    chain.serve_with(odd, vec![answer]).node.block(number).unwrap().unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn every_recorded_block_replays() {
    let expected = std::fs::read_to_string(format!("{FORMATS}/expected.tsv")).unwrap();
    let lines = expected.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let (mut blocks, mut with_receipts, mut approvals) = (0, 0, 0);
    for line in lines.filter(|line| line[0].starts_with("jsonrpc/") && line[6].starts_with("block ")) {
        let (name, transactions, wei) = (line[0], line[1].parse::<usize>().unwrap(), line[5]);
        let mut chain = Chain::succeeding(recorded(name).unwrap());
        let block = fetch(&chain, "trace_block", NO_METHOD);
        let total: U256 = block.transfers.iter().map(|row| row.amount).sum();
        assert_eq!((block.transfers.len(), total), (transactions, wei.parse().unwrap()), "{name}");
        blocks += 1;

        if let Some(number) = name.strip_suffix("-block.json") {
            (chain.receipts, with_receipts) =
                (recorded(&format!("{number}-receipts.json")).unwrap(), with_receipts + 1);
        }
        for lacking in ["trace_block", "eth_getBlockReceipts"].into_iter().filter(|_| transactions > 0) {
            let (block, file) = (fetch(&chain, lacking, NO_METHOD), read(&[&chain.block, &chain.receipts]));
            assert_eq!(block.transfers.len(), file.len(), "{name}");
            block.transfers.iter().zip(rows(&file)).for_each(|(row, read)| assert_eq!(*row, read, "{name}"));
            assert_eq!(block.approvals, file.approvals(), "{name}");
            approvals += block.approvals.len();
        }
    }
    assert_eq!((blocks, with_receipts), (25, 4));
    assert!(approvals > 0);
}

#[test]
#[ignore = "needs ../shared"]
fn a_recorded_trace_replays() {
    // The recording has no block, so one is made of its two transactions. Its other two steps are rewards.
    let steps = recorded("jsonrpc/envelope/trace_block-508110.json").unwrap();
    let transactions = [&steps[0], &steps[1]].map(|step| {
        let action = &step["action"];
        json!({"hash": step["transactionHash"], "from": action["from"], "to": action["to"], "value": action["value"],
            "nonce": "0x0", "gas": action["gas"], "input": "0x", "transactionIndex": step["transactionPosition"]})
    });
    let mut chain =
        Chain::succeeding(json!({"number": "0x7c0ce", "hash": steps[0]["blockHash"], "parentHash": word(0),
        "timestamp": "0x563f0000", "transactions": transactions}));
    chain.receipts[0]["contractAddress"] = steps[0]["result"]["address"].clone();
    let block = fetch(&chain, "trace_block", Ok(steps.clone()));
    let mut read = rows(&read(&[&chain.block, &chain.receipts, &steps]));
    read.retain(|row| row.from.is_some());
    assert_eq!((block.traced, read.len(), block.transfers), (true, 2, read));
}
