//! What other threads see of a follower.

use std::path::PathBuf;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, SystemTime};

use crate::store::Store;
use crate::{Error, Event};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Status {
    /// The chain's id, once a node has told it.
    pub chain: Option<u64>,
    /// The node's latest block.
    pub head: Option<u64>,
    /// The block that it is making for: the head less the confirmations, or the last one asked for.
    pub goal: Option<u64>,
    /// The latest block that was judged and stored.
    pub block: Option<u64>,
    /// When the node last answered.
    pub heard: Option<SystemTime>,
    /// Why the node cannot be followed at present.
    pub trouble: Option<String>,
    pub troubled_since: Option<SystemTime>,
    /// The cursor of the latest event, or 0.
    pub cursor: u64,
    pub stopped: bool,
}

#[derive(Clone)]
pub struct Handle(Arc<Shared>);

struct Shared {
    status: Mutex<Status>,
    /// Rung for a new event and for a stop.
    bell: Condvar,
    store: PathBuf,
    /// A connection of its own, so that readers never wait for a block to be written. It is opened on first use.
    reader: Mutex<Option<Store>>,
}

impl Handle {
    pub(crate) fn new(store: PathBuf) -> Self {
        Self(Arc::new(Shared { status: Mutex::default(), bell: Condvar::new(), store, reader: Mutex::default() }))
    }

    pub fn status(&self) -> Status {
        self.lock().clone()
    }

    /// Asks the follower to return, without waiting for it.
    pub fn stop(&self) {
        self.lock().stopped = true;
        self.0.bell.notify_all();
    }

    /// Up to `limit` events after the cursor, oldest first.
    pub fn events(&self, after: u64, limit: usize) -> Result<Vec<Event>, Error> {
        let mut slot = self.0.reader.lock().unwrap();
        let reader = slot.take().map_or_else(|| Store::open_to_read(&self.0.store), Ok)?;
        slot.insert(reader).events(after, limit)
    }

    pub(crate) fn close_reader(&self) {
        *self.0.reader.lock().unwrap() = None;
    }

    pub(crate) fn lock(&self) -> MutexGuard<'_, Status> {
        self.0.status.lock().unwrap()
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.lock().stopped
    }

    pub(crate) fn announce(&self, cursor: u64) {
        self.lock().cursor = cursor;
        self.0.bell.notify_all();
    }

    /// Returns early on a stop.
    pub(crate) fn sleep(&self, time: Duration) {
        drop(self.0.bell.wait_timeout_while(self.lock(), time, |status| !status.stopped).unwrap());
    }

    /// Waits for an event after the cursor, or until the bell rings while `give_up` holds. Says whether there is one.
    pub(crate) fn await_event(&self, after: u64, give_up: impl Fn() -> bool) -> bool {
        self.0.bell.wait_while(self.lock(), |status| status.cursor <= after && !give_up()).unwrap().cursor > after
    }
}
