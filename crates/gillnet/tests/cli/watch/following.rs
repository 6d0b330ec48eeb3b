use std::process::Stdio;

use super::node::{FIRST, Fault, KEY, Node};
use super::running::{Running, assert_same_store, parse, select};
use super::{knowing, line, outline, run_to_head};
use crate::support::{HOUR, Pay, START, address, pay, phisher, wait_for};

/// A phisher, 1, among strangers who pay each other, and now and then the known account 900.
fn busy_node() -> Node {
    let (node, mut scam) = (Node::new(), phisher(1));
    scam.sort_by_key(|payment| payment.time);
    for (&payment, turn) in scam.iter().zip(0..) {
        let others =
            (0..3).map(|at| pay(300 + turn + at, if turn % 9 == 4 { 900 } else { 400 + at }, 0.3, payment.time));
        node.mine(&std::iter::once(payment).chain(others).collect::<Vec<Pay>>());
    }
    node
}

#[test]
fn an_account_gets_one_alert_when_a_block_first_shows_it_at_the_risk() {
    let (scratch, node) = (knowing(&[2, 3]), Node::new());
    node.mine(&[pay(10, 11, 1.0, START)]);
    let hash = node.mine(&[pay(10, 2, 1.0, START)]);
    node.mine(&[pay(11, 2, 1.0, START)]);
    let events = run_to_head(&scratch, &node, "a", "--known known.txt");
    assert_eq!(outline(&events), [("alert", 2, 1)]);
    let alert = &events[0];
    assert_eq!(alert["id"], format!("{}-{}-{}-high", FIRST + 1, &hash[2..18], address(2)));
    assert_eq!([&alert["block_hash"], &alert["risk"], &alert["basis"]], [&hash, "high", "list"]);
    assert_eq!((&alert["history"], &alert["time"]), (&"partial".into(), &(START + 12).into()));
    assert!(alert["reasons"][0].is_string());

    // A restart repeats nothing, and a new list applies to the blocks that are stored.
    assert!(run_to_head(&scratch, &node, "a", "--known known.txt").is_empty());
    scratch.write("more.txt", address(10));
    let events = run_to_head(&scratch, &node, "a", "--known known.txt --known more.txt");
    assert_eq!((outline(&events), &events[0]["history"]), (vec![("alert", 10, 2)], &"new".into()));
}

#[test]
fn an_account_that_rises_from_medium_to_high_gets_an_alert_for_each() {
    let (scratch, node) = (knowing(&[]), Node::new());
    node.mine(&[pay(8, 9, 1.0, START)]);
    (0..6).for_each(|at| drop(node.mine(&[pay(10 + at, 1, f64::from(at + 1), START + (48 + 2 * at) * HOUR)])));
    node.mine(&[pay(1, 2, 21.0, START + 60 * HOUR)]);
    let events = run_to_head(&scratch, &node, "a", "--alert-on medium");
    assert_eq!(outline(&events), [("alert", 1, 3), ("alert", 1, 7)]);
    assert_eq!([&events[0]["risk"], &events[1]["risk"]], ["medium", "high"]);
    assert_eq!(run_to_head(&scratch, &node, "b", ""), events[1..]);
    assert!(run_to_head(&scratch, &node, "b", "--alert-on medium").is_empty());
}

#[test]
fn a_new_store_starts_at_the_head_less_its_confirmations() {
    let (scratch, node) = (knowing(&[]), Node::new());
    let hashes = [0; 6].map(|_| node.mine(&[]));
    let mut watch = Running::start(&scratch, &format!("watch --rpc {} --store a.db --confirmations 2", node.url));
    watch.reach("a.db", &hashes[3]);
    node.mine(&[]);
    watch.reach("a.db", &hashes[4]);
    assert_eq!(watch.stop("-INT"), 0);
    assert_eq!(select(&scratch.path("a.db"), "SELECT hash FROM blocks").unwrap(), hashes[3..5]);
    assert!(!scratch.path("a.db-wal").exists());
}

#[test]
fn a_store_scans_as_the_fetched_range_does() {
    let (scratch, node) = (knowing(&[900]), busy_node());
    run_to_head(&scratch, &node, "a", "");
    scratch.ok(&format!("fetch --blocks {FIRST}:latest --rpc {} -o range.csv", node.url));
    let [stored, fetched] =
        ["a.db", "range.csv"].map(|it| scratch.table(&format!("scan {it} --all --known known.txt")));
    assert_eq!((&stored, stored[&address(1)]["risk"].as_str()), (&fetched, "high"));
    assert_eq!(scratch.json("inspect a.db")["rows"], 4 * 32);
}

#[test]
fn restarts_change_neither_the_alerts_nor_what_expires() {
    let (scratch, node) = (knowing(&[900]), busy_node());
    let flags = "--known known.txt --alert-on medium --retain 30h";
    let (clean, mut pieces) = (run_to_head(&scratch, &node, "clean", flags), Vec::new());
    for last in (FIRST..node.head()).step_by(3).chain([node.head()]) {
        pieces.extend(parse(&scratch.ok(&format!("{} --until {last} {flags}", line(&node, "a"))).stdout));
    }
    assert_eq!(pieces, clean);
    assert!(outline(&clean).iter().any(|event| event.1 == 1));
    assert_same_store(&scratch, "a.db", "clean.db");
    let span = select(&scratch.path("a.db"), "SELECT max(time) - min(time) FROM blocks").unwrap();
    assert!((26 * HOUR..=38 * HOUR).contains(&span[0].parse().unwrap()), "{span:?}");
}

#[test]
fn retention_bounds_the_file_and_an_account_that_stays_gets_no_second_alert() {
    let (scratch, node) = (knowing(&[2, 3]), Node::new());
    node.mine(&[pay(10, 3, 1.0, START)]);
    let mut sizes = Vec::new();
    for round in 0..3 {
        for block in 0..20 {
            let strangers = (0..50).map(|at| pay(1_000 + 50 * (20 * round + block) + at, 2, 1.0, START));
            node.mine(&strangers.collect::<Vec<_>>());
        }
        // The store remembers its limit.
        let limit = if round == 0 { "--retain-rows 400" } else { "" };
        let events = run_to_head(&scratch, &node, "a", &format!("--known known.txt {limit}"));
        assert_eq!(events.len(), if round == 0 { 2 } else { 0 });
        let kept = scratch.json("inspect a.db")["rows"].as_u64().unwrap();
        assert!((400..=550).contains(&kept), "{kept}");
        sizes.push(scratch.path("a.db").metadata().unwrap().len());
    }
    assert!(sizes[2] <= sizes[0] + 2 * 16_384, "{sizes:?}");
    assert_eq!(select(&scratch.path("a.db"), "SELECT address FROM alerts").unwrap(), [address(2)]);
    assert_eq!(select(&scratch.path("a.db"), "SELECT count(*) FROM events").unwrap(), ["0"]);
}

#[test]
fn it_outlasts_a_node_in_trouble_and_never_names_it() {
    let (scratch, node) = (knowing(&[2]), Node::new());
    node.chain().fault = Some(Fault::Gone);
    assert!(scratch.fails(&line(&node, "a")).contains("HTTP 404"));
    node.chain().fault = Some(Fault::Down);
    let mut watch = Running::start(&scratch, &format!("{} --known known.txt", line(&node, "a")));
    let faults = [Fault::Down, Fault::NullReceipts, Fault::Behind(2), Fault::Gone];
    for (fault, stored) in faults.into_iter().zip(0..) {
        node.chain().fault = Some(fault);
        let hash = node.mine(&[pay(10, 2, 1.0, START)]);
        watch.until("a warning", |scratch| scratch.read("log.txt").matches("warning: still trying").count() > stored);
        assert_eq!(select(&scratch.path("a.db"), "SELECT 1 FROM transfers").unwrap().len(), stored);
        node.chain().fault = None;
        watch.reach("a.db", &hash);
    }
    // A call that hangs does not hold up a stop.
    let calls = {
        let mut chain = node.chain();
        chain.fault = Some(Fault::Hung);
        chain.calls
    };
    wait_for("a call", || (node.chain().calls > calls).then_some(()));
    assert_eq!((watch.stop("-TERM"), node.chain().calls), (0, calls + 1));

    node.chain().fault = None;
    assert_eq!(parse(&scratch.read("out.jsonl")), run_to_head(&scratch, &node, "clean", "--known known.txt"));
    assert_same_store(&scratch, "a.db", "clean.db");
    let store = std::fs::read(scratch.path("a.db")).unwrap();
    assert!(!(scratch.read("log.txt") + &String::from_utf8_lossy(&store)).contains(KEY));
}

#[test]
fn a_closed_pipe_ends_it_quietly_and_the_next_run_prints_what_was_missed() {
    let (scratch, node) = (knowing(&[2]), Node::new());
    node.mine(&[pay(10, 2, 1.0, START)]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = scratch.command(&format!("{} --known known.txt --quiet", line(&node, "a")));
    let ran = command.stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((ran.status.code(), ran.stderr.len()), (Some(0), 0));
    assert_eq!(outline(&run_to_head(&scratch, &node, "a", "--known known.txt")), [("alert", 2, 0)]);
}
