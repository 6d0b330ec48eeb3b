//! Feature set `implicit`: the 16 behavioural features of Fishing for Phishers' Table 2.

use gillnet_ledger::{AccountId, Ledger, Time, Wei, eth};

use crate::Unit::{Count, Eth, Gas, Number, Seconds, Share};
use crate::Values;
use crate::feature::{Definition, ratio};
use crate::moments::Moments;
use crate::workspace::eth_history;

pub(crate) const FEATURES: [Definition<Habits>; 16] = [
    ("count_sent", Count, "transactions sent", |own| own.sent.hours.count()),
    ("value_sent", Eth, "value sent", |own| eth(own.sent.wei)),
    ("gas_sent", Gas, "mean gas used by transactions sent", |own| own.gas(&own.sent)),
    ("hour_mean_sent", Number, "mean UTC hour of transactions sent", |own| own.sent.hours.mean()),
    ("hour_sd_sent", Number, "deviation of the hour of transactions sent", |own| own.sent.hours.deviation()),
    ("weekend_sent", Share, "share of transactions sent on weekends", |own| own.sent.weekend_share()),
    ("gap_mean", Seconds, "mean gap between transactions sent", |own| own.gaps.mean()),
    ("gap_min", Seconds, "shortest gap between transactions sent", |own| own.least_gap.map_or(0.0, f64::from)),
    ("gap_max", Seconds, "longest gap between transactions sent", |own| own.gaps.most()),
    ("count_received", Count, "transactions received", |own| own.received.hours.count()),
    ("value_received", Eth, "value received", |own| eth(own.received.wei)),
    ("gas_received", Gas, "mean gas used by transactions received", |own| own.gas(&own.received)),
    ("hour_mean_received", Number, "mean UTC hour of transactions received", |own| own.received.hours.mean()),
    ("hour_sd_received", Number, "deviation of the hour of transactions received", |own| {
        own.received.hours.deviation()
    }),
    ("weekend_received", Share, "share of transactions received on weekends", |own| own.received.weekend_share()),
    ("duration", Seconds, "time from the first to the last transaction", |own| f64::from(own.duration)),
];

pub(crate) fn hour(time: Time) -> usize {
    (time / 3_600 % 24) as usize
}

pub(crate) fn is_weekend(time: Time) -> bool {
    // 1 January 1970 was a Thursday.
    (time / 86_400 + 3) % 7 >= 5
}

#[derive(Clone, Copy, Default)]
struct Side {
    hours: Moments,
    gas: Moments,
    wei: Wei,
    weekends: u32,
}

impl Side {
    fn weekend_share(&self) -> f64 {
        ratio(f64::from(self.weekends), self.hours.count())
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Habits {
    sent: Side,
    received: Side,
    gaps: Moments,
    least_gap: Option<u32>,
    duration: u32,
    first: Option<Time>,
    last_sent: Option<Time>,
    input_has_gas: bool,
}

impl Habits {
    /// Adds transfers that are later than any so far.
    pub(crate) fn add(&mut self, ledger: &Ledger, account: AccountId) {
        let columns = ledger.columns();
        for row in eth_history(ledger, account) {
            let time = columns.time[row];
            self.duration = time - *self.first.get_or_insert(time);
            let count = |side: &mut Side| {
                side.hours.add(hour(time) as u64);
                side.wei = side.wei.saturating_add(columns.wei[row]);
                side.weekends += u32::from(is_weekend(time));
                if let Some(gas) = columns.gas_used.get(row as u32) {
                    side.gas.add(gas.into());
                }
            };
            if columns.to[row] == account {
                count(&mut self.received);
            }
            if columns.from[row] == account {
                count(&mut self.sent);
                if let Some(gap) = self.last_sent.replace(time).map(|before| time - before) {
                    self.gaps.add(gap.into());
                    self.least_gap = Some(self.least_gap.map_or(gap, |least| least.min(gap)));
                }
            }
        }
    }

    pub(crate) fn within(self, input: &Ledger) -> Self {
        Self { input_has_gas: !input.columns().gas_used.is_empty(), ..self }
    }

    fn gas(&self, side: &Side) -> f64 {
        let known = self.input_has_gas && (side.gas.count() > 0.0 || side.hours.count() == 0.0);
        if known { side.gas.mean() } else { f64::NAN }
    }
}

pub(crate) fn values(ledger: &Ledger, accounts: &[AccountId]) -> Values {
    Values::compute(accounts, &FEATURES, |account| {
        let mut own = Habits::default();
        own.add(ledger, account);
        own.within(ledger)
    })
}
