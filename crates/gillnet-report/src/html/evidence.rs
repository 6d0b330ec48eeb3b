//! The tables behind a verdict: who lost what, the transfers, and the approvals.

use gillnet_detect::scan::{Evidence, Grant, Risk, Transaction, Verdict};
use gillnet_features::words::counted;
use gillnet_ledger::{ApprovalKind, Time, TxHash};
use maud::{Html, html};

use super::inline::{address, amount, amounts};
use super::sortable;
use crate::trail::{Party, Source, Sum, Trail, is_victim};
use crate::wording::{date, ether};

const MOST_VICTIMS: usize = 10;
const TOKENS_SHOWN: usize = 3;

/// The verdict's victims paid ETH. Those who lost tokens to a rule's suspect are among the trail's payers.
pub(super) fn losses(source: &dyn Source, verdict: &Verdict, trail: &Trail) -> Html {
    let Some(evidence) = verdict.evidence.as_deref().filter(|_| verdict.risk >= Risk::Medium) else { return html! {} };
    let lost_ether = |payer: &Party| evidence.victims.iter().any(|victim| victim.address == payer.address);
    let lost_tokens = |payer: &Party| {
        !verdict.findings.is_empty() && !payer.sum.tokens().is_empty() && is_victim(source, verdict, payer.address)
    };
    let in_tokens: Vec<&Party> = trail.payers.iter().filter(|payer| lost_tokens(payer)).collect();
    let shown: Vec<_> =
        trail.payers.iter().filter(|payer| lost_ether(payer) || lost_tokens(payer)).take(MOST_VICTIMS).collect();
    let listed = |sum: &Sum| html! { @for (at, amount) in amounts(sum, TOKENS_SHOWN).iter().enumerate() { @if at > 0 { ", " } (amount) } };
    let rows = html! { @for victim in &shown { tr {
        td { (address(source, victim.address)) }
        td data-sort=(victim.sum.weight()) {
            (listed(&victim.sum))
            @if victim.sum.transfers > 1 { span.soft { " in " (counted(victim.sum.transfers, "transfer")) } }
        }
        td { (minute(victim.first)) }
    } } };
    let count = evidence.victim_count + in_tokens.iter().filter(|payer| payer.sum.wei == 0).count();
    let mut tokens = Sum::of(in_tokens.iter().copied());
    tokens.wei = 0;
    html! { section.losses {
        h3 { "Victims and losses" }
        p {
            @if evidence.victim_count > 0 {
                b { (counted(evidence.victim_count, "account")) } " paid it " b { (ether(evidence.victim_wei)) } " and got less than half back. "
            }
            @if !in_tokens.is_empty() { @if trail.takings > 0 { "At least " } b { (counted(in_tokens.len(), "account")) } " lost " b { (listed(&tokens)) } " to it. " }
            @if count == 0 { "No victim's payment to this address was seen. " }
            @if count > shown.len() { "These are the largest." }
        }
        @if !shown.is_empty() { (sortable(["Payer", "Paid", "First paid, UTC"], rows)) }
    } }
}

/// A rule's proof is in plain view, and the largest transfers are a click away.
pub(super) fn evidence(source: &dyn Source, evidence: &Evidence) -> Html {
    let (proof, largest): (Vec<_>, Vec<_>) = evidence.transactions.iter().partition(|transaction| transaction.proof);
    html! { @if !evidence.transactions.is_empty() || !evidence.approvals.is_empty() { section.evidence {
        h3 { "Evidence" }
        @if !proof.is_empty() { (transactions(source, &proof)) }
        @if !evidence.approvals.is_empty() { details open { summary { "Approvals" } (approvals(source, &evidence.approvals)) } }
        @if !largest.is_empty() { details { summary { "Largest transactions" } (transactions(source, &largest)) } }
    } } }
}

fn transactions(source: &dyn Source, transactions: &[&Transaction]) -> Html {
    let rows = html! { @for transaction in transactions { tr {
        td { (minute(transaction.time)) }
        td data-sort=(transaction.wei) {
            (amount(transaction.wei, transaction.token.as_deref()))
            @if transaction.planted { " " span.badge.medium title="Forged, or dust from a poisoner: no real payment" { "planted" } }
        }
        td {
            (line("from", address(source, transaction.from)))
            (line("to", address(source, transaction.to)))
        }
        td {
            (place(transaction.hash, transaction.block))
            @if let Some(contract) = transaction.token.as_ref().and_then(|token| token.contract) { (line("token", address(source, contract))) }
        }
    } } };
    sortable(["Time, UTC", "Amount", "Accounts", "Transaction"], rows)
}

fn approvals(source: &dyn Source, approvals: &[Grant]) -> Html {
    let rows = html! { @for approval in approvals { tr {
        td { (minute(approval.time)) }
        td { @match approval.kind {
            ApprovalKind::Allowance => "an allowance",
            ApprovalKind::Item => "one NFT",
            ApprovalKind::Operator => "a whole collection",
            ApprovalKind::Permit2 => "a Permit2 allowance",
            ApprovalKind::Delegation => "the account (EIP-7702)",
        } }
        td { (line("from", address(source, approval.owner))) (line("to", address(source, approval.spender))) }
        td {
            (place(approval.hash, approval.block))
            @if let Some(contract) = approval.token { (line("token", address(source, contract))) }
        }
    } } };
    sortable(["Time, UTC", "Granted", "Accounts", "Transaction"], rows)
}

fn minute(time: Time) -> String {
    date(time, "%Y-%m-%d %H:%M")
}

fn line(label: &str, content: Html) -> Html {
    html! { .line { small { (label) } " " (content) } }
}

fn place(hash: Option<TxHash>, block: Option<u32>) -> Html {
    html! { @if let Some(hash) = hash { code.hash { (hash) } } @else if let Some(block) = block { "in block " (block) } }
}
