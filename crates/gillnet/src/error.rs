//! Every error that ends a command.

use std::path::Path;

use gillnet_io::terminal_safe;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("{0}")]
    Usage(String),
    #[error("{place}: {cause}")]
    At { place: String, cause: Box<Error> },
    #[error(transparent)]
    Input(#[from] gillnet_io::Error),
    #[error(transparent)]
    Explorer(#[from] gillnet_chain::Error),
    #[error(transparent)]
    Detect(#[from] gillnet_detect::Error),
    #[error(transparent)]
    Watch(#[from] gillnet_watch::Error),
    #[error(transparent)]
    Server(#[from] gillnet_server::Error),
    #[error(transparent)]
    Simulation(#[from] gillnet_sim::SettingsError),
    #[error(transparent)]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    pub(crate) fn at(path: &Path, cause: impl Into<Self>) -> Self {
        Self::At { place: terminal_safe(&path.to_string_lossy()).into_owned(), cause: Box::new(cause.into()) }
    }
}
