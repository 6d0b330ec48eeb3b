//! Feature set `explicit`: the fields of an account's last transaction, from Fishing for Phishers' Table 2.

use gillnet_ledger::{AccountId, Ledger, Time, Wei, eth};

use crate::Unit::{self, Eth, Gas, Seconds};
use crate::Values;
use crate::feature::Definition;
use crate::workspace::eth_history;

const FEATURES: [Definition<Last>; 5] = [
    ("last_time", Seconds, "Unix time of its last transaction", |last| f64::from(last.time)),
    ("last_value", Eth, "value of its last transaction", |last| eth(last.wei)),
    ("last_gas", Gas, "gas limit of its last transaction", |last| last.gas.map_or(f64::NAN, f64::from)),
    ("last_gas_price", Unit::Wei, "gas price of its last transaction", |last| {
        last.gas_price.map_or(f64::NAN, |price| price as f64)
    }),
    ("last_gas_used", Gas, "gas used by its last transaction", |last| last.gas_used.map_or(f64::NAN, f64::from)),
];

/// The field order decides which of several in one second is the last, whatever the order of the rows.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Last {
    time: Time,
    index: Option<u32>,
    gas_price: Option<u64>,
    wei: Wei,
    gas: Option<u32>,
    gas_used: Option<u32>,
}

pub(crate) fn values(ledger: &Ledger, accounts: &[AccountId]) -> Values {
    let columns = ledger.columns();
    Values::compute(accounts, &FEATURES, |account| {
        let newest_first = || eth_history(ledger, account).rev();
        let time = newest_first().next().map_or(0, |row| columns.time[row]);
        let fields = |row: usize| Last {
            time,
            index: columns.index.get(row as u32),
            gas_price: columns.gas_price.get(row as u32),
            wei: columns.wei[row],
            gas: columns.gas.get(row as u32),
            gas_used: columns.gas_used.get(row as u32),
        };
        newest_first().take_while(|&row| columns.time[row] == time).map(fields).max().unwrap_or_default()
    })
}
