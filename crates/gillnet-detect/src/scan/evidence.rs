//! The transfers behind a verdict: who paid the account, and where the money went.

use std::cmp::Reverse;

use gillnet_features::history::SMALLEST_WEI;
use gillnet_ledger::{AccountId, Address, Kind, Ledger, Row, Time, TxHash, Wei};
use hashbrown::HashMap;
use serde::Serialize;

/// The most victims, cash-outs, and transactions of each direction that a verdict spells out.
const MOST_SHOWN: usize = 10;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Evidence {
    /// The largest in and out, oldest first. For a victim, its payments to accounts at high risk.
    pub transactions: Vec<Transaction>,
    /// The largest payers that were not paid back, of a flagged account.
    pub victims: Vec<Flow>,
    pub victim_count: usize,
    /// What all of them paid.
    #[serde(serialize_with = "super::as_text")]
    pub victim_wei: Wei,
    /// Its largest payees.
    pub cash_outs: Vec<Flow>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Transaction {
    pub time: Time,
    #[serde(serialize_with = "super::lower_case")]
    pub from: Address,
    #[serde(serialize_with = "super::lower_case")]
    pub to: Address,
    #[serde(serialize_with = "super::as_text")]
    pub wei: Wei,
    pub hash: Option<TxHash>,
    pub block: Option<u32>,
}

/// All that went one way between two accounts.
#[derive(Clone, Debug, Serialize)]
pub struct Flow {
    #[serde(serialize_with = "super::lower_case")]
    pub address: Address,
    #[serde(serialize_with = "super::as_text")]
    pub wei: Wei,
    pub transfers: usize,
}

/// One counterparty. Each pair is what it paid the account, then what the account paid it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Party {
    pub(super) account: AccountId,
    pub(super) wei: [Wei; 2],
    pub(super) transfers: [usize; 2],
}

impl Party {
    /// Whether it paid and got less than half back.
    pub(super) fn lost(&self) -> bool {
        self.wei[1] < self.wei[0] / 2
    }
}

/// The rows that moved more than dust between the account and another, with that other and whether the account sent.
pub(super) fn payments(ledger: &Ledger, account: AccountId) -> impl Iterator<Item = (Row, AccountId, bool)> {
    let columns = ledger.columns();
    ledger.history(account).iter().filter_map(move |&row| {
        let (from, to) = (columns.from[row as usize], columns.to[row as usize]);
        let counts = ledger.is_eth_transfer(row) && from != to && columns.wei[row as usize] >= SMALLEST_WEI;
        counts.then_some(if from == account { (row, to, true) } else { (row, from, false) })
    })
}

/// The account's non-zero token transfers with another, each with its sender and recipient.
pub(super) fn token_payments(ledger: &Ledger, account: AccountId) -> impl Iterator<Item = (Row, AccountId, AccountId)> {
    let columns = ledger.columns();
    ledger.history(account).iter().filter_map(|&row| {
        let (at, from, to) = (row as usize, columns.from[row as usize], columns.to[row as usize]);
        let between_two = from != to && ![from, to].contains(&AccountId::NOBODY);
        (columns.kind[at] == Kind::Token && !columns.failed[at] && between_two && !columns.amount(row).is_zero())
            .then_some((row, from, to))
    })
}

/// In order of address.
pub(super) fn parties(ledger: &Ledger, account: AccountId) -> Vec<Party> {
    let mut parties: HashMap<AccountId, Party> = HashMap::new();
    for (row, other, sent) in payments(ledger, account) {
        let (party, way) = (
            parties.entry(other).or_insert(Party { account: other, wei: [0; 2], transfers: [0; 2] }),
            usize::from(sent),
        );
        party.wei[way] = party.wei[way].saturating_add(ledger.columns().wei[row as usize]);
        party.transfers[way] += 1;
    }
    let mut parties: Vec<Party> = parties.into_values().collect();
    parties.sort_unstable_by_key(|party| party.account);
    parties
}

impl Evidence {
    pub fn largest_first(&self) -> Vec<&Transaction> {
        let mut transactions: Vec<&Transaction> = self.transactions.iter().collect();
        transactions.sort_by_key(|transaction| Reverse(transaction.wei));
        transactions
    }

    /// Adds the largest of these rows.
    pub(super) fn cite(&mut self, ledger: &Ledger, rows: impl IntoIterator<Item = Row>) {
        let columns = ledger.columns();
        let mut rows: Vec<usize> = rows.into_iter().map(|row| row as usize).collect();
        rows.sort_unstable_by_key(|&row| {
            (
                Reverse(columns.wei[row]),
                columns.time[row],
                columns.from[row],
                columns.to[row],
                columns.hash.get(row as Row),
            )
        });
        self.transactions.extend(rows.into_iter().take(MOST_SHOWN).map(|row| Transaction {
            time: columns.time[row],
            from: ledger.address(columns.from[row]),
            to: ledger.address(columns.to[row]),
            wei: columns.wei[row],
            hash: columns.hash.get(row as Row),
            block: columns.block.get(row as Row),
        }));
        self.transactions.sort_unstable();
        self.transactions.dedup_by(|later, earlier| later == earlier && later.hash.is_some());
    }

    /// The account's largest transfers and payees, and the payers that `is_victim` accepts.
    pub(super) fn of(ledger: &Ledger, account: AccountId, is_victim: impl Fn(&Party) -> bool) -> Self {
        let parties = parties(ledger, account);
        let largest = |way: usize, keep: &dyn Fn(&Party) -> bool| {
            let mut kept: Vec<&Party> =
                parties.iter().filter(|party| party.transfers[way] > 0 && keep(party)).collect();
            kept.sort_by_key(|party| Reverse(party.wei[way]));
            let flow = |party: &&Party| Flow {
                address: ledger.address(party.account),
                wei: party.wei[way],
                transfers: party.transfers[way],
            };
            (
                kept.iter().take(MOST_SHOWN).map(flow).collect(),
                kept.len(),
                kept.iter().fold(0, |sum: Wei, party| sum.saturating_add(party.wei[way])),
            )
        };
        let ((victims, victim_count, victim_wei), (cash_outs, ..)) = (largest(0, &is_victim), largest(1, &|_| true));
        let mut evidence = Self { transactions: Vec::new(), victims, victim_count, victim_wei, cash_outs };
        for direction in [false, true] {
            evidence.cite(
                ledger,
                payments(ledger, account).filter(|payment| payment.2 == direction).map(|payment| payment.0),
            );
        }
        evidence
    }
}
