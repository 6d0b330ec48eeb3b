//! The most memory that the process holds during some work.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// Resident megabytes, sampled every 20 ms.
pub(super) fn peak_during<T>(work: impl FnOnce() -> T) -> (T, f64) {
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
