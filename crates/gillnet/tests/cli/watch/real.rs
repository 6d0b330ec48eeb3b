//! Recorded mainnet blocks of every fork. Those that were recorded without receipts are given receipts of success.

use serde_json::Value;

use super::node::{Node, number};
use super::running::{parse, select};
use crate::support::{SHARED, Scratch};

fn recorded(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(format!("{SHARED}/formats/{name}")).unwrap()).unwrap()
}

/// Follows the blocks into `a.db`, and checks the alerts and verdicts against a scan of the recordings.
fn replay(names: &[&str], transactions: usize, wei: u128) -> Vec<Value> {
    let (scratch, node) = (Scratch::new(), Node::new());
    std::fs::create_dir(scratch.path("files")).unwrap();
    for (at, name) in names.iter().enumerate() {
        let mut chain = node.chain();
        chain.add(recorded(name));
        let (block, receipts) = &mut chain.blocks[at];
        scratch.write(&format!("files/{at}.json"), block.to_string());
        if let Some(stem) = name.strip_suffix("-block.json") {
            *receipts = recorded(&format!("{stem}-receipts.json"));
            scratch.write(&format!("files/{at}-receipts.json"), receipts.to_string());
        }
    }
    let (first, last) = (number(&recorded(names[0])["number"]), node.head());
    let ran = scratch.ok(&format!("watch --rpc {} --store a.db --from {first} --until {last}", node.url));
    let amounts =
        select(&scratch.path("a.db"), "SELECT amount FROM transfers WHERE kind = 'transaction' AND NOT failed");
    let rows = select(&scratch.path("a.db"), "SELECT 1 FROM transfers WHERE kind = 'transaction'").unwrap().len();
    let moved: u128 = amounts.unwrap().iter().map(|amount| amount.parse::<u128>().unwrap()).sum();
    assert_eq!(rows, transactions, "{names:?}");
    if transactions > 0 {
        assert!(moved <= wei && scratch.json("inspect files")["wei"] == moved.to_string(), "{names:?}");
        let [stored, files] = ["a.db", "files"].map(|input| scratch.table(&format!("scan {input} --all")));
        assert!(stored.keys().eq(files.keys()), "{names:?}");
        // The files have gaps in their nonces where a delegation used one, and so some glimpses.
        for (address, verdict) in files.iter().filter(|(_, verdict)| verdict["coverage"] != "glimpse") {
            assert_eq!(&stored[address], verdict);
            assert!(verdict["risk"] != "high" || ran.stdout.contains(&format!("-{address}-high")), "{address}");
        }
    }
    parse(&ran.stdout)
}

#[test]
#[ignore = "needs ../shared"]
fn every_recorded_block_replays() {
    let expected = std::fs::read_to_string(format!("{SHARED}/formats/expected.tsv")).unwrap();
    let lines = expected.lines().map(|line| line.split('\t').collect::<Vec<_>>());
    let is_block = |line: &Vec<&str>| line[0].starts_with("jsonrpc/") && line[6].starts_with("block ");
    let blocks = lines.filter(is_block).filter(|line| !line[0].contains("envelope"));
    let blocks = blocks.map(|line| (line[0], line[1].parse::<usize>().unwrap(), line[5].parse().unwrap_or(0)));
    let (run, single): (Vec<_>, Vec<_>) = blocks.partition(|block| block.0.contains("consecutive"));
    assert_eq!((run.len(), single.len()), (11, 13));

    let names: Vec<&str> = run.iter().map(|block| block.0).collect();
    replay(&names, run.iter().map(|block| block.1).sum(), run.iter().map(|block| block.2).sum());
    for (name, transactions, wei) in single {
        let alerts = replay(&[name], transactions, wei);
        let poisoners = alerts.iter().filter(|alert| alert["category"] == "poisoning").count();
        assert!(poisoners > 0 || !name.contains("18000000"), "one of its transactions poisons in bulk");
    }
}
