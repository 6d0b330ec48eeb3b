//! The token and amount of each token transfer, kept apart so that ETH rows do not pay for them.

use std::sync::Arc;

use crate::columns::Column;
use crate::{Row, Sparse, Token, U256};

#[derive(Clone, Debug, Default)]
pub struct TokenColumn {
    slots: Sparse<u32>,
    entries: Vec<(Arc<Token>, U256)>,
}

impl TokenColumn {
    /// The token that a row moved and its amount; `None` for ETH.
    #[inline]
    pub fn get(&self, row: Row) -> Option<(&Arc<Token>, U256)> {
        let (token, amount) = &self.entries[self.slots.get(row)? as usize];
        Some((token, *amount))
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// For a column that was filled in the order of its rows.
    pub(crate) fn truncate(&mut self, rows: usize) {
        self.slots.truncate(rows);
        self.entries.truncate(self.slots.last().map_or(0, |last| last as usize + 1));
    }

    pub fn set(&mut self, row: Row, token: Arc<Token>, amount: U256) {
        if let Some(slot) = self.slots.get(row) {
            self.entries[slot as usize] = (token, amount);
        } else {
            self.slots.fill(row, Some(self.entries.len() as u32));
            self.entries.push((token, amount));
        }
    }
}

impl PartialEq for TokenColumn {
    fn eq(&self, other: &Self) -> bool {
        let rows = (0..).filter(|&row| self.slots.get(row).is_some()).take(self.entries.len());
        self.entries.len() == other.entries.len() && rows.into_iter().all(|row| self.get(row) == other.get(row))
    }
}

impl Column for TokenColumn {
    fn select(&self, rows: &[Row]) -> Self {
        let mut selected = Self::default();
        for (new, &old) in (0..).zip(if self.is_empty() { &[] } else { rows }) {
            if let Some((token, amount)) = self.get(old) {
                selected.set(new, Arc::clone(token), amount);
            }
        }
        selected
    }

    fn permute(&mut self, runs: &[&[Row]]) {
        self.slots.permute(runs);
    }

    fn append_at(&mut self, start: usize, other: Self, room: usize) {
        let first = self.entries.len() as u32;
        self.slots.append_at(start, other.slots.map(|slot| first + slot), room);
        self.entries.extend(other.entries);
    }
}
