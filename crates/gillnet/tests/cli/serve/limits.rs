//! Clients that send too much, too slowly or too many at once, and the end of the server.

use std::io::{ErrorKind, Write};
use std::net::TcpStream;
use std::time::Duration;

use serde_json::json;

use super::client::{Connection, Server};
use super::{MINER, PHISHER, dump};
use crate::support::{address, wait_for};

/// A request whose handler is known to be waiting for its body.
fn in_flight(server: &Server, call: &str, length: usize) -> Connection {
    let mut connection = server.begin(call, &format!("Content-Length: {length}\r\nExpect: 100-continue\r\n"));
    assert_eq!(connection.status(), 100);
    connection
}

#[test]
fn a_body_over_its_limit_is_refused_before_it_is_read() {
    let server = Server::start(&dump(), "dump.csv");
    for (call, length) in [("POST /v1/screen", 256 << 10), ("POST /v1/scans", 32 << 20)] {
        assert_eq!(server.begin(call, &format!("Content-Length: {}\r\n", length + 1)).status(), 413);
    }
    let mut endless = server.begin("POST /v1/screen", "Transfer-Encoding: chunked\r\n");
    endless.write(&format!("1000\r\n{}\r\n", " ".repeat(0x1000)).repeat(65));
    assert_eq!(endless.status(), 413);
    // A client that sends everything before it reads still gets the refusal.
    server.send("POST /v1/screen", &[], vec![b' '; 20 << 20]).problem(413);
    assert_eq!(server.begin("GET /healthz", &format!("Padding: {}\r\n", "x".repeat(200_000))).status(), 431);
}

#[test]
fn uploads_and_streams_past_their_number_get_429_until_one_ends() {
    let server = Server::start(&dump(), "dump.csv");
    let mut uploads = Vec::from([(); 2].map(|()| in_flight(&server, "POST /v1/scans", 100)));
    let refused = server.send("POST /v1/scans", &[], "x");
    assert!(refused.problem(429).contains("uploads") && refused.headers.contains_key("retry-after"));
    uploads.pop();
    wait_for("a turn", || (server.send("POST /v1/scans", &[], "x").status == 422).then_some(()));

    let stream = || {
        let mut stream = server.begin("GET /v1/alerts/stream", "");
        (stream.status() == 200).then_some(stream)
    };
    let mut streams: Vec<_> = (0..100).map(|_| stream().unwrap()).collect();
    server.call("GET /v1/alerts/stream").problem(429);
    assert_eq!(server.verdict(PHISHER)["risk"], "high");
    streams.pop();
    wait_for("a seat", stream);
}

#[test]
#[ignore = "waits for the server's timeouts"]
fn clients_that_stall_are_cut_off() {
    let server = Server::start(&dump(), "dump.csv");
    let (half_a_head, mut half_a_body) = (server.connect("GET /heal"), in_flight(&server, "POST /v1/screen", 100));
    half_a_body.write("{");
    assert_eq!(server.verdict(MINER)["risk"], "low");
    let mut never_reads = TcpStream::connect(&server.host).unwrap();
    never_reads.set_write_timeout(Some(Duration::from_secs(180))).unwrap();
    let requests = "GET /openapi.json HTTP/1.1\r\nHost: localhost\r\n\r\n".repeat(100);
    let cut = std::iter::repeat_with(|| never_reads.write_all(requests.as_bytes())).find_map(Result::err).unwrap();
    assert!([ErrorKind::ConnectionReset, ErrorKind::BrokenPipe].contains(&cut.kind()), "{cut}");
    assert_eq!(half_a_body.status(), 408);
    assert_eq!(half_a_head.rest(), "");
}

#[test]
fn sigterm_finishes_what_is_in_flight_and_ends_open_streams() {
    let mut server = Server::start(&dump(), "dump.csv");
    let (mut stream, mut idle) = (server.begin("GET /v1/alerts/stream", ""), server.begin("GET /healthz", ""));
    assert_eq!([stream.status(), idle.status()], [200, 200]);
    let body = json!({"addresses": [address(PHISHER)]}).to_string();
    let mut unfinished = in_flight(&server, "POST /v1/screen", body.len());

    server.terminate();
    wait_for("the port to close", || TcpStream::connect(&server.host).err());
    // The last chunk shows that the stream was ended, and not cut off when the time ran out.
    assert!(stream.rest().ends_with("\r\n0\r\n\r\n"));
    unfinished.write(&body);
    assert_eq!(unfinished.status(), 200);
    assert!(unfinished.rest().contains(r#""risk":"high""#));
    assert_eq!(server.end(), 0);
}
