use rusqlite::Connection;

use super::node::{FIRST, Node};
use super::running::{Running, select};
use super::{knowing, line, outline, run_to_head};
use crate::support::{START, address, pay};

/// It ends even if it is not refused.
fn once(node: &Node, name: &str) -> String {
    format!("{} --until {FIRST}", line(node, name))
}

#[test]
fn a_store_in_use_can_be_read_but_not_followed_twice() {
    let (scratch, node) = (knowing(&[]), Node::new());
    let hash = node.mine(&[pay(10, 2, 1.0, START)]);
    let mut watch = Running::start(&scratch, &line(&node, "a"));
    watch.reach("a.db", &hash);
    std::os::unix::fs::symlink("a.db", scratch.path("link.db")).unwrap();
    for name in ["a", "link"] {
        assert!(scratch.fails(&once(&node, name)).contains("in use"));
    }
    assert_eq!(scratch.json("inspect a.db")["wei"], "1000000000000000000");
    watch.reach("a.db", &node.mine(&[]));
    drop(watch);
    run_to_head(&scratch, &node, "a", "");
}

#[test]
fn a_store_of_another_chain_or_a_newer_schema_is_refused() {
    let (scratch, node) = (knowing(&[]), Node::new());
    (0..3).for_each(|_| drop(node.mine(&[pay(10, 2, 1.0, START)])));
    run_to_head(&scratch, &node, "a", "");
    node.chain().id = 5;
    let error = scratch.fails(&format!("{} --retain 1s", once(&node, "a")));
    assert!(error.contains("from chain 1, but the node is on chain 5"), "{error}");
    assert_eq!(select(&scratch.path("a.db"), "SELECT 1 FROM blocks").unwrap().len(), 3);
    node.chain().id = 1;
    node.chain().genesis = 7;
    assert!(scratch.fails(&once(&node, "a")).contains("genesis blocks differ"));
    Connection::open(scratch.path("a.db")).unwrap().execute_batch("PRAGMA user_version = 2").unwrap();
    for command in [&once(&node, "a"), "scan a.db"] {
        assert!(scratch.fails(command).contains("schema version 2, which is newer"));
    }
}

#[test]
fn a_file_that_is_something_else_is_left_as_it_is() {
    let (scratch, node) = (knowing(&[]), Node::new());
    node.mine(&[]);
    Connection::open(scratch.path("theirs.db")).unwrap().execute_batch("CREATE TABLE notes (text)").unwrap();
    scratch.write("text.db", "hash,block,timestamp,from,to,value\n");
    scratch.write("byte.db", "\n");
    for name in ["theirs", "text", "byte"] {
        let read = || std::fs::read(scratch.path(&format!("{name}.db"))).unwrap();
        let before = read();
        assert!(scratch.fails(&once(&node, name)).contains("not a Gillnet store"), "{name}");
        assert!(read() == before && !scratch.path(&format!("{name}.db-lock")).exists());
    }
    assert!(scratch.fails(&once(&node, "no/folder")).contains("its folder does not exist"));
    assert!(scratch.fails(&format!("watch --rpc {}", node.url)).contains("--store"));
}

#[test]
fn a_store_of_version_1_is_read_and_followed_on() {
    let (scratch, node) = (knowing(&[2, 3]), Node::new());
    Connection::open(scratch.path("a.db")).unwrap().execute_batch(include_str!("../../stores/v1.sql")).unwrap();
    scratch.ok("convert a.db -o a.csv");
    assert_eq!(scratch.read("a.csv"), include_str!("../../stores/v1.csv"));
    let kinds = "SELECT kind, amount FROM transfers UNION ALL SELECT kind, amount FROM approvals";
    let expected = ["transaction 1000000000000000000", "internal 5", "token 7", "nft 1", "allowance 9"];
    assert_eq!(select(&scratch.path("a.db"), kinds).unwrap(), expected);

    node.mine(&[pay(10, 2, 1.0, START)]);
    node.mine(&[pay(10, 2, 1.0, START), pay(10, 3, 1.0, START)]);
    assert_eq!(outline(&run_to_head(&scratch, &node, "a", "--known known.txt")), [("alert", 3, 1)]);
    assert_eq!(
        select(&scratch.path("a.db"), "SELECT address FROM alerts ORDER BY block").unwrap(),
        [2, 3].map(address)
    );
}
