//! Whom the account deals with: how many, how often, and whether both ways.

use super::{History, Payment};
use crate::Unit::{Count, Number, Seconds, Share};
use crate::sink::Sink;
use crate::stats::{DAY, HOUR, Sorted, effective_count, mean, most, share};

/// All that passed in one direction between the account and one party.
#[derive(Clone, Copy, Default)]
pub(super) struct Dealings {
    pub(super) count: u32,
    pub(super) eth: f64,
    first: u32,
    last: u32,
}

/// The dealings with each party in `payments`, by party number; the count is 0 for the history's other parties.
pub(super) fn dealings(history: &History, payments: &[Payment]) -> Vec<Dealings> {
    let mut all = vec![Dealings::default(); history.parties()];
    for payment in payments {
        let party = &mut all[payment.party as usize];
        if party.count == 0 {
            party.first = payment.time;
        }
        (party.count, party.eth, party.last) = (party.count + 1, party.eth + payment.eth(), payment.time);
    }
    all
}

pub(super) fn one_way(payments: &[Payment], all: &[Dealings], out: &mut impl Sink) {
    let parties = || all.iter().filter(|party| party.count > 0);
    let (count, distinct) = (payments.len() as f64, parties().count() as f64);
    let total: f64 = parties().map(|party| party.eth).sum();
    let once = || parties().filter(|party| party.count == 1);
    out.put("count", Count, "the number of payments with {}", count);
    out.put("distinct", Count, "the number of {}", distinct);
    out.put("distinct_share", Share, "the number of {} over their payments", distinct / count);
    out.put("once_share", Share, "the share of {} with one payment", once().count() as f64 / distinct);
    out.put(
        "once_value_share",
        Share,
        "the share of value with {} that have one payment",
        once().map(|party| party.eth).sum::<f64>() / total,
    );
    let busiest = most(parties().map(|party| f64::from(party.count)));
    out.put("top_count", Count, "the most payments with one of {}", busiest);
    out.put("top_count_share", Share, "the share of payments with the most frequent of {}", busiest / count);
    out.put(
        "top_value_share",
        Share,
        "the share of value with the largest of {}",
        most(parties().map(|party| party.eth)) / total,
    );
    out.put(
        "effective",
        Number,
        "the effective number of {}, by value",
        effective_count(parties().map(|party| party.eth)),
    );
    let first = payments.first().map(|payment| all[payment.party as usize]);
    out.put(
        "first_value_share",
        Share,
        "the share of value with the first of {}",
        first.map_or(f64::NAN, |party| party.eth / total),
    );
    let spans = Sorted::new(parties().filter(|party| party.count > 1).map(|party| f64::from(party.last - party.first)));
    out.put("tie_median", Seconds, "the median time for which repeating {} kept on", spans.median());
    out.put("tie_longest", Seconds, "the longest time for which one of {} kept on", spans.quantile(1.0));
    out.put(
        "tie_longest_share",
        Share,
        "that time over the span of all payments with {}",
        spans.quantile(1.0) / super::timing::span(payments),
    );
    let lasting = || parties().filter(|party| f64::from(party.last - party.first) > DAY);
    out.put(
        "lasting_share",
        Share,
        "the share of payments with {} that came back after more than a day",
        lasting().map(|party| f64::from(party.count)).sum::<f64>() / count,
    );
    let repeats = || payments.windows(2).filter(|pair| pair[0].party == pair[1].party);
    let steps = payments.len().saturating_sub(1) as f64;
    out.put(
        "again_share",
        Share,
        "the share of payments with the same one of {} as the last",
        repeats().count() as f64 / steps,
    );
    out.put(
        "again_soon_share",
        Share,
        "the share of those repeats by {} within an hour",
        share(repeats().map(|pair| f64::from(pair[1].time - pair[0].time) < HOUR)),
    );
    out.put(
        "again_growth",
        Number,
        "the mean growth of those repeats by {}, in powers of ten",
        mean(repeats().map(|pair| f64::from((pair[1].amount as f32 / pair[0].amount as f32).log10()))),
    );
}

pub(super) fn both_ways(payers: &[Dealings], payees: &[Dealings], out: &mut impl Sink) {
    let both = || payers.iter().zip(payees).filter(|(payer, payee)| payer.count > 0 && payee.count > 0);
    let total = |side: &[Dealings]| side.iter().map(|party| party.eth).sum::<f64>();
    let distinct = |side: &[Dealings]| side.iter().filter(|party| party.count > 0).count() as f64;
    let count = both().count() as f64;
    out.put("repaid_share", Share, "the share of payers that it also paid", count / distinct(payers));
    out.put("paying_payee_share", Share, "the share of payees that also paid it", count / distinct(payees));
    out.put(
        "two_way_in_share",
        Share,
        "the share of value received from accounts that it also paid",
        both().map(|(payer, _)| payer.eth).sum::<f64>() / total(payers),
    );
    out.put(
        "payers_per_payee",
        Number,
        "payers over payees, each plus one",
        (distinct(payers) + 1.0) / (distinct(payees) + 1.0),
    );
}
