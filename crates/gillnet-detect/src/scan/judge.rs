//! From scores, lists and scale to a standing for every account.

use gillnet_features::Workspace;
use gillnet_ledger::{AccountId, Ledger};
use rayon::prelude::*;

use super::evidence::{parties, payments, token_payments};
use super::scoring::scores;
use super::standing::Standing;
use super::{Options, Risk};
use crate::{Error, Model};

/// This many payers and as many payees make a service. The busiest phisher in the training data has 989 payers.
pub(super) const SERVICE_PARTIES: usize = 1_000;

/// A standing for each account of the ledger.
pub(super) fn standings(workspace: &Workspace, model: &Model, options: &Options) -> Result<Vec<Standing>, Error> {
    let ledger = workspace.ledger;
    let mut standings = scores(workspace, model)?;
    standings.par_iter_mut().enumerate().for_each(|(at, standing)| {
        let account = AccountId(at as u32);
        options.mark(ledger.address(account), standing);
        standing.has_service_scale = has_service_scale(ledger, account);
    });
    let accused: Vec<AccountId> =
        ledger.accounts().filter(|account| standings[account.index()].risk() == Risk::High).collect();
    let lost = |&account: &AccountId| {
        parties(ledger, account).into_iter().filter(|party| party.lost()).map(|party| party.account)
    };
    let mut payers: Vec<AccountId> = accused.par_iter().flat_map_iter(lost).collect();
    for &known in accused.iter().filter(|account| standings[account.index()].known) {
        payers.extend(token_payments(ledger, known).filter(|&(_, _, to)| to == known).map(|(_, from, _)| from));
    }
    for payer in payers {
        standings[payer.index()].victim = !standings[payer.index()].is_service();
    }
    Ok(standings)
}

fn has_service_scale(ledger: &Ledger, account: AccountId) -> bool {
    let enough = |sent: bool| {
        let mut seen = hashbrown::HashSet::new();
        payments(ledger, account)
            .filter(|payment| payment.2 == sent && seen.insert(payment.1))
            .nth(SERVICE_PARTIES - 1)
            .is_some()
    };
    ledger.history(account).len() >= 2 * SERVICE_PARTIES && enough(true) && enough(false)
}
