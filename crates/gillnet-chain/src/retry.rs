//! Tries again after a passing error.

use std::time::Duration;

use crate::Error;

const FIRST_WAIT: Duration = Duration::from_millis(500);

/// Calls `attempt` up to `tries` times. Between tries it calls `wait`, with a time that doubles.
pub(crate) fn retry<T>(
    tries: u32,
    wait: impl Fn(Duration),
    mut attempt: impl FnMut() -> Result<T, Error>,
) -> Result<T, Error> {
    let mut tried = 0;
    loop {
        tried += 1;
        match attempt() {
            Err(Error::Passing(..)) if tried < tries => wait(FIRST_WAIT * (1 << (tried - 1))),
            Err(Error::Passing(service, last)) => return Err(Error::Unavailable { service, tries, last }),
            outcome => return outcome,
        }
    }
}
