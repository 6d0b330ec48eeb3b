use std::sync::{Arc, Mutex};

use super::node::Node;
use super::running::{Running, parse};
use super::{knowing, line, run_to_head};
use crate::http::serve;
use crate::support::{START, pay};

const SECRET: &str = "T0KEN-in-the-path";

/// Its URL, and the bodies that it got. `status` is given how many it got before.
fn receiver(status: fn(usize) -> &'static str) -> (String, Arc<Mutex<Vec<String>>>) {
    let bodies = Arc::new(Mutex::new(Vec::new()));
    let kept = Arc::clone(&bodies);
    let url = serve(move |target, body| {
        assert_eq!(target, format!("/{SECRET}"));
        let mut bodies = kept.lock().unwrap();
        bodies.push(body.to_owned());
        (status(bodies.len() - 1), String::new())
    });
    (format!("{url}/{SECRET}"), bodies)
}

fn three_alerts() -> Node {
    let node = Node::new();
    (1..=3).for_each(|account| drop(node.mine(&[pay(10, account, 1.0, START)])));
    node
}

#[test]
fn each_event_is_posted_in_order_until_it_is_taken() {
    let (scratch, node) = (knowing(&[1, 2, 3]), three_alerts());
    let statuses =
        |earlier| ["200 OK", "500 Oops", "302 Found\r\nLocation: /elsewhere", "204 No Content", "200 OK"][earlier];
    let (url, bodies) = receiver(statuses);
    let events = run_to_head(&scratch, &node, "a", &format!("--known known.txt --webhook {url}"));
    run_to_head(&scratch, &node, "a", &format!("--known known.txt --webhook {url}"));
    assert_eq!(parse(&bodies.lock().unwrap().join("\n")), [0, 1, 1, 1, 2].map(|at| events[at].clone()));
}

#[test]
fn a_dead_webhook_stalls_nothing_and_loses_nothing_to_a_kill_or_an_expiry() {
    let (scratch, node) = (knowing(&[1, 2, 3]), three_alerts());
    let (dead, _) = receiver(|_| "503 Service Unavailable");
    let flags = |url: &str| format!("--known known.txt --retain 24s --webhook {url}");
    let mut watch = Running::start(&scratch, &format!("{} {}", line(&node, "a"), flags(&dead)));
    watch.reach("a.db", &[0; 9].map(|_| node.mine(&[]))[8]);
    watch.until("the alerts and a warning", |scratch| {
        scratch.read("out.jsonl").matches('\n').count() == 3 && scratch.read("log.txt").contains("HTTP 503")
    });
    drop(watch);
    let mut watch = Running::start(&scratch, &format!("{} --until {} {}", line(&node, "a"), node.head(), flags(&dead)));
    watch.until("the next run's try", |scratch| scratch.read("log.txt").matches("HTTP 503").count() == 2);
    assert_eq!(watch.stop("-TERM"), 0);
    let log = scratch.read("log.txt");
    assert!(log.contains("not yet sent to the webhook: 3") && !log.contains(SECRET), "{log}");

    let (alive, bodies) = receiver(|_| "200 OK");
    run_to_head(&scratch, &node, "a", &flags(&alive));
    assert_eq!(*bodies.lock().unwrap(), Vec::from_iter(scratch.read("out.jsonl").lines().take(3)));
}

#[test]
fn a_webhook_that_is_no_url_is_refused_without_being_repeated() {
    let (scratch, node) = (knowing(&[]), three_alerts());
    let error = scratch.fails(&format!("{} --webhook hooks/{SECRET}", line(&node, "a")));
    assert!(error.contains("not an http or https URL") && !error.contains(SECRET), "{error}");
    assert!(!scratch.path("a.db").exists());
}
