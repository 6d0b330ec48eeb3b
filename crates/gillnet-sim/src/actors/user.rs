//! One ordinary user's habits.

use gillnet_ledger::Time;

use super::deposit::Deposit;
use super::exchange::withdraw;
use crate::accounts::{ETH, Gwei, Id, Payment};
use crate::calendar::{DAY, HOUR};
use crate::dice::Dice;
use crate::world::World;

const WAKING_HOURS: Time = 15 * HOUR;

#[derive(Clone)]
pub(super) struct User {
    pub(super) account: Id,
    exchange: Id,
    /// The payees that it returns to.
    pub(super) regulars: [Option<Id>; 3],
    deposit: Option<Deposit>,
    /// Whether it ever sends ETH back to its exchange.
    sells: bool,
    typical_eth: f32,
    roundness: f32,
    /// Its local time less UTC, from when it wakes.
    offset: Time,
}

impl User {
    pub(super) fn new(account: Id, exchange: Id, dice: &mut Dice) -> Self {
        Self {
            account,
            exchange,
            regulars: [None; 3],
            deposit: None,
            sells: dice.chance(0.3),
            typical_eth: dice.log_normal(0.4, 1.3) as f32,
            roundness: dice.within(0.0..0.8),
            offset: dice.within(0..DAY),
        }
    }

    pub(super) fn is_awake(&self, now: Time) -> bool {
        (now + self.offset) % DAY < WAKING_HOURS
    }

    /// Whether it has enough for a small payment, by its own measure.
    pub(super) fn has_funds(&self, world: &World) -> bool {
        let least = (f64::from(self.typical_eth) * 0.2 * ETH as f64) as Gwei;
        world.accounts.spendable(self.account, least + ETH / 100).is_some()
    }

    pub(super) fn top_up(&self, world: &mut World) -> Payment {
        let amount = world.dice.amount(4.0 * f64::from(self.typical_eth), 0.8);
        withdraw(world, self.exchange, self.account, amount)
    }

    /// Pays an amount of its usual size. `None` if it has nothing.
    pub(super) fn pay(&self, world: &mut World, to: Id) -> Option<Payment> {
        let amount = world.dice.amount(self.typical_eth.into(), 1.0);
        let amount = world.dice.maybe_round(amount, self.roundness.into());
        world.pay(self.account, to, amount)
    }

    /// Sends part or all of its balance to its deposit address, if it sells and the chain has room.
    pub(super) fn sell(&mut self, world: &mut World) -> Option<Payment> {
        // The sweep takes a second transfer, which must not be one that a spare account needs.
        if !self.sells || world.free_transfers() < world.accounts.spare() + 2 {
            return None;
        }
        if self.deposit.is_none() && world.accounts.spare() > 0 {
            self.deposit = Some(Deposit::open(world, self.exchange));
        }
        let deposit = self.deposit?;
        let share = world.dice.within(0.5..1.2);
        let amount = (world.accounts.spendable(self.account, 0)? as f64 * share) as Gwei;
        let amount = world.dice.maybe_round(amount, self.roundness.into());
        let payment = world.pay(self.account, deposit.account, amount)?;
        deposit.sweep_after(world, world.now);
        Some(payment)
    }
}
