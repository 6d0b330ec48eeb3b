use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

use super::node::{FIRST, Node};
use super::running::Running;
use super::{knowing, line, run_to_head};
use crate::http::serve;
use crate::support::{DAY, Pay, START, address, csv, miner, pay, phisher};

/// An explorer that knows these payments, each in the block of its time, and the addresses that it was asked about.
fn explorer(mut earlier: Vec<Pay>) -> (String, Arc<Mutex<Vec<String>>>) {
    earlier.sort_by_key(|payment| payment.time);
    let asked = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&asked);
    let url = serve(move |target, _| {
        let field = |name| target.split(['?', '&']).find_map(|pair| pair.strip_prefix(name)).unwrap();
        assert_eq!((field("action="), field("endblock=").parse()), ("txlist", Ok(FIRST - 1)));
        log.lock().unwrap().push(field("address=").to_owned());
        let row = |(at, payment): (usize, &Pay)| {
            json!({"blockNumber": (FIRST - 1 - u64::from(START - payment.time) / 13).to_string(), "isError": "0",
                "timeStamp": payment.time.to_string(), "hash": format!("0x{:064x}", at + 1), "contractAddress": "",
                "from": address(payment.from), "to": address(payment.to), "value": format!("{:.0}000000000", payment.eth * 1e9)})
        };
        let rows = earlier.iter().enumerate().rev().map(row);
        let rows: Vec<Value> =
            rows.filter(|row| [&row["from"], &row["to"]].contains(&&field("address=").into())).collect();
        let (status, message) = if rows.is_empty() { ("0", "No transactions found") } else { ("1", "OK") };
        ("200 OK", json!({"status": status, "message": message, "result": rows}).to_string())
    });
    (url, asked)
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
    let (url, asked) = explorer([miner(1, START - 730 * DAY), miner(1, START - 365 * DAY)].concat());
    for _ in 0..2 {
        assert!(run_to_head(&scratch, &node, "a", &format!("--explorer {url} --rate 100")).is_empty());
    }
    // Its payers are new accounts, whose whole histories are in the store.
    let asked = asked.lock().unwrap();
    assert!((1..=6).contains(&asked.len()) && asked.iter().all(|it| *it == address(1)), "{asked:?}");
}

#[test]
fn a_phisher_whose_victims_came_before_the_first_block_is_judged_as_scan_judges_it_whole() {
    let (scratch, node, sweep) = (knowing(&[]), Node::new(), pay(1, 2, 0.001, START));
    let earlier: Vec<Pay> = phisher(1).into_iter().map(|it| Pay { time: it.time - 3 * DAY, ..it }).collect();
    scratch.write("whole.csv", csv(&[earlier.clone(), vec![sweep]].concat()));
    node.chain().nonces.insert(1, 2);
    node.mine(&[sweep]);
    let (url, asked) = explorer(earlier);
    assert!(run_to_head(&scratch, &node, "off", &format!("--explorer {url} --fill-ins 0")).is_empty());
    let events = run_to_head(&scratch, &node, "a", &format!("--explorer {url}"));
    assert_eq!((histories(&events), asked.lock().unwrap().len()), (vec!["filled"], 1));
    let whole = &scratch.json("scan whole.csv")["verdicts"][0];
    for field in ["address", "risk", "score"] {
        assert_eq!(events[0][field], whole[field]);
    }
}

#[test]
fn the_hourly_budget_holds_across_restarts() {
    let (scratch, node, (url, asked)) = (knowing(&[]), Node::new(), explorer(Vec::new()));
    for account in 10..14 {
        node.chain().nonces.insert(account, 5);
        node.mine(&[pay(account, 2, 1.0, START)]);
        run_to_head(&scratch, &node, "a", &format!("--explorer {url} --fill-ins 4"));
    }
    assert_eq!(asked.lock().unwrap()[..2], [10, 11].map(address));
    assert!(asked.lock().unwrap()[2..].iter().all(|it| *it == address(2)));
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

    let refusal = json!({"status": "0", "message": "NOTOK", "result": "Max daily rate limit reached"}).to_string();
    let spent = serve(move |_, _| ("200 OK", refusal.clone()));
    assert_eq!(histories(&run_to_head(&scratch, &node, "a", &format!("--explorer {spent}"))), ["partial"]);
}
