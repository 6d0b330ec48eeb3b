//! The columns that all threads add their transfers to. Appending in place, rather than joining parts at the end,
//! halves the memory that a read needs.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use gillnet_ledger::{Batch, Columns, Interner, MAX_ROWS, Row};

use crate::error::{Error, Result};

#[derive(Debug, Default)]
pub(crate) struct Store {
    interner: Interner,
    columns: Mutex<Columns>,
    bytes_done: AtomicU64,
    bytes_total: u64,
}

impl Store {
    pub(crate) fn new(bytes_total: u64) -> Self {
        Self { bytes_total, ..Self::default() }
    }

    /// Counts bytes of input as read, and returns how many are so far and in all.
    pub(crate) fn advance(&self, bytes: u64) -> (u64, u64) {
        let done = self.bytes_done.fetch_add(bytes, Relaxed) + bytes;
        (done, self.bytes_total.max(done))
    }

    /// The rows that the batch now has.
    pub(super) fn add(&self, batch: Batch) -> Result<Range<Row>> {
        let batch = batch.seal(&self.interner);
        let mut columns = self.columns.lock().unwrap_or_else(PoisonError::into_inner);
        let rows = columns.len()..columns.len() + batch.len();
        if rows.end > MAX_ROWS {
            return Err(Error::new(format!("the input has over {MAX_ROWS} transfers, the limit")));
        }
        // Growing copies the columns, so aim for the final size. Room that is never used takes no memory.
        let (done, total) = self.advance(0);
        let growth = (1.25 * total as f64 / done.max(1) as f64).clamp(1.5, 64.0);
        columns.append(batch, (rows.end as f64 * growth) as usize);
        Ok(rows.start as Row..rows.end as Row)
    }

    pub(crate) fn into_parts(self) -> (Interner, Columns) {
        (self.interner, self.columns.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}
