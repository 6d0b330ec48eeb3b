//! Nodes that are limited, behind, reorganising or broken.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use gillnet_chain::Node;
use serde_json::{Value, json};

use crate::http::serve;
use crate::mock::{Chain, NO_METHOD, NUMBER, account, rpc, step, word};

const RECEIPTS: &str = "eth_getBlockReceipts";

#[test]
fn receipts_that_are_missing_or_of_another_block_are_a_passing_error() {
    let chain = Chain::with_logs(vec![vec![]; 2]);
    let (first, second) = (&chain.receipts[0], &chain.receipts[1]);
    let mut moved = second.clone();
    moved["blockHash"] = word(1).into();
    for bad in
        [json!(null), json!([]), json!([first]), json!([first, null]), json!([second, first]), json!([first, moved])]
    {
        let mock = chain.serve_with(RECEIPTS, vec![Ok(bad), Ok(chain.receipts.clone())]);
        mock.fails_for_now();
        assert_eq!(mock.block().transfers.len(), 2);
    }
    for bad in [json!(null), moved] {
        let second = second["transactionHash"].clone();
        let odd = move |method: &str, params: &Value| match method {
            RECEIPTS => Some(NO_METHOD),
            _ => (params[0] == second).then(|| Ok(bad.clone())),
        };
        chain.serve(odd).fails_for_now();
    }
    let pruned = chain.serve_with(RECEIPTS, vec![Err((4444, "Pruned history unavailable"))]);
    assert!(!pruned.node.block(NUMBER).unwrap_err().is_passing());
}

#[test]
fn receipts_are_fetched_one_by_one_within_any_batch_limit() {
    let mut chain = Chain::with_logs(vec![vec![]; 130]);
    chain.receipts[77]["status"] = "0x0".into();
    let expected = chain.serve(|_, _| None).block();
    assert!(expected.transfers[77].failed);
    fn error(id: &Value, code: i64, message: &str) -> Value {
        json!({"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}})
    }
    type Refusal = fn(Vec<Value>) -> (&'static str, Value);
    let limits: [(usize, Refusal); 5] = [
        (10, |replies| ("200 OK", json!([error(&replies[0]["id"], -32600, "batch too large")]))),
        (40, |_| ("200 OK", error(&Value::Null, -32000, "batch limit 40 exceeded"))),
        (20, |mut replies| {
            replies[20..].iter_mut().for_each(|reply| *reply = error(&reply["id"], -32003, "response too large"));
            ("200 OK", replies.into())
        }),
        (30, |_| ("413 Content Too Large", "<html>".into())),
        (0, |_| ("500 Internal Server Error", Value::Null)),
    ];
    for (limit, refuse) in limits {
        let chain = chain.clone();
        let answer = move |method: &str, params: &Value| match method {
            RECEIPTS => NO_METHOD,
            _ => chain.answer(method, params),
        };
        let url = serve(move |_, body| {
            let (status, reply) = match rpc(&serde_json::from_str(body).unwrap(), &answer) {
                Value::Array(replies) if replies.len() > limit => refuse(replies),
                reply => ("200 OK", reply),
            };
            (status, reply.to_string())
        });
        assert_eq!(Node::new(&url).unwrap().block(NUMBER).unwrap().unwrap(), expected, "a limit of {limit}");
    }
}

#[test]
fn a_method_that_the_node_lacks_is_asked_for_once() {
    let withheld = |method: &str, _: &Value| match method {
        RECEIPTS => Some(Err((-32602, "invalid argument 0: hex number > 64 bits"))),
        "trace_block" => Some(Err((-32600, "trace_block is not available on the Free tier"))),
        _ => None,
    };
    let mock = Chain::with_logs(vec![vec![]]).serve(withheld);
    assert!(!mock.block().traced && !mock.block().traced);
    assert_eq!([RECEIPTS, "trace_block", "debug_traceBlockByHash"].map(|method| mock.calls(method)), [1; 3]);
}

#[test]
fn a_passing_failure_of_traces_never_gives_a_block_without_them() {
    let (chain, whole) = (Chain::with_logs(vec![vec![]]), json!([step(&[], 1, 2, 100), step(&[0], 2, 3, 5)]));
    let mut reorganised = whole.clone();
    reorganised[0]["blockHash"] = word(1).into();
    let failures = [
        Err((-32000, "execution timeout")),
        Err((-32005, "method trace_block is temporarily not available")),
        Err((-32000, "block not found")),
        Ok(json!(null)),
        Ok(json!([])),
        Ok(json!([whole[1]])),
        Ok(reorganised),
    ];
    for failure in failures {
        let mock = chain.serve_with("trace_block", vec![failure, Ok(whole.clone()), NO_METHOD]);
        assert!(mock.fails_for_now().contains("--no-traces"));
        assert_eq!(mock.block().transfers.len(), 2);
        // Behind a balancer, one node may lack what the last had.
        mock.fails_for_now();
    }
    let top = json!({"type": "CALL", "from": account(1), "to": account(2)});
    for trees in [json!([{"error": "execution timeout"}]), json!([]), json!([{"txHash": word(9), "result": top}])] {
        chain.serve_with("debug_traceBlockByHash", vec![Ok(trees)]).fails_for_now();
    }
}

#[test]
fn a_block_too_old_to_trace_says_so_and_later_ones_are_traced() {
    let answers = vec![Err((-32000, "required historical state unavailable")), Ok(json!([step(&[], 1, 2, 100)]))];
    let mock = Chain::with_logs(vec![vec![]]).serve_with("trace_block", answers);
    assert_eq!([mock.block().traced, mock.block().traced], [false, true]);
}

#[test]
fn another_block_than_the_one_asked_for_is_refused() {
    let mock = Chain::with_logs(vec![]).serve(|_, _| None);
    assert!(mock.node.block(NUMBER + 1).unwrap_err().is_passing());
}

#[test]
fn a_proxy_that_loses_a_node_it_had_is_waited_for() {
    let url = serve(|_, body| match body.contains("eth_chainId") {
        true => ("200 OK", json!({"result": "0x1"}).to_string()),
        false => ("404 Not Found", String::new()),
    });
    let node = Node::new(&url).unwrap();
    assert!(node.chain_id().is_ok() && node.head().unwrap_err().is_passing());
}

#[test]
fn one_page_of_a_firewall_turns_no_method_off() {
    for blocked in [RECEIPTS, "trace_block"] {
        let (chain, first) = (Chain::with_logs(vec![vec![]]), AtomicBool::new(true));
        let answer = move |method: &str, params: &Value| match method {
            "trace_block" => Ok(json!([step(&[], 1, 2, 100)])),
            "eth_getTransactionReceipt" => NO_METHOD,
            _ => chain.answer(method, params),
        };
        let url = serve(move |_, body| match body.contains(blocked) && first.swap(false, SeqCst) {
            true => ("403 Forbidden", "<html>".into()),
            false => ("200 OK", rpc(&serde_json::from_str(body).unwrap(), &answer).to_string()),
        });
        let node = Node::new(&url).unwrap();
        assert!(node.block(NUMBER).unwrap_err().is_passing());
        assert!(node.block(NUMBER).unwrap().unwrap().traced);
    }
}

#[test]
fn errors_say_whether_they_pass_and_hold_no_part_of_the_url() {
    let cases = [
        ("200 OK", true),
        ("429 Too Many Requests", true),
        ("502 Bad Gateway", true),
        ("401 Unauthorized", false),
        ("404 Not Found", false),
        ("301 Moved Permanently\r\nLocation: /elsewhere", false),
    ];
    for (status, passes) in cases {
        for echoes in [true, false] {
            let url = serve(move |target, _| {
                assert_ne!(target, "/elsewhere");
                let echo = json!({"error": {"code": -32000, "message": format!("127.0.0.1{target} pw1 \u{1b}[2J")}});
                (status, if echoes { echo.to_string() } else { "<html>".into() })
            });
            let url = format!("{}/v2/PATH-SECRET?key=q1", url.replace("//", "//user:pw1@"));
            let error = Node::new(&url).unwrap().head().unwrap_err();
            let text = format!("{error} {error:?}");
            assert_eq!(error.is_passing(), passes, "{text}");
            assert!(!["127.0.0.1", "SECRET", "q1", "pw1", "\u{1b}"].iter().any(|part| text.contains(part)), "{text}");
        }
    }
    for url in ["ws://127.0.0.1:1/SECRET", "127.0.0.1:1/SECRET", "http://127.0.0.1:1/SECRET SECRET", "http://"] {
        assert!(!Node::new(url).err().unwrap().to_string().contains("SECRET"));
    }
}
