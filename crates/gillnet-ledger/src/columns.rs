//! Transfers stored column by column.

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

    /// Keeps these distinct rows in this order. At most one column is ever held twice, and none if rows only trade
    /// places with their neighbours, as when a file is nearly sorted.
    pub fn reorder(&mut self, rows: &[Row]) {
        let runs = closed_runs(rows).filter(|_| rows.len() == self.len());
        macro_rules! reorder {
            ($($name:ident),*) => {
                match &runs {
                    Some(runs) => { $(self.$name.permute(runs);)* }
                    None => { $(self.$name = self.$name.select(rows);)* }
                }
            };
        }
        each_column!(reorder);
    }

    pub(crate) fn select(&self, rows: &[Row]) -> Self {
        macro_rules! select {
            ($($name:ident),*) => { Self { $($name: self.$name.select(rows)),* } };
        }
        each_column!(select)
    }

    /// Adds `other`'s rows. A column that has to grow takes `room` for that many rows in all.
    pub fn append(&mut self, other: Self, room: usize) {
        let start = self.len();
        assert!(start + other.len() <= MAX_ROWS, "a ledger holds at most {MAX_ROWS} transfers");
        macro_rules! append {
            ($($name:ident),*) => {{ $(self.$name.append_at(start, other.$name, room);)* }};
        }
        each_column!(append);
    }

    pub(crate) fn truncate(&mut self, rows: usize) {
        macro_rules! truncate {
            ($($name:ident),*) => {{ $(self.$name.truncate(rows);)* }};
        }
        each_column!(truncate);
    }

    pub(crate) fn renumber(&mut self, new_ids: &[AccountId]) {
        for ends in [&mut self.from, &mut self.to] {
            let known = ends.par_iter_mut().with_min_len(TASK_ROWS).filter(|end| **end != AccountId::NOBODY);
            known.for_each(|end| *end = new_ids[end.index()]);
        }
    }

    /// Adds everything but the two ends, which are interned in bulk.
    #[inline(always)]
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

/// Cuts a permutation into runs that each move rows only among themselves; `None` if one would be long.
fn closed_runs(mut rows: &[Row]) -> Option<Vec<&[Row]>> {
    let (mut runs, mut start) = (Vec::new(), 0);
    while !rows.is_empty() {
        let mut furthest = 0;
        let closes = |(length, &row): (usize, &Row)| {
            furthest = furthest.max(row as usize);
            furthest < start + length && (length >= TASK_ROWS / 4 || length == rows.len())
        };
        let length = (1..=64 * TASK_ROWS).zip(rows).position(closes)? + 1;
        runs.extend(rows.split_off(..length));
        start += length;
    }
    Some(runs)
}

/// What every kind of column can do.
pub(crate) trait Column: Sized {
    fn select(&self, rows: &[Row]) -> Self;
    /// Like `select` in place, for all of the rows.
    fn permute(&mut self, runs: &[&[Row]]);
    /// Adds `other` from row `start` on.
    fn append_at(&mut self, start: usize, other: Self, room: usize);
}

impl<T: Copy + Send + Sync> Column for Vec<T> {
    fn select(&self, rows: &[Row]) -> Self {
        rows.par_iter().with_min_len(TASK_ROWS).map(|&row| self[row as usize]).collect()
    }

    fn permute(&mut self, runs: &[&[Row]]) {
        let (total, mut rest) = (self.len(), &mut self[..]);
        let place =
            |run: &&[Row]| (total - rest.len(), rest.split_off_mut(..run.len()).expect("the runs tile the rows"));
        let places: Vec<_> = runs.iter().map(place).collect();
        places.into_par_iter().zip(runs).for_each(|((start, values), run)| {
            let old = values.to_vec();
            values.iter_mut().zip(*run).for_each(|(value, &row)| *value = old[row as usize - start]);
        });
    }

    fn append_at(&mut self, start: usize, other: Self, room: usize) {
        make_room(self, start + other.len(), room);
        self.extend(other);
    }
}

pub(crate) fn make_room<T>(column: &mut Vec<T>, needed: usize, room: usize) {
    if needed > column.capacity() {
        column.reserve_exact(room.max(needed) - column.len());
    }
}
