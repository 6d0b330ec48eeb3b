//! What a block's rows are, in cases that neither the recorded blocks nor anvil show.

use gillnet_chain::{Block, Node};
use gillnet_io::ETH_LOGGER;
use gillnet_ledger::Kind::{self, Internal, Transaction};
use serde_json::{Value, json};

use crate::http::serve;
use crate::mock::{Chain, NO_METHOD, NUMBER, account, read, rpc, step, transfer_log, word};

fn moves(block: &Block) -> Vec<(Kind, u8, u8, u64)> {
    let rows = block.transfers.iter().filter(|row| !row.failed);
    rows.map(|row| (row.kind, row.from.unwrap()[19], row.to.unwrap()[19], row.amount.to())).collect()
}

#[test]
fn eth_logs_count_once_with_traces_or_without() {
    // The transaction's own value, a refund, the same payment again, and two equal calls.
    let paid = [(1, 2, 100), (2, 1, 7), (1, 2, 100), (2, 3, 5), (2, 3, 5)];
    let chain = Chain::with_logs(vec![paid.map(|(from, to, wei)| transfer_log(ETH_LOGGER, from, to, wei)).into()]);
    let paths: [&[u32]; 5] = [&[], &[0], &[0, 0], &[1], &[2]];
    let steps = paths.iter().zip(paid).map(|(path, (from, to, wei))| step(path, from, to, wei)).collect();
    for mock in [chain.serve(|_, _| None), chain.serve_with("trace_block", vec![Ok(steps)])] {
        let mut found = moves(&mock.block());
        found.sort();
        let inner = [(Internal, 1, 2, 100), (Internal, 2, 1, 7), (Internal, 2, 3, 5), (Internal, 2, 3, 5)];
        assert_eq!((found[0], &found[1..]), ((Transaction, 1, 2, 100), &inner[..]));
        assert_eq!(mock.calls("eth_call"), 0);
    }
}

#[test]
fn the_eth_log_of_a_creation_counts_once_from_a_node_and_from_files() {
    let mut chain = Chain::with_logs(vec![vec![transfer_log(ETH_LOGGER, 1, 9, 100)]]);
    (chain.block["transactions"][0]["to"], chain.receipts[0]["contractAddress"]) = (Value::Null, json!(account(9)));
    assert_eq!(moves(&chain.serve(|_, _| None).block()), [(Transaction, 1, 9, 100)]);
    chain.receipts[0]["logs"][0]["blockNumber"] = chain.block["number"].clone();
    // A file's hash of zero counts as none.
    (chain.block["transactions"][0]["hash"], chain.receipts[0]["transactionHash"]) = (word(1).into(), word(1).into());
    assert_eq!(read(&[&chain.block, &chain.receipts]).len(), 1);
}

#[test]
fn before_byzantium_only_a_trace_shows_a_failure() {
    let mut chain = Chain::with_logs(vec![vec![]]);
    (chain.block["number"], chain.block["timestamp"]) = ("0xf4240".into(), "0x56bfb415".into());
    chain.receipts[0]["status"] = "0x0".into();
    let failed = |mock: crate::mock::Mock| mock.node.block(1_000_000).unwrap().unwrap().transfers[0].failed;
    assert!(!failed(chain.serve(|_, _| None)));
    let mut top = step(&[], 1, 2, 100);
    assert!(!failed(chain.serve_with("trace_block", vec![Ok(json!([top]))])));
    top["error"] = "Out of gas".into();
    assert!(failed(chain.serve_with("trace_block", vec![Ok(json!([top]))])));

    // On a chain with other times, the same number has a real status.
    chain.block["timestamp"] = "0x665ba27f".into();
    assert!(failed(chain.serve(|_, _| None)));
}

#[test]
fn calls_nested_to_the_limit_of_the_evm_are_read() {
    let frame = format!(r#"{{"type":"CALL","from":"{}","to":"{}","value":"0x1","calls":["#, account(2), account(3));
    let tree = format!(r#"{{"result":[{{"result":{}{}}}]}}"#, frame.repeat(1025), "]}".repeat(1025));
    let chain = Chain::with_logs(vec![vec![]]);
    let url = serve(move |_, body| match body.contains("callTracer") {
        true => ("200 OK", tree.clone()),
        false => {
            ("200 OK", rpc(&serde_json::from_str(body).unwrap(), &|m, params| chain.answer(m, params)).to_string())
        }
    });
    assert_eq!(Node::new(&url).unwrap().block(NUMBER).unwrap().unwrap().transfers.len(), 1025);
}

#[test]
fn odd_and_removed_logs_are_passed_over() {
    let mut logs = vec![transfer_log(account(7), 1, 2, 5); 5];
    (logs[0]["topics"], logs[1]["data"], logs[2]["removed"]) = (json!([]), "0x01".into(), true.into());
    logs[3]["topics"][0] = word(1).into();
    let block = Chain::with_logs(vec![logs]).serve_with("eth_call", vec![NO_METHOD]).block();
    assert_eq!(moves(&block), [(Transaction, 1, 2, 100), (Kind::Token, 1, 2, 5)]);
}
