//! The page for a scan: a ranking, then each flagged account's reasons and evidence.

use gillnet_detect::scan::{Risk, Scan, Transaction, Verdict};
use gillnet_features::words::{counted, grouped};
use maud::{Markup, html};

use super::flow::flow;
use super::timeline::timeline;
use super::{page, sortable};
use crate::wording::{self, ether, moment};

/// A browser stays quick up to about here. The other formats hold everything.
const MOST_ROWS: usize = 5_000;
const MOST_CARDS: usize = 500;

pub fn scan(scan: &Scan) -> String {
    let ranked = &scan.verdicts[..scan.verdicts.len().min(MOST_ROWS)];
    let wants_card = |verdict: &Verdict| verdict.asked || verdict.risk >= Risk::Medium;
    let (wanted, tally) = (scan.verdicts.iter().filter(|verdict| wants_card(verdict)).count(), &scan.tally);
    let cards = &ranked[..wanted.min(MOST_CARDS)];
    let rows = html! { @for (rank, verdict) in ranked.iter().enumerate() { tr {
        td { code { @if rank < cards.len() { a href={"#" (verdict.address)} { (verdict.address) } } @else { (verdict.address) } } }
        td data-sort=(verdict.risk as u8) { (badge(verdict.risk)) }
        td data-sort=(verdict.score.unwrap_or(-1.0)) { (wording::score(verdict.score)) }
        td { @if let Some(category) = verdict.category { (category) } }
        td.text { @if let Some(reason) = verdict.reasons.first() { (reason) } }
    } } };
    let body = html! {
        .tiles { @for (name, class, count) in [("high", "high", tally.high), ("medium", "medium", tally.medium), ("low", "low", tally.low), ("unknown", "unknown", tally.unknown), ("possible victims", "in", tally.victims)] {
            div { b class=(class) { (grouped(count as u128)) } (name) }
        } }
        .soft { "How far to trust model " code { (scan.model.version) } ":" ul { @for line in wording::tiers(&scan.model.tiers) { li { (line) } } } }
        h2 { "Ranking" }
        @if ranked.is_empty() {
            p { "No account is flagged. Accounts at unknown risk were not judged, and are not cleared." }
        } @else {
            (sortable(["Address", "Risk", "Score", "Category", "Leading reason"], rows))
        }
        @if scan.verdicts.len() > ranked.len() || wanted > cards.len() {
            p.soft { "This page ranks the first " (counted(ranked.len(), "account")) " of " (grouped(scan.verdicts.len() as u128)) " and details the first " (cards.len()) ". CSV and JSON hold them all; --accounts picks some for a page." }
        }
        @if !cards.is_empty() { h2 { "Accounts" } }
        @for verdict in cards { (card(scan, verdict)) }
    };
    page(&format!("Scan of {}", counted(scan.ledger.len(), "transfer")), &scan.notes, body)
}

fn badge(risk: Risk) -> Markup {
    html! { span class={"badge " (risk)} { (risk) } }
}

fn card(scan: &Scan, verdict: &Verdict) -> Markup {
    html! { section.card id=(verdict.address) {
        header {
            h3 { code { (verdict.address) } }
            (badge(verdict.risk))
            span.soft {
                @if verdict.score.is_some() { "score " (wording::score(verdict.score)) }
                @if let Some(rate) = verdict.false_positive_rate { "; " (wording::rate(rate)) " of benign accounts rank " (verdict.risk) " or above" }
            }
        }
        ul { @for reason in &verdict.reasons { li { (reason) } } }
        @if let Some(account) = scan.ledger.account(verdict.address) { h4 { "Timeline, UTC" } (timeline(&scan.ledger, account)) }
        @if let Some(evidence) = &verdict.evidence {
            @if verdict.risk >= Risk::Medium { h4 { "Money flow" } (flow(evidence)) }
            @if !evidence.transactions.is_empty() { details { summary { "Largest transactions" } (transactions(&evidence.transactions)) } }
        }
        p.soft {
            @if let Some(coverage) = verdict.coverage { "History seen: " (coverage.name()) ". " }
            "Not checked: " (verdict.not_checked.join("; ")) "."
        }
    } }
}

fn transactions(transactions: &[Transaction]) -> Markup {
    let rows = html! { @for transaction in transactions { tr {
        td { (moment(transaction.time)) }
        td data-sort=(transaction.wei) { (ether(transaction.wei)) }
        td { code { (transaction.from) } }
        td { code { (transaction.to) } }
        td { @if let Some(hash) = transaction.hash { code { (hash) } } @else if let Some(block) = transaction.block { "in block " (block) } }
    } } };
    sortable(["Time", "Amount", "From", "To", "Transaction"], rows)
}
