//! The attacks in `simulate` and `demo`.

use crate::support::{Scratch, by_address};

#[test]
fn a_simulated_folder_has_the_size_asked_for_and_every_attack() {
    let scratch = Scratch::simulated();
    assert_eq!(scratch.json("inspect chain/transactions.csv")["rows"], 5_000);
    let verdicts = scratch.table("scan chain --all");
    for (address, actor) in by_address(&scratch.read("chain/attack-labels.csv")) {
        let verdict = &verdicts[&address];
        let by_rule = verdict["basis"] == "rule" || verdict["category"] == "victim";
        assert_eq!(if by_rule { &verdict["category"] } else { "" }, actor["category"], "{actor:?}: {verdict:?}");
    }
}

#[test]
fn the_demo_reports_every_attack() {
    let scratch = Scratch::new();
    scratch.ok("demo");
    let page = scratch.read("gillnet-demo.html");
    for sign in
        ["poisoning", "pass for USDC", "gave nothing back", "proceeds were split", "3 receipts in a row", "EIP-7702)"]
    {
        assert!(page.contains(sign), "{sign}");
    }
}

#[test]
fn nobody_is_a_victim_for_dealing_with_an_allowed_account() {
    let scratch = Scratch::simulated();
    let actors = by_address(&scratch.read("chain/attack-labels.csv"));
    let attackers = actors.iter().filter(|(_, actor)| ["drainer", "poisoning"].contains(&actor["category"].as_str()));
    scratch.write("allow.txt", attackers.map(|(address, _)| format!("{address}\n")).collect::<String>());
    for sign in ["took its holding", "it PAID"] {
        let says = |flags: &str| scratch.ok(&format!("scan chain --format csv{flags}")).stdout.contains(sign);
        assert_eq!([says(""), says(" --allow allow.txt")], [true, false], "{sign}");
    }
}
