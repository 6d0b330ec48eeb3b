//! `fetch` of accounts, against a mock of Etherscan.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use serde_json::{Value, json};

use crate::etherscan::{KEY, Query, Rows, envelope, number, refusal};
use crate::support::{DAY, Pay, Record, START, Scratch, address, by_address, miner, pay, phisher};

fn records(scratch: &Scratch, name: &str) -> Vec<Record> {
    csv::Reader::from_path(scratch.path(name)).unwrap().deserialize().map(Result::unwrap).collect()
}

fn covered(scratch: &Scratch, name: &str, coverage: &str) -> BTreeSet<String> {
    let ends =
        |row: Record| ["from", "to"].map(|end| (row[&format!("{end}_coverage")] == coverage).then(|| row[end].clone()));
    records(scratch, name).into_iter().flat_map(ends).flatten().collect()
}

/// Account 1 is paid once by each of `count` accounts, in the block that `block` gives.
fn crowd(count: u32, block: impl Fn(u32) -> u32) -> Rows {
    Rows::of(&(0..count).map(|row| pay(10 + row, 1, 1.0, START + 13 * block(row))).collect::<Vec<Pay>>())
}

#[track_caller]
fn assert_each_once(scratch: &Scratch, count: usize) {
    let rows = records(scratch, "out.csv");
    assert_eq!((rows.len(), rows.iter().map(|row| &row["hash"]).collect::<BTreeSet<_>>().len()), (count, count));
}

#[test]
fn paging_passes_the_window_and_pages_that_end_inside_blocks() {
    // Blocks of seven rows, around one of 1,500 and one of exactly a page.
    let block = |row| match row {
        1_204..2_704 => 1_204 / 7,
        7_000..8_000 => 1_000,
        _ => row / 7,
    };
    let (scratch, explorer) = (Scratch::new(), crowd(11_400, block).serve());
    explorer.ok(&scratch, &format!("fetch {} -o out.csv", address(1)));
    assert_each_once(&scratch, 11_400);
    assert_eq!(covered(&scratch, "out.csv", "whole"), [address(1)].into());
}

#[test]
fn a_block_that_outgrows_the_window_leaves_the_account_cut_off() {
    let (scratch, explorer) = (Scratch::new(), crowd(10_105, |row| u32::from(row >= 5)).serve());
    assert!(explorer.ok(&scratch, &format!("fetch {} -o out.csv", address(1))).stderr.contains("could not give all"));
    assert_each_once(&scratch, 10_005);
    assert_eq!(covered(&scratch, "out.csv", "cut-off"), [address(1)].into());
}

#[test]
fn a_query_that_times_out_is_narrowed() {
    let timeout = || envelope("0", "Query Timeout occured. Please select a smaller result dataset", Value::Null);
    // The rows lie on both sides of 12,582,912 + 2^20, where a span is halved.
    let wide = |query: &Query| number(query, "startblock") < 13_000_000 && number(query, "endblock") > 14_000_000;
    let (scratch, explorer) =
        (Scratch::new(), crowd(300, |row| row * 6_000).serve_but(move |query, _| wide(query).then(timeout)));
    explorer.ok(&scratch, &format!("fetch {} -o out.csv", address(1)));
    assert_each_once(&scratch, 300);

    let explorer = Rows::default().serve_but(move |_, _| Some(timeout()));
    assert!(explorer.run(&scratch, &format!("fetch {} -o out.csv", address(1))).stderr.contains("timed out"));
    assert_each_once(&scratch, 300);
}

#[test]
fn shared_rows_merge_but_equal_ones_stay_and_eth_counts_once() {
    let (scratch, transfer) = (Scratch::new(), pay(1, 2, 3.0, START));
    let mut rows = Rows::of(&[transfer]);
    let token = |contract: &str| json!({"contractAddress": contract, "tokenSymbol": "ETH", "tokenDecimal": "18"});
    for trace in ["0_1", "0_2"] {
        rows.add(
            "txlistinternal",
            &transfer,
            1,
            json!({"traceId": trace, "isError": "0", "type": "call", "errCode": ""}),
        );
        rows.add("tokentx", &transfer, 1, token(&address(9)));
    }
    (0..3).for_each(|_| rows.add("tokentx", &transfer, 1, token("0xfffffffffffffffffffffffffffffffffffffffe")));
    rows.serve().ok(&scratch, &format!("fetch {} {} {} -o out.csv", address(1), address(2), address(1)));
    let kinds: Vec<String> = records(&scratch, "out.csv").iter().map(|row| row["kind"].clone()).collect();
    assert_eq!(kinds, ["transaction", "internal", "internal", "token", "token"]);
    assert_eq!(scratch.json("inspect out.csv")["wei"], "9000000000000000000");
}

#[test]
fn a_file_records_whom_it_covers_and_labels_rows_with_a_listed_end() {
    let (scratch, explorer) = (Scratch::new(), Rows::of(&[phisher(1), miner(500, START)].concat()).serve());
    scratch.write("list.txt", format!("{}\r\n{}\r\n", address(1), address(500)));
    scratch.write("labels.csv", format!("address,label\n{},phishing\n{},benign\n", address(1), address(500)));
    let checked = explorer.ok(&scratch, &format!("check {} {} --format csv", address(1), address(500))).stdout;
    for name in ["out.csv", "out.parquet"] {
        explorer.ok(&scratch, &format!("fetch --accounts list.txt --labels labels.csv -o {name}"));
        let scanned = scratch.table(&format!("scan {name} --all"));
        by_address(&checked).iter().for_each(|(account, verdict)| assert_eq!(scanned[account], *verdict));
        assert_eq!(scanned[&address(501)]["risk"], "unknown", "it has 52 transfers here, but is only glimpsed");
        assert!(!scratch.path(&format!("{name}.partial")).exists());
    }
    for row in records(&scratch, "out.csv") {
        let listed = row["from"] == address(1) || row["to"] == address(1);
        assert_eq!(row["label"], if listed { "phishing" } else { "benign" });
    }
}

/// A phisher with three neighbours, one of which pays on, and 40 strangers. Every block has all of them as senders.
fn neighbourhood() -> (Rows, impl Fn(&Query) -> Option<crate::etherscan::Reply> + Clone) {
    let near = [pay(2, 1, 1.0, START), pay(3, 1, 1.0, START + DAY), pay(1, 4, 2.0, START + 2 * DAY)];
    let far = (100..140).map(|stranger| pay(stranger, 99, 1.0, START));
    let rows = near.into_iter().chain([pay(5, 1, 0.0, START), pay(4, 6, 2.0, START + 3 * DAY)]).chain(far);
    let block = |query: &Query| {
        let (tag, hash) = (query.get("tag")?, format!("0x{:064x}", 0));
        assert!((12_579_000..12_597_300).contains(&u32::from_str_radix(&tag[2..], 16).unwrap()));
        let senders = [1].into_iter().chain(100..140).map(|from| json!({"hash": hash, "from": address(from)}));
        let block = json!({"number": tag, "hash": hash, "parentHash": hash, "timestamp": "0x1", "transactions": Value::from_iter(senders)});
        Some(("200 OK", json!({"jsonrpc": "2.0", "id": 1, "result": block}).to_string()))
    };
    (Rows::of(&rows.collect::<Vec<_>>()), block)
}

#[test]
fn neighbours_and_random_accounts_are_fetched_whole() {
    let (scratch, (rows, block)) = (Scratch::new(), neighbourhood());
    let explorer = rows.serve_but(move |query, _| block(query));
    let fetch = |flags: &str| {
        let ran = explorer.ok(&scratch, &format!("fetch {} {flags} -o out.csv", address(1)));
        (covered(&scratch, "out.csv", "whole"), ran.stderr)
    };
    assert_eq!(fetch("--neighbours").0, (1..=4).map(address).collect());
    assert!(covered(&scratch, "out.csv", "glimpse").contains(&address(6)));
    let (few, notes) = fetch("--neighbours --most-neighbours 2");
    assert!(few.len() == 3 && notes.contains("left some out"));

    scratch.write("phishers.txt", [1].into_iter().chain(100..120).map(address).collect::<Vec<_>>().join("\n"));
    let (whole, _) = fetch("--random 8 --phishing phishers.txt --labels-out labels.csv");
    let mut labels = by_address(&scratch.read("labels.csv"));
    assert_eq!((whole.len(), &whole), (9, &labels.keys().cloned().collect()));
    assert_eq!(labels.remove(&address(1)).unwrap()["label"], "phishing");
    assert!(
        labels.iter().all(|(account, row)| row["label"] == "benign" && (120..140).any(|it| address(it) == *account))
    );
    assert_ne!(fetch("--random 8 --phishing phishers.txt --seed 1").0, whole);
    assert!(fetch("--random 25 --phishing phishers.txt").1.contains("only 20 random accounts"));
}

#[test]
fn a_killed_fetch_resumes_without_asking_again() {
    let (scratch, (mut rows, block)) = (Scratch::new(), neighbourhood());
    (0..2_500).for_each(|at| {
        rows.add("txlist", &pay(3, 7, 1.0, START + 2 * DAY + 13 * at), 500 + at as usize, json!({"isError": "0"}))
    });
    let line = |name: &str| format!("fetch {} --neighbours --random 3 -o {name}", address(1));
    let plain = block.clone();
    let clean = rows.clone().serve_but(move |query, _| plain(query));
    clean.ok(&scratch, &line("clean.csv"));

    // The first kill comes in the middle of an account's pages, and the second after the random accounts are drawn.
    let stops: [fn(&Query) -> bool; 2] = [
        |query| query.get("endblock").is_some_and(|end| end.len() == 8),
        |query| query.get("address").is_some_and(|asked| (100..140).any(|it| address(it) == *asked)),
    ];
    let mut before: Vec<Query> = Vec::new();
    for stop in stops {
        let ((reached, wait), block) = (mpsc::channel(), block.clone());
        let held = Mutex::new(reached);
        let explorer = rows.clone().serve_but(move |query, _| {
            if stop(query) {
                let _ = held.lock().unwrap().send(());
                loop {
                    std::thread::park();
                }
            }
            block(query)
        });
        let mut child = explorer.command(&scratch, &line("out.csv")).stderr(Stdio::null()).spawn().unwrap();
        wait.recv_timeout(Duration::from_secs(180)).unwrap();
        assert!(explorer.run(&scratch, &line("out.csv")).stderr.contains("another fetch is using"));
        child.kill().and_then(|()| child.wait()).unwrap();
        assert!(!scratch.path("out.csv").exists());
        let first_page = |query: &&Query| {
            query["address"] == address(3) && query["endblock"].len() > 8 && query["action"] == "txlist"
        };
        before.extend(explorer.queries().into_iter().filter(|query| query.contains_key("address")));
        assert_eq!(before.iter().filter(first_page).count(), 1);
    }
    // A kill can also cut the last record short.
    let journal = std::fs::read(scratch.path("out.csv.partial")).unwrap();
    assert!(!String::from_utf8_lossy(&journal).contains(KEY));
    scratch.write("out.csv.partial", [&journal[..], &[9, 0, 0, 0, 200, 0, 0, 0, b'x']].concat());

    let explorer = rows.serve_but(move |query, _| block(query));
    assert!(explorer.ok(&scratch, &line("out.csv")).stderr.contains("resuming"));
    assert!(explorer.queries().len() == 9 && explorer.queries().iter().all(stops[1]));
    assert_eq!(scratch.read("out.csv"), scratch.read("clean.csv"));
    assert!(!scratch.path("out.csv.partial").exists());
}

#[test]
fn a_failed_fetch_keeps_the_old_file_and_a_strangers_file() {
    let scratch = Scratch::new();
    scratch.write("out.csv", "old");
    let line = format!("fetch {} -o out.csv", address(1));
    let quota = |_: &Query, earlier| (earlier == 2).then(|| refusal("Max daily rate limit reached"));
    let explorer = Rows::of(&phisher(1)).serve_but(quota);
    let ran = explorer.run(&scratch, &line);
    assert!(ran.status == 2 && ran.stderr.contains("resumes from out.csv.partial") && scratch.read("out.csv") == "old");
    explorer.ok(&scratch, &line);
    assert_eq!((explorer.queries().len(), records(&scratch, "out.csv").len()), (4, 32));

    scratch.write("out.csv.partial", "notes of mine");
    assert!(explorer.run(&scratch, &line).stderr.contains("not its own"));
    assert_eq!(scratch.read("out.csv.partial"), "notes of mine");
}

#[test]
fn bad_requests_are_refused_before_any_call() {
    let (scratch, explorer) = (Scratch::new(), Rows::default().serve());
    scratch.write("list.csv", address(1));
    for (line, said) in [
        ("fetch -o out.csv", "required"),
        ("fetch --accounts list.csv", "--output"),
        ("fetch --accounts list.csv -o list.csv", "would replace"),
        ("fetch --accounts list.csv --labels-out out.csv -o out.csv", "two outputs"),
        ("fetch 0x123 -o out.csv", "0x123"),
        ("fetch --blocks 5:4 -o out.csv", "after its last"),
        ("fetch --blocks 1,5M:2M -o out.csv", "write it as"),
        ("fetch --blocks 1:2 -o out.csv", "ETH_RPC_URL"),
        ("fetch --blocks 1:2 --rpc ws://127.0.0.1:1/A-SECRET-KEY -o out.csv", "http://"),
    ] {
        let ran = explorer.run(&scratch, line);
        assert!(ran.status == 2 && ran.stderr.contains(said), "{line}: {}", ran.stderr);
    }
    assert_eq!((explorer.queries().len(), std::fs::read_dir(scratch.path("")).unwrap().count()), (0, 1));
}
