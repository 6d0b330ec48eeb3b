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
    fn raw(&self, role: Role) -> Cell<'a> {
        let Some(column) = self.plan.column(role) else { return Cell::EMPTY };
        self.record.cell(column)
    }

    #[inline(always)]
    pub(super) fn cell(&self, role: Role) -> Cell<'a> {
        self.raw(role).tidy()
    }

    /// Reads a role's cell, if the table has that column.
    #[inline(always)]
    pub(super) fn read<T>(&self, role: Role, read: impl FnOnce(Cell<'a>) -> Result<Option<T>>) -> Result<Option<T>> {
        match self.plan.column(role) {
            Some(column) => read(self.record.cell(column).tidy()).map_err(|error| self.place(role, error)),
            None => Ok(None),
        }
    }

    #[inline(always)]
    pub(super) fn count<T: TryFrom<u64>>(&self, role: Role) -> Result<Option<T>> {
        let Some(column) = self.plan.column(role) else { return Ok(None) };
        // Both paths end in one plain number, which stays in a register.
        let number = match self.record.cell(column).digits() {
            Some(number) => number.try_into().unwrap_or(u64::MAX),
            None => self.read_unusual(role, Cell::count)?.unwrap_or(u64::MAX),
        };
        Ok(T::try_from(number).ok().filter(|_| number != u64::MAX))
    }

    #[inline(always)]
    pub(super) fn party(&self, role: Role) -> Result<Option<Address>> {
        self.read(role, Cell::party)
    }

    /// Decodes in place, since copying bytes that were just written stalls the processor.
    #[inline(always)]
    pub(super) fn party_into(&self, role: Role, party: &mut Option<Address>) -> Result<()> {
        if !self.raw(role).fill(&mut party.insert(Address::ZERO).0.0) {
            *party = self.read_unusual(role, Cell::party)?;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn hash_into(&self, hash: &mut Option<TxHash>) -> Result<()> {
        if self.plan.has(Role::Hash) && !self.raw(Role::Hash).fill(&mut hash.insert(TxHash::ZERO).0) {
            *hash = self.read_unusual(Role::Hash, Cell::hash)?;
        }
        if hash.is_none() && self.inherited.hash.is_some() {
            *hash = self.inherited.hash;
        }
        Ok(())
    }

    /// Whether its time is written as a date.
    pub(super) fn is_dated(&self) -> bool {
        self.cell(Role::Time).text().iter().any(|byte| b"-/:".contains(byte))
    }

    #[inline(never)]
    fn read_unusual<T>(&self, role: Role, read: fn(Cell<'a>) -> Result<Option<T>>) -> Result<Option<T>> {
        self.read(role, read)
    }

    #[cold]
    pub(super) fn place(&self, role: Role, error: Error) -> Error {
        error.in_column(self.plan.name_of(role)).in_row(self.number)
    }
}
