//! A trail as accounts and the payments between them, which `assets/flow.js` lays out.

use gillnet_detect::scan::Brief;
use gillnet_features::words::{counted, grouped};
use gillnet_ledger::Address;
use maud::{Html, html};

use super::inline::{address, amounts, badges};
use crate::trail::{Party, ROWS_A_HOP, Source, Stop, Sum, Trail, as_major};
use crate::wording::date;

const PAYERS_SHOWN: usize = 4;
const TOKENS_SHOWN: usize = 2;

/// `follow` gives the link that follows one more account, where the page can.
pub fn flow(source: &dyn Source, trail: &Trail, follow: &dyn Fn(Address) -> Option<String>) -> Html {
    let subject = trail.stops[0].address.to_string();
    let payees = trail.stops.iter().filter_map(|stop| stop.onward.as_ref()).flat_map(|onward| &onward.payees);
    let Some(largest) = payees.chain(&trail.payers).map(|party| party.sum.weight()).reduce(f64::max) else {
        return html! { p.soft { "No payment to it or from it was seen. Dust and forged transfers do not count." } };
    };
    let leg = |[from, to]: [&str; 2], way: &str, parties: &[Party]| {
        let (sum, first) = (Sum::of(parties), parties.iter().map(|party| party.first).min().unwrap_or_default());
        let share = (sum.weight() / largest.max(f64::MIN_POSITIVE)).min(1.0).sqrt();
        // Beside real money, airdrops are only counted.
        let majors = sum.tokens().into_iter().filter_map(as_major).count();
        let tokens = if sum.weight() > 0.0 { majors.min(TOKENS_SHOWN) } else { TOKENS_SHOWN };
        html! { .leg data-from=(from) data-to=(to) data-way=(way) data-share=(format!("{share:.2}")) {
            @for amount in amounts(&sum, tokens) { b { (amount) } }
            small { @if sum.transfers > 1 { (grouped(sum.transfers as u128)) "× from " } (date(first, "%Y-%m-%d")) }
        } }
    };
    let (payers, other_payers) = trail.payers.split_at(trail.payers.len().min(PAYERS_SHOWN));
    html! {
        money-flow { div {
            svg aria-hidden="true" {}
            // A payer has a box of its own even if it is also paid, so that the money always runs downwards.
            @for payer in payers {
                @let name = format!("payer-{}", payer.address);
                .stop data-stop=(name) { (account(source, payer.address, source.brief(payer.address))) }
                (leg([&name, &subject], "in", std::slice::from_ref(payer)))
            }
            @if !other_payers.is_empty() {
                .stop.rest data-stop="payers" { (counted(other_payers.len(), "more payer")) }
                (leg(["payers", &subject], "in", other_payers))
            }
            @for stop in &trail.stops {
                (reached(source, trail, stop, follow))
                @if let Some(onward) = &stop.onward {
                    @let (name, (shown, rest)) = (stop.address.to_string(), onward.payees.split_at(onward.shown));
                    @for payee in shown { (leg([&name, &payee.address.to_string()], "out", std::slice::from_ref(payee))) }
                    @if !rest.is_empty() {
                        @let (others, label) = (format!("payees-{name}"), counted(rest.len(), "more payee"));
                        .stop.rest data-stop=(others) {
                            @if let Some(link) = follow(stop.address) { a.follow href=(link) { (label) } } @else { (label) }
                        }
                        (leg([&name, &others], "out", rest))
                    }
                }
            }
        } }
        @if trail.takings > 0 {
            p.soft { "With the owners' approvals it made " (counted(trail.takings, "transfer")) " here straight from owner to recipient. Only those in the evidence are drawn." }
        }
        @if trail.stops[1..].iter().any(|stop| stop.onward.is_some()) {
            p.soft { "A later hop shows what that account paid once this money had reached it, which can include other money." }
        }
    }
}

fn account(source: &dyn Source, at: Address, brief: Option<Brief>) -> Html {
    html! { (address(source, at)) @if let Some(brief) = brief { (badges(brief)) } }
}

fn reached(source: &dyn Source, trail: &Trail, stop: &Stop, follow: &dyn Fn(Address) -> Option<String>) -> Html {
    let is_subject = stop.address == trail.stops[0].address;
    let (is_latest, is_cash_out) = (!is_subject && stop.address == trail.latest(), !is_subject && stop.is_cash_out());
    html! { .stop.subject[is_subject].latest[is_latest].cash-out[is_cash_out] data-stop=(stop.address) {
        (account(source, stop.address, stop.brief))
        @match &stop.onward {
            _ if is_cash_out => p { b.out { "Cash-out." } " A service pools what it is paid." },
            None => @if let Some(link) = follow(stop.address) {
                a.follow href=(link) aria-label={"Follow " (stop.address)} { "Follow ↓" }
            },
            Some(onward) if onward.cut => p { "Busy: only its next " (grouped(ROWS_A_HOP as u128)) " transfers were read." },
            Some(onward) if onward.payees.is_empty() => p { "The trail ends: the data has no later payment from it." },
            Some(_) => {}
        }
    } }
}
