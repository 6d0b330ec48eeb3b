//! Accounts that are emptied on every receipt: stolen ones, and deposit addresses.

use gillnet_ledger::{ApprovalKind, WEI_PER_ETH as ETH};
use gillnet_rules::{Finding, Role, Rule};
use gillnet_sim::Script;

use crate::drainers::unlisted;
use crate::support::{Story, account, usdt};

const ME: u64 = 1;
const SINK: u64 = 2;
const PAYER: u64 = 3;

/// It receives 5 ETH, and makes these payments, each to another account.
fn life(payments: &[u128]) -> Script {
    let mut script = Script::new(0);
    script.pay(account(PAYER), account(ME), 5 * ETH);
    (10..).zip(payments).for_each(|(payee, &wei)| _ = script.wait(3_600).pay(account(ME), account(payee), wei));
    script
}

fn swept(mut script: Script, receipts: usize, wait: u32, percent: u128) -> Vec<Finding> {
    for _ in 0..receipts {
        script.wait(3_600).pay(account(PAYER), account(ME), ETH).wait(wait);
        script.pay(account(ME), account(SINK), ETH / 100 * percent);
    }
    Story::of(&script).findings()
}

#[track_caller]
fn assert_victim(found: &[Finding]) {
    let found: Vec<_> = found.iter().map(|finding| (finding.subject, finding.rule, finding.role)).collect();
    assert_eq!(found, [(account(ME), Rule::Sweeper, Role::Victim)]);
}

#[test]
fn three_prompt_sweeps_after_a_life_make_a_victim_once_and_accuse_nobody() {
    for receipts in [3, 10] {
        assert_victim(&swept(life(&[ETH, ETH]), receipts, 0, 99));
    }
    for (receipts, wait, percent) in [(2, 0, 99), (5, 600, 99), (5, 0, 60)] {
        assert_eq!(swept(life(&[ETH, ETH]), receipts, wait, percent), []);
    }
}

#[test]
fn without_evidence_of_compromise_there_is_no_victim() {
    assert_eq!(swept(life(&[]), 5, 0, 99), []);
    // A deposit address whose exchange has changed wallets twice.
    let mut deposit = life(&[5 * ETH]);
    deposit.pay(account(PAYER), account(ME), ETH).wait(3_600).pay(account(ME), account(20), ETH);
    assert_eq!(swept(deposit, 5, 0, 99), []);
    // A person who starts to pass everything on to an address that they already use.
    let mut mover = life(&[ETH, ETH]);
    mover.wait(3_600).pay(account(ME), account(SINK), ETH / 2);
    assert_eq!(swept(mover, 5, 0, 99), []);
}

#[test]
fn one_sweep_by_delegated_code_is_enough() {
    let delegated = |mut script: Script| {
        script.call(account(SINK), account(ME)).grants(ApprovalKind::Delegation, None, account(ME), account(9));
        for _ in 0..4 {
            script.wait(3_600).pay(account(PAYER), account(ME), ETH).forwards(account(ME), account(SINK), ETH);
        }
        Story::of(&script).findings()
    };
    let found = delegated(life(&[ETH]));
    assert_victim(&found);
    assert!(found[0].reason.contains("EIP-7702") && found[0].approvals == [0]);
    assert_eq!(delegated(life(&[5 * ETH])), []);
}

#[test]
fn only_a_listed_tokens_sweeps_count() {
    let [real, forged] = [usdt(), unlisted()].map(|coin| {
        let mut script = life(&[ETH, ETH]);
        for _ in 0..3 {
            script.wait(3_600).transfer(&coin, account(PAYER), account(ME), 500_000_000);
            script.call(account(SINK), account(ME)).logs(&coin, account(ME), account(SINK), 500_000_000);
        }
        Story::of(&script).findings()
    });
    assert_victim(&real);
    assert_eq!(forged, []);
}

#[test]
fn the_thief_may_take_the_standing_balance_first() {
    let mut robbed = life(&[ETH, ETH]);
    robbed.wait(3_600).pay(account(ME), account(SINK), 3 * ETH);
    assert_victim(&swept(robbed, 5, 0, 99));
}
