//! A picture of the money: likely victims on the left, payees on the right, each line as thick as its amount.

use gillnet_detect::scan::Evidence;
use gillnet_features::words::counted;
use gillnet_ledger::Wei;
use maud::{Markup, html};

use crate::wording::ether;

const ROW: f64 = 24.0;

pub(super) fn flow(evidence: &Evidence) -> Markup {
    let named = |flows: &[gillnet_detect::scan::Flow]| {
        flows.iter().map(|flow| (flow.address.to_string(), flow.wei)).collect::<Vec<(String, Wei)>>()
    };
    let (mut victims, payees) = (named(&evidence.victims), named(&evidence.cash_outs));
    if evidence.victim_count > victims.len() {
        let rest = victims.iter().fold(evidence.victim_wei, |rest, victim| rest.saturating_sub(victim.1));
        victims.push((counted(evidence.victim_count - victims.len(), "more payer"), rest));
    }
    let largest = victims.iter().chain(&payees).map(|end| end.1).max().unwrap_or(1) as f64;
    let height = ROW * victims.len().max(payees.len()).max(2) as f64 + 24.0;
    let middle = height / 2.0 + 8.0;
    html! { .wide { svg viewBox={"0 0 1000 " (height)} role="img" aria-label="Who paid the account, and whom it paid" {
        @for (ends, class, side, heading, [inner, outer]) in [(&victims, "in", -1.0, "Payers not paid back", ["end", "start"]), (&payees, "out", 1.0, "Largest payees", ["start", "end"])] {
            text x=(500.0 + 498.0 * side) y="12" text-anchor=(outer) { (heading) @if ends.is_empty() { ": none" } }
            @for (row, (label, wei)) in ends.iter().enumerate() {
                @let y = middle + ROW * (row as f64 - (ends.len() - 1) as f64 / 2.0);
                path class={"stroke " (class)} opacity="0.55" stroke-width=(format!("{:.1}", 1.0 + 15.0 * *wei as f64 / largest))
                    d={"M" (500.0 + 120.0 * side) " " (y) "C" (500.0 + 60.0 * side) " " (y) " " (500.0 + 70.0 * side) " " (middle) " 500 " (middle)} {}
                text x=(500.0 + 126.0 * side) y=(y + 4.0) text-anchor=(inner) { (ether(*wei)) }
                text.address x=(500.0 + 498.0 * side) y=(y + 4.0) text-anchor=(outer) { (label) }
            }
        }
        circle.mark cx="500" cy=(middle) r="12" { title { "This account" } }
    } } }
}
