//! `POST /v1/screen`.

use serde_json::json;

use super::client::{Server, each};
use super::{MINER, PHISHER, STRANGER, dump};
use crate::support::{DAY, START, Scratch, address, csv, miner};

pub(super) const REAL: &str = "0x7a3c91d04be85f26c0d7e1b49a58f3620c4e9b17";
pub(super) const FAKE: &str = "0x7a3c9e55d1f2a07b83c64d9e0f1a2b35d84e9b17";

#[test]
fn a_batch_is_answered_in_order_with_its_gravest_risk() {
    let server = Server::start(&dump(), "dump.csv");
    let screen = |accounts: &[u32]| {
        server.screen(json!({"addresses": accounts.iter().map(|&account| address(account)).collect::<Vec<_>>()}))
    };
    let answer = screen(&[MINER, STRANGER, PHISHER, MINER]).json();
    assert_eq!(each(&answer["verdicts"], "risk"), ["low", "unknown", "high", "low"]);
    assert_eq!((&answer["risk"], &answer["verdicts"][2]), (&json!("high"), &server.verdict(PHISHER)));
    assert_eq!(screen(&[MINER, STRANGER]).json()["risk"], "unknown");
    assert_eq!(screen(&[MINER; 1_000]).json()["risk"], "low");
    assert!(screen(&[MINER; 1_001]).problem(413).contains("1000"));

    let one = address(MINER);
    let malformed = [
        (json!({"addresses": []}), "no address"),
        (json!({"addresses": [one, "0x12"]}), "0x12"),
        (json!({"from": one}), "`to`"),
        (json!({"addresses": [one], "to": one}), "`to`"),
        (json!({"file": "dump.csv"}), "`file`"),
        (json!([one]), "object"),
    ];
    for (question, word) in malformed {
        let message = server.screen(question).problem(400);
        assert!(message.contains(word), "{message}");
    }
    server.send("POST /v1/screen", &[], "{\"addresses\": [").problem(400);
}

#[test]
fn a_payment_to_a_lookalike_that_was_never_seen_is_high() {
    let scratch = Scratch::new();
    let paid = format!(",,{},{},{REAL},{}\n", START + 40 * DAY, address(MINER), 10u64.pow(18));
    scratch.write("export.csv", csv(&miner(MINER, START)) + &paid);
    let server = Server::start(&scratch, "export.csv");
    let payment = |from, to: &str| server.screen(json!({"from": address(from), "to": to})).json();

    let warned = payment(MINER, FAKE);
    assert_eq!(warned["risk"], "high");
    assert_eq!(warned["imitation"], json!({"lookalike": FAKE, "imitated": REAL, "victim": address(MINER)}));
    assert_eq!(each(&warned["verdicts"], "address"), [&address(MINER), FAKE]);
    let genuine = payment(MINER, REAL);
    assert_eq!((&genuine["imitation"], &genuine["reasons"]), (&json!(null), &json!([])));

    // Two low accounts do not clear a payment whose sender is only glimpsed.
    server.decide(&address(MINER + 1), "dismissed", "");
    let blind = payment(MINER + 1, &address(MINER));
    assert_eq!((each(&blind["verdicts"], "risk"), &blind["risk"]), (vec!["low", "low"], &json!("unknown")));
    assert!(blind["reasons"][0].as_str().unwrap().contains("cannot be ruled out"));

    server.decide(FAKE, "dismissed", "");
    let trusted = payment(MINER, FAKE);
    assert_eq!([&trusted["risk"], &trusted["imitation"]], [&json!("low"), &json!(null)]);
}
