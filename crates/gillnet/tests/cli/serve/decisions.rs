//! Decisions: what they change, how they last, and what they export.

use serde_json::json;

use super::client::{Server, each, line};
use super::{MINER, PHISHER, STRANGER, VICTIM, dump};
use crate::support::{Scratch, address, by_address};

const FILE: &str = "gillnet-decisions.sqlite";

#[test]
fn decisions_override_the_model_survive_a_kill_and_are_undone_step_by_step() {
    let scratch = dump();
    let server = Server::start(&scratch, "dump.csv");
    let (by_model, victims) = (server.verdict(PHISHER), server.get("/v1/queue?category=victim")["total"].clone());
    assert_eq!([&by_model["risk"], &server.verdict(VICTIM)["category"]], ["high", "victim"]);
    assert!(victims == 30 && !scratch.path(FILE).exists());

    server.decide(&address(PHISHER), "confirmed", "first");
    assert_eq!(server.get("/v1/blocklist")["addresses"], json!([address(PHISHER)]));
    for _sent_twice in 0..2 {
        server.decide(&address(PHISHER), "dismissed", "a crowdsale");
    }
    server.decide(&address(STRANGER), "confirmed", "");
    let check = |server: &Server| {
        let verdict = server.verdict(PHISHER);
        assert_eq!([&verdict["risk"], &verdict["basis"]], ["low", "analyst"]);
        assert!(server.verdict(VICTIM)["category"].is_null());
        assert_eq!(server.get("/v1/queue?category=victim")["total"], 0);
        assert_eq!(server.get("/v1/blocklist?model=medium")["addresses"], json!([address(STRANGER)]));
        assert_eq!(server.get("/v1/queue")["total"], 0);
        assert_eq!(each(&server.get("/v1/queue?state=dismissed")["accounts"], "address"), [address(PHISHER)]);
    };
    check(&server);
    drop(server);
    let server = Server::start(&scratch, "dump.csv");
    check(&server);

    let path = format!("/v1/decisions/{}", address(PHISHER));
    assert_eq!(server.call(&format!("DELETE {path}")).status, 204);
    assert_eq!(server.verdict(PHISHER), by_model);
    for note in [json!("a crowdsale"), json!("first"), json!(null)] {
        assert_eq!(server.call(&format!("POST {path}/undo")).json()["restored"]["note"], note);
    }
    server.call(&format!("POST {path}/undo")).problem(404);
    server.call(&format!("GET {path}")).problem(404);
    assert_eq!((server.verdict(PHISHER), &server.get("/v1/queue?category=victim")["total"]), (by_model, &victims));
    assert_eq!(each(&server.get("/v1/decisions")["decisions"], "address"), [address(STRANGER)]);
}

#[test]
fn exported_labels_train_the_same_model_as_the_labels_that_were_decided() {
    let scratch = Scratch::simulated();
    let server = Server::start(&scratch, "chain/transactions.csv");
    let (scanned, mut chosen) = (scratch.table("scan chain/transactions.csv --all"), String::from("address,label\n"));
    let hostile = ["=HYPERLINK(\"x\")", &format!("seen with\n{},phishing", address(STRANGER)), "a;+1", "\"", "# no"];
    for (risk, decision, label) in [("high", "confirmed", "phishing"), ("low", "dismissed", "benign")] {
        let accounts = scanned.iter().filter(|(_, verdict)| verdict["risk"] == risk).take(12);
        for ((account, _), note) in accounts.zip(hostile.iter().cycle()) {
            server.decide(account, decision, note);
            chosen += &format!("{account},{label}\n");
        }
    }
    let exported = server.call("GET /v1/labels").text;
    assert_eq!(exported.lines().count(), chosen.lines().count());
    assert!(by_address(&exported).values().any(|row| row["note"] == "'=HYPERLINK(\"x\")"));
    let model = |name: &str, labels: &str| {
        scratch.write(&format!("{name}.csv"), labels);
        scratch
            .ok(&format!("train chain/transactions.csv --labels {name}.csv --method fishing-implicit -o {name}.model"));
        std::fs::read(scratch.path(&format!("{name}.model"))).unwrap()
    };
    assert!(model("exported", &exported) == model("chosen", &chosen));
}

#[test]
fn a_file_of_version_1_is_read_and_added_to() {
    let scratch = dump();
    scratch.write(FILE, include_bytes!("../../decisions/v1.sqlite"));
    let server = Server::start(&scratch, "dump.csv");
    assert_eq!(
        [PHISHER, MINER, STRANGER].map(|account| server.verdict(account)["risk"].clone()),
        ["low", "high", "unknown"]
    );
    assert_eq!(server.get(&format!("/v1/decisions/{}", address(MINER)))["note"], "réseau 网络");
    let undone = server.call(&format!("POST /v1/decisions/{}/undo", address(PHISHER))).json();
    assert_eq!(undone["restored"]["decision"], "confirmed");
}

#[test]
fn a_file_that_is_not_ours_or_is_newer_is_refused_and_left_alone() {
    let scratch = dump();
    scratch.write("newer.sqlite", include_bytes!("../../decisions/v1.sqlite"));
    for (name, sql) in [("newer.sqlite", "PRAGMA user_version = 2"), ("other.sqlite", "CREATE TABLE mine (x)")] {
        rusqlite::Connection::open(scratch.path(name)).unwrap().execute_batch(sql).unwrap();
    }
    for (name, cause) in [("newer.sqlite", "newer"), ("other.sqlite", "not one of"), ("dump.csv", "not a database")] {
        let before = std::fs::read(scratch.path(name)).unwrap();
        let error = scratch.fails(&line(&format!("dump.csv --decisions {name}")));
        assert!(error.contains(name) && error.contains(cause), "{error}");
        assert!(std::fs::read(scratch.path(name)).unwrap() == before);
    }
}

#[test]
fn a_decision_that_cannot_be_saved_changes_nothing() {
    let scratch = dump();
    std::fs::create_dir(scratch.path("gone")).unwrap();
    let server = Server::start(&scratch, "dump.csv --decisions gone/decisions.sqlite");
    std::fs::remove_dir(scratch.path("gone")).unwrap();
    let put = |body: serde_json::Value| {
        server.send(&format!("PUT /v1/decisions/{}", address(PHISHER)), &[], body.to_string())
    };
    assert!(put(json!({"decision": "dismissed"})).problem(500).contains("not saved"));
    assert!(put(json!({"decision": "dismissed", "note": "n".repeat(2_001)})).problem(400).contains("2000"));
    put(json!({"decision": "maybe"})).problem(400);
    assert_eq!(server.verdict(PHISHER)["risk"], "high");
}
