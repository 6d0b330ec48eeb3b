//! Keeps a judge's facts true while its ledger gains and loses blocks.

use gillnet_features::history::{Latest, Payment};
use gillnet_features::{Monitor, Workspace};
use gillnet_ledger::{AccountId, Address, Approval, Ledger, Mark, Row, Transfer};
use gillnet_rules::Finding;

use super::Judge;
use super::reasons::Subject;
use super::scale::Scale;
use super::scoring::{is_brief_dump, is_new, score_some};
use super::standing::Standing;
use crate::Error;

/// An account with this many rows has its latest payments kept at hand.
const BUSY: usize = 128;

/// What a block, or its fall, has made doubtful.
#[derive(Default)]
struct Changes {
    addresses: Vec<Address>,
    /// The accounts of which the model now reads something else.
    rescore: Vec<Address>,
}

impl Changes {
    fn add_rows(&mut self, ledger: &Ledger, since: Mark) {
        self.addresses.extend(ledger.touched_since(since).into_iter().map(|account| ledger.address(account)));
        let columns = ledger.columns();
        for row in since.rows as Row..ledger.len() as Row {
            let ends = [columns.from[row as usize], columns.to[row as usize]];
            if Payment::in_row(ledger, ends[0], row).next().is_some() || columns.nonce.get(row) == Some(0) {
                self.rescore_ends(ledger, row);
            }
        }
    }

    fn add_findings(&mut self, ledger: &Ledger, findings: &[Finding]) {
        self.addresses.extend(findings.iter().map(|finding| finding.subject));
        let planted = findings.iter().flat_map(|finding| &finding.planted);
        planted.filter(|&&row| ledger.is_eth_transfer(row)).for_each(|&row| self.rescore_ends(ledger, row));
    }

    fn rescore_ends(&mut self, ledger: &Ledger, row: Row) {
        let ends = [ledger.columns().from[row as usize], ledger.columns().to[row as usize]];
        self.rescore.extend(ends.into_iter().filter_map(|end| ledger.addresses().get(end.index())));
    }
}

impl Judge {
    /// Adds a block to a growing ledger. Gives the addresses whose risk may have changed, ascending.
    pub fn extend(&mut self, transfers: &[Transfer], approvals: &[Approval]) -> Vec<Address> {
        let (before, was_brief, mut changes) = (self.ledger.mark(), is_brief_dump(&self.ledger), Changes::default());
        self.ledger.extend(transfers, approvals);
        let findings = self.rules.advance(&mut self.ledger);
        changes.add_rows(&self.ledger, before);
        changes.add_findings(&self.ledger, findings);
        // What is kept of a busy account has already counted an earlier row that is now known to be planted.
        let planted = findings.iter().flat_map(|finding| &finding.planted).map(|&row| row as usize);
        for row in planted.filter(|&row| row < before.rows && self.ledger.is_eth_transfer(row as Row)) {
            for ends in [&self.ledger.columns().from, &self.ledger.columns().to] {
                self.scales.remove(&ends[row]);
                self.latest.remove(&ends[row]);
            }
        }
        self.update(changes, was_brief)
    }

    /// Takes off the blocks since the ledger had this mark. Gives the addresses whose risk may have changed, ascending.
    pub fn rewind(&mut self, to: Mark) -> Vec<Address> {
        let (was_brief, mut changes) = (is_brief_dump(&self.ledger), Changes::default());
        let fallen = self.rules.rewind(&mut self.ledger, to);
        changes.add_rows(&self.ledger, to);
        changes.add_findings(&self.ledger, &fallen);
        for account in changes.addresses.iter().chain(&changes.rescore).filter_map(|&each| self.ledger.account(each)) {
            self.scales.remove(&account);
            self.latest.remove(&account);
        }
        self.ledger.rewind(to);
        self.update(changes, was_brief)
    }

    fn update(&mut self, Changes { mut addresses, mut rescore }: Changes, was_brief: bool) -> Vec<Address> {
        if is_brief_dump(&self.ledger) != was_brief {
            let scored = self.standings.iter().zip(self.ledger.addresses()).filter(|pair| pair.0.score.is_some());
            rescore.extend(scored.map(|pair| *pair.1));
        }
        addresses.extend(&rescore);
        addresses.sort_unstable();
        addresses.dedup();
        self.standings.resize(self.ledger.addresses().len(), Standing::unscored(&self.ledger, &self.model));
        let mut rescore: Vec<AccountId> = rescore.into_iter().filter_map(|each| self.ledger.account(each)).collect();
        for &address in &addresses {
            self.mark(address);
            let Some(account) = self.ledger.account(address) else { continue };
            let standing = &mut self.standings[account.index()];
            standing.has_service_scale = Scale::is_worth_counting(&self.ledger, account)
                && self.scales.entry(account).or_default().is_reached(&self.ledger, account);
            if standing.stale && !standing.score_can_wait() {
                rescore.push(account);
            }
        }
        // Hubs take most of the time and have the lowest ids, so in that order one thread would get them all.
        rescore.sort_unstable_by_key(|&account| self.ledger.address(account));
        rescore.dedup();
        // Services are in every block and have the longest histories, and their scores decide nothing.
        let same_span = is_brief_dump(&self.ledger) == was_brief;
        rescore.retain(|account| {
            let standing = &mut self.standings[account.index()];
            standing.stale = same_span && standing.score_can_wait();
            !standing.stale
        });
        let monitor = Monitor::default();
        let mut workspace = Workspace::new(&self.ledger, &monitor);
        for &account in rescore.iter().filter(|&&account| self.ledger.history(account).len() >= BUSY) {
            let latest = self.latest.entry(account).or_insert_with(|| Latest::of(&self.ledger, account));
            latest.catch_up(&self.ledger, account);
        }
        workspace.latest = Some(&self.latest);
        let scored = score_some(&workspace, &self.model, &rescore);
        for (account, scored) in rescore.iter().zip(scored.expect("method `history` cannot fail to score")) {
            self.standings[account.index()].take(scored);
        }
        addresses
    }

    /// Whether the transfers show the address. Being on a list does not count.
    pub fn has_seen(&self, address: Address) -> bool {
        self.ledger.account(address).is_some() || self.rules.findings(address).next().is_some()
    }

    /// Whether the ledger holds the first transaction that the account ever sent.
    pub fn is_new(&self, address: Address) -> bool {
        self.ledger.account(address).is_some_and(|account| is_new(&self.ledger, account))
    }

    /// Makes up the scores that were put off.
    pub(super) fn freshen(&self, workspace: &Workspace, subjects: &mut [Subject]) -> Result<(), Error> {
        let stale: Vec<&mut Subject> = subjects.iter_mut().filter(|subject| subject.standing.stale).collect();
        let accounts: Vec<AccountId> = stale.iter().filter_map(|subject| subject.account).collect();
        let scored = score_some(workspace, &self.model, &accounts)?;
        stale.into_iter().zip(scored).for_each(|(subject, scored)| subject.standing.take(scored));
        Ok(())
    }
}
