//! Accounts' transactions, internal transfers and token transfers as one ledger.

use std::collections::{BTreeMap, BTreeSet};

use gillnet_io::{ReadOptions, Source};
use gillnet_ledger::{Address, Claim, Coverage, Ledger};

use super::{Fetched, merge, pack, source};
use crate::explorer::{LAST_BLOCK, List};
use crate::parallel::in_parallel;
use crate::{Error, Explorer, Journal};

const LISTS: [(&str, &str); 3] =
    [("txlist", "transactions"), ("txlistinternal", "internal transfers"), ("tokentx", "token transfers")];
/// Notes on single lists, after which the rest are counted.
const MOST_NOTES: usize = 10;

/// The histories fetched so far.
pub struct Collection<'a> {
    pub(super) explorer: &'a Explorer,
    pub(super) journal: Option<&'a Journal>,
    histories: BTreeMap<Address, History>,
}

struct History {
    rows: Option<Source>,
    /// A sentence for each list that is not whole.
    gaps: Vec<String>,
}

impl Explorer {
    /// Fails as a whole, so that no account is judged on what happened to arrive.
    pub fn histories(&self, addresses: &[Address], progress: impl Fn(u64, u64) + Sync) -> Result<Fetched, Error> {
        let mut collection = Collection::new(self, None);
        collection.add(addresses, progress)?;
        collection.merged()
    }

    /// About `rows` of an account's latest transactions up to and including a block, without its other transfers.
    pub fn latest_transactions(&self, address: Address, last_block: u64, rows: usize) -> Result<Ledger, Error> {
        self.read(address, &[(LISTS[0], self.list((LISTS[0].0, address), last_block, rows, None)?)], false)
    }

    fn read(&self, address: Address, lists: &[((&str, &str), List)], skip_bad_rows: bool) -> Result<Ledger, Error> {
        let sources = lists.iter().filter(|(_, list)| !list.rows.is_empty()).filter_map(|((_, name), list)| {
            source(format!("the {name} of {address}"), format!("[{}]", list.rows.join(",")).into_bytes())
        });
        Ok(self.on_chain(merge(sources.collect(), &ReadOptions { skip_bad_rows, ..ReadOptions::default() })?))
    }

    /// An explorer of one chain ignores the id that it is sent, so mainnet stands only if the blocks fit it.
    fn on_chain(&self, ledger: Ledger) -> Ledger {
        ledger.said_to_be_on(Some(self.chain))
    }
}

impl<'a> Collection<'a> {
    pub fn new(explorer: &'a Explorer, journal: Option<&'a Journal>) -> Self {
        Self { explorer, journal, histories: BTreeMap::new() }
    }

    /// Fetches those that it lacks.
    pub fn add(&mut self, addresses: &[Address], progress: impl Fn(u64, u64) + Sync) -> Result<(), Error> {
        let new: BTreeSet<Address> = addresses.iter().copied().filter(|it| !self.histories.contains_key(it)).collect();
        let new = Vec::from_iter(new);
        let fetched = in_parallel(new.len(), self.explorer.threads(), &progress, |at| self.history(new[at]))?;
        self.histories.extend(new.into_iter().zip(fetched));
        Ok(())
    }

    fn history(&self, address: Address) -> Result<History, Error> {
        let most_rows = self.explorer.limits.rows as usize;
        let (mut lists, mut gaps) = (Vec::new(), Vec::new());
        for (action, name) in LISTS {
            let list = self.explorer.list((action, address), LAST_BLOCK, most_rows, self.journal)?;
            if list.capped {
                let rows = list.rows.len();
                gaps.push(format!("only the latest {rows} {name} of {address} were fetched; --most-rows sets the cap"));
            }
            if list.incomplete {
                gaps.push(format!("the explorer could not give all the {name} of {address}"));
            }
            lists.push(((action, name), list));
        }
        // Anyone can send an account a token whose row is odd, and that must not stop its check.
        let ledger = self.explorer.read(address, &lists, false).or_else(|_| {
            gaps.push(format!("some of the explorer's rows for {address} cannot be read, and were left out"));
            self.explorer.read(address, &lists, true)
        })?;
        Ok(History { rows: source(format!("the history of {address}"), pack(&ledger)?), gaps })
    }

    /// A transfer between two of the accounts is in it once. It has glimpses of all other accounts.
    pub fn merged(&self) -> Result<Fetched, Error> {
        let sources = self.histories.values().filter_map(|history| history.rows.clone());
        let ledger = merge(sources.collect(), &ReadOptions::default())?;
        let coverage = |address| match self.histories.get(address) {
            None => Coverage::Glimpse,
            Some(history) if history.gaps.is_empty() => Coverage::Whole,
            Some(_) => Coverage::CutOff,
        };
        let claims = ledger.addresses().iter().map(|address| Claim::shown(coverage(address))).collect();

        let mut gaps = self.histories.values().flat_map(|history| &history.gaps);
        let mut notes: Vec<String> = gaps.by_ref().take(MOST_NOTES).cloned().collect();
        if let more @ 1.. = gaps.count() {
            notes.push(format!("more lists are not whole ({more}); their accounts are recorded as cut-off"));
        }
        Ok(Fetched { ledger: self.explorer.on_chain(ledger.with_claims(claims)), notes })
    }
}
