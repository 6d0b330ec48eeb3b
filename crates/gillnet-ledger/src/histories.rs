//! The index from an account to its rows.

use crate::{AccountId, Columns, Row};

#[derive(Clone, Debug)]
pub(crate) struct Histories {
    offsets: Vec<usize>,
    rows: Vec<Row>,
}

impl Histories {
    pub(crate) fn new(columns: &Columns, accounts: usize) -> Self {
        let ends = |row: usize| {
            let (from, to) = (columns.from[row], columns.to[row]);
            [from, if to == from { AccountId::NOBODY } else { to }].into_iter().filter(|&end| end != AccountId::NOBODY)
        };
        let mut order: Vec<Row> = (0..columns.time.len() as Row).collect();
        order.sort_by_key(|&row| columns.time[row as usize]);
        let mut offsets = vec![0; accounts + 1];
        (0..order.len()).flat_map(ends).for_each(|end| offsets[end.index() + 1] += 1);
        (0..accounts).for_each(|account| offsets[account + 1] += offsets[account]);
        let mut next = offsets.clone();
        let mut rows = vec![0; offsets[accounts]];
        for row in order {
            for end in ends(row as usize) {
                rows[next[end.index()]] = row;
                next[end.index()] += 1;
            }
        }
        Self { offsets, rows }
    }

    #[inline]
    pub(crate) fn of(&self, account: AccountId) -> &[Row] {
        &self.rows[self.offsets[account.index()]..self.offsets[account.index() + 1]]
    }
}
