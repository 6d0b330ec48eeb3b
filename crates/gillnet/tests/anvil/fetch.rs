//! `fetch --blocks` from a real node.

use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};

use gillnet_chain::Node;
use gillnet_io::ReadOptions;
use gillnet_ledger::{Chain, Claim, Coverage};
use serde_json::json;

use crate::client::{queue_calls, queue_token, rows};
use crate::node::{Anvil, ETH, Genesis, MAINNET, wait_for};
use crate::support::{Scratch, address};

fn mine_payments(anvil: &Anvil, payers: std::ops::Range<u32>) {
    for payer in payers {
        anvil.pay(&address(payer), &address(2), ETH);
        anvil.mine();
    }
}

#[test]
fn a_file_reads_back_as_the_blocks_rows_whatever_the_tokens_are_called() {
    let (scratch, anvil) = (Scratch::new(), Anvil::start(Genesis { chain: 31_337, number: 0, ..MAINNET }));
    queue_calls(&anvil);
    anvil.mine();
    anvil.mine();
    let symbols = ["ETH", "=1+1", "'x", " a,\"b\"\r\n", "\0\u{1b}[2J\u{202e}", "null", "0x00", "1"];
    symbols.iter().zip(20..).for_each(|(symbol, token)| queue_token(&anvil, token, symbol));
    let (last, node) = (anvil.mine(), Node::new(&anvil.url).unwrap());
    let expected: Vec<_> = (0..=last).flat_map(|number| node.block(number).unwrap().unwrap().transfers).collect();
    for name in ["out.parquet", "out.csv"] {
        let mut command = scratch.command(&format!("fetch --blocks 0:latest -o {name}"));
        assert!(command.env("ETH_RPC_URL", &anvil.url).output().unwrap().status.success());
        let ledger = gillnet_io::read(&[scratch.path(name)], &ReadOptions::default()).unwrap().ledger;
        assert_eq!((ledger.len(), ledger.chain()), (expected.len(), Chain::from_id(31_337)));
        rows(&ledger).iter().zip(&expected).for_each(|(read, fetched)| assert_eq!(read, fetched, "{name}"));
        assert!(ledger.accounts().all(|account| ledger.claim(account) == Claim::assumed(Coverage::Window)));
    }
    let fails = |flags: &str| scratch.fails(&format!("fetch --blocks {flags} --rpc {} -o x.csv", anvil.url));
    assert!(fails("0:1.5k").contains("no block 1500 yet: the node's latest is 3"));
    assert!(fails("0x1:2 --chain 1").contains("on chain 31337"));
}

#[test]
fn a_killed_fetch_resumes_and_asks_again_only_for_reorganised_blocks() {
    let (scratch, anvil) = (Scratch::new(), Anvil::start(MAINNET));
    mine_payments(&anvil, 100..140);
    let (first, last) = (MAINNET.number + 1, anvil.head());
    let line = |url: &str, name: &str| format!("fetch --blocks {first}:{last} --rpc {url}/A-SECRET-KEY -o {name}");

    // The last call asks for a header, when every block has arrived.
    let reached = Arc::new(AtomicBool::new(false));
    let (flag, closing) = (Arc::clone(&reached), format!("\"{last:#x}\",false"));
    let hanging = anvil.proxy(move |request| {
        while request.contains(&closing) {
            flag.store(true, SeqCst);
            std::thread::park();
        }
        None
    });
    let mut child = scratch.command(&line(&hanging, "out.csv")).stderr(Stdio::null()).spawn().unwrap();
    wait_for("the blocks", || reached.load(SeqCst).then_some(()));
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(!String::from_utf8_lossy(&std::fs::read(scratch.path("out.csv.partial")).unwrap()).contains("SECRET"));

    let other = json!({"from": anvil.call("eth_accounts", json!([]))[0], "to": address(77), "value": "0x7"});
    anvil.call("anvil_reorg", json!([3, [[other, 1]]]));
    let blocks = Arc::new(Mutex::new(0));
    let count = Arc::clone(&blocks);
    let counting = anvil.proxy(move |request| {
        *count.lock().unwrap() += usize::from(request.contains("eth_getBlockByNumber") && request.contains("true"));
        None
    });
    scratch.ok(&line(&counting, "out.csv"));
    assert_eq!(*blocks.lock().unwrap(), 3);
    scratch.ok(&line(&counting, "clean.csv"));
    assert_eq!(scratch.read("out.csv"), scratch.read("clean.csv"));
    assert_eq!((scratch.read("out.csv").lines().count(), scratch.read("out.csv").contains(&address(77))), (39, true));
}

#[test]
fn a_reorganisation_in_the_middle_of_a_fetch_leaves_one_branch() {
    let (scratch, anvil) = (Scratch::new(), Arc::new(Anvil::start(MAINNET)));
    mine_payments(&anvil, 100..130);
    let (first, last) = (MAINNET.number + 1, anvil.head());
    // It comes between a block and its receipts, after earlier blocks of the old branch have been saved.
    let hash = anvil.call("eth_getBlockByNumber", json!([format!("{last:#x}"), false]))["hash"].to_string();
    let (node, done) = (Arc::downgrade(&anvil), AtomicBool::new(false));
    let url = anvil.proxy(move |request| {
        if request.contains(&hash) && !done.swap(true, SeqCst) {
            node.upgrade()?.call("anvil_reorg", json!([20, []]));
        }
        None
    });
    scratch.ok(&format!("fetch --blocks {first}:{last} --rpc {url} -o out.csv"));
    scratch.ok(&format!("fetch --blocks {first}:{last} --rpc {} -o clean.csv", anvil.url));
    assert_eq!((scratch.read("out.csv"), scratch.read("out.csv").lines().count()), (scratch.read("clean.csv"), 11));
}
