use super::node::Node;
use super::running::{Running, assert_same_store, parse, select};
use super::{knowing, line, outline, run_to_head};
use crate::support::{START, address, pay};

const KNOWN: &str = "--known known.txt";

#[test]
fn a_fallen_block_takes_its_alert_along_and_one_that_returns_gets_a_new_id() {
    let (scratch, node) = (knowing(&[2, 3]), Node::new());
    node.mine(&[pay(10, 11, 1.0, START)]);
    let first = node.mine(&[pay(10, 2, 1.0, START)]);
    let mut watch = Running::start(&scratch, &format!("{} {KNOWN}", line(&node, "a")));
    watch.reach("a.db", &first);

    let mut chain = node.chain();
    let (fallen, rival) = (chain.blocks.pop().unwrap(), chain.mine(&[pay(12, 3, 1.0, START)]));
    drop(chain);
    watch.reach("a.db", &rival);
    assert_eq!(select(&scratch.path("a.db"), "SELECT payee FROM transfers").unwrap(), [address(11), address(3)]);
    node.chain().blocks[1] = fallen;
    watch.reach("a.db", &node.mine(&[]));
    assert_eq!(watch.stop("-TERM"), 0);

    let events = parse(&scratch.read("out.jsonl"));
    let expected = [("alert", 2, 1), ("retraction", 2, 1), ("alert", 3, 1), ("retraction", 3, 1), ("alert", 2, 1)];
    assert_eq!(outline(&events), expected);
    assert_eq!([&events[1]["retracts"], &events[3]["retracts"]], [&events[0]["id"], &events[2]["id"]]);
    assert_eq!(events[4]["id"], format!("{}-2", events[0]["id"].as_str().unwrap()));
}

#[test]
fn a_fork_of_any_depth_while_stopped_ends_as_a_clean_run_does() {
    for (kept, added) in [(11, 1), (10, 1), (7, 9), (4, 2), (1, 12), (0, 13)] {
        let (scratch, node) = (knowing(&[2, 3]), Node::new());
        (0..12).for_each(|at| drop(node.mine(&[pay(10 + at, if at == 7 { 2 } else { 50 }, 1.0, START)])));
        assert_eq!(outline(&run_to_head(&scratch, &node, "a", KNOWN)), [("alert", 2, 7)]);
        node.chain().blocks.truncate(kept);
        (0..added).for_each(|at| drop(node.mine(&[pay(30 + at, 3, 1.0, START)])));

        let expected = [("retraction", 2, 7), ("alert", 3, kept as u64)];
        assert_eq!(outline(&run_to_head(&scratch, &node, "a", KNOWN)), expected[usize::from(kept > 7)..]);
        run_to_head(&scratch, &node, "clean", KNOWN);
        assert_same_store(&scratch, "a.db", "clean.db");
    }
}

#[test]
fn a_fork_below_the_retained_blocks_retracts_only_the_alerts_that_fell() {
    let (scratch, node) = (knowing(&[2, 3]), Node::new());
    let flags = format!("{KNOWN} --retain 100s");
    for at in 0..30 {
        node.mine(&[pay(10, 2, 1.0, START), pay(11, if at < 5 { 50 } else { 3 }, 1.0, START)]);
    }
    assert_eq!(outline(&run_to_head(&scratch, &node, "a", &flags)), [("alert", 2, 0), ("alert", 3, 5)]);
    node.chain().blocks.truncate(3);
    (3..32).for_each(|_| drop(node.mine(&[pay(10, 2, 2.0, START)])));

    assert_eq!(outline(&run_to_head(&scratch, &node, "a", &flags)), [("retraction", 3, 5)]);
    run_to_head(&scratch, &node, "clean", &flags);
    for query in ["SELECT * FROM blocks", "SELECT * FROM transfers", "SELECT * FROM alerts"] {
        assert_eq!(select(&scratch.path("a.db"), query), select(&scratch.path("clean.db"), query));
    }
}

#[test]
fn a_url_that_comes_to_serve_another_chain_is_no_reorganisation() {
    let (scratch, node) = (knowing(&[]), Node::new());
    let hash = node.mine(&[pay(10, 2, 1.0, START)]);
    let mut watch = Running::start(&scratch, &line(&node, "a"));
    watch.reach("a.db", &hash);
    let mut chain = node.chain();
    (chain.genesis, chain.blocks) = (1, Vec::new());
    chain.mine(&[]);
    drop(chain);
    assert_eq!(watch.end(), 2);
    assert!(scratch.read("log.txt").contains("genesis blocks differ"));
    assert_eq!(select(&scratch.path("a.db"), "SELECT hash FROM blocks").unwrap(), [hash]);
}
