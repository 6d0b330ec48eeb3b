//! Collects transfers into a ledger.

use std::mem::take;

use crate::{Address, Columns, Interner, Ledger, Transfer};

const BATCH_ROWS: usize = 1 << 13;

/// A run of transfers whose addresses are not yet interned.
#[derive(Debug, Default)]
pub struct Batch {
    columns: Columns,
    ends: Vec<Option<Address>>,
}

impl Batch {
    pub fn with_capacity(rows: usize) -> Self {
        fn room<T>(rows: usize) -> Vec<T> {
            Vec::with_capacity(rows)
        }
        let (kind, wei, time, failed, creation) = (room(rows), room(rows), room(rows), room(rows), room(rows));
        Self { columns: Columns { kind, wei, time, failed, creation, ..Columns::default() }, ends: room(2 * rows) }
    }

    #[inline(always)]
    pub fn push(&mut self, transfer: &Transfer) {
        self.columns.push(transfer);
        // Unlike `push`, this makes no copy on the way.
        self.ends.extend_from_slice(std::slice::from_ref(&transfer.from));
        self.ends.extend_from_slice(std::slice::from_ref(&transfer.to));
    }

    pub fn len(&self) -> usize {
        self.columns.len()
    }

    pub fn is_empty(&self) -> bool {
        self.columns.is_empty()
    }

    /// Each row's sender and recipient.
    pub fn ends(&self) -> &[[Option<Address>; 2]] {
        self.ends.as_chunks().0
    }

    /// The columns, with the interner's provisional ids.
    pub fn seal(self, interner: &Interner) -> Columns {
        let (mut columns, ids) = (self.columns, interner.intern(&self.ends));
        columns.from = ids.as_chunks::<2>().0.iter().map(|ends| ends[0]).collect();
        columns.to = ids.as_chunks::<2>().0.iter().map(|ends| ends[1]).collect();
        columns
    }
}

/// Builds a ledger on one thread. Rows keep the order in which they were pushed.
#[derive(Debug, Default)]
pub struct LedgerBuilder {
    interner: Interner,
    sealed: Columns,
    batch: Batch,
}

impl LedgerBuilder {
    pub fn push(&mut self, transfer: &Transfer) {
        self.batch.push(transfer);
        if self.batch.len() == BATCH_ROWS {
            self.seal();
        }
    }

    fn seal(&mut self) {
        self.sealed.append(take(&mut self.batch).seal(&self.interner), 2 * self.sealed.len());
    }

    pub fn finish(mut self) -> Ledger {
        self.seal();
        Ledger::new(self.interner.finish(&mut self.sealed), self.sealed)
    }
}

impl FromIterator<Transfer> for Ledger {
    fn from_iter<I: IntoIterator<Item = Transfer>>(transfers: I) -> Self {
        let mut builder = LedgerBuilder::default();
        transfers.into_iter().for_each(|transfer| builder.push(&transfer));
        builder.finish()
    }
}
