//! Starting, running and stopping.

use std::net::{SocketAddr, TcpListener};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;

use axum::Router;
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use tokio::sync::watch;

use crate::desk::{Desk, Sources};
use crate::guard::{self, Access, Guard};
use crate::problem::Problem;
use crate::{Error, api, listen, page};

/// Workers beyond one a core, so that a few long jobs do not hold up the short ones.
const SPARE_WORKERS: usize = 8;

/// Ends a server from another thread.
#[derive(Clone, Default)]
pub struct Stopper(watch::Sender<bool>);

impl Stopper {
    pub fn stop(&self) {
        self.0.send_replace(true);
    }

    pub(crate) async fn stopped(&self) {
        let _ = self.0.subscribe().wait_for(|&stopped| stopped).await;
    }
}

pub struct Server {
    listener: TcpListener,
    guard: Guard,
    desk: Arc<Desk>,
    follower: Option<gillnet_watch::Follower>,
}

impl Server {
    /// Checks who may connect and takes the port before it calls `load`, which may be slow.
    pub fn open<E: From<Error>>(
        access: Access,
        decisions: &Path,
        load: impl FnOnce() -> Result<Sources, E>,
    ) -> Result<Self, E> {
        let (address, guard) = (access.listen, Guard::new(access)?);
        let bind = || TcpListener::bind(address).map_err(|cause| Error::Listen { address, cause });
        // Until the sources are loaded, a client is better refused than left waiting.
        drop(bind()?);
        let (desk, follower) = Desk::open(decisions, load)?;
        Ok(Self { listener: bind()?, guard, desk: Arc::new(desk), follower })
    }

    pub fn address(&self) -> Result<SocketAddr, Error> {
        Ok(self.listener.local_addr()?)
    }

    pub fn stopper(&self) -> Stopper {
        self.desk.stopper.clone()
    }

    /// Returns after a stop, once the requests in flight are answered, or when the chain can no longer be followed.
    pub fn run(self) -> Result<(), Error> {
        let Self { listener, guard, desk, follower } = self;
        let threads = rayon::current_num_threads();
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(threads)
            .max_blocking_threads(threads + SPARE_WORKERS)
            .enable_all()
            .build()?;
        listener.set_nonblocking(true)?;
        let (port, inside) = (listener.local_addr()?.port(), runtime.enter());
        let listener = tokio::net::TcpListener::from_std(listener)?;
        drop(inside);
        let router = guard::protect(routes(), guard, port, &desk).with_state(Arc::clone(&desk));

        std::thread::scope(|scope| {
            let following = follower.map(|follower| (follower.handle(), scope.spawn(|| follow(follower, &desk))));
            runtime.block_on(listen::serve(listener, router, &desk.stopper));
            runtime.shutdown_background();
            following.map_or(Ok(()), |(handle, thread)| {
                handle.stop();
                thread.join().unwrap_or(Err(Error::FollowerCrashed))
            })
        })
    }
}

/// A server whose follower has failed would go on clearing accounts on old blocks, so it stops too.
fn follow(follower: gillnet_watch::Follower, desk: &Desk) -> Result<(), Error> {
    let outcome = catch_unwind(AssertUnwindSafe(|| follower.run(|update| desk.absorb(update))));
    outcome.map_or(Err(Error::FollowerCrashed), |ran| Ok(ran?)).inspect_err(|_| desk.stopper.stop())
}

fn routes() -> Router<Arc<Desk>> {
    api::routes().merge(page::routes()).fallback(no_route).method_not_allowed_fallback(async || {
        Problem::new(StatusCode::METHOD_NOT_ALLOWED, "this path does not take that method; see /openapi.json")
    })
}

async fn no_route(uri: Uri, headers: HeaderMap) -> Response {
    if guard::wants_page(&uri, &headers) {
        return page::not_found().await;
    }
    Problem::not_found("there is nothing at this path; see /openapi.json").into_response()
}
