//! An HTTP server on loopback, for mocks of explorers and nodes.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

/// Serves until the tests end, and gives `http://127.0.0.1:PORT`. `reply` gets the request's target and body, and gives
/// the body and what follows `HTTP/1.1`: a status, and then any headers.
pub(crate) fn serve(reply: impl Fn(&str, &str) -> (&'static str, String) + Send + Sync + 'static) -> String {
    let (listener, reply) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(reply));
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let reply = Arc::clone(&reply);
            std::thread::spawn(move || converse(&stream, &*reply));
        }
    });
    url
}

fn converse(mut stream: &TcpStream, reply: &dyn Fn(&str, &str) -> (&'static str, String)) -> Option<()> {
    let mut reader = BufReader::new(stream);
    stream.set_nodelay(true).ok()?;
    loop {
        let head: Vec<String> = (&mut reader).lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
        let length = head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
        let mut body = String::new();
        (&mut reader).take(length.unwrap_or(0)).read_to_string(&mut body).ok()?;
        let (status, body) = reply(head.first()?.split(' ').nth(1)?, &body);
        stream
            .write_all(format!("HTTP/1.1 {status}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
            .ok()?;
    }
}
