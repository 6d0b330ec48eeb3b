//! Transfers stored column by column.

use crate::{Kind, Time, TxHash, Wei};

/// A transfer's position in the columns.
pub type Row = u32;

/// An account's rank among the ledger's addresses, so ids do not depend on the order of the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AccountId(pub u32);

impl AccountId {
    /// Stands for the missing end of a transfer.
    pub const NOBODY: Self = Self(u32::MAX);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A column that costs nothing while no row has a value.
#[derive(Clone, Debug, PartialEq)]
pub struct Sparse<T>(Vec<Option<T>>);

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> Sparse<T> {
    #[inline]
    pub fn get(&self, row: Row) -> Option<T> {
        self.0.get(row as usize).copied().flatten()
    }

    pub(crate) fn push(&mut self, row: usize, value: Option<T>) {
        if value.is_some() {
            self.0.resize(row, None);
            self.0.push(value);
        }
    }

    fn select(&self, rows: &[Row]) -> Self {
        if self.0.is_empty() { Self::default() } else { Self(rows.iter().map(|&row| self.get(row)).collect()) }
    }
}

/// The fields of [`crate::Transfer`], indexed by [`Row`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Columns {
    pub kind: Vec<Kind>,
    pub from: Vec<AccountId>,
    pub to: Vec<AccountId>,
    /// Zero for a token transfer, so that a token amount is never added to ETH.
    pub wei: Vec<Wei>,
    pub time: Vec<Time>,
    pub failed: Vec<bool>,
    pub hash: Sparse<TxHash>,
    pub block: Sparse<u32>,
    pub index: Sparse<u32>,
}

impl Columns {
    pub(crate) fn select(&self, rows: &[Row]) -> Self {
        fn pick<T: Copy>(column: &[T], rows: &[Row]) -> Vec<T> {
            rows.iter().map(|&row| column[row as usize]).collect()
        }
        Self {
            kind: pick(&self.kind, rows),
            from: pick(&self.from, rows),
            to: pick(&self.to, rows),
            wei: pick(&self.wei, rows),
            time: pick(&self.time, rows),
            failed: pick(&self.failed, rows),
            hash: self.hash.select(rows),
            block: self.block.select(rows),
            index: self.index.select(rows),
        }
    }
}
