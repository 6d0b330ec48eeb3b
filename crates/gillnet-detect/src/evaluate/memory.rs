//! The most memory that the process holds during some work.

use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

static RELEASE: OnceLock<fn()> = OnceLock::new();

/// Names the call that makes the program's allocator return a thread's freed memory to the system. Without it, what one
/// method has freed can count towards the next one's peak.
pub fn release_memory_with(release: fn()) {
    RELEASE.get_or_init(|| release);
}

/// Resident megabytes, sampled every 20 ms.
pub(super) fn peak_during<T>(work: impl FnOnce() -> T) -> (T, f64) {
    if let Some(release) = RELEASE.get() {
        rayon::broadcast(|_| release());
        release();
    }
    let (running, stopped) = mpsc::channel::<()>();
    let resident = || memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem);
    let sampler = std::thread::spawn(move || {
        let mut peak = resident();
        while stopped.recv_timeout(Duration::from_millis(20)) == Err(RecvTimeoutError::Timeout) {
            peak = peak.max(resident());
        }
        peak.max(resident())
    });
    let result = work();
    drop(running);
    (result, sampler.join().unwrap_or(0) as f64 / 1e6)
}
