//! Poisoning and counterfeit tokens, from a file or an explorer to the verdict.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::etherscan::Rows;
use crate::support::{DAY, START, Scratch, address, by_address, csv, miner, pay};

const REAL: &str = "0x3fa51c07d2b9e64480c1f5a7de92b36c40d8e71b";
const FAKE: &str = "0x3fae90b4417cc2d85f6a03be1d7794a28c35e71b";
const COUNTERFEIT: &str = "0x9c27b1e04d58fa3366d0c98e2b71f5a4c0e3d816";

/// A miner's export, in which it sells to `REAL`.
fn export() -> String {
    csv(&miner(1, START)).replace(&address(3), REAL)
}

fn token_export(symbol: &str, to: &str) -> String {
    let row = format!("{},{},{to},5000000000,{COUNTERFEIT},{symbol},6", START + 400 * DAY, address(1));
    format!("timeStamp,from,to,value,contractAddress,tokenSymbol,tokenDecimal\n{row}\n")
}

#[test]
fn dust_from_a_lookalike_is_reported_and_leaves_the_victims_score_alone() {
    let (scratch, victim) = (Scratch::new(), address(1));
    let dusted = |sender: &str| {
        let mut rows = export();
        (0..20).for_each(|at| writeln!(rows, ",,{},{sender},{victim},{}", START + 200 * DAY + at * 60, 2e15).unwrap());
        scratch.write("export.csv", rows);
        scratch.table("scan export.csv")
    };
    let (by_stranger, by_lookalike) = (dusted(&address(77)), dusted(FAKE));
    scratch.write("export.csv", export());
    let clean = scratch.table("scan export.csv");
    assert_ne!(by_stranger[&victim]["score"], clean[&victim]["score"]);
    for column in ["score", "risk", "category"] {
        assert_eq!(by_lookalike[&victim][column], clean[&victim][column]);
    }
    assert_eq!([&by_lookalike[FAKE]["risk"], &by_lookalike[FAKE]["category"]], ["high", "poisoning"]);
    assert_eq!(by_lookalike[FAKE]["reasons"].matches("it imitates").count(), 1);
    assert!([REAL, &victim].iter().all(|named| by_lookalike[FAKE]["reasons"].contains(named)));
    assert!(by_lookalike[&victim]["reasons"].contains(FAKE));
    assert_eq!(by_lookalike[REAL]["risk"], "unknown");
}

#[test]
fn a_victim_that_pays_the_lookalike_is_told_first() {
    let (scratch, victim, late) = (Scratch::new(), address(1), START + 400 * DAY);
    scratch.write(
        "export.csv",
        format!("{},,{late},{FAKE},{victim},0\n,,{},{victim},{FAKE},{}\n", export(), late + DAY, 7e18),
    );
    let verdicts = scratch.table("scan export.csv");
    assert_eq!(verdicts[&victim]["category"], "victim");
    assert!(verdicts[&victim]["reasons"].starts_with(&format!("it PAID 7 ETH to {FAKE}")));
    assert!(verdicts[FAKE]["reasons"].starts_with(&format!("{victim} PAID IT 7 ETH")));
}

#[test]
fn a_service_is_not_accused_for_resembling_somebodys_counterparty() {
    let scratch = Scratch::new();
    let customers =
        (1_000..2_000).flat_map(|at| [pay(at, 5, 1.0, START + at), pay(5, at + 1_000, 1.0, START + DAY + at)]);
    let transfers: Vec<_> = customers.chain([pay(1, 3, 2.0, START), pay(5, 1, 0.0005, START + 9 * DAY)]).collect();
    scratch.write("dump.csv", csv(&transfers).replace(&address(3), REAL).replace(&address(5), FAKE));
    let verdict = &scratch.table("scan dump.csv --all")[FAKE];
    assert_eq!([&verdict["risk"], &verdict["category"]], ["low", "service"]);
    assert!(verdict["reasons"].contains(REAL));
}

#[test]
fn a_counterfeit_transfer_makes_no_payee_and_no_victim() {
    let scratch = Scratch::new();
    scratch.write("export.csv", export());
    scratch.write("tokens.csv", token_export("USDТ", &address(50)));
    scratch.write("known.txt", address(50));
    let verdicts = scratch.table("scan export.csv tokens.csv");
    assert_eq!(verdicts[COUNTERFEIT]["category"], "counterfeit-token");
    assert!(!verdicts.contains_key(&address(50)));
    assert_eq!(scratch.table("scan export.csv tokens.csv --known known.txt")[&address(1)]["category"], "");
}

#[test]
fn the_checks_that_lack_their_input_are_named() {
    let scratch = Scratch::new();
    scratch.write("export.csv", export());
    scratch.write("tokens.csv", token_export("COIN", REAL));
    let not_checked = |files: &str| scratch.json(&format!("scan {files}"))["verdicts"][0]["not_checked"].to_string();
    for check in ["poisoning by tokens", "batch poisoning", "counterfeit tokens"] {
        assert!(not_checked("export.csv").contains(&format!("{check} (no token transfers)")));
    }
    assert!(not_checked("tokens.csv").contains("poisoning by ETH"));
    let both = not_checked("export.csv tokens.csv");
    assert!(
        !both.contains("poisoning by") && !both.contains("counterfeit") && both.contains("batch poisoning"),
        "{both}"
    );
}

#[test]
fn a_token_list_is_read_whole_or_as_its_array_and_a_bad_one_is_refused() {
    let scratch = Scratch::new();
    scratch.write("tokens.csv", token_export("СOMP", REAL));
    assert!(!scratch.table("scan tokens.csv").contains_key(COUNTERFEIT));
    let real = json!({"chainId": 1, "address": address(9), "symbol": "COMP", "decimals": 18});
    let foreign = json!({"chainId": 101, "address": "So11111111111111111111111111111111111111112", "symbol": "SOL"});
    for list in [json!({"name": "Mine", "tokens": [real, foreign]}).to_string(), format!("\u{feff}[{real}]\r\n")] {
        scratch.write("list.json", list);
        assert_eq!(scratch.table("scan tokens.csv --tokens list.json")[COUNTERFEIT]["category"], "counterfeit-token");
    }
    let with = |field: &str, value: Value| {
        let mut token = real.clone();
        token[field] = value;
        json!([real, token]).to_string()
    };
    for (list, cause) in [
        (with("address", "0x12".into()), "list.json, row 2, column \"address\""),
        (with("decimals", "many".into()), "list.json, row 2, column \"decimals\""),
        (with("symbol", Value::Null), "list.json, row 2: the token has no symbol"),
        ("{}".into(), "it lists no token"),
        (address(9), "it is not valid JSON"),
    ] {
        scratch.write("list.json", list);
        let message = scratch.fails("scan tokens.csv --tokens list.json");
        assert!(message.contains(cause), "{message}");
    }
}

/// `address(1)` has paid `REAL`, and then another account many times. `address(10)` is a miner.
fn payers_history() -> Rows {
    let mut transfers = vec![pay(1, 3, 2.0, START)];
    transfers.extend((1..2_500).map(|at| pay(1, 4, 0.5, START + at * 60)).chain(miner(10, START)));
    let mut rows = Rows::of(&transfers);
    rows.0.iter_mut().filter(|(_, row)| row["to"] == address(3)).for_each(|(_, row)| row["to"] = REAL.into());
    rows
}

#[test]
fn a_recipient_is_checked_against_the_payers_history() {
    let (explorer, scratch, me) = (payers_history().serve(), Scratch::new(), address(1));
    let ask = |to: &str| explorer.run(&scratch, &format!("check --from {me} --to {to} --format csv --fail-on medium"));
    let (warned, cleared) = (ask(FAKE), ask(&address(10)));
    assert_eq!([warned.status, cleared.status], [1, 0]);
    assert!(cleared.stderr.contains("is no lookalike") && !warned.stderr.contains("is no lookalike"));
    let warned = by_address(&warned.stdout);
    assert_eq!((warned.len(), &*warned[FAKE]["risk"], &*warned[FAKE]["category"]), (1, "high", "poisoning"));
    assert!(warned[FAKE]["reasons"].contains(REAL));
    assert_eq!(by_address(&ask(REAL).stdout)[REAL]["category"], "");

    for flags in [format!("--from {REAL}"), format!("--to {REAL}"), format!("{REAL} --from {REAL} --to {FAKE}")] {
        assert_eq!(explorer.run(&scratch, &format!("check {flags}")).status, 2);
    }
}

#[test]
fn no_recipient_is_cleared_on_a_part_of_the_payers_history() {
    let (explorer, miner) = (payers_history().serve(), address(10));
    for payer in [format!("{} --most-rows 1000", address(1)), address(2)] {
        let ran = explorer.ok(&Scratch::new(), &format!("check --from {payer} --to {miner} --format csv"));
        assert_eq!(by_address(&ran.stdout)[&miner]["risk"], "unknown");
        assert!(!ran.stderr.contains("is no lookalike") && ran.stdout.contains("lookalikes of the payer's"));
    }
}
