//! Prints what the rules add to reading and scanning these files, leaving out the writing of the verdicts.
//!
//! `cargo run --release --example rules_cost -- FILE…`

use std::error::Error;
use std::path::PathBuf;
use std::time::Instant;

use gillnet_detect::Model;
use gillnet_detect::scan::{Options, scan};
use gillnet_features::Monitor;
use gillnet_io::ReadOptions;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const REPEATS: usize = 5;

fn main() -> Result<(), Box<dyn Error>> {
    let files: Vec<PathBuf> = std::env::args_os().skip(1).map(Into::into).collect();
    for _ in 0..REPEATS {
        let (start, monitor) = (Instant::now(), Monitor::default());
        let ledger = gillnet_io::read(&files, &ReadOptions::default())?.ledger;
        // Any scan indexes the histories, so that is no cost of the rules, which happen to use them first.
        if let Some(account) = ledger.accounts().next() {
            ledger.history(account);
        }
        let _scan = scan(ledger, &Model::built_in(), &Options::default(), &monitor)?;
        let rules = monitor.seconds()["rules"];
        let rest = start.elapsed().as_secs_f64() - rules;
        println!("rules {rules:.3} s, the rest {rest:.3} s: {:.0}% more", 100.0 * rules / rest);
    }
    Ok(())
}
