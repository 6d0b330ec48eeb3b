//! The loop that keeps a store level with a node.

mod changes;

use std::path::Path;
use std::sync::{Arc, RwLock};
use std::time::{Duration, Instant, SystemTime};

use gillnet_chain::Node;
use gillnet_detect::Model;
use gillnet_detect::scan::{Judge, Options};
use gillnet_features::Monitor;
use gillnet_ledger::Address;

use crate::error::Halt;
use crate::fill::Filler;
use crate::outlet::{Courier, back_off};
use crate::source::Source;
use crate::store::{Origin, Store};
use crate::window::Window;
use crate::{Error, Event, Handle, Settings, fork};

const REPORT_EVERY: Duration = Duration::from_secs(10);
/// In troubles in a row. One or two are routine, as when a block's receipts lag it.
const WARN_AFTER: u32 = 3;
const WARN_EVERY: u32 = 100;
/// About ten minutes of them.
const REFUSALS: u32 = 100;

/// What a block, a rollback or an expiry did.
#[derive(Clone, Copy, Debug)]
pub struct Update<'a> {
    /// The addresses whose risk may have changed.
    pub touched: &'a [Address],
    /// The judge was made anew, so anything may have changed.
    pub reloaded: bool,
    pub events: &'a [Event],
}

type Listener<'a> = &'a mut dyn FnMut(Update);

pub struct Follower {
    source: Source,
    store: Store,
    handle: Handle,
    window: Window,
    settings: Settings,
    couriers: Vec<Courier>,
    filler: Option<Filler>,
    monitor: Arc<Monitor>,
    /// Whether the node has shown, since its last trouble, that it is on the store's chain.
    identified: bool,
    /// Whether anything has gone well in this run.
    has_followed: bool,
    /// Until the first block without traces has been reported.
    expects_traces: bool,
    /// How many steps in a row have met trouble.
    troubles: u32,
    /// Rows written since the last checkpoint.
    unsynced: usize,
}

impl Follower {
    /// Opens or makes the store, and loads its blocks. The node is not called until [`Self::run`].
    pub fn open(
        node: Node,
        store: &Path,
        model: Model,
        options: Options,
        mut settings: Settings,
        monitor: Arc<Monitor>,
    ) -> Result<Self, Error> {
        let mut window = Window::new(model, options)?;
        let (store, handle) = (Store::open(store)?, Handle::new(std::path::absolute(store)?));
        settings.retention = store.retention(settings.retention)?;
        // Nothing is deleted until a node has shown that this is the right store.
        window.load(&store, store.first_kept(settings.retention)?, store.chain()?, &monitor)?;
        handle.announce(store.latest_cursor()?);
        let expects_traces = node.wants_traces;
        let (source, couriers) = (Source::new(node, handle.clone()), Vec::new());
        let follower = Self {
            source,
            handle,
            window,
            settings,
            couriers,
            filler: None,
            monitor,
            identified: false,
            has_followed: false,
            expects_traces,
            troubles: 0,
            unsynced: 0,
            store,
        };
        follower.show_tip()?;
        Ok(follower)
    }

    pub fn judge(&self) -> Arc<RwLock<Judge>> {
        Arc::clone(&self.window.judge)
    }

    /// How often it asks the node for a new block.
    pub fn poll(&self) -> Duration {
        self.settings.poll
    }

    pub fn handle(&self) -> Handle {
        self.handle.clone()
    }

    /// Follows the node until a stop, the last block or an error that will not pass. `listener` is called after each
    /// change is stored, with the judge unlocked.
    pub fn run(mut self, mut listener: impl FnMut(Update)) -> Result<(), Error> {
        for outlet in std::mem::take(&mut self.settings.outlets) {
            self.couriers.push(Courier::start(outlet, &self.store, &self.handle, &self.monitor)?);
        }
        let mut results = vec![self.follow(&mut listener)];
        results.extend(self.couriers.iter_mut().map(|courier| courier.drain(&self.store, &self.handle)));
        results.extend(self.couriers.drain(..).map(|courier| courier.close(&self.handle, &self.monitor)));
        self.handle.stop();
        self.handle.close_reader();
        results.push(self.store.close());
        results.into_iter().collect()
    }

    fn follow(&mut self, listener: Listener) -> Result<(), Error> {
        let mut begun = false;
        loop {
            let started = Instant::now();
            let pause = match self.step(&mut begun, listener) {
                Ok(true) | Err(Halt::Stopped) => return Ok(()),
                Ok(false) => self.settings.poll.saturating_sub(started.elapsed()),
                Err(Halt::Passing(trouble)) => self.bear(trouble),
                // A proxy may answer for a node that is restarting, and in words that sound final.
                Err(Halt::Fatal(Error::Chain(refusal))) if self.has_followed && self.troubles < REFUSALS => {
                    self.bear(refusal.to_string())
                }
                Err(Halt::Fatal(error)) => return Err(error),
            };
            self.tidy(listener)?;
            self.handle.sleep(pause);
        }
    }

    /// Gives the pause before the next try.
    fn bear(&mut self, trouble: String) -> Duration {
        self.identified = false;
        self.source.forget();
        self.set_trouble(Some(trouble));
        back_off(self.troubles - 1)
    }

    /// Comes level with the node's head. Says whether the run is over.
    fn step(&mut self, begun: &mut bool, listener: Listener) -> Result<bool, Halt> {
        let head = self.source.ask(Node::head)?;
        self.handle.lock().head = Some(head.number);
        let until = self.settings.until.unwrap_or(u64::MAX);
        let latest = head.number.saturating_sub(self.settings.confirmations).min(until);
        self.handle.lock().goal = Some(latest);
        if !self.identified {
            fork::identify(&self.store, &self.source, self.settings.from, latest)?;
            self.store.set_retention(self.settings.retention)?;
            self.store.expire(self.settings.retention, 0)?;
            self.identified = true;
        }
        // With no new block to show it, the tip may still have been replaced.
        if (!*begun || self.next()? > latest) && self.store.tip()?.is_some_and(|tip| tip.hash != head.hash) {
            self.repair(head.number, listener)?;
        }
        if !std::mem::replace(begun, true) {
            self.begin(listener)?;
        }
        self.catch_up(latest, head.number, listener)?;
        let is_behind = self.store.tip()?.is_some_and(|tip| tip.number > head.number);
        self.set_trouble(is_behind.then(|| format!("the node is behind the store, at block {}", head.number)));
        Ok(self.next()? > until && self.filler.as_ref().is_none_or(Filler::is_idle))
    }

    fn catch_up(&mut self, latest: u64, head: u64, listener: Listener) -> Result<(), Halt> {
        let mut reported = Instant::now();
        while let next = self.next()?
            && next <= latest
        {
            let block = self.source.block(next, latest)?;
            if self.store.tip()?.is_none_or(|tip| tip.hash == block.header.parent) {
                self.add(&block, listener)?;
                self.set_trouble(None);
            } else if !self.repair(head, listener)? {
                return Err(Halt::Passing(format!("the node's block {next} does not follow the one before it")));
            }
            if reported.elapsed() > REPORT_EVERY && next < latest {
                self.monitor.log(&format!("catching up: at block {next} of {latest}"));
                reported = Instant::now();
            }
        }
        Ok(())
    }

    /// Rolls back the blocks that the node's chain lacks. Says whether there were any.
    fn repair(&mut self, head: u64, listener: Listener) -> Result<bool, Halt> {
        let Some(fallen) = fork::first_fallen(&self.store, &self.source, self.origin()?, head)? else {
            return Ok(false);
        };
        // The URL may now lead to another chain, which is no reason to wipe the store.
        fork::identify(&self.store, &self.source, None, head)?;
        self.source.forget();
        self.roll_back(fallen, listener)?;
        Ok(true)
    }

    fn origin(&self) -> Result<Origin, Error> {
        self.store.origin()?.ok_or(Error::NotAStore)
    }

    /// The number of the block that the store needs.
    fn next(&self) -> Result<u64, Error> {
        self.store.tip()?.map_or_else(|| Ok(self.origin()?.retained_from), |tip| Ok(tip.number + 1))
    }

    fn set_trouble(&mut self, trouble: Option<String>) {
        let before = self.troubles;
        self.has_followed |= trouble.is_none();
        self.troubles = trouble.as_ref().map_or(0, |_| before.saturating_add(1));
        match &trouble {
            Some(trouble) if self.troubles % WARN_EVERY == WARN_AFTER => {
                self.monitor.log(&format!("warning: still trying, but {}", trouble.replace("\n  ", "; ")));
            }
            None if before >= WARN_AFTER => self.monitor.log("the node can be followed again"),
            _ => {}
        }
        let mut status = self.handle.lock();
        status.troubled_since = trouble.as_ref().map(|_| status.troubled_since.unwrap_or_else(SystemTime::now));
        status.trouble = trouble;
    }
}
