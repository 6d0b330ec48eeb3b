//! Calls that wait on the network run on threads of their own, so that they neither hold nor depend on the cores.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::Error;

/// Does jobs `0..count` on up to `threads` threads, and starts no more once one has failed. The results keep their order.
pub(crate) fn in_parallel<T: Send>(
    count: usize,
    threads: usize,
    progress: &(impl Fn(u64, u64) + Sync),
    job: impl Fn(usize) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || {
        let jobs = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&at| at < count);
        let run = |at| {
            let result = job(at).inspect_err(|_| next.store(count, Relaxed));
            progress(done.fetch_add(1, Relaxed) as u64 + 1, count as u64);
            (at, result)
        };
        jobs.map(run).collect::<Vec<_>>()
    };
    let mut results: Vec<_> = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads.min(count)).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a job does not panic")).collect()
    });
    results.sort_unstable_by_key(|(at, _)| *at);
    results.into_iter().map(|(_, result)| result).collect()
}
