//! Delivers the store's events in order and at least once. Each outlet has a thread, so that none can stall the chain.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use gillnet_features::Monitor;

use crate::store::Store;
use crate::{Error, Event, Handle};

const BATCH: usize = 256;
/// At the end of a run, an outlet is given up after failing this many times in a row, which takes about a minute.
const LAST_TRIES: u32 = 15;
/// How long outlets get to finish after a stop.
const GRACE: Duration = Duration::from_secs(2);

/// Somewhere that events go.
pub struct Outlet {
    /// The store keeps its place under this name.
    name: &'static str,
    send: Box<Sender>,
}

type Sender = dyn FnMut(&Event) -> Result<(), Failure> + Send;

pub(crate) enum Failure {
    Passing(String),
    Final(io::Error),
}

impl Outlet {
    pub(crate) fn new(name: &'static str, send: impl FnMut(&Event) -> Result<(), Failure> + Send + 'static) -> Self {
        Self { name, send: Box::new(send) }
    }

    /// Writes JSON Lines. A closed pipe stops the follower quietly.
    pub fn lines(mut out: impl Write + Send + 'static) -> Self {
        Self::new("output", move |event| {
            out.write_all(format!("{}\n", event.json).as_bytes()).and_then(|()| out.flush()).map_err(Failure::Final)
        })
    }

    fn deliver(mut self, progress: &Progress, handle: &Handle, monitor: &Monitor) -> Result<(), Error> {
        while handle.await_event(progress.delivered.load(SeqCst), || progress.closed.load(SeqCst)) {
            let latest = handle.status().cursor;
            let events = handle.events(progress.delivered.load(SeqCst), BATCH)?;
            if events.is_empty() {
                // They expired during a run without this outlet.
                progress.delivered.store(latest, SeqCst);
            }
            for event in events {
                if !self.insist(&event, progress, handle, monitor)? {
                    return Ok(());
                }
                progress.delivered.store(event.cursor, SeqCst);
            }
        }
        Ok(())
    }

    /// Says whether the event went.
    fn insist(
        &mut self,
        event: &Event,
        progress: &Progress,
        handle: &Handle,
        monitor: &Monitor,
    ) -> Result<bool, Error> {
        while !progress.closed.load(SeqCst) {
            match (self.send)(event) {
                Ok(()) => {
                    if progress.failures.swap(0, SeqCst) > 0 {
                        monitor.log(&format!("the {} works again", self.name));
                    }
                    return Ok(true);
                }
                Err(Failure::Final(cause)) if cause.kind() == io::ErrorKind::BrokenPipe => break,
                Err(Failure::Final(cause)) => return Err(Error::Output(cause)),
                Err(Failure::Passing(_)) if handle.is_stopped() => break,
                Err(Failure::Passing(cause)) => {
                    let earlier = progress.failures.fetch_add(1, SeqCst);
                    if earlier == 0 {
                        monitor.log(&format!("warning: the {} failed ({cause}); alerts wait in the store", self.name));
                    }
                    handle.sleep(back_off(earlier));
                }
            }
        }
        Ok(false)
    }
}

/// The pause after this many earlier failures in a row: from 0.1 to 6.4 seconds.
pub(crate) fn back_off(earlier: u32) -> Duration {
    Duration::from_millis(100 << earlier.min(6))
}

#[derive(Default)]
struct Progress {
    delivered: AtomicU64,
    failures: AtomicU32,
    closed: AtomicBool,
}

/// An outlet at work. Only the follower writes to the store, so it is the one that saves the outlet's place.
pub(crate) struct Courier {
    name: &'static str,
    progress: Arc<Progress>,
    saved: u64,
    thread: JoinHandle<Result<(), Error>>,
}

impl Courier {
    pub(crate) fn start(outlet: Outlet, store: &Store, handle: &Handle, monitor: &Arc<Monitor>) -> Result<Self, Error> {
        let (name, saved) = (outlet.name, store.delivered(outlet.name)?);
        let progress = Arc::new(Progress { delivered: saved.into(), ..Progress::default() });
        let (shared, handle, monitor) = (Arc::clone(&progress), handle.clone(), Arc::clone(monitor));
        let thread = std::thread::spawn(move || {
            let result = outlet.deliver(&shared, &handle, &monitor);
            handle.stop();
            result
        });
        Ok(Self { name, progress, saved, thread })
    }

    pub(crate) fn delivered(&self) -> u64 {
        self.progress.delivered.load(SeqCst)
    }

    pub(crate) fn save(&mut self, store: &Store) -> Result<(), Error> {
        let delivered = self.delivered();
        if delivered > self.saved {
            store.set_delivered(self.name, delivered)?;
            self.saved = delivered;
        }
        Ok(())
    }

    /// Waits for the events that are left, for as long as they go through.
    pub(crate) fn drain(&mut self, store: &Store, handle: &Handle) -> Result<(), Error> {
        let (latest, mut stopped) = (handle.status().cursor, None);
        while self.delivered() < latest
            && !self.thread.is_finished()
            && self.progress.failures.load(SeqCst) < LAST_TRIES
            && stopped.is_none_or(|stopped: Instant| stopped.elapsed() < GRACE)
        {
            std::thread::sleep(Duration::from_millis(5));
            stopped = stopped.or_else(|| handle.is_stopped().then(Instant::now));
            self.save(store)?;
        }
        self.save(store)?;
        if self.delivered() < latest && !handle.is_stopped() { Err(Error::Undelivered(self.name)) } else { Ok(()) }
    }

    /// Ends the thread, which stops the follower. One that is stuck in a call is left to end by itself.
    pub(crate) fn close(self, handle: &Handle, monitor: &Monitor) -> Result<(), Error> {
        let left = handle.status().cursor.saturating_sub(self.delivered());
        if left > 0 && self.progress.failures.load(SeqCst) > 0 {
            monitor.log(&format!("warning: alerts not yet sent to the {}: {left}; the next run sends them", self.name));
        }
        self.progress.closed.store(true, SeqCst);
        handle.stop();
        if left > 0 && !self.thread.is_finished() {
            return Ok(());
        }
        self.thread.join().expect("an outlet does not panic")
    }
}
