//! Whom an account really dealt with: dust and planted transfers are no dealings.

use gillnet_features::history::{SMALLEST_WEI, warm};
use gillnet_ledger::{AccountId, Kind, Ledger, Row, Wei};
use hashbrown::HashMap;

/// A row, the other account in it, and whether the account itself sent.
pub type Dealing = (Row, AccountId, bool);

/// One counterparty. Each pair is what it paid the account, then what the account paid it.
#[derive(Clone, Copy, Debug)]
pub struct Party {
    pub account: AccountId,
    pub wei: [Wei; 2],
    pub transfers: [usize; 2],
}

impl Party {
    /// Whether it paid and got less than half back.
    pub(super) fn lost(&self) -> bool {
        self.wei[1] < self.wei[0] / 2
    }

    /// Whether it was paid and gave less than half back.
    pub(super) fn gained(&self) -> bool {
        self.wei[0] < self.wei[1] / 2
    }
}

#[inline]
fn dealing(ledger: &Ledger, account: AccountId, row: Row) -> Option<Dealing> {
    let (from, to) = (ledger.columns().from[row as usize], ledger.columns().to[row as usize]);
    let (other, sent) = if from == account { (to, true) } else { (from, false) };
    (other != account && other != AccountId::NOBODY && !ledger.is_planted(row)).then_some((row, other, sent))
}

/// The row, if it moved more than dust in ETH.
#[inline]
pub(super) fn payment(ledger: &Ledger, account: AccountId, row: Row) -> Option<Dealing> {
    let counts = ledger.columns().wei[row as usize] >= SMALLEST_WEI && !ledger.columns().failed[row as usize];
    counts.then(|| dealing(ledger, account, row)).flatten()
}

pub(super) fn payments(ledger: &Ledger, account: AccountId) -> impl Iterator<Item = Dealing> {
    warm(ledger, ledger.history(account));
    ledger.history(account).iter().filter_map(move |&row| payment(ledger, account, row))
}

/// The row, if it moved more than nothing of a token.
fn token_payment(ledger: &Ledger, account: AccountId, row: Row) -> Option<Dealing> {
    let (columns, at) = (ledger.columns(), row as usize);
    let counts = columns.kind[at] == Kind::Token && !columns.failed[at] && !columns.amount(row).is_zero();
    counts.then(|| dealing(ledger, account, row)).flatten()
}

pub(super) fn token_payments(ledger: &Ledger, account: AccountId) -> impl Iterator<Item = Dealing> {
    let rows = if ledger.columns().token.is_empty() { &[] } else { ledger.history(account) };
    rows.iter().filter_map(move |&row| token_payment(ledger, account, row))
}

/// The row of the account's history, if it is a payment in ETH or in a token.
pub fn any_payment(ledger: &Ledger, account: AccountId, row: Row) -> Option<Dealing> {
    payment(ledger, account, row).or_else(|| token_payment(ledger, account, row))
}

/// Those with which the account exchanged more than dust in ETH, in order of address.
pub fn parties(ledger: &Ledger, account: AccountId) -> Vec<Party> {
    sum_by_party(ledger, payments(ledger, account))
}

pub(super) fn sum_by_party(ledger: &Ledger, payments: impl Iterator<Item = Dealing>) -> Vec<Party> {
    let mut parties: HashMap<AccountId, Party> = HashMap::new();
    for (row, other, sent) in payments {
        let party = parties.entry(other).or_insert(Party { account: other, wei: [0; 2], transfers: [0; 2] });
        let way = usize::from(sent);
        party.wei[way] = party.wei[way].saturating_add(ledger.columns().wei[row as usize]);
        party.transfers[way] += 1;
    }
    let mut parties: Vec<Party> = parties.into_values().collect();
    if ledger.is_growing() {
        parties.sort_by_cached_key(|party| ledger.address(party.account));
    } else {
        parties.sort_unstable_by_key(|party| party.account);
    }
    parties
}
