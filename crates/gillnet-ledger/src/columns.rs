//! Transfers stored column by column.

use std::mem::take;
use std::sync::Arc;

use rayon::prelude::*;

use crate::{Address, Kind, Sparse, Time, TokenColumn, Transfer, TxHash, U256, Wei};

/// A transfer's position in the columns.
pub type Row = u32;

/// The history index has two entries a row, and counts them in 32 bits.
pub const MAX_ROWS: usize = (u32::MAX / 2) as usize;

/// Fewer rows than this are not worth handing to another thread.
pub(crate) const TASK_ROWS: usize = 1 << 14;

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

/// The fields of [`Transfer`], indexed by [`Row`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Columns {
    pub kind: Vec<Kind>,
    pub from: Vec<AccountId>,
    pub to: Vec<AccountId>,
    /// Zero for a token transfer, so that a token amount is never added to ETH.
    pub wei: Vec<Wei>,
    pub time: Vec<Time>,
    pub failed: Vec<bool>,
    pub creation: Vec<bool>,
    pub hash: Sparse<TxHash>,
    pub block: Sparse<u32>,
    pub index: Sparse<u32>,
    pub position: Sparse<u64>,
    pub sender: Sparse<Address>,
    pub nonce: Sparse<u32>,
    pub gas: Sparse<u32>,
    pub gas_used: Sparse<u32>,
    pub gas_price: Sparse<u64>,
    pub token: TokenColumn,
}

/// Calls a macro with the name of every column.
macro_rules! each_column {
    ($action:ident) => {
        $action!(
            hash, wei, kind, from, to, time, failed, creation, block, index, position, sender, nonce, gas, gas_used,
            gas_price, token
        )
    };
}

impl Columns {
    pub fn len(&self) -> usize {
        self.time.len()
    }

    pub fn is_empty(&self) -> bool {
        self.time.is_empty()
    }

    /// Wei, or the token's smallest unit.
    pub fn amount(&self, row: Row) -> U256 {
        self.token.get(row).map_or(U256::from(self.wei[row as usize]), |(_, amount)| amount)
    }

    /// Keeps these rows in this order, a column at a time so that only one is ever held twice.
    pub fn reorder(&mut self, rows: &[Row]) {
        macro_rules! reorder {
            ($($name:ident),*) => {{ $(self.$name = self.$name.select(rows);)* }};
        }
        each_column!(reorder);
    }

    pub(crate) fn select(&self, rows: &[Row]) -> Self {
        macro_rules! select {
            ($($name:ident),*) => { Self { $($name: self.$name.select(rows)),* } };
        }
        each_column!(select)
    }

    pub(crate) fn concat(mut parts: Vec<Self>) -> Self {
        let lengths: Vec<usize> = parts.iter().map(Self::len).collect();
        assert!(lengths.iter().sum::<usize>() <= MAX_ROWS, "a ledger holds at most {MAX_ROWS} transfers");
        macro_rules! concat_all {
            ($($name:ident),*) => {
                Self { $($name: Column::concat(parts.iter_mut().map(|part| take(&mut part.$name)).collect(), &lengths)),* }
            };
        }
        each_column!(concat_all)
    }

    pub(crate) fn shrink(&mut self) {
        macro_rules! shrink {
            ($($name:ident),*) => {{ $(self.$name.shrink();)* }};
        }
        each_column!(shrink);
    }

    pub(crate) fn renumber(&mut self, new_ids: &[AccountId]) {
        for ends in [&mut self.from, &mut self.to] {
            let known = ends.par_iter_mut().with_min_len(TASK_ROWS).filter(|end| **end != AccountId::NOBODY);
            known.for_each(|end| *end = new_ids[end.index()]);
        }
    }

    /// Adds everything but the two ends, which are interned in bulk.
    #[inline]
    pub(crate) fn push(&mut self, transfer: &Transfer) {
        let row = self.len() as Row;
        self.kind.push(transfer.kind);
        if transfer.kind == Kind::Token {
            self.wei.push(0);
            self.token.set(row, transfer.token.clone().unwrap_or_default(), transfer.amount);
        } else {
            self.wei.push(transfer.amount.saturating_to());
        }
        self.time.push(transfer.time);
        self.failed.push(transfer.failed);
        self.creation.push(transfer.creation);
        let room = self.time.capacity();
        self.hash.push(row, transfer.hash, room);
        self.block.push(row, transfer.block, room);
        self.index.push(row, transfer.index, room);
        self.position.push(row, transfer.position, room);
        self.sender.push(row, transfer.sender, room);
        self.nonce.push(row, transfer.nonce, room);
        self.gas.push(row, transfer.gas, room);
        self.gas_used.push(row, transfer.gas_used, room);
        self.gas_price.push(row, transfer.gas_price, room);
    }

    pub(crate) fn transfer(&self, row: Row, addresses: &[Address]) -> Transfer {
        let at = row as usize;
        Transfer {
            kind: self.kind[at],
            from: addresses.get(self.from[at].index()).copied(),
            to: addresses.get(self.to[at].index()).copied(),
            amount: self.amount(row),
            time: self.time[at],
            failed: self.failed[at],
            hash: self.hash.get(row),
            block: self.block.get(row),
            index: self.index.get(row),
            position: self.position.get(row),
            creation: self.creation[at],
            sender: self.sender.get(row),
            nonce: self.nonce.get(row),
            gas: self.gas.get(row),
            gas_used: self.gas_used.get(row),
            gas_price: self.gas_price.get(row),
            token: self.token.get(row).map(|(token, _)| Arc::clone(token)),
        }
    }
}

/// What every kind of column can do.
pub(crate) trait Column: Sized {
    fn select(&self, rows: &[Row]) -> Self;
    /// Joins parts that hold these numbers of rows.
    fn concat(parts: Vec<Self>, lengths: &[usize]) -> Self;
    fn shrink(&mut self);
}

impl<T: Copy + Send + Sync> Column for Vec<T> {
    fn select(&self, rows: &[Row]) -> Self {
        rows.par_iter().with_min_len(TASK_ROWS).map(|&row| self[row as usize]).collect()
    }

    fn concat(mut parts: Vec<Self>, _: &[usize]) -> Self {
        if parts.len() <= 1 {
            return parts.pop().unwrap_or_default();
        }
        let total = parts.iter().map(Vec::len).sum();
        let mut whole = Self::with_capacity(total);
        let mut rest = &mut whole.spare_capacity_mut()[..total];
        let places: Vec<_> = parts.iter().map(|part| rest.split_off_mut(..part.len()).expect("counted")).collect();
        places.into_par_iter().zip(parts).for_each(|(place, part)| {
            place.write_copy_of_slice(&part);
        });
        // SAFETY: the places tile the first `total` slots, and each was filled from a part of its own length.
        unsafe { whole.set_len(total) };
        whole
    }

    fn shrink(&mut self) {
        self.shrink_to_fit();
    }
}
