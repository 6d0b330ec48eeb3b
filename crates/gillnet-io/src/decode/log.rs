//! Rows that are raw logs.

use std::sync::Arc;

use gillnet_ledger::{Approval, Kind, Transfer, U256};

use super::event::Word;
use super::row::Row;
use super::{Event, MOST_WEI, Record, Sink, Skip, decode_log};
use crate::cell::Cell;
use crate::error::{Error, Result};
use crate::schema::Role;

impl<R: Record> Row<'_, R> {
    /// From a list in one cell, or from a column each.
    fn topics(&self) -> Result<Vec<Word>> {
        let mut topics = Vec::new();
        for role in [Role::Topics, Role::Topic1, Role::Topic2, Role::Topic3] {
            let text = self.cell(role).text();
            for item in text.split(|byte| !byte.is_ascii_alphanumeric()).filter(|item| item.len() > 4) {
                let cell = Cell::Text(item.strip_prefix(b"x").unwrap_or(item));
                topics.push(cell.bytes().ok_or_else(|| self.place(role, cell.fault("is not a topic of 32 bytes")))?);
            }
        }
        Ok(topics)
    }

    /// Empty unless it is one to three words, as that of every known event is.
    fn data(&self) -> Vec<u8> {
        let cell = self.cell(Role::Data);
        let words = cell.bytes::<32>().map(Vec::from).or_else(|| cell.bytes::<64>().map(Vec::from));
        words.or_else(|| cell.bytes::<96>().map(Vec::from)).unwrap_or_default()
    }
}

impl Sink<'_> {
    pub(super) fn log<R: Record>(&mut self, row: &Row<R>) -> Result<()> {
        let contract = row.party(if row.plan.has(Role::Address) { Role::Address } else { Role::Contract })?;
        let Some(event) = decode_log(contract, &row.topics()?, &row.data()) else {
            self.harvest.skip(Skip::OtherLog, 1);
            return Ok(());
        };
        if row.cell(Role::Removed).flag() == Some(true) {
            self.harvest.skip(Skip::RemovedLog, 1);
            return Ok(());
        }
        let (position, sender) = (row.count(Role::LogIndex)?, row.party(Role::Sender)?.or(row.inherited.sender));
        match event {
            Event::Transfer(transfer) => self.logged_transfer(row, Transfer { position, sender, ..transfer }),
            Event::Approval(approval) => self.grant(row, Approval { position, sender, ..approval }),
        }
    }

    fn logged_transfer<R: Record>(&mut self, row: &Row<R>, mut transfer: Transfer) -> Result<()> {
        let doubt = self.whereabouts(row, &mut transfer)?;
        let is_eth = transfer.kind != Kind::Token;
        if is_eth && transfer.amount > U256::from(MOST_WEI) {
            return Err(row.place(Role::Data, Error::new("the amount is more ETH than there is")));
        }
        // The position of an ETH transfer is that of its call, which the log does not give.
        transfer.position = transfer.position.filter(|_| !is_eth);
        transfer.token = transfer.token.map(|token| self.share(Arc::unwrap_or_clone(token)));
        let (part, batch) = self.draft(row, is_eth);
        part.dates.extend(doubt.map(|times| (batch.len() as u32, times)));
        part.amounts.unscaled.push(false);
        batch.push(&transfer);
        Ok(())
    }
}
