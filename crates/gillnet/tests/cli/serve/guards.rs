//! Who is let in: hosts, origins and the token.

use super::client::{Server, line};
use super::{PHISHER, dump};
use crate::support::address;

const TOKEN: &str = "a-long-enough-secret";

#[test]
fn only_loopback_is_served_without_a_token() {
    let scratch = dump();
    for flags in ["--listen 0.0.0.0:0", "--listen [::]:0", "--listen 127.0.0.1:0 --allow-host gillnet.example"] {
        assert!(scratch.fails(&format!("serve dump.csv {flags}")).contains("GILLNET_TOKEN"));
    }
    let error = scratch.fails(&line("dump.csv --token tiny"));
    assert!(error.contains("at least 12") && !error.contains("tiny"));
    assert!(scratch.ok("serve --help").stdout.contains("127.0.0.1:8080]"));
    let server = Server::start(&scratch, "dump.csv");
    assert!(scratch.fails(&format!("serve dump.csv --listen {}", server.host)).contains("cannot listen"));
}

#[test]
fn other_hosts_and_origins_are_refused() {
    let scratch = dump();
    let server = Server::start(&scratch, "dump.csv");
    let hosts = [
        ("localhost", 200),
        ("LOCALHOST:81", 200),
        ("[::1]:81", 200),
        ("rebound.example", 403),
        ("localhost.rebound.example", 403),
        ("127.0.0.1.rebound.example:81", 403),
        ("localhost:81@rebound.example", 403),
        ("192.0.2.1", 403),
        ("localhost\r\nHost: rebound.example", 400),
    ];
    for (host, status) in hosts {
        assert_eq!(
            server.connect(&format!("GET /v1/queue HTTP/1.1\r\nHost: {host}\r\n\r\n")).status(),
            status,
            "{host}"
        );
    }

    let (call, own) = (format!("PUT /v1/decisions/{}", address(PHISHER)), format!("http://{}", server.host));
    let dismiss = |headers: &[(&str, &str)]| server.send(&call, headers, r#"{"decision": "dismissed"}"#);
    for origin in ["https://other.example", "null", "http://127.0.0.1:1", &format!("{own}.other.example")] {
        dismiss(&[("Origin", origin)]).problem(403);
    }
    dismiss(&[("Sec-Fetch-Site", "same-site"), ("Sec-Fetch-Dest", "document")]).problem(403);
    assert_eq!(server.verdict(PHISHER)["risk"], "high");
    assert_eq!(dismiss(&[("Origin", &own), ("Sec-Fetch-Site", "same-origin")]).status, 200);

    let from_afar =
        |kind| server.send("GET /v1/queue", &[("Sec-Fetch-Site", "cross-site"), ("Sec-Fetch-Dest", kind)], "");
    assert_eq!([from_afar("document").status, from_afar("image").status], [200, 403]);
    for reply in [from_afar("image"), server.call("GET /"), server.call("GET /v1/none"), server.call("GET /v1/queue")] {
        let policy = reply.headers["content-security-policy"].to_str().unwrap();
        assert!(policy.contains("default-src 'none'") && policy.contains("frame-ancestors 'none'"));
        assert!(!policy.contains("unsafe") && !reply.headers.contains_key("access-control-allow-origin"));
        assert_eq!(reply.headers["x-content-type-options"], "nosniff");
    }
}

#[test]
fn the_token_guards_every_route_but_health_and_is_never_shown() {
    let scratch = dump();
    let mut command = scratch.command(&line("dump.csv --allow-host gillnet.example"));
    command.env("GILLNET_TOKEN", TOKEN);
    let server = Server::run(&scratch, command);
    let bearer = format!("Bearer {TOKEN}");
    let document =
        server.send("GET /openapi.json", &[("Authorization", &bearer), ("Host", "gillnet.example")], "").json();
    let paths = document["paths"].as_object().unwrap().iter().filter(|(path, _)| *path != "/healthz");
    let calls = paths.flat_map(|(path, methods)| {
        let path = path.replace("{address}", &address(PHISHER)).replace("{id}", "1");
        methods.as_object().unwrap().keys().map(move |method| format!("{} {path}", method.to_uppercase()))
    });
    for call in calls.chain(["GET /", "GET /openapi.json", "GET /none"].map(String::from)) {
        server.call(&call).problem(401);
    }
    for wrong in [&bearer[..bearer.len() - 1], &format!("{bearer}x"), TOKEN, "Bearer"] {
        server.send("GET /v1/queue", &[("Authorization", wrong)], "").problem(401);
    }
    server.call(&format!("GET /v1/queue?token={TOKEN}")).problem(401);
    assert_eq!(server.call("GET /healthz").status, 200);

    let form = server.send("GET /v2?a=1", &[("Accept", "text/html")], "");
    assert!(form.status == 401 && form.text.contains("/session") && form.text.contains("/v2?a=1"));
    let sign_in = |token: &str, next: &str| server.send("POST /session", &[], format!("token={token}&next={next}"));
    let refused = sign_in("a-long-enough-guess", "/");
    assert!(refused.status == 401 && !refused.headers.contains_key("set-cookie"));
    for elsewhere in ["//other.example", "/%5Cother.example", "/%09/other.example", "https://other.example"] {
        assert_eq!(sign_in(TOKEN, elsewhere).headers["location"], "/");
    }
    let admitted = sign_in(TOKEN, "/v1/queue");
    let cookie = admitted.headers["set-cookie"].to_str().unwrap();
    assert!(admitted.headers["location"] == "/v1/queue" && cookie.contains("HttpOnly") && !cookie.contains(TOKEN));
    let cookie = cookie.split(';').next().unwrap();
    assert_eq!(server.send("GET /v1/queue", &[("Cookie", &format!("a=b; {cookie}"))], "").status, 200);
    server.send("GET /v1/queue", &[("Cookie", &format!("{cookie}0"))], "").problem(401);
    assert!(!server.log().contains(TOKEN));
}
