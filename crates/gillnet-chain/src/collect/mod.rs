//! From many calls to one ledger: accounts' histories, the accounts around them, or a range of blocks.

mod blocks;
mod histories;
mod sampling;

use gillnet_io::{LedgerFormat, ReadOptions, Source, read_memory, write_ledger};
use gillnet_ledger::Ledger;
pub use histories::Collection;
pub use sampling::neighbours;

use crate::Error;

pub struct Fetched {
    /// It records how much of each account it has.
    pub ledger: Ledger,
    /// What is missing from it.
    pub notes: Vec<String>,
}

/// A ledger in little room, until all the others have arrived. Empty for an empty one.
fn pack(ledger: &Ledger) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    if !ledger.is_empty() {
        write_ledger(ledger, LedgerFormat::Parquet, &mut bytes)?;
    }
    Ok(bytes)
}

fn source(name: String, bytes: Vec<u8>) -> Option<Source> {
    (!bytes.is_empty()).then(|| Source::Bytes { name, bytes: bytes.into() })
}

/// Fetched rows go through the same reader as saved ones, so a check and a scan cannot disagree.
fn merge(sources: Vec<Source>, options: &ReadOptions) -> Result<Ledger, Error> {
    Ok(if sources.is_empty() { Ledger::from_iter([]) } else { read_memory(sources, options)?.ledger })
}
