//! Cells with two readings, kept until the whole file shows which one it means.

use gillnet_ledger::{Time, fits_mainnet};

use super::Record;
use super::row::Row;
use crate::cell::{Cell, When};
use crate::error::{Error, Result};
use crate::schema::Role;
use crate::{DateOrder, ReadOptions};

/// What cells show of a choice between two conventions: point or comma, day first or month first.
/// Each cell is described as it would be in a message.
#[derive(Clone, Debug, Default)]
pub(crate) struct Doubts {
    /// For each convention, a cell that only it can read.
    pub(crate) proofs: [Option<Error>; 2],
    /// A cell that both can read.
    pub(crate) example: Option<Error>,
}

impl Doubts {
    pub(crate) fn append(&mut self, later: &Self) {
        let pairs = self.proofs.iter_mut().zip(&later.proofs).chain([(&mut self.example, &later.example)]);
        pairs.filter(|(first, _)| first.is_none()).for_each(|(first, later)| first.clone_from(later));
    }
}

impl<R: Record> Row<'_, R> {
    /// The row's time. If it depends on the rest of the file, both readings come too.
    #[inline(always)]
    pub(super) fn time(
        &self,
        block: Option<u32>,
        options: &ReadOptions,
        dates: &mut Doubts,
    ) -> Result<(Time, Option<[Time; 2]>)> {
        if !self.plan.has(Role::Time) {
            return Ok((self.inherited.time.unwrap_or(super::NO_TIME), None));
        }
        let cell = self.cell(Role::Time);
        match cell.when(self.plan.time_is_date) {
            Ok(When::At(time)) => Ok((time, None)),
            when => self.unusual_time(when, block, options, dates).map_err(|error| self.place(Role::Time, error)),
        }
    }

    fn unusual_time(
        &self,
        when: Result<When>,
        block: Option<u32>,
        options: &ReadOptions,
        dates: &mut Doubts,
    ) -> Result<(Time, Option<[Time; 2]>)> {
        let (cell, date) = (self.cell(Role::Time), self.cell(Role::Date));
        let when = when.or_else(|error| match self.inherited.time {
            Some(time) if cell.is_empty() => Ok(When::At(time)),
            _ if cell.is_empty() || date.is_empty() => Err(error),
            // A spreadsheet gives a date alone the time 00:00:00.
            _ => {
                let date = date.text();
                let date = date.strip_suffix(b" 00:00:00").unwrap_or(&date);
                Cell::Text(&[date, b" ", &cell.text()].concat()).when(true).map_err(|_| error)
            }
        })?;
        let describe = |what| self.place(Role::Time, cell.fault(what));
        let (time, order) = match when {
            When::At(time) => return Ok((time, None)),
            When::Ordered(time, order) => (time, order),
            When::Either { dmy, mdy } => {
                let fits = [dmy, mdy].map(|time| block.is_some_and(|block| fits_mainnet(block, time)));
                match (options.date_order, fits) {
                    (Some(DateOrder::Dmy), _) | (None, [true, false]) => (dmy, DateOrder::Dmy),
                    (Some(DateOrder::Mdy), _) | (None, [false, true]) => (mdy, DateOrder::Mdy),
                    (None, _) => {
                        dates.example.get_or_insert_with(|| describe("could start with the day or the month"));
                        return Ok((dmy, Some([dmy, mdy])));
                    }
                }
            }
        };
        let what = if order == DateOrder::Dmy { "starts with the day" } else { "starts with the month" };
        if options.date_order.is_some_and(|asked| asked != order) {
            return Err(cell.fault(&format!("{what}, against --date-order")));
        }
        dates.proofs[order as usize].get_or_insert_with(|| describe(what));
        Ok((time, None))
    }
}
