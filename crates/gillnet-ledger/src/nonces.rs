//! What the nonces of an account's transactions show about how many are missing.

use serde::{Deserialize, Serialize};

use crate::Columns;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Nonces {
    least: u32,
    most: u32,
    count: u32,
}

impl Default for Nonces {
    fn default() -> Self {
        Self { least: u32::MAX, most: 0, count: 0 }
    }
}

impl Nonces {
    /// For each of the ledger's accounts.
    pub fn of(columns: &Columns, accounts: usize) -> Vec<Self> {
        let mut all = vec![Self::default(); accounts];
        for (row, from) in (0..).zip(&columns.from) {
            if let (Some(nonce), Some(sent)) = (columns.nonce.get(row), all.get_mut(from.index())) {
                *sent = sent.and(Self { least: nonce, most: nonce, count: 1 });
            }
        }
        all
    }

    /// With those of more of its transactions.
    pub fn and(self, more: Self) -> Self {
        Self { least: self.least.min(more.least), most: self.most.max(more.most), count: self.count + more.count }
    }

    pub fn have_gaps(self) -> bool {
        self.count > 0 && self.most - self.least >= self.count
    }

    pub fn run_from_zero(self) -> bool {
        self.least == 0 && !self.have_gaps()
    }
}
