use serde_json::Value;

use super::node::Node;
use super::running::{Running, parse};
use super::{knowing, line, run_to_head};
use crate::etherscan::{Etherscan, Rows, refusal};
use crate::http::serve;
use crate::support::{DAY, Pay, START, Scratch, address, csv, miner, pay, phisher};

/// The events of a run into `a.db` that ends at the node's head.
fn run_with(explorer: &Etherscan, scratch: &Scratch, node: &Node, flags: &str) -> Vec<Value> {
    parse(&explorer.ok(scratch, format!("{} --until {} {flags}", line(node, "a"), node.head()).trim()).stdout)
}

fn asked(explorer: &Etherscan) -> Vec<String> {
    explorer.queries().into_iter().map(|query| query["address"].clone()).collect()
}

/// Account 1 has sent before. Over two days it behaves as a phisher does.
fn met_in_mid_life() -> Node {
    let (node, mut scam) = (Node::new(), phisher(1));
    node.chain().nonces.insert(1, 10);
    scam.sort_by_key(|payment| payment.time);
    scam.into_iter().for_each(|payment| drop(node.mine(&[payment])));
    node
}

fn histories(events: &[Value]) -> Vec<&str> {
    events.iter().map(|event| event["history"].as_str().unwrap()).collect()
}

#[test]
fn a_long_and_benign_past_spares_an_account_the_alert_of_its_partial_history() {
    let (scratch, node) = (knowing(&[]), met_in_mid_life());
    assert_eq!(histories(&run_to_head(&scratch, &node, "alone", "")), ["partial"]);
    let explorer = Rows::of(&[miner(1, START - 730 * DAY), miner(1, START - 365 * DAY)].concat()).serve();
    for _ in 0..2 {
        assert!(run_with(&explorer, &scratch, &node, "").is_empty());
    }
    // Its payers are new accounts, whose whole histories are in the store.
    let asked = asked(&explorer);
    assert!((1..=6).contains(&asked.len()) && asked.iter().all(|it| *it == address(1)), "{asked:?}");
}

#[test]
fn a_phisher_whose_victims_came_before_the_first_block_is_judged_as_scan_judges_it_whole() {
    let (scratch, node, sweep) = (knowing(&[]), Node::new(), pay(1, 2, 0.001, START));
    let earlier: Vec<Pay> = phisher(1).into_iter().map(|it| Pay { time: it.time - 3 * DAY, ..it }).collect();
    scratch.write("whole.csv", csv(&[earlier.clone(), vec![sweep]].concat()));
    node.chain().nonces.insert(1, 2);
    node.mine(&[sweep]);
    let explorer = Rows::of(&earlier).serve();
    assert!(run_with(&explorer, &knowing(&[]), &node, "--fill-ins 0").is_empty());
    let events = run_with(&explorer, &scratch, &node, "");
    assert_eq!((histories(&events), asked(&explorer).len()), (vec!["filled"], 1));
    let whole = &scratch.json("scan whole.csv")["verdicts"][0];
    for field in ["address", "risk", "score"] {
        assert_eq!(events[0][field], whole[field]);
    }
}

#[test]
fn a_history_that_was_cut_off_raises_no_alert() {
    let paid = |at: u32| pay(1_000 + at, 1, [0.5, 1.0, 2.0, 0.73][at as usize % 4], START - 3 * DAY + 60 * at);
    for (payments, alerts) in [(900, 1), (3_500, 0)] {
        let (scratch, node) = (knowing(&[]), Node::new());
        node.chain().nonces.insert(1, 2);
        node.mine(&[pay(1, 2, 900.0, START)]);
        let explorer = Rows::of(&Vec::from_iter((3_500 - payments..3_500).map(paid))).serve();
        assert_eq!(run_with(&explorer, &scratch, &node, "--alert-on medium").len(), alerts);
    }
}

#[test]
fn the_hourly_budget_holds_across_restarts() {
    let (scratch, node, explorer) = (knowing(&[]), Node::new(), Rows::default().serve());
    for account in 10..14 {
        node.chain().nonces.insert(account, 5);
        node.mine(&[pay(account, account + 10, 1.0, START)]);
        run_with(&explorer, &scratch, &node, "--fill-ins 4");
    }
    // Senders that the model does not doubt get half of it.
    assert_eq!(asked(&explorer), [10, 11].map(address));
}

#[test]
fn an_explorer_that_refuses_or_hangs_costs_no_alert_and_no_block() {
    let (scratch, node) = (knowing(&[]), met_in_mid_life());
    let hung = serve(|_, _| {
        loop {
            std::thread::park()
        }
    });
    let mut watch = Running::start(&scratch, &format!("{} --explorer {hung}", line(&node, "a")));
    watch.reach("a.db", &node.mine(&[]));
    drop(watch);
    assert_eq!(scratch.read("out.jsonl"), "");

    let spent = Rows::default().serve_but(|_, _| Some(refusal("Max daily rate limit reached")));
    assert_eq!(histories(&run_with(&spent, &scratch, &node, "")), ["partial"]);
}
