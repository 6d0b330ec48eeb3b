//! When payments come: their gaps, bursts and hours. Only differences of times and the time of the week are read.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use super::Payment;
use crate::Unit::{Count, Number, Seconds, Share};
use crate::implicit::{hour, is_weekend};
use crate::sink::Sink;
use crate::stats::{DAY, MINUTE, Sorted, deviation, mean, most, share};

pub(super) fn span(payments: &[Payment]) -> f64 {
    payments.first().zip(payments.last()).map_or(f64::NAN, |(first, last)| f64::from(last.time - first.time))
}

/// At least half a minute, so that the length of a block, which has changed over the years, does not show.
pub(super) fn gap(earlier: &Payment, later: &Payment) -> f64 {
    f64::from((later.time - earlier.time).max(30))
}

/// The longest run of payments within `seconds`; the earliest of them if several are as long.
pub(super) fn busiest(payments: &[Payment], seconds: f64) -> &[Payment] {
    let (mut start, mut best) = (0, &payments[..0]);
    for (end, payment) in payments.iter().enumerate() {
        while f64::from(payment.time - payments[start].time) > seconds {
            start += 1;
        }
        if end + 1 - start > best.len() {
            best = &payments[start..=end];
        }
    }
    best
}

pub(super) fn rhythm(payments: &[Payment], out: &mut impl Sink) {
    let count = payments.len() as f64;
    let between = || payments.windows(2).map(|pair| gap(&pair[0], &pair[1]));
    let gaps = Sorted::new(between());
    let logs: Vec<f64> = between().map(|gap| f64::from(((gap + MINUTE) as f32).log10())).collect();
    out.put("span", Seconds, "the time from the first to the last of {}", span(payments));
    out.put("gap_low", Seconds, "the lower quartile of the gaps between {}", gaps.quantile(0.25));
    out.put("gap_median", Seconds, "the median gap between {}", gaps.median());
    out.put("gap_high", Seconds, "the upper quartile of the gaps between {}", gaps.quantile(0.75));
    out.put("gap_most", Seconds, "the longest gap between {}", gaps.quantile(1.0));
    out.put("gap_typical", Number, "the mean power of ten of the gaps between {}", mean(logs.iter().copied()));
    out.put("gap_spread", Number, "the deviation of the gaps between {}, in powers of ten", deviation(&logs));
    out.put("gap_most_share", Share, "the longest gap between {} over their span", gaps.quantile(1.0) / span(payments));
    out.put("gap_day_share", Share, "the share of gaps between {} under a day", gaps.share_under(DAY));
    out.put("gap_fortnight_share", Share, "the share of gaps between {} under two weeks", gaps.share_under(14.0 * DAY));
    let busiest_count = |seconds| busiest(payments, seconds).len() as f64;
    out.put("busiest_day", Count, "the number of {} in their busiest day", busiest_count(DAY));
    out.put("busiest_week_share", Share, "the share of {} in their busiest week", busiest_count(7.0 * DAY) / count);
    let to_median = span(&payments[..payments.len().min(payments.len() / 2 + 1)]);
    out.put("half_time", Seconds, "the time that the first half of {} took", to_median);
    out.put(
        "half_time_share",
        Share,
        "the time that the first half of {} took, over their span",
        to_median / span(payments),
    );
}

pub(super) fn by_hour(payments: &[Payment]) -> [f64; 24] {
    let mut counts = [0.0; 24];
    payments.iter().for_each(|payment| counts[hour(payment.time)] += 1.0);
    counts
}

pub(super) fn hours(payments: &[Payment], out: &mut impl Sink) {
    static CLOCK: LazyLock<[(f64, f64); 24]> =
        LazyLock::new(|| std::array::from_fn(|hour| ((hour as f64 + 0.5) / 24.0 * TAU).sin_cos()));
    let by_hour = by_hour(payments);
    let count = payments.len() as f64;
    let pull =
        |axis: fn(&(f64, f64)) -> f64| CLOCK.iter().zip(by_hour).map(|(at, n)| axis(at) * n).sum::<f64>() / count;
    let (morning, night) = (pull(|at| at.0), pull(|at| at.1));
    out.put("morning", Number, "how far {} lean to 06:00 UTC rather than 18:00", morning);
    out.put("night", Number, "how far {} lean to midnight UTC rather than noon", night);
    out.put("hour_focus", Share, "how closely {} keep to one time of day", (morning * morning + night * night).sqrt());
    let half_days = (0..24).scan(by_hour[..12].iter().sum::<f64>(), |sum, start| {
        *sum += by_hour[(start + 12) % 24] - by_hour[start];
        Some(*sum)
    });
    out.put("half_day_share", Share, "the share of {} in their busiest 12 hours of the day", most(half_days) / count);
    out.put(
        "weekend_share",
        Share,
        "the share of {} on weekends",
        share(payments.iter().map(|payment| is_weekend(payment.time))),
    );
}

pub(super) fn lifetime(payments: &[Payment], out: &mut impl Sink) {
    let spells = payments.chunk_by(|a, b| f64::from(b.time - a.time) < 7.0 * DAY).count();
    out.put("payments", Count, "the number of payments", payments.len() as f64);
    out.put("lifetime", Seconds, "the time from the first to the last payment", span(payments));
    out.put("spells", Count, "the runs of payments parted by a week of quiet", spells as f64);
    let total = payments.iter().map(Payment::eth).sum::<f64>();
    let mut moved = 0.0;
    let bulk = payments.iter().position(|payment| {
        moved += payment.eth();
        moved >= 0.9 * total
    });
    out.put(
        "bulk_time",
        Seconds,
        "the time in which the first 90% of all value moved",
        span(&payments[..bulk.map_or(0, |at| at + 1)]),
    );
    let busiest_week = busiest(payments, 7.0 * DAY);
    let wait = busiest_week.first().map_or(f64::NAN, |first| f64::from(first.time - payments[0].time));
    out.put("time_to_busiest_week", Seconds, "the time from the first payment to the busiest week", wait);
}
