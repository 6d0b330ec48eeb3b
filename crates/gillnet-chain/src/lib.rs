//! Account histories from Etherscan's V2 API, or from any explorer that speaks it.
//!
//! An [`Explorer`] makes calls within the rate limit, and [`Explorer::histories`] pages them into a ledger.
//! No error holds a URL or a key.

mod explorer;
mod histories;
mod paging;
mod reply;

pub use explorer::{ETHERSCAN, Explorer};
pub use histories::Histories;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "Etherscan needs a key\n  hint: get a free one at https://etherscan.io/myapikey and set ETHERSCAN_API_KEY, or pass --explorer URL"
    )]
    NoKey,
    #[error("--explorer is not an http or https URL")]
    BadUrl,
    #[error("the explorer refused: {0}")]
    Refused(String),
    #[error("the explorer gave no answer in {tries} tries; the last: {last}")]
    Unavailable { tries: u32, last: String },
    #[error("the explorer's rows cannot be read: {0}")]
    Rows(#[from] gillnet_io::Error),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
