use std::sync::atomic::{AtomicU64, Ordering};

/// Told `(done, total)` as a long stage advances. Calls come from any thread, so they can be slightly out of order.
pub type Progress<'a> = &'a (dyn Fn(u64, u64) + Sync);

/// Work done so far, shared between threads.
pub(crate) struct Meter<'a> {
    done: AtomicU64,
    total: u64,
    progress: Progress<'a>,
}

impl<'a> Meter<'a> {
    pub(crate) fn new(total: u64, progress: Progress<'a>) -> Self {
        Self { done: AtomicU64::new(0), total, progress }
    }

    pub(crate) fn advance(&self, work: u64) {
        (self.progress)(self.done.fetch_add(work, Ordering::Relaxed) + work, self.total);
    }

    pub(crate) fn share_done(&self) -> f64 {
        self.done.load(Ordering::Relaxed) as f64 / self.total as f64
    }
}
