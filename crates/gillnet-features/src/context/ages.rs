//! Where in its counterparties' lives an account's transfers fell.

use gillnet_ledger::{AccountId, Ledger, Time};

use crate::Topic;
use crate::Unit::Number;
use crate::sink::Sink;
use crate::stats::{deviation, mean, most};
use crate::workspace::eth_history;

/// By side, payers first: the logarithms of the time since the other's first transfer, and until its last.
#[derive(Default)]
pub(super) struct Ages([[Vec<f64>; 2]; 2]);

impl Ages {
    /// `life` has nothing for a hub: an exchange's age would give away the date.
    pub(super) fn of(ledger: &Ledger, account: AccountId, life: impl Fn(AccountId) -> Option<[Time; 2]>) -> Self {
        let (columns, mut ages) = (ledger.columns(), Self::default());
        for row in eth_history(ledger, account) {
            let sent = columns.from[row] == account;
            if let Some([first, last]) = life(if sent { columns.to[row] } else { columns.from[row] }) {
                let spans = [columns.time[row] - first, last - columns.time[row]];
                for (all, span) in ages.0[usize::from(sent)].iter_mut().zip(spans) {
                    all.push((span as f32).ln_1p().into());
                }
            }
        }
        ages
    }

    pub(super) fn measure(&self, out: &mut impl Sink) {
        for ((topic, side), spans) in
            [(Topic::PayersConduct, "payer"), (Topic::PayeesConduct, "payee")].into_iter().zip(&self.0)
        {
            let names = [("age", "had been active before"), ("afterlife", "stayed active after")];
            for ((name, words), values) in names.into_iter().zip(spans) {
                out.group(
                    topic,
                    format_args!("{side}_{name}_"),
                    format_args!("logarithm of the seconds that its {side}s {words} a transfer"),
                );
                out.put("mean", Number, "the mean {}", mean(values.iter().copied()));
                out.put("sd", Number, "the deviation of the {}", deviation(values));
                out.put("least", Number, "the least {}", -most(values.iter().map(|value| -value)));
                out.put("most", Number, "the greatest {}", most(values.iter().copied()));
            }
        }
    }
}
