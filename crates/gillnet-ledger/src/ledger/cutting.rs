//! Smaller ledgers cut from a larger one.

use super::Ledger;
use crate::{AccountId, Claim, Coverage, CoverageSource, Nonces, Row, Time};

impl Ledger {
    /// The transfers from `since` to `as_of`, both included.
    pub fn window(&self, since: Option<Time>, as_of: Option<Time>) -> Self {
        let span = since.unwrap_or(Time::MIN)..=as_of.unwrap_or(Time::MAX);
        let mut window = self.filter(|row| span.contains(&self.columns.time[row as usize]));
        window.approvals = self.approvals.iter().filter(|approval| span.contains(&approval.time)).cloned().collect();
        if window.len() < self.len() {
            window.claims.iter_mut().for_each(|claim| claim.coverage = claim.coverage.min(Coverage::Window));
            window.forget_gaps_outside(self);
        }
        window
    }

    /// An account that was a glimpse of `whole` for a gap in its nonces is covered here if that gap is not.
    fn forget_gaps_outside(&mut self, whole: &Self) {
        if self.coverage_source != CoverageSource::Assumed || whole.columns.nonce.is_empty() {
            return;
        }
        let [before, now] = [whole, self].map(|ledger| Nonces::of(&ledger.columns, ledger.addresses.len()));
        for ((claim, &address), now) in self.claims.iter_mut().zip(&self.addresses).zip(now) {
            let had_gaps = || whole.account(address).is_some_and(|account| before[account.index()].have_gaps());
            if *claim == Claim::assumed(Coverage::Glimpse) && !now.have_gaps() && had_gaps() {
                claim.coverage = Coverage::Window;
            }
        }
    }

    /// The rows that `keep` accepts, the accounts that they touch, and the approvals that those gave.
    pub fn filter(&self, keep: impl Fn(Row) -> bool) -> Self {
        let rows: Vec<Row> = (0..self.len() as Row).filter(|&row| keep(row)).collect();
        let mut columns = self.columns.select(&rows);
        let mut renumbered = vec![AccountId::NOBODY; self.addresses.len()];
        for end in columns.from.iter().chain(&columns.to).filter(|&&end| end != AccountId::NOBODY) {
            renumbered[end.index()] = *end;
        }
        let mut kept: Vec<AccountId> = renumbered.iter().copied().filter(|&end| end != AccountId::NOBODY).collect();
        if self.is_growing() {
            kept.sort_unstable_by_key(|&account| self.address(account));
        }
        kept.iter().enumerate().for_each(|(new, old)| renumbered[old.index()] = AccountId(new as u32));
        columns.renumber(&renumbered);
        let is_kept = |owner| self.account(owner).is_some_and(|owner| renumbered[owner.index()] != AccountId::NOBODY);
        Self {
            approvals: self.approvals.iter().filter(|approval| is_kept(approval.owner)).cloned().collect(),
            claims: kept.iter().map(|&account| self.claim(account)).collect(),
            chain: self.chain,
            coverage_source: self.coverage_source,
            ..Self::new(kept.iter().map(|&account| self.address(account)).collect(), columns)
        }
    }
}
