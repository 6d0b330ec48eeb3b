//! Ranked accounts, a row each, and the links between pages of them.

use gillnet_detect::scan::{Brief, Decision};
use gillnet_features::words::grouped;
use gillnet_ledger::Address;
use gillnet_report::html::{badge, basis, category, sentence};
use gillnet_report::wording;
use maud::{Markup, html};

use super::account;
use crate::desk::Desk;

pub(super) const ROWS: usize = 50;

pub(super) struct Row<'a> {
    pub(super) address: Address,
    pub(super) brief: Brief,
    pub(super) reason: Option<&'a str>,
}

/// `scan` is the upload that the rows come from.
pub(super) fn list<'a>(desk: &Desk, rows: impl Iterator<Item = Row<'a>>, scan: Option<&str>) -> Markup {
    html! { ul.list.rows {
        li.heads aria-hidden="true" { span { "Risk" } span { "Account and leading reason" } span { "Category" } span { "Score" } span {} }
        @for Row { address, brief, reason } in rows {
            @let decided = desk.decision(address);
            @let note = decided.as_ref().map(|decided| decided.note.as_str()).filter(|note| !note.is_empty());
            li data-address=(address) data-decision=[decided.as_ref().map(|decided| decided.decision)] data-note=[note] {
                (badge(brief.risk))
                (who(address, scan, note.map(|note| format!("Note: {note}")).as_deref().or(reason)))
                .kind {
                    @if let Some(name) = brief.category { (category(name)) }
                    @if let Some(by) = brief.basis { small { "by " (basis(by)) } }
                }
                span.score { @if brief.score.is_some() { (wording::score(brief.score)) } }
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

pub(super) fn who(address: Address, scan: Option<&str>, text: Option<&str>) -> Markup {
    html! { .who {
        a href=(account::link(address, scan, &[])) { code { (address) } }
        @if let Some(text) = text { p.soft { (sentence(text)) } }
    } }
}

/// The start of the last page, for an offset that decisions have left beyond it.
pub(super) fn within(offset: usize, total: usize) -> usize {
    if offset < total { offset } else { total.saturating_sub(1) / ROWS * ROWS }
}

pub(super) fn pages(offset: usize, total: usize, link: impl Fn(usize) -> String) -> Markup {
    let [first, last, all] = [offset + 1, total.min(offset + ROWS), total].map(|count| grouped(count as u128));
    html! { nav.pages aria-label="Pages" {
        span.soft { (first) " to " (last) " of " (all) }
        @if offset > 0 { a.button rel="prev" href=(link(offset.saturating_sub(ROWS))) { "Previous" } }
        @if offset + ROWS < total { a.button rel="next" href=(link(offset + ROWS)) { "Next" } }
    } }
}
