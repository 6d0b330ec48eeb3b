//! The store's chain and its run of blocks.

use gillnet_chain::Block;
use gillnet_ledger::{Approval, Chain, Time, Transfer, TxHash, fits_mainnet};
use rusqlite::{OptionalExtension, Row, params};

use super::Store;
use super::rows::{self, Tokens, int, whole};
use crate::Error;

/// Which chain a store follows, and from where.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Origin {
    pub(crate) id: u64,
    /// `None` where the node does not have block 0.
    pub(crate) genesis: Option<TxHash>,
    pub(crate) followed_from: u64,
    pub(crate) retained_from: u64,
}

impl Origin {
    /// A development chain may have borrowed mainnet's id.
    pub(crate) fn chain(&self, first: Option<Stamp>) -> Chain {
        let fits = |first: Stamp| u32::try_from(first.number).is_ok_and(|number| fits_mainnet(number, first.time));
        if self.id != 1 || first.is_none_or(fits) { Chain::from_id(self.id) } else { Chain::Other(None) }
    }
}

/// What identifies a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp {
    pub(crate) number: u64,
    pub(crate) hash: TxHash,
    pub(crate) time: Time,
}

impl Stamp {
    pub(crate) fn of(block: &Block) -> Self {
        Self { number: block.header.number, hash: block.header.hash, time: block.header.time }
    }

    /// From a row's first three columns.
    pub(super) fn read(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self { number: whole(row, 0)?, hash: TxHash::new(row.get(1)?), time: row.get(2)? })
    }
}

impl Store {
    pub(crate) fn origin(&self) -> Result<Option<Origin>, Error> {
        let mut query =
            self.connection.prepare_cached("SELECT id, genesis, followed_from, retained_from FROM chain")?;
        let read = |row: &Row| {
            let genesis = row.get::<_, Option<_>>(1)?.map(TxHash::new);
            Ok(Origin { id: whole(row, 0)?, genesis, followed_from: whole(row, 2)?, retained_from: whole(row, 3)? })
        };
        Ok(query.query_row([], read).optional()?)
    }

    pub(crate) fn set_origin(&self, origin: Origin) -> Result<(), Error> {
        let Origin { id, genesis, followed_from, retained_from } = origin;
        let values = (int(id), genesis.map(|hash| hash.0), int(followed_from), int(retained_from));
        let query = "INSERT INTO chain (one, id, genesis, followed_from, retained_from) VALUES (1, ?1, ?2, ?3, ?4)
            ON CONFLICT DO UPDATE SET id = ?1, genesis = ?2, followed_from = ?3, retained_from = ?4";
        self.connection.execute(query, values)?;
        Ok(())
    }

    pub(crate) fn chain(&self) -> Result<Chain, Error> {
        let first = self.block_from(0)?;
        Ok(self.origin()?.map_or(Chain::Mainnet, |origin| origin.chain(first)))
    }

    /// The first stored block with this number or a higher one.
    pub(crate) fn block_from(&self, number: u64) -> Result<Option<Stamp>, Error> {
        let query = "SELECT number, hash, time FROM block_rows WHERE number >= ? ORDER BY number LIMIT 1";
        Ok(self.connection.prepare_cached(query)?.query_row([int(number)], Stamp::read).optional()?)
    }

    pub(crate) fn tip(&self) -> Result<Option<Stamp>, Error> {
        Ok(self.tip_and_rows()?.map(|tip| tip.0))
    }

    pub(super) fn tip_and_rows(&self) -> Result<Option<(Stamp, u64)>, Error> {
        let query = "SELECT number, hash, time, rows_so_far FROM block_rows ORDER BY number DESC LIMIT 1";
        let read = |row: &Row| Ok((Stamp::read(row)?, whole(row, 3)?));
        Ok(self.connection.prepare_cached(query)?.query_row([], read).optional()?)
    }

    pub(crate) fn append(&self, block: &Block) -> Result<(), Error> {
        let Stamp { number, hash, time } = Stamp::of(block);
        let rows = (1 + block.transfers.len() + block.approvals.len()) as u64;
        let rows_so_far = rows + self.tip_and_rows()?.map_or(0, |tip| tip.1);
        let mut insert = self.connection.prepare_cached("INSERT INTO block_rows VALUES (?, ?, ?, ?)")?;
        insert.execute(params![int(number), hash.0, time, int(rows_so_far)])?;
        rows::write_transfers(&self.connection, number, &block.transfers)?;
        Ok(rows::write_approvals(&self.connection, number, &block.approvals)?)
    }

    /// Shows each block from this one on to `visit`, oldest first.
    pub(crate) fn replay(
        &self,
        from: u64,
        mut visit: impl FnMut(Stamp, &[Transfer], &[Approval]),
    ) -> Result<(), Error> {
        let mut query =
            self.connection.prepare("SELECT number, hash, time FROM block_rows WHERE number >= ? ORDER BY number")?;
        let mut tokens = Tokens::default();
        for block in query.query_map([int(from)], Stamp::read)? {
            let block = block?;
            let transfers = rows::read_transfers(&self.connection, block, &mut tokens)?;
            visit(block, &transfers, &rows::read_approvals(&self.connection, block)?);
        }
        Ok(())
    }

    /// Deletes this block and all later ones, but not their alerts.
    pub(crate) fn truncate(&self, from: u64) -> Result<(), Error> {
        self.delete_blocks(">=", from)?;
        self.connection.execute("DELETE FROM fills WHERE block >= ?", [int(from)])?;
        Ok(())
    }

    pub(super) fn delete_blocks(&self, comparison: &str, number: u64) -> Result<(), Error> {
        for (table, column) in [("block_rows", "number"), ("transfer_rows", "block"), ("approval_rows", "block")] {
            self.connection.execute(&format!("DELETE FROM {table} WHERE {column} {comparison} ?"), [int(number)])?;
        }
        Ok(())
    }
}
