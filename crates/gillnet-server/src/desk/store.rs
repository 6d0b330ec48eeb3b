//! The file of decisions: a SQLite log to which each act is added, and from which nothing is deleted.

use std::path::Path;
use std::time::Duration;

use gillnet_detect::scan::Decision;
use gillnet_ledger::Address;
use rusqlite::{Connection, Params, TransactionBehavior, params};

use super::Decided;
use crate::error::StoreError;

/// "GnDe", which tells the file from other databases.
const APPLICATION: u32 = 0x476e_4465;
const VERSION: u32 = 1;

const SCHEMA: &str = "
CREATE TABLE acts (
    id INTEGER PRIMARY KEY,
    address TEXT NOT NULL,
    decision TEXT CHECK (decision IN ('confirmed', 'dismissed')),
    note TEXT NOT NULL,
    time INTEGER NOT NULL,
    undone INTEGER
) STRICT;
CREATE INDEX acts_by_address ON acts (address, id) WHERE undone IS NULL;
CREATE VIEW decisions AS
    SELECT id, address, decision, note, time FROM acts AS act
    WHERE decision IS NOT NULL AND id = (SELECT max(id) FROM acts WHERE address = act.address AND undone IS NULL);
";

pub(super) struct Store(Connection);

fn key(address: Address) -> String {
    format!("{address:#x}")
}

fn now() -> i64 {
    jiff::Timestamp::now().as_second()
}

impl Store {
    pub(super) fn open(path: &Path) -> Result<Self, StoreError> {
        // A relative name could be one of SQLite's own, such as `:memory:`, under which nothing is saved.
        let mut connection = Connection::open(Path::new(".").join(path))?;
        connection.busy_timeout(Duration::from_secs(5))?;
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let number = |query: &str| transaction.query_row(query, [], |row| row.get::<_, u32>(0));
        match (number("PRAGMA application_id")?, number("PRAGMA user_version")?) {
            (APPLICATION, VERSION) => {}
            (APPLICATION, newer) => return Err(StoreError::Newer(newer)),
            (0, 0) if number("SELECT count(*) FROM sqlite_schema")? == 0 => transaction.execute_batch(&format!(
                "PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {VERSION}; {SCHEMA}"
            ))?,
            _ => return Err(StoreError::Foreign),
        }
        transaction.commit()?;
        Ok(Self(connection))
    }

    /// No decision reopens the account.
    pub(super) fn add(&self, address: Address, decision: Option<Decision>, note: &str) -> Result<(), StoreError> {
        let row = params![key(address), decision.map(<&str>::from), note, now()];
        self.0.execute("INSERT INTO acts (address, decision, note, time) VALUES (?, ?, ?, ?)", row)?;
        Ok(())
    }

    /// Says whether the account had an act to undo.
    pub(super) fn undo(&self, address: Address) -> Result<bool, StoreError> {
        let latest = "SELECT max(id) FROM acts WHERE address = ? AND undone IS NULL";
        Ok(self
            .0
            .execute(&format!("UPDATE acts SET undone = ? WHERE id = ({latest})"), params![now(), key(address)])?
            > 0)
    }

    pub(super) fn all(&self) -> Result<Vec<Decided>, StoreError> {
        self.select("SELECT * FROM decisions", [])
    }

    pub(super) fn of(&self, address: Address) -> Result<Option<Decided>, StoreError> {
        Ok(self.select("SELECT * FROM decisions WHERE address = ?", [key(address)])?.pop())
    }

    fn select(&self, query: &str, values: impl Params) -> Result<Vec<Decided>, StoreError> {
        let mut statement = self.0.prepare(query)?;
        let rows = statement.query_map(values, |row| <(i64, String, String, String, i64)>::try_from(row))?;
        let decided = |row: rusqlite::Result<_>| {
            let (id, address, decision, note, time): (i64, String, String, _, _) = row?;
            let (address, decision) = address.parse().ok().zip(decision.parse().ok()).ok_or(StoreError::BadRow(id))?;
            Ok(Decided { address, decision, note, time })
        };
        rows.map(decided).collect()
    }
}
