//! The node client against real blocks, receipts, traces and contracts.

use std::collections::BTreeMap;

use gillnet_chain::Node;
use gillnet_io::{ReadOptions, Source, read_memory};
use gillnet_ledger::{Address, Kind, Ledger, Row, Transfer, U256};
use serde_json::{Value, json};

use crate::node::{Anvil, ETH, MAINNET};
use crate::support::address;

const TRANSFER: &str = "ddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef";

pub(crate) fn rows(ledger: &Ledger) -> Vec<Transfer> {
    (0..ledger.len() as Row).map(|row| ledger.transfer(row)).collect()
}

/// Code that calls an account with `opcode`, which is CALL or CALLCODE, and goes on whatever happens.
fn send(opcode: &str, to: u32, wei: u8) -> String {
    format!("5f5f5f5f 60{wei:02x} 73{} 5a {opcode} 50", &address(to)[2..])
}

/// Queues transactions from account 1 whose calls move, or fail to move, ETH among accounts 10 to 19 in every way.
pub(crate) fn queue_calls(anvil: &Anvil) {
    let delegate = format!("5f5f5f5f 73{} 5a f4 50", &address(14)[2..]);
    let create = "5f5f 6006 f0 50";
    let top = [send("f1", 11, 50), send("f1", 12, 20), send("f1", 19, 0), delegate, send("f2", 19, 4), create.into()];
    anvil.set_code(&address(10), &format!("{} {}", top.join(" "), send("f1", 13, 9)));
    // This one pays and then reverts, so that its successful call is undone.
    anvil.set_code(&address(11), &format!("{} 5f5ffd", send("f1", 15, 7)));
    anvil.set_code(&address(12), &format!("{0} {0}", send("f1", 16, 3)));
    anvil.set_code(&address(13), &format!("73{} ff", &address(17)[2..]));
    anvil.set_code(&address(14), &send("f1", 18, 2));
    anvil.pay(&address(1), &address(10), 200);
    anvil.pay(&address(1), &address(11), 30);
    anvil
        .send(json!({"from": address(1), "value": "0x5", "data": format!("0x{}", send("f1", 15, 1).replace(' ', ""))}));
}

/// Queues a transfer of a token whose `symbol()` is this text, and whose `decimals()` is the ABI's offset, 32.
pub(crate) fn queue_token(anvil: &Anvil, token: u32, symbol: &str) {
    let text: String = symbol.bytes().map(|byte| format!("{byte:02x}")).collect();
    let log = format!("6005 5f52 73{} 33 7f{TRANSFER} 6020 5f a3", &address(2)[2..]);
    let answer = format!("6020 5f52 60{:02x} 602052 7f{text:0<64} 604052 6060 5f f3", symbol.len());
    anvil.set_code(&address(token), &format!("{log} {answer}"));
    anvil.pay(&address(1), &address(token), 0);
}

#[test]
fn both_kinds_of_trace_explain_every_balance_and_agree_with_the_saved_replies() {
    let anvil = Anvil::start(MAINNET);
    queue_calls(&anvil);
    let number = anvil.mine();
    let block = Node::new(&anvil.url).unwrap().block(number).unwrap().unwrap();
    let mut balances = BTreeMap::<Address, i64>::new();
    for row in block.transfers.iter().filter(|row| !row.failed) {
        *balances.entry(row.from.unwrap()).or_default() -= row.amount.to::<i64>();
        *balances.entry(row.to.unwrap()).or_default() += row.amount.to::<i64>();
    }
    assert_eq!(balances.remove(&address(1).parse::<Address>().unwrap()), Some(-205));
    assert_eq!(balances.len(), 9);
    for (account, wei) in balances {
        assert_eq!(anvil.call("eth_getBalance", json!([account, "latest"])), format!("{wei:#x}"), "{account}");
    }
    assert_eq!(block.transfers.iter().filter(|row| row.failed).count(), 4);

    let lacking = json!({"error": {"code": -32601, "message": "Method not found"}}).to_string();
    let plain = move |request: &str| ["trace_block", "eth_getBlockReceipts"].iter().any(|it| request.contains(it));
    let geth = anvil.proxy(move |request| plain(request).then(|| lacking.clone()));
    assert_eq!(Node::new(&geth).unwrap().block(number).unwrap().unwrap(), block);

    let tag = format!("{number:#x}");
    let calls = [
        ("eth_getBlockByNumber", json!([tag, true])),
        ("eth_getBlockReceipts", json!([tag])),
        ("trace_block", json!([tag])),
    ];
    let save = |(name, params): (&str, Value)| Source::Bytes {
        name: name.into(),
        bytes: anvil.call(name, params).to_string().into(),
    };
    let mut saved = rows(&read_memory(calls.map(save).into(), &ReadOptions::default()).unwrap().ledger);
    saved.retain(|row| row.kind != Kind::Internal || row.creation || !row.amount.is_zero());
    assert_eq!(block.transfers, saved);

    let untraced = Node::new(&anvil.url).unwrap().without_traces().block(number).unwrap().unwrap();
    assert_eq!((untraced.traced, untraced.transfers.len()), (false, 3));
}

#[test]
fn tokens_are_named_by_their_contracts_or_left_nameless() {
    let anvil = Anvil::start(MAINNET);
    (20..24).for_each(|token| queue_token(&anvil, token, "USDТ"));
    let number = anvil.mine();
    // A revert, an endless loop and 200 kB of zeros.
    for (token, code) in [(21, "5f5ffd"), (22, "5b5f56"), (23, "62030d40 5f f3")] {
        anvil.set_code(&address(token), code);
    }
    let block = Node::new(&anvil.url).unwrap().block(number).unwrap().unwrap();
    let described = |row: &Transfer| row.token.as_ref().map(|token| (token.symbol.clone(), token.decimals, row.amount));
    let expected = [("USDТ", Some(32)), ("", None), ("", None), ("", Some(0))];
    assert_eq!(
        block.transfers.iter().filter_map(described).collect::<Vec<_>>(),
        expected.map(|(symbol, decimals)| (symbol.to_owned(), decimals, U256::from(5)))
    );
}

#[test]
fn a_stopped_node_is_a_passing_error_and_comes_back_with_its_chain() {
    let mut anvil = Anvil::start(MAINNET);
    let node = Node::new(&anvil.url).unwrap();
    anvil.pay(&address(1), &address(2), ETH);
    let number = anvil.mine();
    let before = node.block(number).unwrap().unwrap();
    assert_eq!((node.chain_id().unwrap(), node.head().unwrap(), before.transfers.len()), (1, before.header, 1));
    assert_eq!((number, before.header.time), (MAINNET.number + 1, MAINNET.time + 12));
    assert_eq!(node.block(number + 1).unwrap(), None);

    anvil.stop();
    let error = node.block(number).unwrap_err();
    assert!(error.is_passing() && !error.to_string().contains("127.0.0.1"), "{error}");
    anvil.resume();
    assert_eq!(node.block(number).unwrap().unwrap(), before);
    let next = node.header(anvil.mine()).unwrap().unwrap();
    assert_eq!((next.number, next.parent, next.time), (number + 1, before.header.hash, before.header.time + 12));
}
