//! A followed chain, alone and beside files.

use serde_json::{Value, json};

use super::client::{Server, each, line};
use super::{MINER, PHISHER, STRANGER, dump};
use crate::etherscan::{Rows, refusal};
use crate::support::{DAY, Pay, START, Scratch, address, csv, miner, pay, phisher, wait_for};
use crate::watch::node::{FIRST, Fault, KEY, Node};

pub(super) fn start(scratch: &Scratch, node: &Node, arguments: &str) -> Server {
    let server = Server::start(scratch, &format!("--rpc {} --from {FIRST} --poll 10ms {arguments}", node.url));
    reach(&server, node);
    server
}

pub(super) fn reach(server: &Server, node: &Node) {
    wait_for("the node's head", || (server.get("/v1/status")["chain"]["block"] == node.head()).then_some(()));
}

pub(super) fn mine_each(node: &Node, mut payments: Vec<Pay>) {
    payments.sort_by_key(|payment| payment.time);
    payments.chunks(1).for_each(|payment| drop(node.mine(payment)));
}

#[test]
fn alerts_come_by_cursor_and_by_stream_and_a_reorganisation_takes_them_back() {
    let (scratch, node) = (Scratch::new(), Node::new());
    scratch.write("known.txt", [1, 2, 3].map(address).join("\n"));
    node.mine(&[pay(10, 1, 1.0, START)]);
    let mut server = start(&scratch, &node, "--known known.txt");
    let mut live = server.begin("GET /v1/alerts/stream", "");
    assert_eq!(live.after("id: "), "1");

    node.mine(&[pay(10, 2, 1.0, START)]);
    let kept = node.chain().blocks.len();
    node.mine(&[pay(11, 3, 1.0, START)]);
    let next =
        |stream: &mut super::client::Connection| -> Value { serde_json::from_str(&stream.after("data: ")).unwrap() };
    let streamed = [next(&mut live), next(&mut live)];
    assert_eq!(streamed.each_ref().map(|alert| alert["address"].clone()), [address(2), address(3)]);
    let (first, rest) = (server.get("/v1/alerts?limit=1"), server.get("/v1/alerts?cursor=1"));
    assert_eq!((each(&first["alerts"], "address"), &first["next"]), (vec![&*address(1)], &json!(1)));
    assert_eq!([&first["more"], &rest["more"], &rest["alerts"]], [&json!(true), &json!(false), &json!(streamed)]);
    reach(&server, &node);
    assert_eq!(server.verdict(11)["category"], "victim");
    assert_eq!(server.get("/v1/queue?category=victim")["total"], 2);

    let mut chain = node.chain();
    chain.blocks.truncate(kept);
    (0..3).for_each(|_| drop(chain.mine(&[])));
    drop(chain);
    let retraction = next(&mut live);
    assert_eq!([&retraction["type"], &retraction["retracts"]], [&json!("retraction"), &streamed[1]["id"]]);
    reach(&server, &node);
    assert!(server.verdict(11)["category"].is_null());
    assert_eq!(server.get("/v1/queue?category=victim")["total"], 1);

    server.terminate();
    assert_eq!(server.end(), 0);
    let server = start(&scratch, &node, "--known known.txt");
    let mut resumed = server.begin("GET /v1/alerts/stream?cursor=0", "Last-Event-ID: 2\r\n");
    assert_eq!([next(&mut resumed), next(&mut resumed)], [streamed[1].clone(), retraction]);
}

#[test]
fn neither_source_hides_the_others_accusation() {
    let (scratch, node) = (dump(), Node::new());
    node.mine(&[]);
    let server = start(&scratch, &node, "dump.csv");
    // These two are now cached.
    assert_eq!([&server.verdict(PHISHER)["risk"], &server.verdict(MINER)["risk"]], ["high", "low"]);

    // On the chain, the two have swapped their ways.
    mine_each(&node, [phisher(MINER), miner(PHISHER, START + 30 * DAY)].concat());
    reach(&server, &node);
    for (account, clearing) in [(PHISHER, "the followed blocks"), (MINER, "the served files")] {
        let verdict = server.verdict(account);
        assert_eq!(verdict["risk"], "high");
        assert!(verdict["reasons"].to_string().contains(&format!("from {clearing} alone, its risk would be low")));
    }
    let queue = server.get("/v1/queue?risk=high");
    assert!([PHISHER, MINER].iter().all(|&account| each(&queue["accounts"], "address").contains(&&*address(account))));
    assert_eq!(server.verdict(STRANGER)["risk"], "unknown");

    server.decide(&address(MINER), "dismissed", "");
    node.mine(&[pay(STRANGER, MINER, 1.0, START)]);
    reach(&server, &node);
    assert_eq!(server.verdict(MINER)["risk"], "low");
}

#[test]
fn a_transfer_that_both_sources_hold_is_given_once() {
    let (scratch, node) = (Scratch::new(), Node::new());
    let payments: Vec<_> = (0..6).map(|at| pay(2, 1, 1.0, START + at / 2 * DAY)).collect();
    scratch.write("export.csv", csv(&payments[..4]));
    payments[2..].chunks(2).for_each(|block| drop(node.mine(block)));
    let server = start(&scratch, &node, "export.csv");
    let transfers = server.get(&format!("/v1/accounts/{}/transfers", address(1)));
    let times = transfers["transfers"].as_array().unwrap().iter().map(|transfer| transfer["time"].as_u64().unwrap());
    assert!(times.eq(payments.iter().rev().map(|payment| u64::from(payment.time))));
    let neighbours = server.get(&format!("/v1/accounts/{}/neighbours", address(1)));
    assert_eq!(neighbours["neighbours"][0]["received"]["wei"], "6000000000000000000");
}

#[test]
fn health_fails_while_the_follower_is_behind_or_has_no_node() {
    let (scratch, node) = (Scratch::new(), Node::new());
    node.mine(&[]);
    let server = start(&scratch, &node, "");
    let health =
        |status| wait_for("health", || Some(server.call("GET /healthz")).filter(|reply| reply.status == status));
    for fault in [Fault::NullReceipts, Fault::Down] {
        health(200);
        node.chain().fault = Some(fault);
        (0..6).for_each(|_| drop(node.mine(&[pay(1, 2, 1.0, START)])));
        let problem = health(503).problem(503);
        assert!(fault == Fault::Down || problem.contains("6 blocks behind"), "{problem}");
        assert!(!problem.contains(KEY) && server.call("GET /metrics").text.contains("gillnet_healthy 0"));
        assert_eq!(server.verdict(STRANGER)["risk"], "unknown");
        node.chain().fault = None;
    }
}

#[test]
fn an_alert_on_a_filled_history_stands_in_the_verdict_and_the_lists_until_it_is_retracted() {
    let (scratch, node) = (Scratch::new(), Node::new());
    let earlier: Vec<Pay> = phisher(1).into_iter().map(|it| Pay { time: it.time - 3 * DAY, ..it }).collect();
    node.mine(&[]);
    node.chain().nonces.insert(1, 2);
    node.mine(&[pay(1, 2, 0.001, START)]);
    // Only the follower's one call is answered, so no lookup can supply the verdict.
    let explorer =
        Rows::of(&earlier).serve_but(|query, _| (query["action"] != "txlist").then(|| refusal("Invalid API Key")));
    let arguments = format!("--rpc {} --from {FIRST} --poll 10ms", node.url);
    let server = Server::run(&scratch, explorer.command(&scratch, &line(&arguments)));
    let alert = wait_for("the alert", || server.get("/v1/alerts")["alerts"].get(0).cloned());
    assert_eq!([&alert["history"], &alert["risk"]], ["filled", "high"]);
    let check = |server: &Server| {
        assert_eq!([&server.verdict(1)["risk"], &server.verdict(1)["score"]], [&alert["risk"], &alert["score"]]);
        assert_eq!(each(&server.get("/v1/queue")["accounts"], "address"), [address(1)]);
        assert_eq!(server.get("/v1/blocklist?model=high")["addresses"], json!([address(1)]));
    };
    check(&server);
    drop(server);
    let server = start(&scratch, &node, "");
    check(&server);

    let mut chain = node.chain();
    chain.blocks.truncate(1);
    (0..2).for_each(|_| drop(chain.mine(&[])));
    drop(chain);
    reach(&server, &node);
    assert_eq!([&server.verdict(1)["risk"], &server.get("/v1/queue")["total"]], [&json!("unknown"), &json!(0)]);
}
