//! Phrases that the terminal and the page share.

use gillnet_detect::Tiers;
use gillnet_detect::scan::{Tally, TokenAmount, Transaction};
use gillnet_detect::study::Figure;
use gillnet_features::words::{self, counted, grouped};
use gillnet_learn::metrics::{Rate, precision_at};
use gillnet_ledger::{Time, Wei, eth};
use jiff::Timestamp;

pub(crate) fn date(time: Time, pattern: &str) -> String {
    Timestamp::from_second(time.into()).unwrap_or_default().strftime(pattern).to_string()
}

pub fn moment(time: Time) -> String {
    date(time, "%Y-%m-%d %H:%M UTC")
}

pub fn ether(wei: Wei) -> String {
    words::ether(eth(wei))
}

/// What a transfer moved. The text holds a token's own symbol, so it is hostile.
pub(crate) fn amount(transaction: &Transaction) -> String {
    let Some(token) = &transaction.token else { return ether(transaction.wei) };
    let name = match token.contract {
        Some(contract) if token.symbol.is_empty() => format!("of token {contract}"),
        None if token.symbol.is_empty() => "of a token".into(),
        _ => format!("\"{}\"", token.symbol),
    };
    format!("{} {name}", quantity(token))
}

/// A token's amount, without its name.
pub(crate) fn quantity(token: &TokenAmount) -> String {
    match token.decimals {
        Some(decimals) => words::number(f64::from(token.amount) / 10f64.powi(decimals.into())),
        None => format!("{} units", token.amount),
    }
}

pub fn score(score: Option<f32>) -> String {
    // Rounded down, so that nothing reads as a certain 1.000.
    score.map_or("-".into(), |score| format!("{:.3}", (score.min(0.9999) * 1000.0).floor() / 1000.0))
}

pub(crate) fn rate(rate: Rate) -> String {
    format!(
        "{:.1}% (95% interval {:.1}% to {:.1}%)",
        100.0 * rate.rate,
        100.0 * rate.interval.low,
        100.0 * rate.interval.high
    )
}

pub fn tally(tally: &Tally) -> String {
    let [high, medium, low, unknown] =
        [tally.high, tally.medium, tally.low, tally.unknown].map(|count| grouped(count as u128));
    let all = counted(tally.high + tally.medium + tally.low + tally.unknown, "account");
    let rest = if tally.not_listed > 0 {
        format!("; {} not listed", grouped(tally.not_listed as u128))
    } else {
        String::new()
    };
    format!(
        "{all}: {high} high, {medium} medium, {low} low, {unknown} unknown; {}{rest}",
        counted(tally.victims, "possible victim")
    )
}

/// What the model's tiers mean, a sentence each.
pub fn tiers(tiers: &Tiers) -> [String; 3] {
    let (high, medium) = (&tiers.high, &tiers.medium);
    let precision = precision_at(high.recall.rate, high.false_positive_rate(), 2_500.0);
    [
        format!(
            "high flags {} of benign accounts and finds {} of the phishers that have enough history",
            rate(high.false_positive_rate()),
            words::percent(high.recall.rate)
        ),
        format!(
            "medium or high flags {} and finds {}",
            rate(medium.false_positive_rate()),
            words::percent(medium.recall.rate)
        ),
        format!(
            "a score ranks and is not a probability: with 1 phisher in 2,500 accounts, {} of those at high would be phishers",
            words::percent(precision)
        ),
    ]
}

pub(crate) fn value(value: f64) -> String {
    match value.abs() {
        size if size.is_nan() => "-".into(),
        size if size <= 1.0 => format!("{value:.3}"),
        _ => words::number(value),
    }
}

pub(crate) fn figure(figure: &Figure) -> String {
    let interval = figure.interval.map(|interval| format!(" ({} to {})", value(interval.low), value(interval.high)));
    value(figure.value) + &interval.unwrap_or_default()
}
