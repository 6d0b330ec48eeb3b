//! What went wrong, and whether it is worth trying again.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Service {
    Explorer,
    Node,
}

impl fmt::Display for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Node { "the node" } else { "the explorer" })
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "Etherscan needs a key\n  hint: get a free one at https://etherscan.io/myapikey and set ETHERSCAN_API_KEY, or pass --explorer URL"
    )]
    NoKey,
    #[error("the URL of {0} must start with http:// or https://, and name a host")]
    BadUrl(Service),
    /// What was asked for cannot be fetched, and why.
    #[error("{0}")]
    Request(String),
    #[error("{0} refused: {1}")]
    Refused(Service, String),
    /// The same call may succeed later.
    #[error("{0} failed: {1}")]
    Passing(Service, String),
    #[error("{service} gave no answer in {tries} tries; the last: {last}")]
    Unavailable { service: Service, tries: u32, last: String },
    #[error("the fetched rows cannot be read: {0}")]
    Rows(#[from] gillnet_io::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Error {
    /// Whether the same call may succeed later.
    pub fn is_passing(&self) -> bool {
        matches!(self, Self::Passing(..) | Self::Unavailable { .. })
    }
}
