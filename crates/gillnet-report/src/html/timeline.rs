//! An account's transfers over time, as the points that `assets/timeline.js` draws.

use gillnet_ledger::{AccountId, Kind, Ledger, Row, eth};
use maud::{Html, html};
use serde_json::json;

/// A longer history is cut this many times by count, so that a burst keeps its detail, and as often by time.
const CUTS: usize = 400;

pub(super) fn timeline(ledger: &Ledger, account: AccountId) -> Option<Html> {
    let columns = ledger.columns();
    let is_token = |row: Row| columns.kind[row as usize] == Kind::Token && !columns.failed[row as usize];
    let is_ether = |row: Row| {
        let at = row as usize;
        ledger.is_eth_transfer(row) && columns.wei[at] > 0 && columns.from[at] != columns.to[at]
    };
    let rows: Vec<Row> =
        ledger.history(account).iter().copied().filter(|&row| is_ether(row) || is_token(row)).collect();
    let time = |row: Row| f64::from(columns.time[row as usize]);
    let (a_point, longest) = (rows.len().div_ceil(CUTS), (time(*rows.last()?) - time(rows[0])) / CUTS as f64);

    // Each point is a time, ETH in, ETH out, the balance after it, and a count of token transfers.
    let (mut points, mut balance) = (Vec::<[f64; 5]>::new(), 0.0);
    for (at, &row) in rows.iter().enumerate() {
        let time = time(row);
        if points.last().is_none_or(|point| time - point[0] > if at % a_point == 0 { 0.0 } else { longest }) {
            points.push([time, 0.0, 0.0, balance, 0.0]);
        }
        let (sent, amount) = (columns.from[row as usize] == account, eth(columns.wei[row as usize]));
        balance += if sent { -amount } else { amount };
        let point = points.last_mut()?;
        point[1 + usize::from(sent)] += amount;
        point[3] = balance;
        point[4] += f64::from(is_token(row));
    }
    let rounded = |value: f64| (value * 1e8).round() / 1e8;
    let series = |at: usize| points.iter().map(|point| if at == 0 { point[0] } else { rounded(point[at]) }).collect();
    let series: [Vec<f64>; 5] = std::array::from_fn(series);
    Some(html! { section {
        h3 { "Timeline" }
        time-line data-points=(json!(series)) role="img" aria-label="ETH in, ETH out, their running total and token transfers over time" {}
        p.soft {
            "In ETH and UTC. The running total is of these transfers, before fees. "
            @if a_point > 1 { "Transfers that are close in time are summed. " }
            "Drag to zoom. "
            button.plain.show-all hidden { "This is part of its history: show it all" }
        }
    } })
}
