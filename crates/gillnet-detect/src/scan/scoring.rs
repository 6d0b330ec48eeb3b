//! What a model may say about each account, given how much of it the input holds.

use gillnet_features::Workspace;
use gillnet_features::history::FEWEST_TRANSFERS;
use gillnet_ledger::{AccountId, Coverage, CoverageSource, Ledger};

use super::MOST_EXPORTS;
use super::standing::{Silence, Standing};
use crate::scorer::{Abstention, rank};
use crate::{Error, Method, Model};

/// A day, in seconds.
const SHORTEST_DUMP: u32 = 86_400;

/// A standing for each account of the ledger, from the model alone.
pub(super) fn scores(workspace: &Workspace, model: &Model) -> Result<Vec<Standing>, Error> {
    let (ledger, monitor) = (workspace.ledger, workspace.monitor);
    if let Some((why, cause)) = misfit(workspace, model) {
        monitor.note(format!("no account gets a score: {cause}"));
        return Ok(vec![Standing::silent(why); ledger.addresses().len()]);
    }
    let brief = is_brief_dump(ledger);
    if brief {
        monitor.note(
            "the input spans under a day, in which a busy contract looks like a phisher, so accounts are ranked but get \
             no risk; if it holds their whole histories, name them with --accounts",
        );
    }
    let unscored =
        |account| if is_covered(ledger, account) { Standing::ABSENT } else { Standing::silent(Silence::Glimpse) };
    let mut standings: Vec<Standing> = ledger.accounts().map(unscored).collect();
    let mut covered = workspace.active_accounts().to_vec();
    covered.retain(|&account| is_covered(ledger, account));
    for (&account, outcome) in covered.iter().zip(model.scorer.score(workspace, &covered)?) {
        let mut transfers = ledger.history(account).iter().filter(|&&row| ledger.is_eth_transfer(row));
        let standing = &mut standings[account.index()];
        standing.score = rank(outcome);
        standing.by_model = match outcome {
            Err(abstention) => Err(Silence::Model(abstention)),
            // A graph method can rank an account with one transfer, but that is too little to accuse or clear it.
            Ok(_) if transfers.nth(FEWEST_TRANSFERS - 1).is_none() => Standing::ABSENT.by_model,
            Ok(_) if brief && !ledger.claim(account).shown => Err(Silence::BriefDump),
            Ok(score) => Ok(model.card.tiers.risk(score)),
        };
    }
    Ok(standings)
}

fn is_covered(ledger: &Ledger, account: AccountId) -> bool {
    ledger.coverage(account) != Coverage::Glimpse
}

/// Why the model cannot read this input at all.
fn misfit(workspace: &Workspace, model: &Model) -> Option<(Silence, &'static str)> {
    let ledger = workspace.ledger;
    let mut covered = ledger.accounts().filter(|&account| is_covered(ledger, account));
    let few_exports = ledger.coverage_source() == CoverageSource::Owners && covered.nth(MOST_EXPORTS).is_none();
    if model.card.mainnet && !ledger.is_mainnet() {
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

fn is_brief_dump(ledger: &Ledger) -> bool {
    let times = &ledger.columns().time;
    let span = || times.iter().max().zip(times.iter().min()).map_or(0, |(last, first)| last - first);
    ledger.coverage_source() == CoverageSource::Assumed && span() < SHORTEST_DUMP
}
