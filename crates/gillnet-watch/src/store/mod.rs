//! The SQLite file: a log of blocks, and the alerts that they raised. It has no index by account, as the judge in memory
//! answers those questions.

mod blocks;
mod events;
mod expiry;
mod rows;

use std::fs::{File, TryLockError};
use std::io::Read;
use std::path::Path;
use std::time::Duration;

pub(crate) use blocks::{Origin, Stamp};
pub(crate) use events::Fill;
use gillnet_ledger::{Ledger, LedgerBuilder};
use rusqlite::{Connection, ErrorCode, OpenFlags, Transaction, TransactionBehavior};

use crate::Error;

const VERSION: i32 = 1;
const APPLICATION: [u8; 4] = *b"Gill";
/// A user's own session may hold the write lock for a while.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Store {
    connection: Connection,
    /// The system frees it however the process ends.
    _lock: Option<File>,
}

impl Store {
    /// Opens or makes the store, as its only writer.
    pub(crate) fn open(path: &Path) -> Result<Self, Error> {
        let mut store = Self::connect(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE)?;
        // Nothing is written to, or beside, a file that is something else.
        store.is_blank()?;
        // SQLite takes a file of one byte for an empty one.
        if path.metadata()?.len() == 1 {
            return Err(Error::NotAStore);
        }
        store._lock = Some(lock(path)?);
        // `NORMAL` loses nothing when the process dies, and only whole blocks when the machine does.
        store.connection.execute_batch(
            "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
             PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = 67108864;",
        )?;
        if store.is_blank()? {
            let application = i32::from_be_bytes(APPLICATION);
            let marks = format!("PRAGMA application_id = {application}; PRAGMA user_version = {VERSION};");
            store.atomically(|| Ok(store.connection.execute_batch(&(marks + include_str!("schema.sql")))?))?;
        }
        Ok(store)
    }

    pub(crate) fn open_to_read(path: &Path) -> Result<Self, Error> {
        let store = Self::connect(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        if store.is_blank()? { Err(Error::NotAStore) } else { Ok(store) }
    }

    fn connect(path: &Path, flags: OpenFlags) -> Result<Self, Error> {
        // SQLite gives meanings to some relative names, such as `:memory:` and `file:…`.
        let path = std::path::absolute(path)?;
        let connection = Connection::open_with_flags(path, flags | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
        connection.busy_timeout(PATIENCE)?;
        connection.set_prepared_statement_cache_capacity(32);
        Ok(Self { connection, _lock: None })
    }

    /// Fails unless it is blank or a store that this program can read.
    fn is_blank(&self) -> Result<bool, Error> {
        let query = "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version";
        let (application, version, tables): (i32, i32, u32) =
            self.connection.query_row(query, [], |row| row.try_into())?;
        match (application.to_be_bytes(), version, tables) {
            ([0, 0, 0, 0], 0, 0) => Ok(true),
            (APPLICATION, VERSION, _) => Ok(false),
            (APPLICATION, newer, _) if newer > VERSION => Err(Error::NewerStore(newer)),
            _ => Err(Error::NotAStore),
        }
    }

    /// All of `work`'s changes are kept, or none.
    pub(crate) fn atomically<T>(&self, work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        let transaction = Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate)?;
        let result = work()?;
        transaction.commit()?;
        Ok(result)
    }

    /// Moves the write-ahead log into the file. It waits for the disk, so it is never done between a block and its alerts.
    pub(crate) fn checkpoint(&self) -> Result<(), Error> {
        Ok(self.connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)")?)
    }

    /// Leaves one plain file, which can be copied, or read from a folder that cannot be written.
    pub(crate) fn close(self) -> Result<(), Error> {
        self.checkpoint()?;
        self.connection.busy_timeout(Duration::ZERO)?;
        match self.connection.execute_batch("PRAGMA journal_mode = DELETE") {
            // Someone else has it open.
            Err(cause) if cause.sqlite_error_code() == Some(ErrorCode::DatabaseBusy) => Ok(()),
            closed => Ok(closed?),
        }
    }
}

/// A file of its own, as on some systems a lock on the database would shut out SQLite and its readers.
fn lock(store: &Path) -> Result<File, Error> {
    let mut name = store.canonicalize()?.into_os_string();
    name.push("-lock");
    let file = File::options().create(true).append(true).read(true).open(name)?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::WouldBlock) => Err(Error::InUse),
        Err(TryLockError::Error(cause)) => Err(cause.into()),
    }
}

/// Whether the file is a SQLite database, and so no other kind of input. Do not ask it of a store that this process
/// has open: closing any descriptor of a file drops SQLite's locks on it.
pub fn is_store(path: &Path) -> bool {
    let mut start = [0; 16];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && &start == b"SQLite format 3\0"
}

/// The retained blocks as they are at one moment, even while a follower writes.
pub fn read_store(path: &Path) -> Result<Ledger, Error> {
    let store = Store::open_to_read(path)?;
    let _snapshot = store.connection.unchecked_transaction()?;
    let (mut builder, mut all_approvals) = (LedgerBuilder::default(), Vec::new());
    store.replay(0, |_, transfers, approvals| {
        transfers.iter().for_each(|transfer| builder.push(transfer));
        all_approvals.extend_from_slice(approvals);
    })?;
    let ledger = builder.finish().with_approvals(all_approvals).with_chain(store.chain()?);
    if ledger.is_empty() { Err(Error::Empty) } else { Ok(ledger) }
}
