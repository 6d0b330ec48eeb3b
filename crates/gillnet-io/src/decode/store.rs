//! The columns that all threads add their transfers to. Appending in place, rather than joining parts at the end,
//! halves the memory that a read needs.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use gillnet_ledger::{Batch, Columns, Interner, MAX_ROWS, Row};

use crate::error::{Error, Result};
use crate::memory::{Need, free_memory};

/// The input's final size is first guessed at this many rows, and again each time that they double.
const FIRST_GUESS: usize = 1 << 16;

#[derive(Debug, Default)]
pub(crate) struct Store {
    interner: Interner,
    columns: Mutex<Columns>,
    bytes_done: AtomicU64,
    bytes_total: u64,
    /// Whether the files are of one kind, so that the bytes read so far stand for the rest.
    alike: bool,
    free_at_first: OnceLock<u64>,
}

impl Store {
    pub(crate) fn new(bytes_total: u64, alike: bool) -> Self {
        Self { bytes_total, alike, ..Self::default() }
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
        let (done, total) = self.advance(0);
        if rows.end >= FIRST_GUESS && rows.start.checked_ilog2() != rows.end.checked_ilog2() {
            let scale = if self.alike && done > 0 { total as f64 / done as f64 } else { 1.0 };
            self.check_memory(&columns, (rows.end as f64 * scale) as u64)?;
        }
        // Growing copies the columns, so aim for the final size. Room that is never used takes no memory.
        let growth = (1.25 * total as f64 / done.max(1) as f64).clamp(1.5, 64.0);
        columns.append(batch, (rows.end as f64 * growth) as usize);
        Ok(rows.start as Row..rows.end as Row)
    }

    fn check_memory(&self, columns: &Columns, count: u64) -> Result<()> {
        // The columns that every row has, the accounts, their histories, and the order made for sorting.
        const BASE_BYTES: u64 = 64;
        let optional = [(columns.hash.is_empty(), 32), (columns.sender.is_empty(), 20), (columns.gas.is_empty(), 16)];
        let bytes_each = BASE_BYTES + optional.iter().filter(|column| !column.0).map(|column| column.1).sum::<u64>();
        let remedy = "read fewer files, or use gillnet.spark";
        let need = Need { job: "reading the input", count, things: "transfers", bytes_each, remedy };
        need.check_against(*self.free_at_first.get_or_init(free_memory))
    }

    pub(crate) fn into_parts(self) -> (Interner, Columns) {
        (self.interner, self.columns.into_inner().unwrap_or_else(PoisonError::into_inner))
    }
}
