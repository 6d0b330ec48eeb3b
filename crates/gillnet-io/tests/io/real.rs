//! Real exports and lists, against answers that were worked out elsewhere.

use std::fs;
use std::path::{Path, PathBuf};

use gillnet_io::{Inspection, LedgerFormat, ReadOptions, inspect, read, read_labels, read_list};
use gillnet_ledger::{Label, fits_mainnet};

use crate::properties::rewritten;

fn shared(path: &str) -> PathBuf {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared")).join(path)
}

fn found(paths: &[&str]) -> Inspection {
    let paths: Vec<_> = paths.iter().map(|path| shared(&format!("formats/{path}"))).collect();
    inspect(&paths, &ReadOptions::default()).unwrap_or_else(|error| panic!("{error}"))
}

/// Where expected.tsv is wrong.
const CORRECTIONS: [(&str, [&str; 5]); 2] = [
    // The reply is a batch of two blocks, and the listed answer is for the first alone.
    ("jsonrpc/envelope/block-18000000.json", ["226", "340", "1693066895", "1693066907", "123204285035993615225"]),
    // The listed 3 leaves out the created contract and the miner, which ethereum-etl's file of this block counts.
    ("jsonrpc/envelope/trace_block-508110.json", ["4", "5", "", "", "13856239500000000000"]),
];

#[test]
#[ignore = "needs ../shared"]
fn every_export_gives_its_expected_answer_and_converts() {
    let expected = fs::read_to_string(shared("formats/expected.tsv")).unwrap();
    assert!(expected.lines().count() > 60);
    for line in expected.lines().skip(1) {
        let cells: Vec<&str> = line.split('\t').collect();
        let (file, found) = (cells[0], found(&cells[..1]));
        let answer = CORRECTIONS.iter().find(|fixed| fixed.0 == file).map_or(&cells[1..6], |fixed| &fixed.1);
        let [first, last] = [found.first, found.last].map(|time| time.map_or(String::new(), |time| time.to_string()));
        assert_eq!(
            [found.rows.to_string(), found.accounts.to_string(), first, last, found.wei.unwrap_or_default()],
            answer,
            "{file}"
        );
        assert_eq!(found.mainnet, !["avax", "optimism", "skale"].iter().any(|chain| file.contains(chain)), "{file}");
        if found.first.is_some() {
            let ledger = read(&[shared(&format!("formats/{file}"))], &ReadOptions::default()).unwrap().ledger;
            assert!(
                [LedgerFormat::Csv, LedgerFormat::Parquet].iter().all(|&format| rewritten(&ledger, format) == ledger),
                "{file}"
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_same_transfers_from_different_sources_count_once() {
    let query = [
        "etherscan-api/v2-txlist-same-query.json",
        "blockscout/api-txlist-same-query.json",
        "routescan/txlist-same-query.json",
    ];
    let etl = [
        "ethereum-etl/stream-transactions-17173049-50.jsonl",
        "ethereum-etl/transactions-2023.csv",
        "ethereum-etl/transactions-2023.jsonl",
    ];
    let traces = ["ethereum-etl/stream-traces-508110.jsonl", "jsonrpc/envelope/trace_block-508110.json"];
    for files in [&query[..], &etl, &traces] {
        let totals = |found: Inspection| (found.rows, found.accounts, found.wei, found.transfers);
        assert_eq!(totals(found(files)), totals(found(&files[..1])), "{files:?}");
    }
    let block = ["jsonrpc/with-receipts/18000000-block.json", "jsonrpc/with-receipts/18000000-receipts.json"];
    let (joined, with_logs) = (found(&block), found(&[block[0], block[1], "jsonrpc/envelope/logs-18000000.json"]));
    assert_eq!((joined.rows, joined.accounts, joined.transfers.tokens), (94, 151, 143));
    assert_eq!(with_logs.transfers, joined.transfers);
}

#[test]
#[ignore = "needs ../shared"]
fn an_empty_reply_is_empty_and_a_refusal_is_an_error() {
    for file in
        ["etherscan-api/reply-no-transactions", "blockscout/reply-no-internal", "blockscout/reply-status2-empty"]
    {
        assert_eq!(found(&[&format!("{file}.json")]).rows, 0);
    }
    for file in ["reply-chain-not-free", "reply-free-unavailable"] {
        let error =
            inspect(&[shared(&format!("formats/etherscan-api/{file}.json"))], &ReadOptions::default()).unwrap_err();
        assert!(error.to_string().contains("Free API access"));
    }
    assert_eq!(found(&["blockscout/api-txlistinternal-status2.json"]).cut.len(), 1);
}

#[test]
#[ignore = "needs ../shared"]
fn the_data_sets_load_and_every_block_fits_mainnet() {
    for (set, rows, phishing, benign) in
        [("xblock", 174_649, 1_327, 1_341), ("txlist", 2_398_883, 4_049, 6_014), ("recent", 86_557, 0, 562)]
    {
        let ledger = read(&[shared(&format!("data/{set}"))], &ReadOptions::default()).unwrap().ledger;
        let labels = read_labels(&[shared(&format!("data/{set}/labels.csv"))], &[], &[]).unwrap().labels;
        let count = |label| labels.values().filter(|&&known| known == label).count();
        assert_eq!((ledger.len(), count(Label::Phishing), count(Label::Benign)), (rows, phishing, benign));
        let columns = ledger.columns();
        assert!(
            (0..).zip(&columns.time).all(|(row, &time)| fits_mainnet(columns.block.get(row).unwrap(), time)),
            "{set}"
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_list_gives_the_addresses_that_a_plain_search_finds() {
    let sources = fs::read_to_string(shared("labels/SOURCES.tsv")).unwrap();
    for line in sources.lines().skip(1) {
        let (file, label) =
            (line.split('\t').next().unwrap(), if line.contains("BENIGN") { Label::Benign } else { Label::Phishing });
        let text = fs::read_to_string(shared(&format!("labels/{file}"))).unwrap();
        // These two also mention addresses in other fields.
        let keyed = file.starts_with("mew") || file.starts_with("uniswap");
        let lines = text.lines().filter(|line| !keyed || line.contains("\"address\""));
        let words = lines.flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric()));
        let mut expected: Vec<gillnet_ledger::Address> = words.filter_map(|word| word.parse().ok()).collect();
        let mut listed = read_list(&shared(&format!("labels/{file}")), label).unwrap().addresses;
        listed.sort();
        expected.sort();
        expected.dedup();
        assert!(listed == expected && !listed.is_empty(), "{file}: {} against {}", listed.len(), expected.len());
    }
}

/// An account that pays for its own delegation signs it with the nonce after its transaction's.
#[test]
#[ignore = "needs ../shared"]
fn real_delegations_recover_their_authorities() {
    let path = shared("formats/jsonrpc/forks/block-24784163.json");
    let block: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    let ledger = read(&[path], &ReadOptions::default()).unwrap().ledger;
    let number = |hex: &serde_json::Value| u64::from_str_radix(&hex.as_str().unwrap()[2..], 16).unwrap();
    let transactions = block.get("result").unwrap_or(&block)["transactions"].as_array().unwrap();
    let lists = transactions.iter().filter_map(|it| Some((it, it["authorizationList"].as_array()?)));
    let listed: Vec<_> = lists.flat_map(|(transaction, list)| list.iter().map(move |it| (transaction, it))).collect();
    assert_eq!(listed.len(), ledger.approvals().len());
    let mut own = 0;
    for ((transaction, authorization), delegation) in listed.into_iter().zip(ledger.approvals()) {
        let is_own = number(&authorization["nonce"]) == number(&transaction["nonce"]) + 1;
        assert_eq!(delegation.sender == Some(delegation.owner), is_own, "{delegation:?}");
        own += usize::from(is_own);
    }
    assert!(own > 0);
}
