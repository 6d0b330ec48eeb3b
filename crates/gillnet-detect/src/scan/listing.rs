//! Which accounts a scan lists.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use gillnet_ledger::{AccountId, Address, Ledger, Wei};
use rayon::prelude::*;

use super::reasons::Subject;
use super::standing::{Silence, Standing};
use super::{MOST_EXPORTS, Options, Risk, Tally};

/// The accounts to list, in order, and a count of all that were judged.
pub(super) fn choose(
    ledger: &Ledger,
    standings: &[Standing],
    owners: &[Address],
    options: &Options,
) -> (Vec<Subject>, Tally) {
    let asked: BTreeSet<Address> = options.accounts.iter().flatten().chain(owners).copied().collect();
    let exporters = owners.iter().filter(|_| owners.len() <= MOST_EXPORTS).filter_map(|&owner| ledger.account(owner));
    let mut payees: BTreeMap<AccountId, Wei> = BTreeMap::new();
    for (payee, wei) in exporters.flat_map(|owner| paid_by(ledger, owner)) {
        *payees.entry(payee).or_default() += wei;
    }
    let present = ledger.accounts().map(|account| {
        let address = ledger.address(account);
        Subject {
            address,
            account: Some(account),
            standing: standings[account.index()],
            asked: asked.contains(&address),
            paid: payees.get(&account).copied(),
        }
    });
    let absent = asked.iter().filter(|&&address| ledger.account(address).is_none()).map(|&address| {
        let mut standing = Standing::ABSENT;
        options.mark(address, &mut standing);
        Subject { address, account: None, standing, asked: true, paid: None }
    });

    let (mut listed, mut tally) = (Vec::new(), Tally::default());
    for subject in present.chain(absent).filter(|subject| subject.asked || options.all || options.accounts.is_none()) {
        let (standing, risk) = (&subject.standing, subject.standing.risk());
        *match risk {
            Risk::High => &mut tally.high,
            Risk::Medium => &mut tally.medium,
            Risk::Low => &mut tally.low,
            Risk::Unknown => &mut tally.unknown,
        } += 1;
        tally.victims += usize::from(standing.victim);
        let unjudged_payee = subject.paid.is_some()
            && risk == Risk::Unknown
            && standing.by_model == Err(Silence::Glimpse)
            && !standing.is_service();
        if subject.asked || options.all || risk >= Risk::Medium || standing.victim || standing.known || unjudged_payee {
            listed.push(subject);
        } else {
            tally.not_listed += 1;
        }
    }
    listed.par_sort_by_key(|subject| {
        let standing = &subject.standing;
        (
            !subject.asked,
            Reverse(standing.risk().max(Risk::Unknown)),
            !standing.known,
            Reverse(standing.score.map(f32::to_bits)),
            !standing.victim,
            Reverse(subject.paid),
        )
    });
    (listed, tally)
}

/// The accounts to which this one sent ETH or tokens.
fn paid_by(ledger: &Ledger, owner: AccountId) -> impl Iterator<Item = (AccountId, Wei)> {
    let columns = ledger.columns();
    let paid = move |&&row: &&u32| {
        columns.from[row as usize] == owner && !columns.failed[row as usize] && !columns.amount(row).is_zero()
    };
    let payments =
        ledger.history(owner).iter().filter(paid).map(|&row| (columns.to[row as usize], columns.wei[row as usize]));
    payments.filter(|&(payee, _)| payee != AccountId::NOBODY && !ledger.address(payee).is_zero())
}
