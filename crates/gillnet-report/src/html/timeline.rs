//! An account's ETH in and out over time, and the balance that they explain.

use gillnet_features::words;
use gillnet_ledger::{AccountId, Ledger, Time, eth};
use maud::{Markup, html};

use super::chart::{Scale, rules};
use crate::wording::date;

/// Transfers are summed into this many columns, so a hub's picture is no larger than anyone's.
const COLUMNS: usize = 220;

pub(super) fn timeline(ledger: &Ledger, account: AccountId) -> Markup {
    let columns = ledger.columns();
    let moved = |&&row: &&u32| {
        ledger.is_eth_transfer(row)
            && columns.wei[row as usize] > 0
            && columns.from[row as usize] != columns.to[row as usize]
    };
    let rows: Vec<usize> = ledger.history(account).iter().filter(moved).map(|&row| row as usize).collect();
    let (Some(&first), Some(&last)) = (rows.first(), rows.last()) else { return html! {} };
    let x = Scale { values: f64::from(columns.time[first])..f64::from(columns.time[last]), pixels: 80.0..980.0 };
    let column = Scale { values: x.values.clone(), pixels: 0.0..(COLUMNS - 1) as f64 };

    // For each column: its first time, ETH in, ETH out, and the highest and the final balance.
    let (mut bars, mut balance) = (Vec::new(), 0.0f64);
    let column_of = |row: usize| column.at(columns.time[row].into()) as usize;
    for together in rows.chunk_by(|&a, &b| column_of(a) == column_of(b)) {
        let (mut flows, mut peak) = ([0.0; 2], balance);
        for &row in together {
            let (sent, amount) = (columns.from[row] == account, eth(columns.wei[row]));
            flows[usize::from(sent)] += amount;
            balance += if sent { -amount } else { amount };
            peak = peak.max(balance);
        }
        bars.push((columns.time[together[0]], flows, peak, balance));
    }
    let top = bars.iter().map(|bar| bar.1[0].max(bar.2)).fold(0.0, f64::max);
    let bottom = bars.iter().map(|bar| (-bar.1[1]).min(bar.3)).fold(0.0, f64::min);
    let y = Scale { values: bottom..top, pixels: 190.0..10.0 };
    let pattern = if x.values.end - x.values.start < 10.0 * 86_400.0 { "%Y-%m-%d %H:%M" } else { "%Y-%m-%d" };
    html! {
        p.legend { span.in { "ETH in" } span.out { "ETH out" } span { "balance from these, before fees" } }
        .wide { svg viewBox="0 0 1000 216" role="img" aria-label="ETH in, ETH out and balance over time" {
            (rules(&x, &y, words::number))
            @for (along, anchor) in [(0.0, "start"), (0.25, "middle"), (0.5, "middle"), (0.75, "middle"), (1.0, "end")] {
                @let time = x.values.start + along * (x.values.end - x.values.start);
                text x=(x.at(time)) y="210" text-anchor=(anchor) { (date(time as Time, pattern)) }
            }
            @for &(time, [received, sent], ..) in &bars {
                @for (class, amount, top) in [("in", received, y.at(received)), ("out", sent, y.at(0.0))] { @if amount > 0.0 {
                    rect class={"mark " (class)} x=(x.at(time.into()) - 1.5) y=(top) width="3" height=(format!("{:.1}", (y.at(0.0) - y.at(amount)).max(1.0))) {
                        title { (date(time, "%Y-%m-%d %H:%M")) ": " (words::ether(amount)) " " (class) }
                    }
                } }
            }
            path.stroke opacity="0.7" d={"M" (x.at(x.values.start)) " " (y.at(0.0)) @for &(time, _, peak, after) in &bars { "H" (x.at(time.into())) "V" (y.at(peak)) "V" (y.at(after)) }} {}
        } }
    }
}
