//! Verdicts, transfers, neighbours and the queue, against what `scan` and the input itself say.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::client::{Server, each};
use super::{MINER, PHISHER, STRANGER, dump};
use crate::support::{DAY, START, Scratch, address, csv, pay, phisher};

#[test]
fn an_exports_owner_gets_exactly_the_verdict_of_a_scan() {
    let scratch = Scratch::new();
    scratch.write("export.csv", csv(&phisher(PHISHER)));
    let (server, scanned) = (Server::start(&scratch, "export.csv"), scratch.json("scan export.csv"));
    assert_eq!(scanned["verdicts"][0]["risk"], "high");
    // The second comes from the cache.
    for spelling in [address(PHISHER), address(PHISHER).to_uppercase().replace('X', "x")] {
        assert_eq!(server.get(&format!("/v1/accounts/{spelling}")), scanned["verdicts"][0]);
    }
    let stranger = server.verdict(STRANGER);
    assert_eq!([&stranger["risk"], &stranger["score"]], [&json!("unknown"), &Value::Null]);
}

#[test]
fn every_verdict_and_the_queue_of_a_dump_agree_with_a_scan() {
    let scratch = Scratch::simulated();
    let server = Server::start(&scratch, "chain/transactions.csv");
    let scanned = scratch.json("scan chain/transactions.csv --all");
    let (all, tally) = (&scanned["verdicts"], &scanned["tally"]);
    let served = server.screen(json!({"addresses": each(all, "address")})).json();
    for (served, scanned) in served["verdicts"].as_array().unwrap().iter().zip(all.as_array().unwrap()) {
        // An account that is asked about has evidence whatever its risk, and may be told what to fetch.
        for field in ["address", "score", "risk", "category", "basis", "findings", "false_positive_rate"] {
            assert_eq!(served[field], scanned[field]);
        }
        if ["high", "medium"].contains(&scanned["risk"].as_str().unwrap()) {
            assert_eq!([&served["reasons"], &served["evidence"]], [&scanned["reasons"], &scanned["evidence"]]);
        }
    }

    let [high, medium] = ["high", "medium"].map(|risk| tally[risk].as_u64().unwrap() as usize);
    assert!(high > 3 && medium > 3);
    let queue = server.get("/v1/queue?limit=1000");
    assert_eq!(each(&queue["accounts"], "address"), each(all, "address")[..high + medium]);
    assert_eq!(queue["accounts"][0]["reason"], all[0]["reasons"][0]);
    let page = server.get("/v1/queue?risk=medium&offset=1&limit=2");
    assert_eq!(each(&page["accounts"], "address"), each(all, "address")[high + 1..high + 3]);
    assert_eq!(page["total"], medium);
    assert_eq!(server.get("/v1/queue?category=victim")["total"], tally["victims"]);
    assert_eq!(server.get("/v1/queue?risk=low")["total"], tally["low"]);
    let first = each(all, "address")[0];
    assert_eq!(each(&server.get(&format!("/v1/queue?prefix={}", &first[..12]))["accounts"], "address"), [first]);
}

#[test]
fn pages_of_transfers_lose_and_repeat_nothing_where_they_end_inside_a_second() {
    let scratch = Scratch::new();
    let transfers: Vec<_> = (0..50).map(|row| pay(10 + row % 7, 1, 1.0, START + row / 9 * DAY)).collect();
    scratch.write("export.csv", csv(&transfers));
    let server = Server::start(&scratch, "export.csv");
    for limit in [1, 4, 9, 50] {
        let (mut seen, mut cursor) = (Vec::new(), Some(String::new()));
        while let Some(query) = cursor {
            let page = server.get(&format!("/v1/accounts/{}/transfers?limit={limit}{query}", address(1)));
            seen.extend(page["transfers"].as_array().unwrap().iter().cloned());
            cursor = page["next"].as_str().map(|next| format!("&cursor={next}"));
        }
        assert!(seen.is_sorted_by_key(|transfer| -transfer["time"].as_i64().unwrap()));
        let seen = Value::from(seen);
        let mut hashes = each(&seen, "hash");
        hashes.sort_unstable();
        assert_eq!(hashes, (1..=50).map(|row| format!("0x{row:064x}")).collect::<Vec<_>>());
    }
}

#[test]
fn neighbours_have_their_totals_and_risks() {
    let server = Server::start(&dump(), "dump.csv");
    let neighbours = |account, query| server.get(&format!("/v1/accounts/{}/neighbours{query}", address(account)));
    let payers = neighbours(PHISHER, "?direction=in");
    let paid = payers["neighbours"].as_array().unwrap().iter().map(|payer| {
        (payer["address"].as_str().unwrap().to_owned(), payer["received"]["wei"].as_str().unwrap().parse().unwrap())
    });
    let payments = phisher(PHISHER).into_iter().filter(|payment| payment.to == PHISHER);
    let expected = payments.map(|payment| (address(payment.from), (payment.eth * 1e9).round() as u128 * 1_000_000_000));
    assert_eq!(paid.collect::<BTreeMap<String, u128>>(), expected.collect());
    let largest = neighbours(PHISHER, "?limit=1");
    assert_eq!(
        (each(&largest["neighbours"], "address"), &largest["total"]),
        (vec![&*address(PHISHER + 1)], &json!(31))
    );
    assert_eq!(largest["neighbours"][0]["sent"]["transfers"], 2);
    assert_eq!(each(&neighbours(PHISHER + 1, "")["neighbours"], "risk"), ["high"]);
    assert_eq!(neighbours(STRANGER, "")["total"], 0);
}

#[test]
fn the_blocklist_holds_the_models_accounts_only_on_request() {
    let scratch = dump();
    scratch.write("known.txt", address(STRANGER));
    let server = Server::start(&scratch, "dump.csv --known known.txt");
    assert_eq!(server.get("/v1/blocklist")["addresses"], json!([address(STRANGER)]));
    let text = server.call("GET /v1/blocklist?model=high&format=text").text;
    assert_eq!(text, format!("{}\n{}\n", address(STRANGER), address(PHISHER)));
    assert!(server.call("GET /v1/blocklist?format=tagpack").text.contains(&address(STRANGER)));
}

#[test]
fn every_error_is_json_with_its_status() {
    let (server, account) = (Server::start(&dump(), "dump.csv"), format!("/v1/accounts/{}", address(MINER)));
    let cases = [
        ("GET /v1/accounts/0x12".into(), 400, "2 hex digits"),
        ("GET /v1/accounts/%ff".into(), 400, "UTF-8"),
        (format!("GET {account}/transfers?limit=1001"), 400, "limit"),
        (format!("GET {account}/transfers?cursor=x"), 400, "cursor"),
        (format!("GET {account}?scan=gone"), 404, "upload the file again"),
        ("GET /v1/queue?risk=grave".into(), 400, "risk"),
        ("GET /v1/queue?prefix=xyz".into(), 400, "prefix"),
        ("GET /v1/alerts?cursor=7".into(), 404, "cursor"),
        ("GET /v1/nothing".into(), 404, "openapi.json"),
        (format!("DELETE {account}"), 405, "method"),
    ];
    for (call, status, word) in cases {
        let message = server.call(&call).problem(status);
        assert!(message.contains(word), "{call}: {message}");
    }
}

#[test]
fn health_metrics_and_the_document_describe_the_server() {
    let server = Server::start(&dump(), "dump.csv");
    assert_eq!(server.get("/healthz")["healthy"], true);
    assert_eq!(server.get("/v1/alerts"), json!({"alerts": [], "next": 0, "more": false}));
    let verdict = server.verdict(PHISHER);
    server.call("GET /a-path-of-the-clients");
    let metrics = server.call("GET /metrics").text;
    assert!(metrics.contains("gillnet_http_requests_total{route=\"/v1/accounts/{address}\",status=\"200\"} 1\n"));
    assert!(metrics.contains("gillnet_verdicts_total{risk=\"high\"} 1\n") && !metrics.contains("a-path"));
    let described = &server.get("/openapi.json")["components"]["schemas"]["Verdict"]["properties"];
    assert!(described.as_object().unwrap().keys().eq(verdict.as_object().unwrap().keys()));
}
