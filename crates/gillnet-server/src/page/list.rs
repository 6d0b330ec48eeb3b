//! Ranked accounts, a row each, and the links between pages of them.

use gillnet_detect::scan::{Decision, Verdict};
use gillnet_features::words::{counted, grouped};
use gillnet_ledger::Address;
use gillnet_report::html::{badge, basis, category, sentence};
use gillnet_report::wording;
use maud::{Html, html};

use super::account;
use crate::desk::Desk;

pub(super) const ROWS: usize = 50;

/// `scan` is the upload that the rows come from.
pub(super) fn list<'a>(desk: &Desk, rows: impl Iterator<Item = &'a Verdict>, scan: Option<&str>) -> Html {
    html! { ul.list.rows {
        li.heads aria-hidden="true" { span { "Risk" } span { "Account and leading reason" } span { "Category" } span { "ETH lost" } span { "Score" } span {} }
        @for verdict in rows {
            @let (address, reason) = (verdict.address, verdict.reasons.first().map(String::as_str));
            @let decided = desk.decision(address);
            @let note = decided.as_ref().map(|decided| decided.note.as_str()).filter(|note| !note.is_empty());
            li data-address=(address) data-decision=[decided.as_ref().map(|decided| decided.decision)] data-note=[note] {
                (badge(verdict.risk))
                (who(address, scan, note.map(|note| format!("Note: {note}")).as_deref().or(reason)))
                .kind {
                    @if let Some(name) = verdict.category { (category(name)) }
                    @if let Some(by) = verdict.basis { small { "by " (basis(by)) } }
                }
                .lost { @if let Some(evidence) = verdict.evidence.as_ref().filter(|evidence| evidence.victim_count > 0) {
                    (wording::ether(evidence.victim_wei)) small { (counted(evidence.victim_count, "payer")) }
                } }
                span.score { @if verdict.score.is_some() { (wording::score(verdict.score)) } }
                .end { @match decided.as_ref().map(|decided| decided.decision) {
                    None => {
                        button.button.small data-decide=(Decision::Confirmed) tabindex="-1" { "Confirm" }
                        button.button.small data-decide=(Decision::Dismissed) tabindex="-1" { "Dismiss" }
                    }
                    Some(decision) => { span.soft { (decision) } button.button.small data-reopen { "Reopen" } }
                } }
            }
        }
    } }
}

pub(super) fn who(address: Address, scan: Option<&str>, text: Option<&str>) -> Html {
    html! { .who {
        a href=(account::link(address, scan, &[])) { code { (address) } }
        @if let Some(text) = text { p.soft { (sentence(text)) } }
    } }
}

/// The start of the last page, for an offset that decisions have left beyond it.
pub(super) fn within(offset: usize, total: usize) -> usize {
    if offset < total { offset } else { total.saturating_sub(1) / ROWS * ROWS }
}

pub(super) fn pages(offset: usize, total: usize, link: impl Fn(usize) -> String) -> Html {
    let [first, last, all] = [offset + 1, total.min(offset + ROWS), total].map(|count| grouped(count as u128));
    html! { nav.pages aria-label="Pages" {
        span.soft { (first) " to " (last) " of " (all) }
        @if offset > 0 { a.button rel="prev" href=(link(offset.saturating_sub(ROWS))) { "Previous" } }
        @if offset + ROWS < total { a.button rel="next" href=(link(offset + ROWS)) { "Next" } }
    } }
}
