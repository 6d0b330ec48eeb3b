//! Unknown accounts, looked up in a mock explorer.

use std::sync::{Arc, RwLock};

use serde_json::json;

use super::client::{Server, each, line};
use super::screening::{FAKE, REAL};
use super::{MINER, PHISHER, STRANGER, dump};
use crate::etherscan::{Etherscan, KEY, Rows, refusal};
use crate::support::{DAY, START, Scratch, address, miner, pay, phisher, wait_for};

const FAR_PHISHER: u32 = 5_000;

fn start(scratch: &Scratch, explorer: &Etherscan) -> Server {
    Server::run(scratch, explorer.command(scratch, &line("dump.csv")))
}

#[test]
fn an_unknown_account_is_looked_up_once_and_judged_as_check_judges_it() {
    let (scratch, explorer) = (dump(), Rows::of(&phisher(FAR_PHISHER)).serve());
    let server = start(&scratch, &explorer);
    assert_eq!([&server.verdict(PHISHER)["risk"], &server.verdict(MINER)["risk"]], ["high", "low"]);
    assert!(explorer.queries().is_empty());

    let (verdict, calls) = (server.verdict(FAR_PHISHER), explorer.queries().len());
    assert_eq!(server.screen(json!({"addresses": [address(FAR_PHISHER)]})).json()["verdicts"][0], verdict);
    assert_eq!(server.get(&format!("/v1/accounts/{}/neighbours", address(FAR_PHISHER)))["total"], 31);
    assert_eq!(explorer.queries().len(), calls);
    let checked = explorer.ok(&scratch, &format!("check {} --format json", address(FAR_PHISHER))).stdout;
    assert_eq!(verdict, serde_json::from_str::<serde_json::Value>(&checked).unwrap()["verdicts"][0]);
    assert_eq!([&verdict["risk"], &server.verdict(STRANGER)["risk"]], ["high", "unknown"]);

    server.decide(&address(FAR_PHISHER), "dismissed", "");
    assert_eq!(server.verdict(FAR_PHISHER)["risk"], "low");
    server.call(&format!("POST /v1/decisions/{}/undo", address(FAR_PHISHER))).json();
    assert_eq!(server.verdict(FAR_PHISHER), verdict);
}

#[test]
fn a_lookup_that_fails_half_way_is_unknown_and_says_why() {
    let explorer = Rows::of(&miner(STRANGER, START))
        .serve_but(|query, _| (query["action"] == "tokentx").then(|| refusal(&format!("Invalid API Key {KEY}"))));
    let scratch = dump();
    let server = start(&scratch, &explorer);
    let verdict = server.verdict(STRANGER);
    assert_eq!(verdict["risk"], "unknown");
    assert!(verdict["reasons"].to_string().contains("could not be looked up: the explorer refused: Invalid API Key"));
    assert!(verdict["not_checked"].as_array().unwrap().contains(&json!("the explorer")));
    assert!(!format!("{verdict}{}", server.log()).contains(KEY));
}

#[test]
fn lookups_past_their_number_get_429_and_hold_up_nothing_else() {
    let gate = Arc::new(RwLock::new(()));
    let (closed, seen_by_mock) = (gate.write().unwrap(), Arc::clone(&gate));
    let explorer = Rows::default().serve_but(move |_, _| seen_by_mock.read().map(|_| None).unwrap());
    let server = start(&dump(), &explorer);
    let ask = |account| server.begin(&format!("GET /v1/accounts/{}", address(account)), "");
    let waiting: Vec<_> = (0..8).flat_map(|at| [ask(7_000 + at), ask(7_000 + at)]).collect();
    let asked = || explorer.queries().into_iter().filter(|query| query["action"] == "txlist").count();
    wait_for("eight lookups", || (asked() >= 8).then_some(()));

    assert!(server.call(&format!("GET /v1/accounts/{}", address(STRANGER))).problem(429).contains("explorer lookups"));
    let batch = server.screen(json!({"addresses": [address(STRANGER), address(PHISHER)]})).json();
    assert_eq!(each(&batch["verdicts"], "risk"), ["unknown", "high"]);
    assert!(batch["verdicts"][0]["not_checked"].as_array().unwrap().contains(&json!("the explorer")));
    drop(closed);
    waiting.into_iter().for_each(|mut connection| assert_eq!(connection.status(), 200));
    assert_eq!(asked(), 8);
}

#[test]
fn a_payment_is_checked_against_what_its_sender_did_since_the_last_lookup() {
    let before = Rows::of(&miner(STRANGER, START));
    let (mut after, has_paid) = (before.clone(), Arc::new(RwLock::new(false)));
    after.add("txlist", &pay(STRANGER, 1, 1.0, START + 400 * DAY), 999, json!({"isError": "0", "to": REAL}));
    let seen_by_mock = Arc::clone(&has_paid);
    let explorer = before.serve_but(move |query, _| seen_by_mock.read().unwrap().then(|| after.page(query)));
    let server = start(&dump(), &explorer);
    let imitated =
        || server.screen(json!({"from": address(STRANGER), "to": FAKE})).json()["imitation"]["imitated"].take();
    assert!(imitated().is_null());
    *has_paid.write().unwrap() = true;
    wait_for("a new lookup", || (imitated() == REAL).then_some(()));
}
