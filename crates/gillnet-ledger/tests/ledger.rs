//! The ledger against plain lists of transfers.

use std::sync::Arc;

use gillnet_ledger::*;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;

/// Addresses that differ only in their last bytes, as vanity addresses nearly do.
fn address(number: u32) -> Address {
    Address::left_padding_from(&number.to_be_bytes())
}

fn random_transfers(count: u32, accounts: u32) -> Vec<Transfer> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    let transfer = |row: u32| {
        let mut end = || rng.random_bool(0.97).then(|| address(rng.random_range(0..accounts).min(row)));
        let (from, to, kind) = (end(), end(), [Kind::Transaction, Kind::Internal, Kind::Token][row as usize % 3]);
        let token = Token { contract: Some(address(row % 5)), symbol: "TKN".into(), ..Token::default() };
        Transfer {
            kind,
            from,
            to,
            amount: if kind == Kind::Token { U256::MAX - U256::from(row) } else { U256::from(row) },
            time: rng.random_range(0..500),
            failed: rng.random_bool(0.1),
            hash: (row > count / 2).then(|| TxHash::left_padding_from(&row.to_be_bytes())),
            nonce: (row < 100).then_some(row),
            gas_price: rng.random_bool(0.5).then_some(u64::from(row)),
            token: (kind == Kind::Token).then(|| Arc::new(token)),
            ..Transfer::default()
        }
    };
    (0..count).map(transfer).collect()
}

fn transfers_of(ledger: &Ledger) -> Vec<Transfer> {
    (0..ledger.len() as Row).map(|row| ledger.transfer(row)).collect()
}

#[test]
fn gives_back_what_was_pushed() {
    for (count, accounts) in [(0, 1), (1, 1), (300, 1), (50_000, 20_000)] {
        let transfers = random_transfers(count, accounts);
        let ledger: Ledger = transfers.iter().cloned().collect();
        assert_eq!(transfers_of(&ledger), transfers);
        assert!(ledger.addresses().is_sorted_by(|a, b| a < b));
        assert!(
            (0..ledger.len()).all(|row| ledger.columns().kind[row] != Kind::Token || ledger.columns().wei[row] == 0)
        );
    }
}

#[test]
fn histories_are_in_time_order_even_when_first_asked_for_in_parallel() {
    let transfers = random_transfers(70_000, 60);
    let ledger: Ledger = transfers.iter().cloned().collect();
    ledger.addresses().par_iter().for_each(|&address| {
        let touches = |&row: &Row| [transfers[row as usize].from, transfers[row as usize].to].contains(&Some(address));
        let mut expected: Vec<Row> = (0..transfers.len() as Row).filter(touches).collect();
        expected.sort_by_key(|&row| transfers[row as usize].time);
        assert_eq!(ledger.history(ledger.account(address).unwrap()), expected);
    });
}

#[test]
fn batches_sealed_in_parallel_make_the_same_ledger() {
    let transfers = random_transfers(40_000, 9_000);
    let interner = Interner::default();
    let seal = |transfers: &[Transfer]| {
        let mut batch = Batch::default();
        transfers.iter().for_each(|transfer| batch.push(transfer));
        batch.seal(&interner)
    };
    let (parts, mut columns): (Vec<_>, _) = (transfers.par_chunks(777).map(seal).collect(), Columns::default());
    parts.into_iter().for_each(|part| columns.append(part, 0));
    let addresses = interner.finish(&mut columns);
    assert!(Ledger::new(addresses, columns) == transfers.into_iter().collect());
}

#[test]
fn rows_can_be_reordered_locally_or_at_large_or_dropped() {
    let transfers = random_transfers(20_000, 500);
    let orders: [Vec<Row>; 3] = [
        (0..20_000).map(|row| row ^ 7).collect(),
        (0..20_000).rev().collect(),
        (0..9_000).map(|row| row ^ 1).collect(),
    ];
    for order in orders {
        let ledger = Ledger::from_iter(transfers.clone());
        let mut columns = ledger.columns().clone();
        columns.reorder(&order);
        let expected: Vec<_> = order.iter().map(|&row| transfers[row as usize].clone()).collect();
        assert!(transfers_of(&Ledger::new(ledger.addresses().to_vec(), columns)) == expected);
    }
}

#[test]
fn a_window_keeps_its_rows_and_only_their_accounts() {
    let transfers = random_transfers(2_000, 1_500);
    let ledger = Ledger::from_iter(transfers.clone()).with_chain(Chain::from_id(10));
    let inside = transfers.into_iter().filter(|transfer| (100..=200).contains(&transfer.time));
    assert!(ledger.window(Some(100), Some(200)) == Ledger::from_iter(inside).with_chain(Chain::from_id(10)));
}

#[test]
fn naming_accounts_changes_only_what_was_assumed() {
    use Coverage::{Glimpse, Whole, Window};
    let ledger: Ledger = [0, 2].map(|n| Transfer::payment(address(n), address(n + 1), 1, 1)).into_iter().collect();
    let claims = vec![Claim::shown(Whole), Claim::shown(Glimpse), Claim::assumed(Glimpse), Claim::assumed(Window)];
    let mut ledger = ledger.with_claims(claims);
    ledger.cover_named([address(1), address(2)]);
    let coverage: Vec<_> = ledger.accounts().map(|account| ledger.coverage(account)).collect();
    assert_eq!(coverage, [Whole, Glimpse, Window, Glimpse]);
}

#[test]
fn mainnet_blocks_fit_and_other_chains_do_not() {
    assert!(fits_mainnet(46_147, 1_438_918_233));
    assert!(fits_mainnet(12_965_000, 1_628_166_822));
    assert!(!fits_mainnet(12_965_000, 1_628_166_822 + 27 * 86_400));
    for pace in [4, 6, 12, 13] {
        assert!(fits_mainnet(25_054_094 + 20_000_000, 1_778_288_423 + 20_000_000 * pace));
    }
    // Avalanche in 2024, Optimism in 2022, and a local node.
    for (block, time) in [(51_123_552, 1_727_569_302), (54_715_823, 1_671_932_071), (3, 1_798_000_000)] {
        assert!(!fits_mainnet(block, time));
    }
}

#[test]
fn a_ledger_that_grew_and_was_rewound_equals_one_built_at_once() {
    let mut transfers = random_transfers(2_000, 300);
    transfers.sort_by_key(|transfer| transfer.time);
    let (whole, mut grown) = (transfers.iter().cloned().collect::<Ledger>(), Ledger::growing(Chain::Mainnet));
    let orphans = random_transfers(700, 900);
    for (block, orphans) in transfers.chunks(97).zip(orphans.chunks(30)) {
        let mark = grown.mark();
        grown.extend(orphans, &[Approval::default()]);
        grown.rewind(mark);
        grown.extend(block, &[]);
    }
    assert_eq!(transfers_of(&grown), transfers);
    assert_eq!(grown.mark(), whole.mark());
    for account in whole.accounts() {
        assert_eq!(grown.history(grown.account(whole.address(account)).unwrap()), whole.history(account));
    }
    assert_eq!(grown.filter(|_| true), whole);
}
