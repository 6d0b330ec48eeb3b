//! Accounts that are emptied on every receipt.

use gillnet_ledger::{Address, ApprovalKind};

use super::Part::Innocent;
use super::{ETH, Scene, Scenes};
use crate::calendar::HOUR;

pub(super) const SCENES: &[Scene] =
    &[("sweeper bot", bot), ("EIP-7702 sweeper", delegated), ("exchange's deposit address", deposit_address)];

const FEE: u128 = ETH / 5_000;

/// A person whose key leaks after some ordinary payments, and the thief's address.
fn leak(scenes: &mut Scenes) -> [Address; 2] {
    let (victim, [friend], [thief]) = (scenes.earner(), scenes.actors(Innocent), scenes.script.accounts());
    scenes.script.wait(HOUR).pay(victim, friend, ETH / 2).wait(6 * HOUR);
    [victim, thief]
}

fn sweep_receipts(scenes: &mut Scenes, account: Address, sink: Address) {
    for amount in [ETH / 2, ETH / 20, ETH / 50] {
        scenes.script.wait(HOUR).pay(scenes.exchange, account, amount).pay(account, sink, amount - FEE);
    }
}

fn bot(scenes: &mut Scenes) {
    let [victim, thief] = leak(scenes);
    sweep_receipts(scenes, victim, thief);
}

fn delegated(scenes: &mut Scenes) {
    let [victim, thief] = leak(scenes);
    let code = scenes.script.deploy(thief);
    scenes.script.call(thief, victim).grants(ApprovalKind::Delegation, None, victim, code);
    scenes.script.wait(HOUR).pay(scenes.exchange, victim, ETH / 10).forwards(victim, thief, ETH / 10);
}

fn deposit_address(scenes: &mut Scenes) {
    let [deposit, old_wallet, hot_wallet] = scenes.actors(Innocent);
    sweep_receipts(scenes, deposit, old_wallet);
    sweep_receipts(scenes, deposit, hot_wallet);
}
