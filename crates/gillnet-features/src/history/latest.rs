//! A busy account's latest payments, kept up to date as its ledger grows.

use gillnet_ledger::{AccountId, Ledger};

use super::{History, MOST_PAYMENTS, Payment};

/// It spares [`History::of`] its walk over rows that lie far apart, and may be mostly token transfers. Make a new one
/// when a row that it has read is taken off or found to be planted.
#[derive(Debug)]
pub struct Latest {
    rows_read: usize,
    /// Oldest first, and never a part of a second.
    payments: Vec<Payment>,
}

impl Latest {
    pub fn of(ledger: &Ledger, account: AccountId) -> Self {
        Self { rows_read: ledger.history(account).len(), payments: super::payments::latest(ledger, account) }
    }

    pub fn catch_up(&mut self, ledger: &Ledger, account: AccountId) {
        let rows = ledger.history(account);
        self.payments.extend(rows[self.rows_read..].iter().flat_map(|&row| Payment::in_row(ledger, account, row)));
        self.rows_read = rows.len();
        if let Some(excess) = self.payments.len().checked_sub(MOST_PAYMENTS) {
            let oldest = self.payments[excess].time;
            self.payments.drain(..self.payments.partition_point(|payment| payment.time < oldest));
        }
        // Payments that come sorted take `History::new` one pass.
        self.payments.sort();
    }

    pub fn history(&self) -> History {
        History::new(self.payments.clone())
    }
}
