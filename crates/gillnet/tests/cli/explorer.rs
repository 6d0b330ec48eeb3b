//! `check` against a local server that pages, limits and fails as Etherscan does.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::support::{Pay, Ran, SHARED, START, Scratch, address, by_address, csv, pay, phisher};

const KEY: &str = "A-SECRET-KEY";
/// The mainnet block at `START`.
const START_BLOCK: u32 = 12_584_000;

/// Serves on loopback until the tests end. `reply` gets the query and the number of earlier calls.
fn serve(reply: impl Fn(&HashMap<&str, &str>, usize) -> String + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/api", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for (calls, mut stream) in listener.incoming().map(Result::unwrap).enumerate() {
            let head: Vec<String> =
                BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
            let query =
                head[0].split([' ', '?']).nth(2).unwrap().split('&').filter_map(|pair| pair.split_once('=')).collect();
            let body = reply(&query, calls);
            write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{body}", body.len())
                .unwrap();
        }
    });
    url
}

fn refusal(result: &str) -> String {
    json!({"status": "0", "message": "NOTOK", "result": result}).to_string()
}

/// One page of `transfers`, which are in time order.
fn page(transfers: &[Pay], query: &HashMap<&str, &str>) -> String {
    let number = |name: &str| query[name].parse::<usize>().unwrap();
    assert!(number("page") * number("offset") <= 10_000 && query["sort"] == "desc" && query["apikey"] == KEY);
    let block = |transfer: &Pay| (START_BLOCK + (transfer.time - START) / 13) as usize;
    let inside = transfers.iter().enumerate().rev().filter(|(_, transfer)| {
        query["action"] == "txlist" && (number("startblock")..=number("endblock")).contains(&block(transfer))
    });
    let size = number("offset").min(1_000);
    let row = |(row, transfer): (usize, &Pay)| {
        json!({"blockNumber": block(transfer).to_string(), "timeStamp": transfer.time.to_string(), "hash": format!("0x{:064x}", row + 1),
            "from": address(transfer.from), "to": address(transfer.to), "value": format!("{:.0}000000000", transfer.eth * 1e9), "isError": "0", "contractAddress": ""})
    };
    let rows: Vec<Value> = inside.skip((number("page") - 1) * size).take(size).map(row).collect();
    let (status, message) = if rows.is_empty() { ("0", "No transactions found") } else { ("1", "OK") };
    json!({"status": status, "message": message, "result": rows}).to_string()
}

fn check(url: &str, account: &str, format: &str) -> Ran {
    let scratch = Scratch::new();
    scratch
        .command(&format!("check {account} --explorer {url} --format {format}"))
        .env("ETHERSCAN_API_KEY", KEY)
        .output()
        .unwrap()
        .into()
}

#[test]
fn a_check_equals_a_scan_of_the_same_rows_after_a_rate_limit() {
    let mut transfers = phisher(1);
    transfers.sort_by_key(|transfer| transfer.time);
    let scratch = Scratch::new();
    scratch.write("export.csv", csv(&transfers));
    let url = serve(move |query, calls| {
        if calls == 0 { refusal("Max calls per sec rate limit reached (3/sec)") } else { page(&transfers, query) }
    });
    let (checked, scanned) = (by_address(&check(&url, &address(1), "csv").stdout), scratch.table("scan export.csv"));
    for column in ["score", "risk", "reasons", "evidence"] {
        assert_eq!(checked[&address(1)][column], scanned[&address(1)][column]);
    }
}

#[test]
fn paging_loses_and_repeats_nothing_where_pages_end_inside_blocks() {
    // Blocks of seven rows, around one block of 1,500.
    let time = |row: u32| START + 13 * if (1_200..2_700).contains(&row) { 1_200 / 7 } else { row / 7 };
    let transfers: Vec<Pay> = (0..3_400).map(|row| pay(10 + row, 1, 1.0, time(row))).collect();
    let scratch = Scratch::new();
    scratch.write("known.txt", address(1));
    let url = serve(move |query, _| page(&transfers, query));
    let ran = check(&url, &format!("{} --known {}", address(1), scratch.path("known.txt").display()), "json");
    let verdict = &serde_json::from_str::<Value>(&ran.stdout).unwrap()["verdicts"][0];
    assert_eq!((&verdict["evidence"]["victim_count"], &verdict["coverage"]), (&3_400.into(), &"whole".into()));
    assert_eq!(verdict["evidence"]["victim_wei"], "3400000000000000000000");
}

#[test]
fn an_error_gives_no_verdict_and_shows_no_key() {
    let url = serve(|query, calls| {
        if calls == 0 { page(&[pay(2, 1, 1.0, START)], query) } else { refusal(&format!("Invalid API Key {KEY}")) }
    });
    let ran = check(&url, &address(1), "csv");
    assert_eq!((ran.status, &*ran.stdout), (2, ""));
    assert!(
        ran.stderr.contains("Invalid API Key") && !ran.stderr.contains(KEY) && !ran.stderr.contains("127.0.0.1"),
        "{}",
        ran.stderr
    );
}

#[test]
fn an_account_without_history_is_unknown() {
    let url = serve(|query, _| page(&[], query));
    assert_eq!(by_address(&check(&url, &address(1), "csv").stdout)[&address(1)]["risk"], "unknown");
}

#[test]
#[ignore = "needs ../shared"]
fn recorded_replies_are_read() {
    let recorded = |name: &str| std::fs::read_to_string(format!("{SHARED}/formats/{name}.json")).unwrap();
    let url = serve(move |query, _| {
        let mut reply: Value =
            serde_json::from_str(&recorded(&format!("etherscan-api/v2-{}", query["action"]))).unwrap();
        reply["result"].as_array_mut().unwrap().reverse();
        reply.to_string()
    });
    let owner = "0xb8553d9ee35dd23bb96fbd679e651b929821969b";
    let scanned = Scratch::new().table("scan @/formats/etherscan-api/v2-txlist.json");
    assert_eq!(
        by_address(&check(&url, owner, "csv").stdout)[owner]["score"].parse::<f32>(),
        Ok(scanned[owner]["score"].parse().unwrap())
    );
    let url = serve(move |_, _| recorded("etherscan-api/reply-chain-not-free"));
    assert!(check(&url, owner, "csv").stderr.contains("not supported for this chain"));
}
