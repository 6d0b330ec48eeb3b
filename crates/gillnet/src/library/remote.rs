//! Lets another thread hear a call's notes and stop it.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use gillnet_features::Observer;

use crate::progress::Bars;

#[derive(Default)]
pub struct Remote {
    stopped: AtomicBool,
    notes: Mutex<Vec<String>>,
}

impl Remote {
    /// Makes the call unwind, silently, from its next report of progress. Whoever joins its thread sees a panic.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// The notes since the last time.
    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.notes.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn observer(self: Arc<Self>, quiet: bool) -> impl Observer {
        Relay { remote: self, bars: (!quiet).then(Bars::default) }
    }
}

struct Relay {
    remote: Arc<Remote>,
    /// `None` for a quiet call.
    bars: Option<Bars>,
}

impl Relay {
    fn show(&self, report: impl Fn(&Bars)) {
        if self.remote.stopped.load(Relaxed) {
            std::panic::resume_unwind(Box::new(()));
        }
        self.bars.iter().for_each(report);
    }
}

impl Observer for Relay {
    fn begin(&self, stage: &str) {
        self.show(|bars| bars.begin(stage));
    }

    fn advance(&self, done: u64, total: u64) {
        self.show(|bars| bars.advance(done, total));
    }

    fn end(&self) {
        self.show(Bars::end);
    }

    fn note(&self, text: &str) {
        if self.bars.is_some() {
            let safe = gillnet_io::terminal_safe(text).into_owned();
            self.remote.notes.lock().unwrap_or_else(PoisonError::into_inner).push(safe);
        }
    }
}
