//! A clean end for the commands that run until they are told to stop.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// Runs `work`, and calls `stop` on SIGINT or SIGTERM.
pub(crate) fn until_signal<T>(stop: impl FnOnce() + Send + 'static, work: impl FnOnce() -> T) -> std::io::Result<T> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    let listening = signals.handle();
    std::thread::spawn(move || {
        let mut signals = signals.forever();
        signals.next();
        stop();
        // The stores survive any end, so the impatient get theirs at once.
        signals.next().map(emulate_default_handler)
    });
    let done = work();
    listening.close();
    Ok(done)
}
