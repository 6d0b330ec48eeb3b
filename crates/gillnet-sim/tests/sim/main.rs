mod actors;
mod chain;
mod files;

use gillnet_sim::{Chain, Settings};

fn simulate(accounts: u64, transfers: u64, seed: u64) -> Chain {
    Chain::new(Settings { accounts, transfers, seed }).unwrap()
}
