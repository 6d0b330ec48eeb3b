//! Connections: how many, how slow, and how they end. `axum::serve` sets no limit on any of these.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use crate::limits;
use crate::problem::Problem;
use crate::server::Stopper;
use crate::stall::Impatient;

const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
const LINGER_SILENCE: Duration = Duration::from_millis(250);
const LINGER: Duration = Duration::from_secs(5);

/// Serves until the stop, then waits for the requests in flight.
pub(crate) async fn serve(listener: TcpListener, router: Router, stopper: &Stopper) {
    // The usual soft limit is 1,024 files. Where it cannot be raised, connections past it wait.
    let _ = rlimit::increase_nofile_limit(2 * limits::CONNECTIONS as u64);
    let seats = Arc::new(Semaphore::new(limits::CONNECTIONS));
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = stopper.stopped() => break,
        };
        // Out of file descriptors, or the client has already gone.
        let Ok((stream, _)) = accepted else {
            sleep(ACCEPT_PAUSE).await;
            continue;
        };
        let Ok(seat) = Arc::clone(&seats).try_acquire_owned() else {
            tokio::spawn(turn_away(stream));
            continue;
        };
        let (router, stopper) = (router.clone(), stopper.clone());
        tokio::spawn(async move {
            converse(stream, router, &stopper).await;
            drop(seat);
        });
    }
    drop(listener);
    let _ = timeout(limits::DRAIN, seats.acquire_many(limits::CONNECTIONS as u32)).await;
}

async fn converse(mut stream: TcpStream, router: Router, stopper: &Stopper) {
    let _ = stream.set_nodelay(true);
    let ended = {
        let mut builder = http1::Builder::new();
        builder.timer(TokioTimer::new()).header_read_timeout(limits::HEAD_TIME).max_buf_size(limits::HEAD_BYTES);
        let socket = TokioIo::new(Impatient::new(&mut stream));
        let mut connection = pin!(builder.serve_connection(socket, TowerToHyperService::new(router)));
        tokio::select! {
            // A request that has arrived is read before the stop is heeded.
            biased;
            ended = connection.as_mut() => ended,
            () = stopper.stopped() => {
                connection.as_mut().graceful_shutdown();
                connection.await
            }
        }
    };
    if ended.err().is_none_or(|error| error.is_parse()) {
        linger(&stream).await;
    }
}

async fn turn_away(stream: TcpStream) {
    let body = serde_json::json!(Problem::busy(limits::CONNECTIONS, "connections")).to_string();
    let head =
        "HTTP/1.1 429 Too Many Requests\r\ncontent-type: application/json\r\nconnection: close\r\nretry-after: 1";
    if stream.writable().await.is_ok() {
        let _ = stream.try_write(format!("{head}\r\ncontent-length: {}\r\n\r\n{body}", body.len()).as_bytes());
        linger(&stream).await;
    }
}

/// Closing on unread bytes resets the connection, and a client that is still sending would lose our refusal.
async fn linger(stream: &TcpStream) {
    let discard = async {
        let mut scrap = vec![0; 1 << 16];
        while let Ok(Ok(())) = timeout(LINGER_SILENCE, stream.readable()).await {
            match stream.try_read(&mut scrap) {
                Ok(1..) => {}
                Err(error) if error.kind() == std::io::ErrorKind::WouldBlock => {}
                _ => break,
            }
        }
    };
    let _ = timeout(LINGER, discard).await;
}
