//! How large, how varied and how round a run of payments is.

use super::Payment;
use crate::Unit::{Eth, Number, Share};
use crate::sink::Sink;
use crate::stats::{Sorted, deviation, mean, share, trend};

pub(super) fn sizes(payments: &[Payment], out: &mut impl Sink) {
    let sorted = Sorted::new(payments.iter().map(Payment::eth));
    let logs: Vec<f64> = payments.iter().map(|payment| f64::from((payment.amount as f32).log10())).collect();
    let (count, total, median) = (payments.len() as f64, sorted.0.iter().sum::<f64>(), sorted.median());
    let (smallest, largest) = (sorted.quantile(0.0), sorted.quantile(1.0));
    let first = payments.first().map_or(f64::NAN, Payment::eth);
    out.put("total", Eth, "the sum of {}", total);
    out.put("smallest", Eth, "the smallest of {}", smallest);
    out.put("low", Eth, "the lower quartile of {}", sorted.quantile(0.25));
    out.put("median", Eth, "the median of {}", median);
    out.put("high", Eth, "the upper quartile of {}", sorted.quantile(0.75));
    out.put("largest", Eth, "the largest of {}", largest);
    out.put("spread", Number, "the deviation of {}, in powers of ten", deviation(&logs));
    out.put("first_ratio", Number, "the first of {} over their median", first / median);
    out.put("largest_share", Share, "the largest of {} over their sum", largest / total);
    out.put("trend", Number, "the correlation of the size of {} with their order", trend(&logs));
    let steps = logs.windows(2).map(|pair| (pair[1] - pair[0]).abs());
    out.put("step", Number, "the mean change from one of {} to the next, in powers of ten", mean(steps));
    let distinct = sorted.0.chunk_by(|a, b| a == b).count();
    out.put("distinct_share", Share, "the distinct amounts among {}, over their number", distinct as f64 / count);
}

pub(super) fn roundness(payments: &[Payment], out: &mut impl Sink) {
    let forms: Vec<Digits> = payments.iter().map(|payment| Digits::of(payment.amount)).collect();
    let share_of = |test: fn(&Digits) -> bool| share(forms.iter().map(test));
    let digits: Vec<f64> = forms.iter().map(|form| f64::from(form.significant)).collect();
    out.put("digits", Number, "the mean number of significant digits of {}", mean(digits.iter().copied()));
    out.put("digits_spread", Number, "the deviation of the number of significant digits of {}", deviation(&digits));
    out.put("round_share", Share, "the share of {} with at most two significant digits", share_of(Digits::is_round));
    out.put(
        "short_share",
        Share,
        "the share of {} with at most four significant digits",
        share_of(|form| form.significant <= 4),
    );
    out.put(
        "exact_share",
        Share,
        "the share of {} that use the seventh or eighth decimal",
        share_of(|form| form.decimals >= 7),
    );
    out.put(
        "middling_share",
        Share,
        "the share of {} with four to six decimals",
        share_of(|form| (4..=6).contains(&form.decimals)),
    );
    out.put(
        "one_or_five_share",
        Share,
        "the share of {} that are 1 or 5 times a power of ten",
        share_of(|form| form.one_or_five),
    );
    let round = payments.iter().zip(&forms).filter(|(_, form)| form.is_round()).map(|(payment, _)| payment.eth());
    let total = payments.iter().map(Payment::eth).sum::<f64>();
    out.put(
        "round_value_share",
        Share,
        "the share of the sum of {} that came in round amounts",
        round.sum::<f64>() / total,
    );
}

/// How an amount is written.
pub(super) struct Digits {
    pub(super) significant: u32,
    decimals: u32,
    one_or_five: bool,
}

impl Digits {
    pub(super) fn of(amount: u64) -> Self {
        let (mut rest, mut zeros) = (amount, 0);
        // An amount is under 10^16, so halving steps take off all of its zeros, without a branch.
        for (power, digits) in [(100_000_000, 8), (10_000, 4), (100, 2), (10, 1)] {
            let divides = rest.is_multiple_of(power) & (rest > 0);
            (rest, zeros) = std::hint::select_unpredictable(divides, (rest / power, zeros + digits), (rest, zeros));
        }
        Self {
            significant: rest.max(1).ilog10() + 1,
            decimals: 8u32.saturating_sub(zeros),
            one_or_five: rest == 1 || rest == 5,
        }
    }

    pub(super) fn is_round(&self) -> bool {
        self.significant <= 2
    }
}
