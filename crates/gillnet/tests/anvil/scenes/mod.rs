//! Each attack and its innocent twin, as transactions to real contracts. No token here is on a list.

pub(crate) mod draining;
pub(crate) mod poisoning;
pub(crate) mod sweeping;

use gillnet_ledger::Address;
use gillnet_sim::Part::{self, Innocent};

use crate::stage::Stage;

const SAVINGS: u128 = 1_000_000_000;
const APPROVE: &str = "approve(address,uint256)";
const TRANSFER: &str = "transfer(address,uint256)";

/// A token, and its issuer.
#[derive(Clone, Copy)]
pub(crate) struct Coin(Address, Address);

pub(crate) type Scene = (&'static str, fn(&mut Stage, Coin));

impl Coin {
    pub(crate) fn new(stage: &mut Stage, symbol: &str) -> Self {
        let [issuer] = stage.actors(Innocent);
        let token = stage.deploy_token(issuer, "Tokens.Token", symbol);
        Self(stage.enter(token, Innocent), issuer)
    }

    fn mint(self, stage: &Stage, to: Address, amount: u128) {
        stage.call(self.1, self.0, "mint(address,uint256)", &[&to, &amount]);
    }

    fn holders<const N: usize>(self, stage: &mut Stage, part: Part) -> [Address; N] {
        let holders = stage.actors(part);
        holders.iter().for_each(|&holder| self.mint(stage, holder, SAVINGS));
        holders
    }
}

fn contract(stage: &mut Stage, author: Address, name: &str, part: Part) -> Address {
    let contract = stage.deploy(author, name, &[]);
    stage.enter(contract, part)
}
