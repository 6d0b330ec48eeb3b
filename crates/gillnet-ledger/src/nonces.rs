//! What the nonces of an account's transactions show about how many are missing.

use crate::Columns;

#[derive(Clone, Copy, Debug)]
pub struct Nonces {
    least: u32,
    most: u32,
    count: u32,
}

impl Nonces {
    /// For each of the ledger's accounts.
    pub fn of(columns: &Columns, accounts: usize) -> Vec<Self> {
        let mut all = vec![Self { least: u32::MAX, most: 0, count: 0 }; accounts];
        for (row, from) in (0..).zip(&columns.from) {
            if let (Some(nonce), Some(sent)) = (columns.nonce.get(row), all.get_mut(from.index())) {
                *sent = Self { least: sent.least.min(nonce), most: sent.most.max(nonce), count: sent.count + 1 };
            }
        }
        all
    }

    pub fn have_gaps(self) -> bool {
        self.count > 0 && self.most - self.least >= self.count
    }

    pub fn run_from_zero(self) -> bool {
        self.least == 0 && !self.have_gaps()
    }
}
