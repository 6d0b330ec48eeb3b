//! Scans of uploaded exports.

use std::io::Read;

use serde_json::json;

use super::client::{Server, each};
use super::{MINER, PHISHER, dump};
use crate::support::{DAY, START, Scratch, address, csv, miner, pay, phisher};

#[test]
fn an_upload_is_scanned_as_a_file_is_and_changes_no_served_verdict() {
    let (scratch, export) = (Scratch::new(), csv(&phisher(PHISHER)));
    scratch.write("export.csv", &export);
    let (server, scanned) = (Server::start(&scratch, ""), scratch.json("scan export.csv"));
    let reply = server.send("POST /v1/scans?name=export.csv", &[], zstd::encode_all(export.as_bytes(), 1).unwrap());
    let scan = reply.json();
    assert_eq!((reply.status, &scan["tally"], &scan["verdicts"][0]), (201, &scanned["tally"], &scanned["verdicts"][0]));
    assert_eq!(each(&scan["verdicts"], "address"), each(&scanned["verdicts"], "address"));
    assert_eq!(server.get(reply.headers["location"].to_str().unwrap()), scan);

    let within = format!("/v1/accounts/{}?scan={}", address(PHISHER), scan["id"].as_str().unwrap());
    assert_eq!([&server.get(&within)["risk"], &server.verdict(PHISHER)["risk"]], ["high", "unknown"]);
    server.decide(&address(PHISHER), "dismissed", "");
    assert_eq!(server.get(&within)["risk"], "low");
}

#[test]
fn a_payee_that_the_export_cannot_judge_gets_the_servers_verdict() {
    let (server, owner) = (Server::start(&dump(), "dump.csv"), MINER + 500);
    let first = server.send("POST /v1/scans", &[], csv(&miner(owner, START))).json();
    let more = csv(&[pay(owner, PHISHER, 9.0, START + 500 * DAY)]).replace(&format!("0x{:064x}", 1), "");
    let both = server.send(&format!("POST /v1/scans?onto={}", first["id"].as_str().unwrap()), &[], more).json();
    assert_eq!(both["transfers"], first["transfers"].as_u64().unwrap() + 1);
    let payee = both["verdicts"].as_array().unwrap().iter().find(|verdict| verdict["address"] == address(PHISHER));
    assert_eq!(payee.unwrap()["risk"], "high");
}

#[test]
fn a_name_is_a_label_and_bad_files_get_their_cause() {
    let scratch = dump();
    let server = Server::start(&scratch, "");
    let upload = |query: &str, body: &[u8]| server.send(&format!("POST /v1/scans?{query}"), &[], body);
    assert!(upload("name=dump.csv", b"").problem(422).contains("empty"));
    assert!(upload("", b"dump.csv").problem(422).starts_with("upload"));
    let labelled = upload("name=..%2Fnew.csv", csv(&miner(MINER, START)).as_bytes()).json();
    assert_eq!(labelled["files"], json!(["../new.csv"]));
    assert!(!scratch.path("../new.csv").exists());

    let bad_row = csv(&phisher(PHISHER)).replace(&address(PHISHER + 105), "0x12");
    assert!(upload("", bad_row.as_bytes()).problem(422).contains("row 7"));
    assert_eq!(upload("skip_bad_rows=true", bad_row.as_bytes()).json()["transfers"], 31);
    upload("unit=pounds", b"").problem(400);
    server.send("POST /v1/scans", &[("Content-Type", "multipart/form-data; boundary=x")], "--x").problem(415);
    server.send("POST /v1/scans", &[("Content-Encoding", "gzip")], "x").problem(415);
}

#[test]
fn a_bomb_is_refused_and_old_scans_are_forgotten() {
    let (server, export) = (Server::start(&Scratch::new(), ""), csv(&miner(MINER, START)));
    let upload = |query: &str, body: &[u8]| server.send(&format!("POST /v1/scans?{query}"), &[], body);
    let id = |query: &str| upload(query, export.as_bytes()).json()["id"].as_str().unwrap().to_owned();
    let ids: Vec<String> = (0..9).map(|_| id("")).collect();
    server.call(&format!("GET /v1/scans/{}", ids[0])).problem(404);
    server.get(&format!("/v1/scans/{}", ids[1]));

    // As the eighth file of a scan it may unpack to 16 MiB, which the reader's own limit would allow.
    let seventh = (0..6).fold(ids[8].clone(), |onto, _| id(&format!("onto={onto}")));
    let bomb = zstd::encode_all(export.as_bytes().chain(std::io::repeat(b'\n').take(20 << 20)), 1).unwrap();
    assert!(upload(&format!("onto={seventh}"), &bomb).problem(413).contains("16 MiB"));
}
