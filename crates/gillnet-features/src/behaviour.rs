//! Feature set `behaviour`: R-NTN's nine features of an account's own transfers (eq. 3 to 9).

use gillnet_ledger::{AccountId, Ledger, Time, Wei, eth};

use crate::Unit::{Count, Eth, Number, Seconds};
use crate::Values;
use crate::feature::{Definition, ratio};
use crate::workspace::eth_history;

pub(crate) const FEATURES: [Definition<Activity>; 9] = [
    ("degree_out", Count, "transfers sent", |own| own.sent),
    ("degree_in", Count, "transfers received", |own| own.received),
    ("degree", Count, "transfers sent or received", Activity::count),
    ("value_in", Eth, "value received", |own| eth(own.wei_in)),
    ("value_out", Eth, "value sent", |own| eth(own.wei_out)),
    ("value", Eth, "value sent or received", Activity::volume),
    ("frequency", Number, "transfers a second, from the first to the last", |own| ratio(own.count(), own.span())),
    ("gap_sd", Seconds, "deviation of the gaps between transfers", Activity::gap_deviation),
    ("value_mean", Eth, "mean value of a transfer", |own| ratio(own.volume(), own.count())),
];

/// Sums are kept as integers, so they do not depend on the order of transfers within a second.
#[derive(Clone, Copy, Debug, Default)]
pub struct Activity {
    pub sent: f64,
    pub received: f64,
    pub wei_in: Wei,
    pub wei_out: Wei,
    pub first: Time,
    pub last: Time,
    squared_gaps: u64,
}

impl Activity {
    pub fn of(ledger: &Ledger, account: AccountId) -> Self {
        let mut own = Self::default();
        own.add(ledger, account);
        own
    }

    /// Adds transfers that are later than any so far.
    pub(crate) fn add(&mut self, ledger: &Ledger, account: AccountId) {
        let (columns, mut own) = (ledger.columns(), *self);
        for row in eth_history(ledger, account) {
            let time = columns.time[row];
            if own.count() == 0.0 {
                (own.first, own.last) = (time, time);
            }
            own.squared_gaps += u64::from(time - own.last).pow(2);
            own.last = time;
            if columns.from[row] == account {
                (own.sent, own.wei_out) = (own.sent + 1.0, own.wei_out.saturating_add(columns.wei[row]));
            }
            if columns.to[row] == account {
                (own.received, own.wei_in) = (own.received + 1.0, own.wei_in.saturating_add(columns.wei[row]));
            }
        }
        *self = own;
    }

    pub fn count(&self) -> f64 {
        self.sent + self.received
    }

    pub fn volume(&self) -> f64 {
        eth(self.wei_in.saturating_add(self.wei_out))
    }

    pub fn span(&self) -> f64 {
        f64::from(self.last - self.first)
    }

    fn gap_deviation(&self) -> f64 {
        let gaps = (self.count() as u128).saturating_sub(1);
        let scaled_variance = gaps * u128::from(self.squared_gaps) - u128::from(self.last - self.first).pow(2);
        ratio((scaled_variance as f64).sqrt(), gaps as f64)
    }
}

pub(crate) fn values(ledger: &Ledger, accounts: &[AccountId]) -> Values {
    Values::compute(accounts, &FEATURES, |account| Activity::of(ledger, account))
}
