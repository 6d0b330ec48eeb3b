//! Which blocks a store keeps.
//!
//! Expiry costs a new judge, so a limit's bound moves in steps of a quarter of it. The bounds depend on the latest block
//! alone, so a store holds the same blocks whatever restarts and reorganisations it has been through.

use rusqlite::{OptionalExtension, Row};

use super::Store;
use super::rows::{int, whole};
use crate::{Error, Retention};

/// For a store that was never given a limit.
const ROWS: Retention = Retention { seconds: None, rows: Some(10_000_000) };
/// Such a store keeps this much of mainnet however busy it is, as the model gives most accounts no risk in under a day.
const MAINNET_LEAST: Retention = Retention { seconds: Some(25 * 3_600), rows: None };

impl Store {
    /// The limits that apply to a run that asks for these.
    pub(crate) fn retention(&self, asked: Retention) -> Result<Retention, Error> {
        let limit = |row: &Row, column| row.get::<_, Option<i64>>(column).map(|limit| limit.map(i64::cast_unsigned));
        let read = |row: &Row| Ok(Retention { seconds: limit(row, 0)?, rows: limit(row, 1)? });
        let stored = self.connection.query_row("SELECT retain_seconds, retain_rows FROM chain", [], read).optional()?;
        Ok(stored.filter(|_| asked == Retention::default()).unwrap_or(asked))
    }

    pub(crate) fn set_retention(&self, Retention { seconds, rows }: Retention) -> Result<(), Error> {
        self.connection
            .execute("UPDATE chain SET retain_seconds = ?, retain_rows = ?", (seconds.map(int), rows.map(int)))?;
        Ok(())
    }

    /// The number of the first block that is not past the retention; 0 if there are no blocks.
    pub(crate) fn first_kept(&self, retention: Retention) -> Result<u64, Error> {
        let Some((tip, rows_so_far)) = self.tip_and_rows()? else { return Ok(0) };
        let first = |limits: Retention| {
            let bounds = [bound(tip.time.into(), limits.seconds), bound(rows_so_far, limits.rows)].map(int);
            let query = "SELECT number FROM block_rows WHERE time >= ? AND rows_so_far >= ? ORDER BY number LIMIT 1";
            Ok::<_, Error>(self.connection.prepare_cached(query)?.query_row(bounds, |row| whole(row, 0))?)
        };
        if retention != Retention::default() {
            return first(retention);
        }
        let by_rows = first(ROWS)?;
        let is_cut = self.origin()?.is_some_and(|origin| origin.id == 1 && by_rows > origin.retained_from);
        Ok(if is_cut { by_rows.min(first(MAINNET_LEAST)?) } else { by_rows })
    }

    /// Deletes the blocks that are past the retention, with those of their events that are `delivered`. Says whether
    /// there were any.
    pub(crate) fn expire(&self, retention: Retention, delivered: u64) -> Result<bool, Error> {
        let keep = self.first_kept(retention)?;
        let any = self.block_from(0)?.is_some_and(|first| first.number < keep);
        if any {
            self.atomically(|| {
                self.delete_blocks("<", keep)?;
                self.connection.execute("UPDATE chain SET retained_from = ?, has_expired = 1", [int(keep)])?;
                self.connection.execute("DELETE FROM fills WHERE block < ?", [int(keep)])?;
                let query = "DELETE FROM events WHERE block < ? AND cursor <= ?";
                Ok(self.connection.execute(query, [keep, delivered].map(int))?)
            })?;
        }
        Ok(any)
    }
}

fn bound(now: u64, limit: Option<u64>) -> u64 {
    limit.map_or(0, |limit| {
        let (exact, step) = (now.saturating_sub(limit), limit.div_ceil(4).max(1));
        exact - exact % step
    })
}
