//! One transaction, as the assets that it moved.

use std::ops::Range;

use gillnet_ledger::{AccountId, Address, Kind, Ledger, Row, Time};
use hashbrown::HashSet;

use crate::lookback::{asset, moves};

/// Bounds the work on a transaction that is stuffed with logs.
const MOST_PULLS: usize = 256;

pub(super) struct Call {
    pub(super) rows: Range<Row>,
    pub(super) time: Time,
    pub(super) signer: Address,
    /// Unknown where the input has the transaction's logs alone.
    pub(super) callee: Option<Address>,
}

/// The rows in which one token left one account that had no other part in the transaction.
pub(super) struct Pull {
    pub(super) owner: AccountId,
    pub(super) token: Address,
    pub(super) rows: Vec<Row>,
}

impl Call {
    pub(super) fn new(ledger: &Ledger, rows: Range<Row>) -> Option<Self> {
        let (columns, first) = (ledger.columns(), rows.start as usize);
        let named = |account: AccountId| ledger.addresses().get(account.index()).copied();
        let (signer, callee) = match columns.kind[first] {
            Kind::Transaction => (named(columns.from[first])?, named(columns.to[first])),
            _ => (columns.sender.get(rows.start)?, None),
        };
        Some(Self { rows, time: columns.time[first], signer, callee })
    }

    pub(super) fn moves<'a>(&self, ledger: &'a Ledger) -> impl Iterator<Item = Row> + use<'a> {
        self.rows.clone().filter(|&row| moves(ledger, row))
    }

    pub(super) fn recipients(&self, ledger: &Ledger) -> HashSet<AccountId> {
        self.moves(ledger).map(|row| ledger.columns().to[row as usize]).collect()
    }

    /// None if anything was traded, minted or burnt. An owner may then have been paid in a way that the input does not
    /// show: in ETH within the call, at another address, or on another chain.
    pub(super) fn pulls(&self, ledger: &Ledger) -> Vec<Pull> {
        let columns = ledger.columns();
        let leaves_a_stranger = |row: Row| {
            columns.kind[row as usize] == Kind::Token && ledger.address(columns.from[row as usize]) != self.signer
        };
        if !self.moves(ledger).any(leaves_a_stranger) {
            return Vec::new();
        }
        let recipients = self.recipients(ledger);
        let received: HashSet<_> =
            self.moves(ledger).map(|row| (columns.to[row as usize], asset(ledger, row))).collect();
        let mut pulls: Vec<Pull> = Vec::new();
        for row in self.moves(ledger) {
            let from = columns.from[row as usize];
            let (sender, token) = (ledger.address(from), asset(ledger, row));
            if received.contains(&(from, token)) {
                continue;
            }
            let is_owner = !recipients.contains(&from) && sender != self.signer && Some(sender) != self.callee;
            let Some(token) = token.filter(|_| is_owner && !sender.is_zero()) else { return Vec::new() };
            match pulls.iter().position(|pull| (pull.owner, pull.token) == (from, token)) {
                Some(known) => pulls[known].rows.push(row),
                None if pulls.len() < MOST_PULLS => pulls.push(Pull { owner: from, token, rows: vec![row] }),
                None => {}
            }
        }
        if ledger.account(Address::ZERO).is_some_and(|zero| recipients.contains(&zero)) { Vec::new() } else { pulls }
    }
}
