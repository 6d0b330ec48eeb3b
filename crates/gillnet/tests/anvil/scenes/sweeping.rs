//! Accounts that are emptied on every receipt.

use gillnet_ledger::Address;
use gillnet_sim::Part::{Innocent, Victim};

use super::{Coin, Scene};
use crate::node::ETH;
use crate::stage::Stage;

pub(crate) const SCENES: &[Scene] = &[("sweeper bot", bot), ("EIP-7702 sweeper", delegated)];

/// A person whose key leaks, and a deposit address, each with where its money will go.
fn swept(stage: &mut Stage, payer: Address) -> [(Address, Address); 2] {
    let ([victim], [deposit, hot_wallet, shop, friend]) = (stage.actors(Victim), stage.actors(Innocent));
    stage.pay(payer, victim, 5 * ETH);
    [shop, friend].iter().for_each(|&payee| stage.pay(victim, payee, ETH / 2));
    [(victim, stage.extra()), (deposit, hot_wallet)]
}

fn bot(stage: &mut Stage, coin: Coin) {
    for (account, sink) in swept(stage, coin.1) {
        for amount in [ETH, ETH / 10, ETH / 50] {
            stage.pay(coin.1, account, amount);
            stage.pay(account, sink, amount - ETH / 10_000);
        }
    }
}

fn delegated(stage: &mut Stage, coin: Coin) {
    for (account, sink) in swept(stage, coin.1) {
        stage.delegate(sink, account, stage.deploy(sink, "Attacks.Forwarder", &[&sink]));
        [ETH, ETH / 10].iter().for_each(|&amount| stage.pay(coin.1, account, amount));
    }
}
