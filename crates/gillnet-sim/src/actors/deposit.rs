//! Deposit addresses: swept to their exchange soon after each receipt.

use gillnet_ledger::Time;

use crate::accounts::{Id, Role};
use crate::agenda::Errand;
use crate::calendar::{HOUR, MINUTE};
use crate::world::World;

#[derive(Clone, Copy)]
pub(super) struct Deposit {
    pub(super) account: Id,
    exchange: Id,
}

impl Deposit {
    pub(super) fn open(world: &mut World, exchange: Id) -> Self {
        Self { account: world.accounts.open(Role::Deposit), exchange }
    }

    /// Schedules the sweep of a receipt at `time`.
    pub(super) fn sweep_after(self, world: &mut World, time: Time) {
        let wait = MINUTE + world.dice.duration(12 * MINUTE, 1.0, 5 * HOUR);
        world.agenda.add(time + wait, Errand::Sweep { from: self.account, to: self.exchange });
    }

    /// Schedules `from` to send all that it has here at `time`.
    pub(super) fn cash_out(self, world: &mut World, from: Id, time: Time) {
        world.agenda.add(time, Errand::Sweep { from, to: self.account });
        self.sweep_after(world, time);
    }
}
