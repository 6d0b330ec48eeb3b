//! The features that read all of an account's history, for a history that comes in several ledgers.

use gillnet_ledger::{AccountId, Ledger};

use crate::implicit::Habits;
use crate::{Activity, FeatureSet, Values, behaviour, implicit};

#[derive(Default)]
pub struct Totals {
    activity: Activity,
    habits: Habits,
}

impl Totals {
    /// Each ledger must be later than the one before.
    pub fn add(&mut self, ledger: &Ledger, account: AccountId) {
        self.activity.add(ledger, account);
        self.habits.add(ledger, account);
    }

    /// Puts right a row of values that came from a ledger with only the account's latest rows. The other sets of an
    /// account's own history read no more than those.
    pub fn put(&self, set: FeatureSet, ledger: &Ledger, values: &mut Values, row: usize) {
        match set {
            FeatureSet::Behaviour => values.put(row, &behaviour::FEATURES, &self.activity),
            FeatureSet::Implicit => values.put(row, &implicit::FEATURES, &self.habits.within(ledger)),
            _ => {}
        }
    }
}
