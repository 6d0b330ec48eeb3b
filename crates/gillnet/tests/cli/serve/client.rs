//! A running server, and requests to it.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::time::Duration;

use serde_json::Value;
use ureq::http::{HeaderMap, Request};

use crate::support::{Scratch, address, wait_for};

const PATIENCE: Option<Duration> = Some(Duration::from_secs(180));

/// Dropping it is `kill -9`.
pub(super) struct Server {
    process: Child,
    log: PathBuf,
    /// As in `127.0.0.1:PORT`.
    pub(super) host: String,
}

pub(super) struct Reply {
    pub(super) status: u16,
    pub(super) headers: HeaderMap,
    pub(super) text: String,
}

impl Reply {
    #[track_caller]
    pub(super) fn json(&self) -> Value {
        assert!((200..300).contains(&self.status), "{} {}", self.status, self.text);
        serde_json::from_str(&self.text).unwrap()
    }

    /// The message of an error that has this status and the API's shape.
    #[track_caller]
    pub(super) fn problem(&self, status: u16) -> String {
        assert_eq!(self.status, status, "{}", self.text);
        assert_eq!(self.headers["content-type"], "application/json");
        let problem: Value = serde_json::from_str(&self.text).unwrap();
        assert_eq!(problem["status"], status);
        problem["error"].as_str().unwrap().into()
    }
}

pub(super) fn line(arguments: &str) -> String {
    format!("serve --listen 127.0.0.1:0 {arguments}").trim_end().into()
}

impl Server {
    pub(super) fn start(scratch: &Scratch, arguments: &str) -> Self {
        Self::run(scratch, scratch.command(&line(arguments)))
    }

    pub(super) fn run(scratch: &Scratch, mut command: Command) -> Self {
        let log = scratch.path("serve.log");
        let process = command.stderr(File::create(&log).unwrap()).spawn().unwrap();
        let mut server = Self { process, log, host: String::new() };
        server.host = wait_for("the server to listen", || {
            assert!(server.process.try_wait().unwrap().is_none(), "serve ended: {}", server.log());
            Some(server.log().split_once("listening on http://")?.1.split_once('\n')?.0.into())
        });
        server
    }

    pub(super) fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    /// `call` is a method and a path.
    pub(super) fn send(&self, call: &str, headers: &[(&str, &str)], body: impl AsRef<[u8]>) -> Reply {
        let (method, path) = call.split_once(' ').unwrap();
        let request = Request::builder().method(method).uri(format!("http://{}{path}", self.host));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let config = ureq::Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
        let agent: ureq::Agent = config.timeout_global(PATIENCE).build().into();
        let (head, mut body) = agent.run(request.body(body.as_ref()).unwrap()).unwrap().into_parts();
        Reply { status: head.status.as_u16(), headers: head.headers, text: body.read_to_string().unwrap() }
    }

    pub(super) fn call(&self, call: &str) -> Reply {
        self.send(call, &[], "")
    }

    #[track_caller]
    pub(super) fn get(&self, path: &str) -> Value {
        self.call(&format!("GET {path}")).json()
    }

    #[track_caller]
    pub(super) fn verdict(&self, account: u32) -> Value {
        self.get(&format!("/v1/accounts/{}", address(account)))
    }

    pub(super) fn screen(&self, question: Value) -> Reply {
        self.send("POST /v1/screen", &[], question.to_string())
    }

    #[track_caller]
    pub(super) fn decide(&self, account: &str, decision: &str, note: &str) -> Value {
        let body = serde_json::json!({"decision": decision, "note": note});
        self.send(&format!("PUT /v1/decisions/{account}"), &[], body.to_string()).json()
    }

    /// Sends a request's head and no body. Each of `headers` ends in a line break.
    pub(super) fn begin(&self, call: &str, headers: &str) -> Connection {
        self.connect(&format!("{call} HTTP/1.1\r\nHost: {}\r\n{headers}\r\n", self.host))
    }

    pub(super) fn connect(&self, first_words: &str) -> Connection {
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(PATIENCE).unwrap();
        let mut connection = Connection(BufReader::new(stream));
        connection.write(first_words);
        connection
    }

    pub(super) fn terminate(&self) {
        assert!(Command::new("kill").args(["-TERM", &self.process.id().to_string()]).status().unwrap().success());
    }

    /// The exit status.
    pub(super) fn end(&mut self) -> i32 {
        wait_for("the server to end", || self.process.try_wait().unwrap()).code().unwrap()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

/// For what an HTTP client would not do.
pub(super) struct Connection(BufReader<TcpStream>);

impl Connection {
    pub(super) fn write(&mut self, text: &str) {
        self.0.get_mut().write_all(text.as_bytes()).unwrap();
    }

    /// The rest of the next line that starts so.
    #[track_caller]
    pub(super) fn after(&mut self, start: &str) -> String {
        let mut lines = (&mut self.0).lines().map(Result::unwrap);
        lines.find_map(|line| line.strip_prefix(start).map(String::from)).expect(start)
    }

    #[track_caller]
    pub(super) fn status(&mut self) -> u16 {
        self.after("HTTP/1.1 ")[..3].parse().unwrap()
    }

    /// All that comes until the server closes it.
    pub(super) fn rest(mut self) -> String {
        let mut text = String::new();
        self.0.read_to_string(&mut text).unwrap();
        text
    }
}

/// A field of each item of a list.
pub(super) fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[field].as_str().unwrap()).collect()
}
