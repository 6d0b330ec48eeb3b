//! What a model may say about each account, given how much of it the input holds.

use gillnet_features::Workspace;
use gillnet_features::history::FEWEST_TRANSFERS;
use gillnet_ledger::{AccountId, Coverage, CoverageSource, Kind, Ledger, Row};

use super::MOST_EXPORTS;
use super::standing::{Scored, Silence, Standing};
use crate::scorer::{Abstention, Outcome, rank};
use crate::{Error, Method, Model};

/// A day, in seconds.
const SHORTEST_DUMP: u32 = 86_400;
/// An account's first transaction is looked for among this many of its rows.
const EARLY_ROWS: usize = 2_000;

impl Standing {
    /// For a new account of a growing ledger.
    pub(super) fn unscored(ledger: &Ledger, model: &Model) -> Self {
        if is_for_another_chain(ledger, model) { Self::silent(Silence::OtherChain) } else { Self::ABSENT }
    }
}

/// A standing for each account of the ledger, from the model alone.
pub(super) fn score_all(workspace: &Workspace, model: &Model) -> Result<Vec<Standing>, Error> {
    let (ledger, monitor) = (workspace.ledger, workspace.monitor);
    if let Some((why, cause)) = misfit(workspace, model) {
        monitor.note(format!("no account gets a score: {cause}"));
        return Ok(vec![Standing::silent(why); ledger.addresses().len()]);
    }
    if is_brief_dump(ledger) && !ledger.is_growing() {
        monitor.note(
            "the input spans under a day, in which a busy contract looks like a phisher, so accounts are ranked but only \
             new ones get a risk; if it holds their whole histories, name them with --accounts",
        );
    }
    let unscored =
        |account| if is_covered(ledger, account) { Standing::ABSENT } else { Standing::silent(Silence::Glimpse) };
    let mut standings: Vec<Standing> = ledger.accounts().map(unscored).collect();
    let mut covered = workspace.active_accounts().to_vec();
    covered.retain(|&account| is_covered(ledger, account));
    for (account, scored) in covered.iter().zip(score_some(workspace, model, &covered)?) {
        standings[account.index()].take(scored);
    }
    Ok(standings)
}

/// For accounts that the ledger covers.
pub(super) fn score_some(workspace: &Workspace, model: &Model, accounts: &[AccountId]) -> Result<Vec<Scored>, Error> {
    let ledger = workspace.ledger;
    if accounts.is_empty() || is_for_another_chain(ledger, model) {
        return Ok(vec![(None, Err(Silence::OtherChain)); accounts.len()]);
    }
    let brief = is_brief_dump(ledger);
    let judged = |(&account, outcome): (&AccountId, Outcome)| {
        let transfers = || ledger.history(account).iter().rev().filter(|&&row| ledger.is_eth_transfer(row));
        let risk = match outcome {
            Err(abstention) => Err(Silence::Model(abstention)),
            // A graph method can rank an account with one transfer, but that is too little to accuse or clear it.
            Ok(_) if transfers().nth(FEWEST_TRANSFERS - 1).is_none() => Standing::ABSENT.by_model,
            Ok(_) if brief && !ledger.claim(account).shown && !is_new(ledger, account) => Err(Silence::BriefDump),
            Ok(score) => Ok(model.card.tiers.risk(score)),
        };
        (rank(outcome), risk)
    };
    Ok(accounts.iter().zip(model.scorer.score(workspace, accounts)?).map(judged).collect())
}

/// Whether the first transaction that it ever sent is here, so that it is neither a contract nor met in mid-life.
pub(super) fn is_new(ledger: &Ledger, account: AccountId) -> bool {
    let columns = ledger.columns();
    let is_first = |&row: &Row| {
        columns.from[row as usize] == account
            && columns.nonce.get(row) == Some(0)
            && columns.kind[row as usize] == Kind::Transaction
    };
    ledger.history(account).iter().take(EARLY_ROWS).any(is_first)
}

fn is_for_another_chain(ledger: &Ledger, model: &Model) -> bool {
    model.card.mainnet && !ledger.is_mainnet()
}

fn is_covered(ledger: &Ledger, account: AccountId) -> bool {
    ledger.coverage(account) != Coverage::Glimpse
}

/// Why the model cannot read this input at all.
fn misfit(workspace: &Workspace, model: &Model) -> Option<(Silence, &'static str)> {
    let ledger = workspace.ledger;
    let mut covered = ledger.accounts().filter(|&account| is_covered(ledger, account));
    let few_exports = ledger.coverage_source() == CoverageSource::Owners && covered.nth(MOST_EXPORTS).is_none();
    if is_for_another_chain(ledger, model) {
        Some((Silence::OtherChain, "the input is not from Ethereum mainnet, which the model was trained on"))
    } else if model.card.method != Method::History && few_exports {
        Some((Silence::NoGraph, "this model reads a whole graph, and the input is a few accounts' exports"))
    } else if !model.scorer.suits(workspace) {
        let cause = "this graph is too unlike the model's; scan it together with the training input, or train again";
        Some((Silence::Model(Abstention::UnlikeGraph), cause))
    } else {
        None
    }
}

pub(super) fn is_brief_dump(ledger: &Ledger) -> bool {
    let times = &ledger.columns().time;
    let span = || {
        let (first, last) =
            if ledger.is_growing() { (times.first(), times.last()) } else { (times.iter().min(), times.iter().max()) };
        last.zip(first).map_or(0, |(last, first)| last.saturating_sub(*first))
    };
    ledger.coverage_source() == CoverageSource::Assumed && span() < SHORTEST_DUMP
}
