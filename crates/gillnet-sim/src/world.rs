//! What all actors share: the dice, the accounts, the agenda and the clock.

use gillnet_ledger::Time;

use crate::Settings;
use crate::accounts::{Accounts, Gwei, Id, Payment};
use crate::agenda::Agenda;
use crate::calendar::START;
use crate::dice::Dice;

#[derive(Clone)]
pub(crate) struct World {
    pub(crate) dice: Dice,
    pub(crate) accounts: Accounts,
    pub(crate) agenda: Agenda,
    pub(crate) now: Time,
    pub(crate) transfers_left: usize,
    /// See [`Settings::population`].
    pub(crate) population: usize,
}

impl World {
    pub(crate) fn new(settings: Settings) -> Self {
        Self {
            dice: Dice::new(settings.seed),
            accounts: Accounts::new(settings.accounts as usize),
            agenda: Agenda::default(),
            now: START,
            transfers_left: settings.transfers as usize,
            population: settings.population(),
        }
    }

    /// The transfers left that the agenda has no claim on.
    pub(crate) fn free_transfers(&self) -> usize {
        self.transfers_left.saturating_sub(self.agenda.len())
    }

    /// Pays `wanted`, or all that `from` has if that is less. `None` if it has next to nothing.
    pub(crate) fn pay(&mut self, from: Id, to: Id, wanted: Gwei) -> Option<Payment> {
        let fee = self.dice.fee();
        let payment = Payment { from, to, amount: self.accounts.spendable(from, fee)?.min(wanted) };
        self.accounts.settle(payment, fee);
        Some(payment)
    }
}
