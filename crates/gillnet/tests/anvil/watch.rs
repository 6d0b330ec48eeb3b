//! `watch` against a real node: real reorganisations, kills and restarts.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gillnet_chain::Node;
use gillnet_detect::Model;
use gillnet_detect::scan::Options;
use gillnet_watch::{Follower, Settings};
use rand::RngExt;
use serde_json::{Value, json};

use crate::http::serve;
use crate::node::{Anvil, MAINNET, wait_for};
use crate::running::{Running, assert_same_store, parse, select};
use crate::support::{Scratch, address};
use crate::traffic::{Traffic, head};

const FIRST: u64 = MAINNET.number + 1;

fn line(anvil: &Anvil, store: &str) -> String {
    format!("watch --rpc {} --store {store} --from {FIRST} --poll 20ms --known known.txt --alert-on medium", anvil.url)
}

#[test]
fn the_running_judge_gives_every_verdict_that_a_scan_of_the_fetched_range_gives() {
    let (anvil, scratch) = (Anvil::start(MAINNET), Scratch::new());
    let mut traffic = Traffic::new(&anvil, &scratch);
    let known = scratch.read("known.txt").lines().map(|line| line.parse().unwrap()).collect();
    let options = Options { known, all: true, ..Options::default() };
    let settings = Settings { from: Some(FIRST), poll: Duration::from_millis(20), ..Settings::default() };
    let (node, store) = (Node::new(&anvil.url).unwrap(), scratch.path("a.db"));
    let follower = Follower::open(node, &store, Model::built_in(), options, settings, Arc::default()).unwrap();
    let (judge, handle) = (follower.judge(), follower.handle());
    let following = std::thread::spawn(|| follower.run(|_| {}));
    let level = || wait_for("the follower", || (handle.status().block == Some(anvil.head())).then_some(()));
    for block in 1..=70 {
        traffic.mine(&anvil);
        if block >= 40 && block % 10 == 5 {
            level();
            traffic.reorganise(&anvil, block / 20);
        }
    }
    level();
    handle.stop();
    following.join().unwrap().unwrap();

    scratch.ok(&format!("fetch --blocks {FIRST}:latest --rpc {} -o range.parquet", anvil.url));
    let scan = |input| scratch.json(&format!("scan {input} --all --known known.txt"))["verdicts"].take();
    let (verdicts, _) = judge.read().unwrap().list(&<_>::default()).unwrap();
    // Through text, as a score is a 32-bit number.
    let live: Vec<Value> = serde_json::from_str(&serde_json::to_string(&verdicts).unwrap()).unwrap();
    let fetched = scan("range.parquet");
    live.iter().zip(fetched.as_array().unwrap()).for_each(|(live, fetched)| assert_eq!(live, fetched));
    assert_eq!((json!(live), scan("a.db")), (fetched.clone(), fetched));

    let high = |basis: &str| live.iter().filter(|it| it["risk"] == "high" && it["basis"] == basis).count();
    assert!(["model", "list", "rule"].into_iter().all(|basis| high(basis) > 0));
    let alerted = select(&store, "SELECT address FROM alerts").unwrap();
    assert!(alerted.contains(&address(1)));
    assert!(
        live.iter().filter(|it| it["risk"] == "high").all(|it| alerted.iter().any(|address| it["address"] == *address))
    );
}

#[test]
fn fifty_kills_reorganisations_and_node_restarts_end_in_the_store_of_a_clean_run() {
    let (mut anvil, scratch, posted) = (Anvil::start(MAINNET), Scratch::new(), Arc::new(Mutex::new(Vec::new())));
    let (mut traffic, received) = (Traffic::new(&anvil, &scratch), Arc::clone(&posted));
    let webhook = serve(move |_, body| {
        // A kill can cut a request short.
        received.lock().unwrap().extend(serde_json::from_str::<Value>(body));
        ("200 OK", String::new())
    });
    let command = format!("{} --webhook {webhook}", line(&anvil, "a.db"));
    let count = |query| select(&scratch.path("a.db"), query).map_or(0, |rows| rows.len() as u64);
    let mut at_work = 0;
    for kill in 1..=50 {
        (0..4).for_each(|_| drop(traffic.mine(&anvil)));
        let before = count("SELECT 1 FROM blocks");
        let mut watch = Running::start(&scratch, &command);
        if kill % 5 == 0 {
            watch.reach("a.db", &head(&anvil));
            if kill % 15 == 0 {
                anvil.stop();
                let warnings = scratch.read("log.txt").matches("still trying").count();
                watch.until("a warning", |scratch| scratch.read("log.txt").matches("still trying").count() > warnings);
                anvil.resume();
                (0..5).for_each(|_| drop(traffic.mine(&anvil)));
                watch.reach("a.db", &head(&anvil));
            }
            let depth = traffic.dice.random_range(1..5);
            traffic.reorganise(&anvil, depth);
        } else if kill % 5 > 1 {
            // Under load, a kill timed from the start would always come before the first block.
            watch.until("a block", |_| count("SELECT 1 FROM blocks") > before || before + FIRST > anvil.head());
        }
        std::thread::sleep(Duration::from_micros(traffic.dice.random_range(0..20_000)));
        drop(watch);
        let stored = count("SELECT 1 FROM blocks");
        at_work += u32::from(stored > before && FIRST + stored <= anvil.head());
    }
    println!("{at_work} kills came in the middle of a run of blocks");
    let last = format!("--until {}", anvil.head());
    let ending = scratch.ok(&format!("{command} {last}")).stdout;
    scratch.ok(&format!("{} {last}", line(&anvil, "clean.db")));
    assert_same_store(&scratch, "a.db", "clean.db");
    assert_eq!(count("SELECT 1 FROM blocks"), anvil.head() + 1 - FIRST);
    assert_eq!(count("SELECT DISTINCT kind FROM transfers UNION SELECT kind FROM approvals"), 4);
    assert!(count("SELECT 1 FROM events WHERE type = 'retraction'") >= 5);

    // A receiver that drops repeated ids sees exactly the store's log, and ends with the alerts that stand.
    let log = parse(&select(&scratch.path("a.db"), "SELECT json FROM events ORDER BY cursor").unwrap().join("\n"));
    let printed = scratch.read("out.jsonl") + &ending;
    // A kill can cut a line short too, and the next run's first line then follows it.
    let printed: String = printed.split_inclusive('\n').map(|line| &line[line.rfind("{\"id\":").unwrap()..]).collect();
    for mut events in [parse(&printed), posted.lock().unwrap().clone()] {
        let mut seen = HashSet::new();
        events.retain(|event| seen.insert(event["id"].to_string()));
        assert!(events == log);
    }
    let mut standing = BTreeSet::new();
    for event in &log {
        assert!(match event["retracts"].as_str() {
            Some(id) => standing.remove(id),
            None => standing.insert(event["id"].as_str().unwrap().to_owned()),
        });
    }
    assert!(standing.into_iter().eq(select(&scratch.path("clean.db"), "SELECT id FROM alerts ORDER BY id").unwrap()));
}
