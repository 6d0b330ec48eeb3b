//! Numbers as a person would say them.

/// `1 payment`, `2,000 payments`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as u128), if count == 1 { "" } else { "s" })
}

/// With commas between thousands.
pub fn grouped(number: u128) -> String {
    if number < 1_000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1_000), number % 1_000) }
}

/// Three significant digits, or all that stand before the point.
pub fn number(value: f64) -> String {
    if value < 0.0 {
        return format!("-{}", number(-value));
    }
    if value >= 99.95 || value == 0.0 {
        return grouped(value.round() as u128);
    }
    let decimals = (2.0 - value.log10().floor()) as usize;
    format!("{value:.decimals$}").trim_end_matches('0').trim_end_matches('.').into()
}

pub fn ether(eth: f64) -> String {
    format!("{} ETH", number(eth))
}

/// A whole percentage that is 0% or 100% only when it is exactly that.
pub fn percent(share: f64) -> String {
    match share {
        share if share > 0.0 && share < 0.005 => "under 1%".into(),
        share if (0.995..1.0).contains(&share) => "over 99%".into(),
        share => format!("{:.0}%", share * 100.0),
    }
}

pub fn duration(seconds: f64) -> String {
    const UNITS: [(f64, &str); 5] =
        [(31_557_600.0, "year"), (2_629_800.0, "month"), (86_400.0, "day"), (3_600.0, "hour"), (60.0, "minute")];
    if seconds == 0.0 {
        return "one block".into();
    }
    let (length, unit) = UNITS.into_iter().find(|&(length, _)| seconds >= 2.0 * length).unwrap_or((1.0, "second"));
    counted((seconds / length).round() as usize, unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_naturally() {
        assert_eq!(
            [0.0, 0.000_012_34, 0.5, 10.0, 12.349, 99.99, -1_234_567.8].map(number),
            ["0", "0.0000123", "0.5", "10", "12.3", "100", "-1,234,568"]
        );
        assert_eq!([0.0, 0.001, 0.5, 0.999, 1.0].map(percent), ["0%", "under 1%", "50%", "over 99%", "100%"]);
        assert_eq!(
            [1.0, 119.0, 240.0, 10_800.0, 1e8].map(duration),
            ["1 second", "119 seconds", "4 minutes", "3 hours", "3 years"]
        );
    }
}
