//! Exchanges: a few hot wallets of very unequal size, from which all ETH comes.

use crate::accounts::{Gwei, Id, Payment, Role};
use crate::dice::Dice;
use crate::world::World;

#[derive(Clone)]
pub(crate) struct Exchanges(Vec<Id>);

impl Exchanges {
    pub(crate) fn open(world: &mut World) -> Self {
        let count = 1 + world.population.isqrt() / 20;
        Self((0..count).map(|_| world.accounts.open(Role::Exchange)).collect())
    }

    pub(super) fn choose(&self, dice: &mut Dice) -> Id {
        let rank = dice.unit();
        self.0[(rank * rank * rank * self.0.len() as f64) as usize]
    }
}

pub(super) fn withdraw(world: &mut World, exchange: Id, to: Id, amount: Gwei) -> Payment {
    let amount = world.dice.maybe_round(amount, 0.25);
    world.pay(exchange, to, amount).expect("an exchange's reserve outlasts any chain")
}
