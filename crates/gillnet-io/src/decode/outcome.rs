//! Whether a row succeeded, from any of the columns that can say so.

use gillnet_ledger::Time;

use super::row::Row;
use super::{NO_TIME, Record};
use crate::cell::Cell;
use crate::error::Result;
use crate::schema::Role;

/// The first block whose receipts have a status.
const BYZANTIUM: u32 = 4_370_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Outcome {
    Succeeded,
    Failed,
    Pending,
}

/// Whether a receipt's status of 0 is only a filled-in blank.
pub fn predates_status(block: Option<u32>, time: Time) -> bool {
    time != NO_TIME && block.is_some_and(|block| block < BYZANTIUM && gillnet_ledger::fits_mainnet(block, time))
}

fn worded(cell: Cell) -> Option<Outcome> {
    cell.word(|word| match word.strip_suffix(b".").unwrap_or(word) {
        // To Etherscan, Error(1) is a transaction that succeeded though one of its inner calls failed.
        b"" | b"error(1)" | b"ok" | b"success" | b"successful" | b"succeeded" | b"confirmed" | b"completed"
        | b"complete" | b"mined" | b"finalized" | b"executed" => Some(Outcome::Succeeded),
        b"pending" | b"(pending)" | b"dropped" | b"replaced" | b"dropped & replaced" => Some(Outcome::Pending),
        word if [&b"err"[..], b"fail", b"revert", b"out of gas"].iter().any(|start| word.starts_with(start)) => {
            Some(Outcome::Failed)
        }
        _ => None,
    })
}

fn status(cell: Cell) -> Result<Option<Outcome>> {
    let flag = cell.flag().map(|succeeded| if succeeded { Outcome::Succeeded } else { Outcome::Failed });
    let unknown = || cell.fault("is not a known status").hint("pass --column status= to ignore this column");
    flag.or_else(|| worded(cell)).map(Some).ok_or_else(unknown)
}

/// Any text but a word for success is an error's message.
#[inline]
fn error(cell: Cell) -> Outcome {
    match cell.flag() {
        Some(false) => Outcome::Succeeded,
        Some(true) => Outcome::Failed,
        None => worded(cell).unwrap_or(Outcome::Failed),
    }
}

impl<R: Record> Row<'_, R> {
    #[inline(always)]
    pub(super) fn outcome(&self, block: Option<u32>, time: Time) -> Result<Outcome> {
        let failed = self.plan.has(Role::Failed).then(|| match self.cell(Role::Failed) {
            Cell::Text(b"0") => Outcome::Succeeded,
            cell => error(cell),
        });
        let receipt = self.read(Role::Receipt, status)?;
        let receipt = receipt.filter(|&outcome| outcome != Outcome::Failed || !predates_status(block, time));
        let stated = failed.max(self.read(Role::Status, status)?).max(receipt);
        let outcome = stated.or_else(|| self.plan.has(Role::ErrorCode).then(|| error(self.cell(Role::ErrorCode))));
        Ok(outcome.max(self.inherited.failed.then_some(Outcome::Failed)).unwrap_or(Outcome::Succeeded))
    }
}
