//! The page for a scan: a ranking, then each flagged account's reasons and evidence.

use std::borrow::Cow;
use std::collections::HashMap;

use gillnet_detect::Card;
use gillnet_detect::scan::{Brief, Category, Risk, Scan, Tally, Verdict};
use gillnet_features::words::{counted, grouped};
use gillnet_ledger::{Address, Ledger};
use maud::{Html, html};

use super::inline::{address, badge, category, sentence};
use super::{Slots, account, assets, flow, page_with, sortable};
use crate::trail::{Source, Trail};
use crate::wording;

/// A browser stays quick up to about here. The other formats hold everything.
const MOST_ROWS: usize = 5_000;
const MOST_CARDS: usize = 500;
/// How far a flagged account's largest payments are followed.
const HOPS: usize = 3;

struct Report<'a> {
    scan: &'a Scan,
    ranks: HashMap<Address, usize>,
    cards: usize,
}

impl Source for Report<'_> {
    fn ledger(&self, _: Address) -> Cow<'_, Ledger> {
        Cow::Borrowed(&self.scan.ledger)
    }

    fn brief(&self, address: Address) -> Option<Brief> {
        let service = Brief { score: None, risk: Risk::Unknown, category: Some(Category::Service), basis: None };
        let listed = self.ranks.get(&address).map(|&rank| self.scan.verdicts[rank].brief());
        listed.or(self.scan.services.contains(&address).then_some(service))
    }

    fn link(&self, address: Address) -> Option<String> {
        (*self.ranks.get(&address)? < self.cards).then(|| format!("#{address}"))
    }
}

pub fn scan(scan: &Scan) -> String {
    let ranked = &scan.verdicts[..scan.verdicts.len().min(MOST_ROWS)];
    let wanted = scan.verdicts.iter().filter(|verdict| wants_card(verdict)).count();
    let ranks = scan.verdicts.iter().enumerate().map(|(rank, verdict)| (verdict.address, rank)).collect();
    let report = Report { scan, ranks, cards: wanted.min(MOST_CARDS) };
    let rows = html! { @for verdict in ranked { tr {
        td { (address(&report, verdict.address)) }
        td data-sort=(verdict.risk as u8) { (badge(verdict.risk)) }
        td data-sort=(verdict.score.unwrap_or(-1.0)) { (wording::score(verdict.score)) }
        td { @if let Some(name) = verdict.category { (category(name)) } }
        td.text { @if let Some(reason) = verdict.reasons.first() { (sentence(reason)) } }
    } } };
    let body = html! {
        (tally(&scan.tally))
        (trust(&scan.model))
        h2 { "Ranking" }
        @if ranked.is_empty() {
            p { "No account is flagged. Accounts at unknown risk were not judged, and are not cleared." }
        } @else {
            (sortable(["Address", "Risk", "Score", "Category", "Leading reason"], rows))
        }
        @if scan.verdicts.len() > ranked.len() || wanted > report.cards {
            p.soft { "This page ranks the first " (counted(ranked.len(), "account")) " of " (grouped(scan.verdicts.len() as u128)) " and details the first " (report.cards) ". CSV and JSON hold them all; --accounts picks some for a page." }
        }
        @if report.cards > 0 { h2 { "Accounts" } }
        @for verdict in &ranked[..report.cards] { (card(&report, verdict)) }
    };
    page_with(&format!("Scan of {}", counted(scan.ledger.len(), "transfer")), &scan.notes, body, &assets::ACCOUNT)
}

fn wants_card(verdict: &Verdict) -> bool {
    verdict.asked || verdict.risk >= Risk::Medium
}

fn card(report: &Report, verdict: &Verdict) -> Html {
    let mut trail = Trail::around(report, verdict);
    for _ in 0..if verdict.risk >= Risk::Medium { HOPS } else { 0 } {
        let Some(next) = trail.next_hop() else { break };
        trail.follow(report, next);
    }
    account(report, verdict, &trail, Slots { flow: flow(report, &trail, &|_| None), ..Slots::default() })
}

pub fn tally(&Tally { high, medium, low, unknown, victims, .. }: &Tally) -> Html {
    let tiles = [("high", high), ("medium", medium), ("low", low), ("unknown", unknown)];
    let tiles = tiles.into_iter().map(|(name, count)| (name, name, count)).chain([("possible victims", "in", victims)]);
    html! { .tiles { @for (name, class, count) in tiles { div { b class=(class) { (grouped(count as u128)) } (name) } } } }
}

/// What the model's tiers mean.
pub fn trust(card: &Card) -> Html {
    html! { .soft { "How far to trust model " code { (sentence(&card.version)) } ":" ul { @for line in wording::tiers(&card.tiers) { li { (line) } } } } }
}
