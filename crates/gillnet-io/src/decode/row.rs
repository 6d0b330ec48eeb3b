//! A record seen through its plan.

use std::borrow::Cow;
use std::sync::Arc;

use gillnet_ledger::{Address, Time, TxHash};

use crate::cell::Cell;
use crate::error::{Error, Result};
use crate::schema::{Plan, Role};

/// One row of any format.
pub(crate) trait Record {
    /// Empty past the row's end.
    fn cell(&self, column: usize) -> Cell<'_>;

    /// A cell of free text, with the format's escapes undone.
    fn text(&self, column: usize) -> Cow<'_, [u8]> {
        self.cell(column).text()
    }
}

/// What a JSON record takes from those around it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inherited {
    pub(crate) time: Option<Time>,
    pub(crate) block: Option<u32>,
    pub(crate) hash: Option<TxHash>,
    pub(crate) sender: Option<Address>,
    pub(crate) failed: bool,
    /// It is a detail of another record, as a log is of a receipt, and not a row of its own.
    pub(crate) detail: bool,
    /// The place of a call in its tree.
    pub(crate) path: Vec<u32>,
}

pub(super) struct Row<'a, R> {
    pub(super) record: &'a R,
    pub(super) plan: &'a Arc<Plan>,
    pub(super) number: u64,
    pub(super) inherited: &'a Inherited,
}

impl<'a, R: Record> Row<'a, R> {
    #[inline(always)]
    pub(super) fn cell(&self, role: Role) -> Cell<'a> {
        self.plan.column(role).map_or(Cell::EMPTY, |column| self.record.cell(column).tidy())
    }

    /// Reads a role's cell, if the table has that column.
    #[inline(always)]
    pub(super) fn read<T>(&self, role: Role, read: impl FnOnce(Cell<'a>) -> Result<Option<T>>) -> Result<Option<T>> {
        match self.plan.column(role) {
            Some(column) => read(self.record.cell(column).tidy()).map_err(|error| self.place(role, error)),
            None => Ok(None),
        }
    }

    #[cold]
    pub(super) fn place(&self, role: Role, error: Error) -> Error {
        error.in_column(self.plan.name_of(role)).in_row(self.number)
    }
}
