//! What one source may say where another knows more.

use super::client::{Server, line};
use super::following::{mine_each, reach, start};
use super::{MINER, PHISHER, dump};
use crate::etherscan::{Rows, refusal};
use crate::support::{DAY, Pay, START, Scratch, address, csv, miner, pay, phisher};
use crate::watch::node::{FIRST, Node};

#[test]
fn files_alone_follow_no_chain_for_a_variable_that_is_set() {
    let (scratch, node) = (dump(), Node::new());
    node.mine(&[]);
    for (arguments, follows) in [("dump.csv", false), ("dump.csv --store chain.db", true), ("", true)] {
        let mut command = scratch.command(&line(arguments));
        command.env("ETH_RPC_URL", &node.url);
        assert_eq!(Server::run(&scratch, command).get("/v1/status")["chain"].is_object(), follows, "{arguments}");
    }
}

#[test]
fn an_account_met_in_mid_life_is_cleared_only_with_its_past() {
    let node = Node::new();
    node.chain().nonces.insert(MINER, 7);
    mine_each(&node, miner(MINER, START));
    assert_eq!(start(&Scratch::new(), &node, "").verdict(MINER)["risk"], "low");

    let past: Vec<Pay> = phisher(MINER).into_iter().map(|it| Pay { time: it.time - 30 * DAY, ..it }).collect();
    let refusing = Rows::of(&[]).serve_but(|_, _| Some(refusal("Invalid API Key")));
    for (explorer, risk) in [(&Rows::of(&past).serve(), "high"), (&refusing, "unknown")] {
        let (scratch, arguments) = (Scratch::new(), format!("--rpc {} --from {FIRST} --fill-ins 0", node.url));
        let server = Server::run(&scratch, explorer.command(&scratch, &line(&arguments)));
        reach(&server, &node);
        assert_eq!(server.verdict(MINER)["risk"], risk);
    }
}

#[test]
fn a_refused_key_is_not_sent_again_at_once() {
    let (scratch, explorer) = (Scratch::new(), Rows::of(&[]).serve_but(|_, _| Some(refusal("Invalid API Key"))));
    let server = Server::run(&scratch, explorer.command(&scratch, &line("")));
    assert_eq!(server.verdict(1)["risk"], "unknown");
    let sent = explorer.queries().len();
    (2..6).for_each(|account| assert!(server.verdict(account)["reasons"].to_string().contains("Invalid API Key")));
    assert_eq!(explorer.queries().len(), sent);
}

#[test]
fn mainnet_accuses_but_does_not_clear_an_account_on_another_chain() {
    let server = Server::start(&dump(), "dump.csv");
    let scan = server.send("POST /v1/scans?chain=8453", &[], csv(&[pay(MINER, PHISHER, 1.0, START)])).json();
    let within = |account, route| {
        server.get(&format!("/v1/accounts/{}{route}?scan={}", address(account), scan["id"].as_str().unwrap()))
    };
    assert_eq!([&within(PHISHER, "")["risk"], &within(MINER, "")["risk"]], ["high", "unknown"]);
    assert_eq!(within(MINER, "/transfers")["transfers"].as_array().unwrap().len(), 1);
    assert_eq!(server.verdict(MINER)["risk"], "low");
}

#[test]
fn a_service_in_the_files_is_not_accused_on_a_few_blocks() {
    let (scratch, node) = (Scratch::new(), Node::new());
    let customer =
        |at: u32| [pay(10_000 + at, PHISHER, 1.0, START + at * 100), pay(PHISHER, 20_000 + at, 1.0, START + at * 100)];
    scratch.write("dump.csv", csv(&(0..1_100).flat_map(customer).collect::<Vec<_>>()));
    mine_each(&node, phisher(PHISHER));
    assert_eq!(start(&Scratch::new(), &node, "").verdict(PHISHER)["risk"], "high");

    let server = start(&scratch, &node, "dump.csv");
    assert_eq!([&server.verdict(PHISHER)["risk"], &server.verdict(PHISHER)["category"]], ["low", "service"]);
    assert!(!server.get("/v1/blocklist?model=high").to_string().contains(&address(PHISHER)));
}
