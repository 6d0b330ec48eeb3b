//! What ends a follower, and what only holds it up.

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this is not a Gillnet store\n  hint: name a new file, or one that `gillnet watch` made")]
    NotAStore,
    #[error("the store has schema version {0}, which is newer than this program\n  hint: upgrade Gillnet")]
    NewerStore(i32),
    #[error("the store is in use by another process\n  hint: stop that one, or name another store")]
    InUse,
    #[error("the store is from chain {store}, but the node is on chain {node}\n  hint: give each chain its own store")]
    OtherChain { store: u64, node: u64 },
    #[error(
        "the store is from another chain than the node: both have id {0}, but their genesis blocks differ\n  hint: give each chain its own store"
    )]
    OtherGenesis(u64),
    #[error("the store holds no transfers")]
    Empty,
    #[error("the webhook is not an http or https URL")]
    BadWebhook,
    #[error("the {0} keeps failing\n  hint: its alerts wait in the store, and the next run sends them")]
    Undelivered(&'static str),
    #[error("alerts cannot be written: {0}")]
    Output(std::io::Error),
    #[error("the store cannot be used: {0}")]
    Store(rusqlite::Error),
    #[error(transparent)]
    Explorer(Box<dyn std::error::Error + Send + Sync>),
    #[error(transparent)]
    Chain(#[from] gillnet_chain::Error),
    #[error(transparent)]
    Detect(#[from] gillnet_detect::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        match cause.sqlite_error_code() {
            Some(rusqlite::ErrorCode::NotADatabase) => Self::NotAStore,
            _ => Self::Store(cause),
        }
    }
}

/// Why a step towards the node's head did not finish.
pub(crate) enum Halt {
    Stopped,
    /// Trouble with the node that may pass.
    Passing(String),
    Fatal(Error),
}

impl<E: Into<Error>> From<E> for Halt {
    fn from(cause: E) -> Self {
        match cause.into() {
            Error::Chain(cause) if cause.is_passing() => Self::Passing(cause.to_string()),
            fatal => Self::Fatal(fatal),
        }
    }
}
