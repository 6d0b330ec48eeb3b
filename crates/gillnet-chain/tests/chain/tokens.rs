//! Symbols and decimals, as honest and hostile contracts give them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use gillnet_chain::Node;
use serde_json::Value;

use crate::http::serve;
use crate::mock::{Answer, Chain, Mock, NUMBER, account, rpc, transfer_log, word};

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn string(offset: u64, length: u64, bytes: &[u8]) -> Answer {
    Ok(format!("{}{length:064x}{:0<64}", word(offset), hex(bytes)).into())
}

fn with_token() -> Chain {
    Chain::with_logs(vec![vec![transfer_log(account(7), 1, 2, 5); 2]])
}

fn described(mock: &Mock) -> (String, Option<u8>) {
    let token = mock.block().transfers[1].token.clone().unwrap();
    (token.symbol.clone(), token.decimals)
}

#[test]
fn no_answer_of_a_contract_stops_the_block() {
    let number = |number| Ok(Value::from(word(number)));
    let reverted = Err((3, "execution reverted: rate limit, batch too large, try again"));
    let cases = [
        (string(32, 4, b"USDT"), number(6), "USDT", Some(6)),
        (Ok(format!("0x{:0<64}", hex(b"MKR")).into()), number(0), "MKR", Some(0)),
        (string(32, 4, b"U\xffS\x1b"), number(78), "U\u{fffd}S\u{1b}", None),
        (string(32, 100_000, &[b'A'; 100_000]), number(256 + 18), &"A".repeat(256), None),
        (string(u64::MAX - 8, 4, b"USDT"), Ok(format!("0x{}", "f".repeat(64)).into()), "", None),
        (string(32, u64::MAX, b"USDT"), Ok("0x12".into()), "", None),
        (reverted.clone(), reverted, "", None),
        (Err((-32000, "out of gas")), Err((-32603, "EVM error InvalidFEOpcode")), "", None),
    ];
    for (symbol, decimals, expected, expected_decimals) in cases {
        let mock = with_token().serve(move |method, params| {
            (method == "eth_call").then(|| if params[0]["data"] == "0x95d89b41" { &symbol } else { &decimals }.clone())
        });
        assert_eq!(described(&mock), (expected.to_owned(), expected_decimals));
        assert_eq!((described(&mock).0.as_str(), mock.calls("eth_call")), (expected, 2), "the second is cached");
    }
}

#[test]
fn a_busy_node_is_not_taken_for_a_nameless_token() {
    let mock = with_token().serve_with("eth_call", vec![Err((429, "over capacity")), string(32, 3, b"DAI")]);
    mock.fails_for_now();
    assert_eq!(described(&mock).0, "DAI");
}

#[test]
fn a_block_with_more_tokens_than_the_rate_allows_arrives_after_some_tries() {
    let chain = Chain::with_logs(vec![(10..110).map(|token| transfer_log(account(token), 1, 2, 5)).collect()]);
    let spent = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&spent);
    let url = serve(move |_, body| {
        let calls = body.matches("eth_call").count();
        let answer = |method: &str, params: &Value| match method {
            "eth_call" => string(32, 1, b"X"),
            _ => chain.answer(method, params),
        };
        match counter.fetch_add(calls, SeqCst) + calls {
            ..=30 => ("200 OK", rpc(&serde_json::from_str(body).unwrap(), &answer).to_string()),
            _ => ("429 Too Many Requests", String::new()),
        }
    });
    let node = Node::new(&url).unwrap();
    let attempt = |_| {
        spent.store(0, SeqCst);
        node.block(NUMBER).ok()?
    };
    let block = (0..15).find_map(attempt).unwrap();
    assert!(block.transfers[1..].iter().all(|row| row.token.as_ref().unwrap().symbol == "X"));
}
