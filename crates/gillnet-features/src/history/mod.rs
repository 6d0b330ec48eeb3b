//! Feature set `history`: statistics of an account's own transfers, and of nothing else.
//!
//! A [`History`] holds what may be read. No feature can see a date, a block, a gas price or an address.

mod amounts;
mod flow;
mod latest;
mod order;
mod parties;
mod payments;
mod sentences;
mod timing;

use std::sync::LazyLock;

use crate::sink::{Catalogue, Sink};
pub use latest::Latest;
pub use payments::{FEWEST_TRANSFERS, History, MOST_PAYMENTS, Payment, SMALLEST_WEI, warm};

use gillnet_ledger::{AccountId, Ledger};

use crate::{Feature, Monitor, Topic, Values};

/// Every feature with its topic, in the order of [`History::append_features`].
pub fn catalogue() -> &'static [(Feature, Topic)] {
    static CATALOGUE: LazyLock<Vec<(Feature, Topic)>> = LazyLock::new(|| {
        let mut catalogue = Catalogue::default();
        measure(&History::default(), &mut catalogue);
        catalogue.features
    });
    &CATALOGUE
}

impl History {
    /// Adds one value for each feature of the [`catalogue`]; an undefined one is NaN.
    pub fn append_features(&self, values: &mut Vec<f32>) {
        measure(self, values);
    }
}

pub(crate) fn values(ledger: &Ledger, accounts: &[AccountId], monitor: &Monitor) -> Values {
    Values::measure(monitor, catalogue(), accounts, |account, row| History::of(ledger, account).append_features(row))
}

/// Without a branch, as which payments are kept cannot be predicted.
fn select(payments: &[Payment], mut keep: impl FnMut(&Payment) -> bool) -> Vec<Payment> {
    let (mut kept, mut count) = (payments.to_vec(), 0);
    for payment in payments {
        kept[count] = *payment;
        count += usize::from(keep(payment));
    }
    kept.truncate(count);
    kept
}

fn measure(history: &History, out: &mut impl Sink) {
    let all = history.payments();
    let (sent, received) = (select(all, |payment| payment.sent), select(all, |payment| !payment.sent));
    let (payers, payees) = (parties::dealings(history, &received), parties::dealings(history, &sent));
    let mut met = vec![false; history.parties()];
    let from_strangers =
        select(all, |payment| !std::mem::replace(&mut met[payment.party as usize], true) & !payment.sent);

    out.group(Topic::Payers, "payers_", "its payers");
    parties::one_way(&received, &payers, out);
    out.group(Topic::Payees, "payees_", "its payees");
    parties::one_way(&sent, &payees, out);
    out.group(Topic::Returns, "", "");
    parties::both_ways(&payers, &payees, out);

    let incoming = (Topic::ReceivedAmounts, Topic::ReceivedRoundness, Topic::ReceivedTiming);
    let outgoing = (Topic::SentAmounts, Topic::SentRoundness, Topic::SentTiming);
    for (payments, prefix, subject, topics) in [
        (&received, "in_", "the payments received", incoming),
        (&from_strangers, "new_", "the payments from new parties", incoming),
        (&sent, "out_", "the payments sent", outgoing),
    ] {
        out.group(topics.0, prefix, subject);
        amounts::sizes(payments, out);
        out.group(topics.1, prefix, subject);
        amounts::roundness(payments, out);
        out.group(topics.2, prefix, subject);
        timing::rhythm(payments, out);
    }
    for (payments, prefix, subject) in
        [(&received, "in_", "the payments received"), (&sent, "out_", "the payments sent")]
    {
        out.group(Topic::TimeOfDay, prefix, subject);
        timing::hours(payments, out);
    }

    let spends = flow::spends(all);
    out.group(Topic::Lifetime, "", "");
    timing::lifetime(all, out);
    out.group(Topic::Sweeps, "", "");
    flow::sweeps(all, &spends, out);
    out.group(Topic::Delay, "", "");
    flow::delays(all, &spends, out);
    out.group(Topic::Order, "", "");
    order::turns(all, &spends, out);
    for (at, rank) in ["first", "second", "third"].into_iter().enumerate() {
        out.group(Topic::Order, format_args!("{rank}_in_"), format_args!("the {rank} payment received"));
        order::single(&received, at, out);
    }
    out.group(Topic::Order, "first_out_", "the first payment sent");
    order::single(&sent, 0, out);
}
