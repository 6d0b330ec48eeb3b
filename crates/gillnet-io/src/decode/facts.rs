//! Blocks and receipts, which move nothing but tell of transfers elsewhere.

use super::outcome::Outcome;
use super::row::Row;
use super::{Inherited, NO_TIME, Receipt, Record, Sink};
use crate::cell::Cell;
use crate::error::{Error, Result};
use crate::schema::Role;

impl Sink<'_> {
    pub(super) fn block<R: Record>(&mut self, row: &Row<R>, passed_on: Option<&mut Inherited>) -> Result<()> {
        let block = row.count(Role::Block)?;
        let (time, doubt) = row.time(block, self.options, &mut self.harvest.dates)?;
        if doubt.is_some() {
            let error = row.cell(Role::Time).fault("could start with the day or the month");
            return Err(row.place(Role::Time, error.hint("pass --date-order dmy or --date-order mdy")));
        }
        self.harvest.block_times.extend(block.map(|block| (block, time)));
        if let Some(passed_on) = passed_on {
            (passed_on.block, passed_on.time) = (block, Some(time));
        }
        Ok(())
    }

    pub(super) fn receipt<R: Record>(&mut self, row: &Row<R>, passed_on: Option<&mut Inherited>) -> Result<()> {
        let missing = || row.place(Role::Hash, Error::new("the receipt has no transaction hash"));
        let receipt = Receipt {
            hash: row.read(Role::Hash, Cell::hash)?.ok_or_else(missing)?,
            failed: row.outcome(None, NO_TIME)? == Outcome::Failed,
            from: row.party(Role::From)?,
            created: row.party(Role::Contract)?.filter(|created| !created.is_zero()),
            gas_used: row.count(Role::GasUsed)?,
            gas_price: row.count(Role::GasPrice)?,
        };
        let to = row.party(Role::To)?;
        self.harvest.bystanders.extend([receipt.from, to, receipt.created].into_iter().flatten());
        if let Some(passed_on) = passed_on {
            (passed_on.hash, passed_on.sender) = (Some(receipt.hash), receipt.from);
        }
        self.harvest.receipts.push(receipt);
        Ok(())
    }
}
