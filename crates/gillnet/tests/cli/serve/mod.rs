//! `serve`, through real connections to the real binary.

mod accounts;
mod client;
mod decisions;
mod following;
mod guards;
mod limits;
mod lookups;
mod screening;
mod sources;
mod uploads;

use crate::support::{START, Scratch, csv, miner, phisher};

const PHISHER: u32 = 1_000;
/// One of those that paid it.
const VICTIM: u32 = PHISHER + 100;
const MINER: u32 = 2_000;
/// It is in no input.
const STRANGER: u32 = 9_999;

/// With a phisher and a miner in `dump.csv`.
fn dump() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("dump.csv", csv(&[phisher(PHISHER), miner(MINER, START)].concat()));
    scratch
}
