//! What holds of a chain of any size.

use std::collections::{BTreeSet, HashMap, HashSet};

use gillnet_ledger::{Label, Transfer};
use gillnet_sim::{Chain, Role, Settings, SettingsError};

use crate::simulate;

/// Checks the invariants, and gives the number of accounts that appeared.
fn audit(accounts: u64, transfers: u64, seed: u64) -> u64 {
    let case = format!("{accounts} accounts, {transfers} transfers, seed {seed}");
    let chain = simulate(accounts, transfers, seed);
    let roles: HashMap<_, _> = chain.roles().collect();
    let rows: Vec<Transfer> = chain.collect();
    assert_eq!(rows.len() as u64, transfers, "{case}");
    assert_eq!(rows.iter().map(|row| row.hash.unwrap()).collect::<HashSet<_>>().len(), rows.len(), "{case}");
    for pair in rows.windows(2) {
        assert!(pair[0].time <= pair[1].time, "{case}");
        assert_eq!(pair[0].time.cmp(&pair[1].time), pair[0].block.cmp(&pair[1].block), "{case}");
    }
    let mut balances = HashMap::new();
    for row in &rows {
        let (from, to, wei) = (row.from.unwrap(), row.to.unwrap(), row.amount.to::<i128>());
        assert!(from != to && wei > 0, "{case}");
        assert!((15_537_394..=22_431_080).contains(&row.block.unwrap()), "{case}");
        *balances.entry(to).or_insert(0) += wei;
        *balances.entry(from).or_insert(0) -= wei;
        assert!(balances[&from] >= 0 || roles[&from] == Role::Exchange, "overdraft: {case}");
    }
    assert_eq!(balances.keys().collect::<BTreeSet<_>>(), roles.keys().collect(), "{case}");
    assert!(roles.len() as u64 <= accounts, "{case}");
    roles.len() as u64
}

#[test]
fn every_small_size_is_sound() {
    for accounts in (2..45).chain([99, 100, 101, 200]) {
        for transfers in [accounts / 2 + accounts % 2, accounts, 2 * accounts, 3 * accounts + 1, 30 * accounts] {
            for seed in 0..8 {
                audit(accounts, transfers, seed);
            }
        }
    }
}

#[test]
fn nearly_all_accounts_appear() {
    for (accounts, transfers) in [(20, 50), (20, 20_000), (2_000, 20_000), (10_000, 20_000), (20_000, 90_000)] {
        for seed in 0..3 {
            assert!(audit(accounts, transfers, seed) >= accounts - accounts / 1_000, "{accounts}, {transfers}, {seed}");
        }
    }
    assert!(audit(10_000, 10_000, 0) > 8_000);
}

#[test]
fn both_classes_are_present() {
    for seed in 0..100 {
        for (accounts, transfers, expected) in [(20, 50, 1..=1), (100, 500, 5..=7), (2_000, 5_000, 20..=30)] {
            let labels = simulate(accounts, transfers, seed).labels();
            let phishing = labels.values().filter(|&&label| label == Label::Phishing).count();
            assert!(expected.contains(&phishing), "{phishing} of {accounts}, seed {seed}");
            assert!(labels.len() > 10 * phishing);
        }
    }
}

#[test]
fn blocks_fit_mainnet() {
    // The first block after Dencun, and the beacon chain's genesis.
    let (dencun_block, dencun_time, genesis) = (19_426_587, 1_710_338_135, 1_606_824_023);
    for row in simulate(500, 20_000, 1) {
        assert_eq!((row.time - genesis) % 12, 0);
        let (slots, blocks) = (row.time.abs_diff(dencun_time) / 12, row.block.unwrap().abs_diff(dencun_block));
        assert!(blocks <= slots && slots <= blocks + blocks / 50 + 1);
    }
}

#[test]
fn impossible_sizes_are_refused() {
    let refusal = |accounts, transfers| Chain::new(Settings { accounts, transfers, seed: 0 }).err().unwrap();
    assert_eq!(refusal(1, 10), SettingsError::Accounts(1));
    assert_eq!(refusal(u64::MAX, 10), SettingsError::Accounts(u64::MAX));
    assert_eq!(refusal(10, u64::MAX), SettingsError::Transfers(u64::MAX));
    assert_eq!(refusal(10, 0).to_string(), "a simulated chain has 1 to 100000000 transfers, not 0");
    assert_eq!(refusal(21, 10), SettingsError::TooFewTransfers { accounts: 21, transfers: 10 });
}
