//! What Ctrl-C and SIGTERM do.

use std::io;
use std::sync::{Mutex, PoisonError};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

static GENTLE_STOP: Mutex<Option<Box<dyn FnOnce() + Send>>> = Mutex::new(None);

/// From now on a signal ends the process as it would have, but first removes any file that is half written.
pub(crate) fn listen() -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    std::thread::spawn(move || {
        for signal in signals.forever() {
            let stop = GENTLE_STOP.lock().unwrap_or_else(PoisonError::into_inner).take();
            match stop {
                Some(stop) => stop(),
                None => drop(gillnet_io::abandon_writes(|| emulate_default_handler(signal))),
            }
        }
    });
    Ok(())
}

/// The first signal calls `stop` instead. A second one ends the process at once.
pub(crate) fn stop_gently(stop: impl FnOnce() + Send + 'static) {
    *GENTLE_STOP.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(stop));
}
