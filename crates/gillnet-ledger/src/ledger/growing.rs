//! A ledger that follows a chain: blocks are added at its end, and taken off again after a reorganisation.

use hashbrown::HashMap;

use super::Ledger;
use crate::{AccountId, Address, Approval, Chain, Claim, Columns, Coverage, MAX_ROWS, Row, Transfer};

/// Stands in for the sorted addresses and the packed histories of a ledger that is built at once.
#[derive(Clone, Debug, Default)]
pub(super) struct Growth {
    pub(super) ids: HashMap<Address, AccountId>,
    pub(super) histories: Vec<Vec<Row>>,
}

/// A ledger's size at some moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Mark {
    pub rows: usize,
    pub approvals: usize,
    pub accounts: usize,
}

impl Ledger {
    /// An empty ledger to [extend](Self::extend). It numbers accounts as they appear, and each is an assumed window.
    pub fn growing(chain: Chain) -> Self {
        Self { growth: Some(Growth::default()), chain, ..Self::new(Vec::new(), Columns::default()) }
    }

    pub fn is_growing(&self) -> bool {
        self.growth.is_some()
    }

    pub fn mark(&self) -> Mark {
        Mark { rows: self.len(), approvals: self.approvals.len(), accounts: self.addresses.len() }
    }

    /// Adds what happened after everything that the ledger holds, in chain order.
    ///
    /// # Panics
    /// If the ledger is not [growing](Self::growing), or would pass [`MAX_ROWS`].
    pub fn extend(&mut self, transfers: &[Transfer], approvals: &[Approval]) {
        assert!(self.len() + transfers.len() <= MAX_ROWS, "a ledger holds at most {MAX_ROWS} transfers");
        let growth = self.growth.as_mut().expect("only a growing ledger is extended");
        for transfer in transfers {
            let row = self.columns.len() as Row;
            let [from, to] = [transfer.from, transfer.to].map(|end| {
                let Some(address) = end else { return AccountId::NOBODY };
                let account = *growth.ids.entry(address).or_insert_with(|| {
                    self.addresses.push(address);
                    self.claims.push(Claim::assumed(Coverage::Window));
                    growth.histories.push(Vec::new());
                    AccountId(self.addresses.len() as u32 - 1)
                });
                let history = &mut growth.histories[account.index()];
                if history.last() != Some(&row) {
                    history.push(row);
                }
                account
            });
            self.columns.push(transfer);
            self.columns.from.push(from);
            self.columns.to.push(to);
        }
        self.approvals.extend_from_slice(approvals);
    }

    /// Takes off all that was added since the mark.
    ///
    /// # Panics
    /// If the ledger is not [growing](Self::growing).
    pub fn rewind(&mut self, to: Mark) {
        let touched = self.touched_since(to);
        let growth = self.growth.as_mut().expect("only a growing ledger is rewound");
        for account in touched {
            let history = &mut growth.histories[account.index()];
            history.truncate(history.partition_point(|&row| (row as usize) < to.rows));
        }
        for address in self.addresses.drain(to.accounts..) {
            growth.ids.remove(&address);
        }
        growth.histories.truncate(to.accounts);
        self.claims.truncate(to.accounts);
        self.columns.truncate(to.rows);
        self.approvals.truncate(to.approvals);
    }

    /// The accounts at either end of the rows since the mark, ascending.
    pub fn touched_since(&self, mark: Mark) -> Vec<AccountId> {
        let ends = self.columns.from[mark.rows..].iter().chain(&self.columns.to[mark.rows..]);
        let mut touched: Vec<AccountId> = ends.copied().filter(|&end| end != AccountId::NOBODY).collect();
        touched.sort_unstable();
        touched.dedup();
        touched
    }
}
