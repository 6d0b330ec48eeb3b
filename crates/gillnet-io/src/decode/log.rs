//! Raw logs: ERC-20 and ERC-721 transfers, and the ETH transfers of EIP-7708.

use gillnet_ledger::{Address, Kind, Token, Transfer, U256};

use super::row::Row;
use super::{MOST_WEI, Record, Sink, Skip};
use crate::cell::Cell;
use crate::error::{Error, Result};
use crate::schema::Role;

type Word = [u8; 32];

const fn hex<const N: usize>(text: &str) -> [u8; N] {
    match const_hex::const_decode_to_array(text.as_bytes()) {
        Ok(bytes) => bytes,
        Err(_) => panic!("not hex"),
    }
}

/// The hash of `Transfer(address,address,uint256)`.
const TRANSFER: Word = hex("ddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef");
/// Logs from this address are ETH.
pub(super) const ETH_LOGGER: Address = Address::new(hex("fffffffffffffffffffffffffffffffffffffffe"));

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
}

impl Sink<'_> {
    pub(super) fn log<R: Record>(&mut self, row: &Row<R>) -> Result<()> {
        // Any contract can emit a log of any form, so an odd one is no fault of the file.
        let (from, to, amount, nft) = match (&row.topics()?[..], row.cell(Role::Data).bytes()) {
            (&[TRANSFER, from, to], Some(amount)) => (from, to, U256::from_be_bytes::<32>(amount), false),
            (&[TRANSFER, from, to, _], _) => (from, to, U256::ONE, true),
            _ => {
                self.harvest.skip(Skip::OtherLog, 1);
                return Ok(());
            }
        };
        if row.cell(Role::Removed).flag() == Some(true) {
            self.harvest.skip(Skip::RemovedLog, 1);
            return Ok(());
        }
        let role = if row.plan.has(Role::Address) { Role::Address } else { Role::Contract };
        let contract = row.party(role)?;
        let mut transfer = Transfer {
            from: Some(Address::from_word(from.into())),
            to: Some(Address::from_word(to.into())),
            amount,
            sender: row.party(Role::Sender)?.or(row.inherited.sender),
            ..Transfer::default()
        };
        let doubt = self.whereabouts(row, &mut transfer)?;
        let is_eth = contract == Some(ETH_LOGGER) && !nft;
        if !is_eth {
            transfer.kind = Kind::Token;
            transfer.position = row.count(Role::LogIndex)?;
            transfer.token = Some(self.share(Token { contract, nft, ..Token::default() }));
        } else if amount > U256::from(MOST_WEI) {
            return Err(row.place(Role::Data, Error::new("the amount is more ETH than there is")));
        } else {
            transfer.kind = Kind::Internal;
        }
        let (part, batch) = self.draft(row, is_eth);
        part.dates.extend(doubt.map(|times| (batch.len() as u32, times)));
        part.amounts.unscaled.push(false);
        batch.push(&transfer);
        Ok(())
    }
}
