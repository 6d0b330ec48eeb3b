//! A column of optional values.

use rayon::prelude::*;

use crate::columns::{Column, TASK_ROWS, make_room};
use crate::{Address, Row, TxHash};

/// A type with one value that no real transfer has, which stands for "unknown" at no cost in space.
pub trait Nullable: Copy + PartialEq + Send + Sync {
    const NULL: Self;
}

impl Nullable for u32 {
    const NULL: Self = Self::MAX;
}

impl Nullable for u64 {
    const NULL: Self = Self::MAX;
}

impl Nullable for TxHash {
    const NULL: Self = Self::ZERO;
}

impl Nullable for Address {
    const NULL: Self = Self::ZERO;
}

/// A column that costs nothing while no row has a value.
#[derive(Clone, Debug)]
pub struct Sparse<T>(Vec<T>);

impl<T> Default for Sparse<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Nullable> Sparse<T> {
    #[inline]
    pub fn get(&self, row: Row) -> Option<T> {
        self.0.get(row as usize).copied().filter(|value| *value != T::NULL)
    }

    /// True only if no row has a value.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Sets a row's value; `None` leaves the row as it is.
    #[inline]
    pub fn fill(&mut self, row: Row, value: Option<T>) {
        let (row, Some(value)) = (row as usize, value) else { return };
        if row == self.0.len() {
            self.0.push(value);
        } else {
            self.0.resize(self.0.len().max(row + 1), T::NULL);
            self.0[row] = value;
        }
    }

    /// Like [`Self::fill`] for a new last row. The first value reserves `room` for the rows to come.
    #[inline(always)]
    pub(crate) fn push(&mut self, row: Row, value: Option<T>, room: usize) {
        if let Some(value) = value {
            if self.0.len() != row as usize || row == 0 {
                self.pad(row, room);
            }
            self.0.push(value);
        }
    }

    #[cold]
    fn pad(&mut self, rows: Row, room: usize) {
        make_room(&mut self.0, room, room);
        self.0.resize(rows as usize, T::NULL);
    }

    /// The value of the last row that has one.
    pub(crate) fn last(&self) -> Option<T> {
        self.0.iter().copied().rfind(|value| *value != T::NULL)
    }

    pub(crate) fn truncate(&mut self, rows: usize) {
        self.0.truncate(rows);
        self.0.truncate(self.0.iter().rposition(|value| *value != T::NULL).map_or(0, |last| last + 1));
    }

    /// Changes every known value.
    pub(crate) fn map(mut self, change: impl Fn(T) -> T) -> Self {
        self.0.iter_mut().filter(|value| **value != T::NULL).for_each(|value| *value = change(*value));
        self
    }
}

impl<T: Nullable> PartialEq for Sparse<T> {
    fn eq(&self, other: &Self) -> bool {
        (0..self.0.len().max(other.0.len()) as Row).all(|row| self.get(row) == other.get(row))
    }
}

impl<T: Nullable> Column for Sparse<T> {
    fn select(&self, rows: &[Row]) -> Self {
        if self.is_empty() {
            return Self::default();
        }
        let value = |&row: &Row| self.0.get(row as usize).copied().unwrap_or(T::NULL);
        let mut values: Vec<T> = rows.par_iter().with_min_len(TASK_ROWS).map(value).collect();
        // Rows that all lack the column are as an input without it.
        values.truncate(values.iter().rposition(|value| *value != T::NULL).map_or(0, |last| last + 1));
        Self(values)
    }

    fn permute(&mut self, runs: &[&[Row]]) {
        if !self.is_empty() {
            self.0.resize(runs.iter().map(|run| run.len()).sum(), T::NULL);
            self.0.permute(runs);
        }
    }

    fn append_at(&mut self, start: usize, other: Self, room: usize) {
        if !other.is_empty() {
            make_room(&mut self.0, start + other.0.len(), room);
            self.0.resize(start, T::NULL);
            self.0.extend(other.0);
        }
    }
}
