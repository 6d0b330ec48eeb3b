//! The sweeper rule on real histories, among which are hundreds of exchanges' deposit addresses.

use std::collections::HashSet;

use gillnet_detect::scan::rules::{Rule, Rules, Settings};
use gillnet_io::{ReadOptions, read, read_list};
use gillnet_ledger::{Address, Label, Ledger, Transfer, WEI_PER_ETH};

use crate::support::{DAY, SHARED};

fn swept(mut ledger: Ledger) -> HashSet<Address> {
    let mut rules = Rules::new(&Settings::default());
    rules.advance(&mut ledger).iter().filter(|found| found.rule == Rule::Sweeper).map(|found| found.subject).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn benign_accounts_are_no_victims_until_sweeps_are_planted() {
    let file = |name: &str| std::path::PathBuf::from(format!("{SHARED}/data/txlist/{name}"));
    let files = ["transactions.parquet", "token-transfers.parquet"].map(file);
    let ledger = read(&files, &ReadOptions::default()).unwrap().ledger;
    let benign = read_list(&file("labels.csv"), Label::Benign).unwrap().addresses;

    let (payer, thief) = (Address::repeat_byte(0xa7), Address::repeat_byte(0x3c));
    let is_found = |&&owner: &&Address| {
        let Some(account) = ledger.account(owner) else { return false };
        let mut rows: Vec<Transfer> =
            ledger.history(account).iter().rev().take(300).map(|&row| ledger.transfer(row)).collect();
        rows.reverse();
        for _ in 0..3 {
            let time = rows[rows.len() - 1].time + DAY;
            rows.extend([
                Transfer::payment(payer, owner, WEI_PER_ETH, time),
                Transfer::payment(owner, thief, WEI_PER_ETH, time + 12),
            ]);
        }
        swept(Ledger::from_iter(rows)).contains(&owner)
    };
    let (tried, found) = (benign.iter().step_by(10).count(), benign.iter().step_by(10).filter(is_found).count());
    let victims = swept(ledger);
    let mistaken = benign.iter().filter(|account| victims.contains(*account)).count();
    println!("victims {victims:?}: {mistaken} of {} benign; planted, {found} of {tried}", benign.len());
    assert!(mistaken * 1_000 < benign.len() && found * 4 > tried);
}
