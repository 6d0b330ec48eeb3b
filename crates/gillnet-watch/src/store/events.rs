//! The alerts that stand, the log of events, how far each outlet has come, and whom the explorer was asked about.

use gillnet_detect::scan::{Risk, Verdict};
use gillnet_ledger::Address;
use rusqlite::{OptionalExtension, Row, params};

use super::rows::{int, parsed, whole};
use super::{Stamp, Store};
use crate::event::Seen;
use crate::{Error, Event};

/// One question to the explorer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fill {
    /// How many retained transfers the account had then.
    pub(crate) transfers: usize,
    pub(crate) answered: bool,
}

fn hex(address: Address) -> String {
    format!("{address:#x}")
}

impl Store {
    /// Whether an alert stands for the account at this risk or above.
    pub(crate) fn is_alerted(&self, address: Address, risk: Risk) -> Result<bool, Error> {
        let mut query = self.connection.prepare_cached("SELECT 1 FROM alerts WHERE address = ? AND risk IN (?, ?)")?;
        Ok(query.exists((hex(address), <&str>::from(risk), <&str>::from(Risk::High)))?)
    }

    pub(crate) fn raise(&self, chain: u64, block: Stamp, verdict: &Verdict, history: Seen) -> Result<Event, Error> {
        let (address, risk) = (hex(verdict.address), <&str>::from(verdict.risk));
        let first = format!("{}-{}-{address}-{risk}", block.number, &format!("{:x}", block.hash)[..16]);
        // A block can fall and come back, and a receiver would drop its alert as a repeat of the one retracted.
        let mut taken = self.connection.prepare_cached("SELECT 1 FROM events WHERE id = ?")?;
        let (mut id, mut turn) = (first.clone(), 1);
        while taken.exists([&id])? {
            turn += 1;
            id = format!("{first}-{turn}");
        }
        let mut insert = self.connection.prepare_cached("INSERT INTO alerts VALUES (?, ?, ?, ?, ?, ?)")?;
        insert.execute(params![address, risk, id, int(block.number), format!("{:#x}", block.hash), block.time])?;
        self.log(Event::alert(id, chain, block, verdict, history))
    }

    /// Retracts the alerts of this block and all later ones, the latest first.
    pub(crate) fn retract(&self, chain: u64, from: u64) -> Result<Vec<Event>, Error> {
        let query = "SELECT block, unhex(substr(block_hash, 3)), time, id, address, risk FROM alerts WHERE block >= ?
            ORDER BY block DESC, address, risk";
        let read = |row: &Row| {
            Ok(Event::retraction(row.get_ref(3)?.as_str()?, chain, Stamp::read(row)?, parsed(row, 4)?, parsed(row, 5)?))
        };
        let events: Vec<Event> =
            self.connection.prepare(query)?.query_map([int(from)], read)?.collect::<Result<_, _>>()?;
        self.connection.execute("DELETE FROM alerts WHERE block >= ?", [int(from)])?;
        events.into_iter().map(|event| self.log(event)).collect()
    }

    /// The blocks before this one whose alerts stand, ascending.
    pub(crate) fn alerted_blocks(&self, before: u64) -> Result<Vec<Stamp>, Error> {
        let query = "SELECT DISTINCT block, unhex(substr(block_hash, 3)), time FROM alerts WHERE block < ? ORDER BY 1";
        Ok(self.connection.prepare(query)?.query_map([int(before)], Stamp::read)?.collect::<Result<_, _>>()?)
    }

    /// Once after each expiry, drops with no event the alerts of expired blocks whose accounts are `gone`.
    pub(crate) fn forget_alerts(&self, gone: impl Fn(Address) -> bool) -> Result<(), Error> {
        if self.connection.execute("UPDATE chain SET has_expired = 0 WHERE has_expired", [])? == 0 {
            return Ok(());
        }
        let query = "DELETE FROM alerts WHERE address = ? AND block < (SELECT retained_from FROM chain)";
        let mut delete = self.connection.prepare(query)?;
        let query = "SELECT address FROM alerts WHERE block < (SELECT retained_from FROM chain)";
        let old: Vec<Address> =
            self.connection.prepare(query)?.query_map([], |row| parsed(row, 0))?.collect::<Result<_, _>>()?;
        for address in old.into_iter().filter(|&address| gone(address)) {
            delete.execute([hex(address)])?;
        }
        Ok(())
    }

    fn log(&self, event: Event) -> Result<Event, Error> {
        let (kind, risk) = (<&str>::from(event.kind), <&str>::from(event.risk));
        let mut insert = self.connection.prepare_cached("INSERT INTO events VALUES (NULL, ?, ?, ?, ?, ?, ?)")?;
        let cursor = insert.insert(params![event.id, kind, int(event.block), hex(event.address), risk, event.json])?;
        Ok(Event { cursor: cursor.cast_unsigned(), ..event })
    }

    pub(crate) fn events(&self, after: u64, limit: usize) -> Result<Vec<Event>, Error> {
        let mut query =
            self.connection.prepare_cached("SELECT * FROM events WHERE cursor > ? ORDER BY cursor LIMIT ?")?;
        let read = |row: &Row| {
            Ok(Event {
                cursor: whole(row, 0)?,
                id: row.get(1)?,
                kind: parsed(row, 2)?,
                block: whole(row, 3)?,
                address: parsed(row, 4)?,
                risk: parsed(row, 5)?,
                json: row.get(6)?,
            })
        };
        let bounds = [after, limit as u64].map(|bound| i64::try_from(bound).unwrap_or(i64::MAX));
        Ok(query.query_map(bounds, read)?.collect::<Result<_, _>>()?)
    }

    /// It does not fall when events expire.
    pub(crate) fn latest_cursor(&self) -> Result<u64, Error> {
        let query = "SELECT seq FROM sqlite_sequence WHERE name = 'events'";
        Ok(self.connection.query_row(query, [], |row| whole(row, 0)).optional()?.unwrap_or(0))
    }

    /// An outlet that is new to the store starts after the events that it holds.
    pub(crate) fn delivered(&self, outlet: &str) -> Result<u64, Error> {
        self.connection.execute("INSERT OR IGNORE INTO outlets VALUES (?, ?)", (outlet, int(self.latest_cursor()?)))?;
        Ok(self.connection.query_row("SELECT delivered FROM outlets WHERE name = ?", [outlet], |row| whole(row, 0))?)
    }

    pub(crate) fn set_delivered(&self, outlet: &str, cursor: u64) -> Result<(), Error> {
        self.connection
            .prepare_cached("UPDATE outlets SET delivered = ? WHERE name = ?")?
            .execute((int(cursor), outlet))?;
        Ok(())
    }

    pub(crate) fn fill(&self, address: Address) -> Result<Option<Fill>, Error> {
        let mut query = self.connection.prepare_cached("SELECT transfers, answered FROM fills WHERE address = ?")?;
        let read = |row: &Row| Ok(Fill { transfers: whole(row, 0)? as usize, answered: row.get(1)? });
        Ok(query.query_row([hex(address)], read).optional()?)
    }

    pub(crate) fn set_fill(&self, address: Address, block: u64, fill: Fill, now: u64) -> Result<(), Error> {
        let values = (hex(address), int(block), fill.transfers as i64, fill.answered, int(now));
        self.connection.execute("INSERT OR REPLACE INTO fills VALUES (?, ?, ?, ?, ?)", values)?;
        Ok(())
    }

    /// When the explorer was asked, since this time, ascending.
    pub(crate) fn fill_times(&self, since: u64) -> Result<Vec<u64>, Error> {
        let mut query = self.connection.prepare("SELECT at FROM fills WHERE at >= ? ORDER BY at")?;
        Ok(query.query_map([int(since)], |row| whole(row, 0))?.collect::<Result<_, _>>()?)
    }
}
