//! One account in full, as both the report and the analyst's page show it.

use std::collections::BTreeSet;

use gillnet_detect::scan::{Basis, Verdict};
use gillnet_ledger::Coverage;
use maud::{Html, html};

use super::evidence::{evidence, losses};
use super::inline::{address, category, sentence, sentence_with};
use super::lookalike::lookalike;
use super::timeline::timeline;
use crate::trail::{Source, Trail};
use crate::wording;

/// What a page adds to an account.
#[derive(Default)]
pub struct Slots {
    pub beside_address: Html,
    pub under_reasons: Html,
    /// Its [`super::flow`], with any controls.
    pub flow: Html,
}

pub fn account(source: &dyn Source, verdict: &Verdict, trail: &Trail, slots: Slots) -> Html {
    let ledger = source.ledger(verdict.address);
    let mut seen = BTreeSet::new();
    let imitations = verdict.findings.iter().filter_map(|finding| finding.imitation.as_ref());
    let imitations: Vec<_> = imitations.filter(|pair| seen.insert((pair.lookalike, pair.imitated))).collect();
    html! { article.card.account id=(verdict.address) {
        header.headline {
            h2 { code { (verdict.address) } }
            span class={"badge risk " (verdict.risk)} { (verdict.risk) " risk" }
            @if let Some(name) = verdict.category { span.badge.category.unknown { (category(name)) } }
            span.tools { (slots.beside_address) }
        }
        (facts(verdict))
        section {
            h3 { "Reasons" }
            ul.reasons { @for reason in &verdict.reasons { li { (sentence_with(reason, |at| address(source, at))) } } }
            @if !imitations.is_empty() { .lookalikes { @for pair in imitations { (lookalike(source, pair)) } } }
            @if !verdict.not_checked.is_empty() { p.soft.unchecked { b { "Not checked: " } (verdict.not_checked.join("; ")) "." } }
        }
        (slots.under_reasons)
        @if let Some(timeline) = ledger.account(verdict.address).and_then(|account| timeline(&ledger, account)) { (timeline) }
        @if verdict.coverage.is_some() || trail.takings > 0 { section { h3 { "Money flow" } (slots.flow) } }
        (losses(source, verdict, trail))
        @if let Some(found) = &verdict.evidence { (evidence(source, found)) }
    } }
}

pub fn basis(basis: Basis) -> &'static str {
    match basis {
        Basis::Analyst => "an analyst",
        Basis::List => "your list",
        Basis::Rule => "a rule",
        Basis::Scale => "its scale",
        Basis::Model => "the model",
    }
}

fn facts(verdict: &Verdict) -> Html {
    let seen = match verdict.coverage {
        Some(Coverage::Whole) => "all of it",
        Some(Coverage::Window) => "a window of time",
        Some(Coverage::CutOff) => "part, cut off",
        Some(Coverage::Glimpse) => "only glimpses",
        None => "none",
    };
    html! { dl.facts {
        div { dt { "Decided by" } dd { (verdict.basis.map_or("nothing: this is not an all-clear", basis)) } }
        @if verdict.score.is_some() { div { dt { "Score" } dd { (wording::score(verdict.score)) } } }
        @if let Some(rate) = verdict.false_positive_rate {
            div { dt { "False positives: benign accounts at " (verdict.risk) " or above" } dd { (wording::rate(rate)) } }
        }
        div { dt { "History seen" } dd { (seen) } }
        div { dt { "Model" } dd { (sentence(&verdict.model)) } }
    } }
}
