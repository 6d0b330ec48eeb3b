//! The order of payments in and out, and the first few on their own.

use super::Payment;
use super::amounts::Digits;
use super::flow::Spend;
use super::timing::{gap, span};
use crate::Unit::{Count, Eth, Number, Seconds, Share};
use crate::sink::Sink;
use crate::stats::{mean, share};

pub(super) fn turns(payments: &[Payment], spends: &[Spend], out: &mut impl Sink) {
    let count = payments.len() as f64;
    let runs = |sent: bool| {
        payments.chunk_by(|a, b| a.sent == b.sent).filter(move |run| run[0].sent == sent).map(|run| run.len() as f64)
    };
    let opening = payments.iter().take_while(|payment| !payment.sent).count();
    let closing = payments.iter().rev().take_while(|payment| !payment.sent).count();
    out.put("sent_share", Share, "the share of payments that it sent", spends.len() as f64 / count);
    out.put(
        "turn_share",
        Share,
        "the share of payments that go the other way from the one before",
        share(payments.windows(2).map(|pair| pair[0].sent != pair[1].sent)),
    );
    out.put("receipt_run_mean", Number, "the mean number of receipts in a row", mean(runs(false)));
    out.put("spend_run_mean", Number, "the mean number of payments out in a row", mean(runs(true)));
    out.put("opening_receipts", Count, "the receipts before the first payment out", opening as f64);
    out.put(
        "time_to_first_spend",
        Seconds,
        "the time from the first payment to the first payment out",
        payments.get(opening).map_or(f64::NAN, |spend| f64::from(spend.time - payments[0].time)),
    );
    let last_spend = payments.len().checked_sub(closing + 1);
    out.put(
        "time_after_last_spend",
        Seconds,
        "the time from the last payment out to the end",
        last_spend.map_or(f64::NAN, |at| span(&payments[at..])),
    );
    let places =
        payments.iter().zip(0..).filter(|(payment, _)| payment.sent).map(|(_, at)| f64::from(at) / (count - 1.0));
    out.put("spend_place", Share, "how late among all payments those out come, on average", mean(places));
}

/// One payment on its own: the first few say the most about a young account.
pub(super) fn single(payments: &[Payment], at: usize, out: &mut impl Sink) {
    let of = |measure: &dyn Fn(&Payment) -> f64| payments.get(at).map_or(f64::NAN, measure);
    out.put("amount", Eth, "the amount of {}", of(&Payment::eth));
    let digits = |payment: &Payment| f64::from(Digits::of(payment.amount).significant);
    out.put("digits", Count, "the significant digits of {}", of(&digits));
    if at > 0 {
        out.put("gap", Seconds, "the time from the one before to {}", of(&|payment| gap(&payments[at - 1], payment)));
    }
}
