//! Live data: histories from Etherscan's V2 API or any explorer that speaks it, and blocks from a JSON-RPC node.
//!
//! An [`Explorer`] makes calls within one rate limit, from any number of threads, and a [`Collection`] pages them into a ledger.
//! A [`Node`] gives each [`Block`] as transfers. A [`Journal`] keeps what was fetched, so that a collection of accounts
//! or blocks can resume. No error holds a URL or a key.

mod collect;
mod endpoint;
mod error;
mod explorer;
mod journal;
mod node;
mod parallel;
mod retry;

pub use collect::{Collection, Fetched, neighbours};
pub use error::{Error, Service};
pub use explorer::{ETHERSCAN, Explorer, Limits};
pub use journal::Journal;
pub use node::{Block, Header, Node};
