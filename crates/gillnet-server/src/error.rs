//! What keeps the server from starting, or ends it.

use std::net::SocketAddr;

use crate::guard::SHORTEST_TOKEN;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "other machines could reach {0}, so it needs a token\n  hint: set GILLNET_TOKEN to a long random secret, such as the output of `openssl rand -hex 32`"
    )]
    NoToken(String),
    #[error(
        "the token must be at least {SHORTEST_TOKEN} printable ASCII characters, with no spaces\n  hint: `openssl rand -hex 32` makes one"
    )]
    WeakToken,
    #[error("cannot listen on {address}: {cause}\n  hint: choose another with --listen")]
    Listen { address: SocketAddr, cause: std::io::Error },
    #[error("{path}: {cause}\n  hint: --decisions FILE names the file of decisions")]
    Decisions { path: String, cause: StoreError },
    #[error("the follower crashed")]
    FollowerCrashed,
    #[error(transparent)]
    Follower(#[from] gillnet_watch::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("it is a database, but not one of Gillnet's decisions")]
    Foreign,
    #[error("it has schema version {0}, which is newer than this program")]
    Newer(u32),
    #[error("its row {0} is not a decision")]
    BadRow(i64),
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
}
