//! Which accounts deal on a scale that only a service has.

use gillnet_ledger::{AccountId, Ledger};
use hashbrown::HashSet;

use super::dealings::payment;

/// This many payers and as many payees make a service. The busiest phisher in the training data has 989 payers.
pub(super) const SERVICE_PARTIES: usize = 1_000;

/// An account's payers and payees so far, kept so that a hub's history is read once however often it grows.
#[derive(Debug, Default)]
pub(super) struct Scale {
    rows_read: usize,
    parties: [HashSet<AccountId>; 2],
}

impl Scale {
    pub(super) fn is_worth_counting(ledger: &Ledger, account: AccountId) -> bool {
        ledger.history(account).len() >= 2 * SERVICE_PARTIES
    }

    pub(super) fn is_reached(&mut self, ledger: &Ledger, account: AccountId) -> bool {
        let enough = |parties: &[HashSet<_>; 2]| parties.iter().all(|side| side.len() == SERVICE_PARTIES);
        for &row in &ledger.history(account)[self.rows_read..] {
            if enough(&self.parties) {
                break;
            }
            if let Some((_, other, sent)) = payment(ledger, account, row)
                && self.parties[usize::from(sent)].len() < SERVICE_PARTIES
            {
                self.parties[usize::from(sent)].insert(other);
            }
        }
        self.rows_read = ledger.history(account).len();
        enough(&self.parties)
    }
}
