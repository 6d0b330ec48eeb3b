//! What happens to the money: how much of the balance a payment takes, and how soon.

use super::Payment;
use super::timing::{gap, span};
use crate::Unit::{Eth, Number, Seconds, Share};
use crate::sink::Sink;
use crate::stats::{HOUR, MINUTE, Sorted, mean, share};

/// A payment out, seen against the balance that the history explains.
pub(super) struct Spend {
    /// The share of the balance that it took, 1 at most.
    pub(super) taken: f64,
    /// Whether it clearly exceeded the balance: the account has income that the history does not show.
    unfunded: bool,
    /// Receipts since the payment out before it.
    receipts: u32,
    /// Since the last receipt.
    delay: f64,
    /// Whether it is the last receipt passed on.
    forwards: bool,
}

/// What a sweep leaves behind is the fee, which dates it. Whole percents hide the fee.
fn whole_percents(fraction: f64) -> f64 {
    (fraction * 100.0).round() / 100.0
}

pub(super) fn spends(payments: &[Payment]) -> Vec<Spend> {
    let (mut balance, mut receipts, mut last_receipt) = (0u64, 0, None::<&Payment>);
    let mut spends = Vec::new();
    for payment in payments {
        if payment.sent {
            let (amount, held) = (payment.amount as f64, balance as f64);
            spends.push(Spend {
                taken: whole_percents((amount / held).min(1.0)),
                unfunded: amount > 1.02 * held,
                receipts,
                delay: last_receipt.map_or(f64::NAN, |receipt| gap(receipt, payment)),
                forwards: last_receipt.is_some_and(|receipt| (amount / receipt.amount as f64 - 1.0).abs() < 0.03),
            });
            (balance, receipts) = (balance.saturating_sub(payment.amount), 0);
        } else {
            (balance, receipts, last_receipt) = (balance + payment.amount, receipts + 1, Some(payment));
        }
    }
    spends
}

pub(super) fn sweeps(payments: &[Payment], spends: &[Spend], out: &mut impl Sink) {
    let (mut received, mut sent, mut balance, mut peak, mut unexplained, mut held) =
        (0.0, 0.0, 0.0f64, 0.0f64, 0.0, 0.0);
    let mut time = payments.first().map_or(0, |first| first.time);
    for payment in payments {
        held += balance * f64::from(payment.time - time);
        time = payment.time;
        *(if payment.sent { &mut sent } else { &mut received }) += payment.eth();
        balance += if payment.sent { -payment.eth() } else { payment.eth() };
        unexplained += (-balance).max(0.0);
        balance = balance.max(0.0);
        peak = peak.max(balance);
    }
    out.put("passed_on", Number, "the value sent over the value received", whole_percents(sent / received));
    out.put("kept_share", Share, "the final balance over the value received", whole_percents(balance / received));
    out.put(
        "unexplained_share",
        Share,
        "the share of value sent that no receipt explains",
        whole_percents(unexplained / sent),
    );
    out.put("peak_balance", Eth, "the highest balance", peak);
    out.put("peak_share", Share, "the highest balance over the value received", whole_percents(peak / received));
    out.put(
        "held_share",
        Share,
        "the mean balance over time, over the highest",
        whole_percents(held / span(payments) / peak),
    );
    let funded = || spends.iter().filter(|spend| !spend.unfunded);
    let taken = Sorted::new(funded().map(|spend| spend.taken));
    out.put("taken_mean", Share, "the mean share of the balance that a payment takes", mean(taken.0.iter().copied()));
    out.put("taken_least", Share, "the least share of the balance that a payment takes", taken.quantile(0.0));
    out.put("taken_median", Share, "the median share of the balance that a payment takes", taken.median());
    out.put("taken_most", Share, "the greatest share of the balance that a payment takes", taken.quantile(1.0));
    out.put(
        "taken_first",
        Share,
        "the share of the balance that the first payment took",
        spends.first().map_or(f64::NAN, |spend| spend.taken),
    );
    out.put(
        "taken_last",
        Share,
        "the share of the balance that the last payment took",
        spends.last().map_or(f64::NAN, |spend| spend.taken),
    );
    out.put(
        "sweep_share",
        Share,
        "the share of payments that take 95% of the balance or more",
        1.0 - taken.share_under(0.95),
    );
    out.put("nibble_share", Share, "the share of payments that take under 10% of the balance", taken.share_under(0.1));
    out.put(
        "unfunded_share",
        Share,
        "the share of payments that exceed the known balance",
        share(spends.iter().map(|spend| spend.unfunded)),
    );
    out.put(
        "forward_share",
        Share,
        "the share of payments within 3% of the last receipt",
        share(spends.iter().map(|spend| spend.forwards)),
    );
    let gathering = funded().filter(|spend| spend.taken >= 0.9 && spend.receipts > 1).count() as f64;
    out.put(
        "gathering_share",
        Share,
        "the share of payments that sweep several receipts at once",
        gathering / spends.len() as f64,
    );
    let sent_count = spends.len() as f64;
    out.put(
        "size_ratio",
        Number,
        "the mean payment sent over the mean received",
        whole_percents((sent / sent_count) / (received / (payments.len() as f64 - sent_count))),
    );
}

/// The time from each receipt to the next payment out, for those that have one.
pub(super) fn waits(payments: &[Payment]) -> Sorted {
    let mut next_spend = None;
    Sorted::new(payments.iter().rev().filter_map(|payment| {
        next_spend = if payment.sent { Some(payment) } else { next_spend };
        next_spend.filter(|_| !payment.sent).map(|spend| gap(payment, spend))
    }))
}

pub(super) fn delays(payments: &[Payment], spends: &[Spend], out: &mut impl Sink) {
    let waits = waits(payments);
    out.put("wait_least", Seconds, "the shortest time from a receipt to the next payment out", waits.quantile(0.0));
    out.put("wait_median", Seconds, "the median time from a receipt to the next payment out", waits.median());
    out.put("wait_most", Seconds, "the longest time from a receipt to the next payment out", waits.quantile(1.0));
    out.put(
        "wait_minutes_share",
        Share,
        "the share of receipts followed by a payment within 10 minutes",
        waits.share_under(10.0 * MINUTE),
    );
    out.put(
        "wait_hour_share",
        Share,
        "the share of receipts followed by a payment within an hour",
        waits.share_under(HOUR),
    );
    let prompted = Sorted::new(spends.iter().filter(|spend| spend.receipts > 0).map(|spend| spend.delay));
    out.put(
        "reaction_median",
        Seconds,
        "the median time from the last receipt to the payment after it",
        prompted.median(),
    );
    out.put(
        "reaction_most",
        Seconds,
        "the longest time from the last receipt to the payment after it",
        prompted.quantile(1.0),
    );
    let since_spend = payments.windows(2).filter(|pair| pair[0].sent && !pair[1].sent);
    let refills = Sorted::new(since_spend.map(|pair| gap(&pair[0], &pair[1])));
    out.put(
        "refill_least",
        Seconds,
        "the shortest time from a payment out to the receipt after it",
        refills.quantile(0.0),
    );
    out.put("refill_median", Seconds, "the median time from a payment out to the receipt after it", refills.median());
    let largest =
        payments.iter().enumerate().filter(|(_, payment)| !payment.sent).max_by_key(|(_, payment)| payment.amount);
    let largest_wait =
        largest.and_then(|(at, receipt)| Some(gap(receipt, payments[at..].iter().find(|later| later.sent)?)));
    out.put(
        "wait_of_largest",
        Seconds,
        "the time from the largest receipt to the next payment out",
        largest_wait.unwrap_or(f64::NAN),
    );
}
