//! The part of an account's history that the `history` features may read, in one canonical order.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use gillnet_ledger::{AccountId, Kind, Ledger, Row, Time, Wei};
use hashbrown::HashMap;

/// Amounts are counted in hundred-millionths of an ETH: every export is at least that exact.
const UNITS_PER_ETH: f64 = 1e8;
const WEI_PER_UNIT: Wei = 10_000_000_000;
/// 0.00001 ETH. Anything smaller is dust that a stranger can send for nothing.
const SMALLEST_AMOUNT: u64 = 1_000;
/// The least wei that rounds to 0.00001 ETH.
pub const SMALLEST_WEI: Wei = SMALLEST_AMOUNT as Wei * WEI_PER_UNIT - WEI_PER_UNIT / 2;
/// Only the latest payments are read, so that any account costs the same and one page from an explorer is enough.
pub const MOST_PAYMENTS: usize = 1_000;
/// Fewer transfers than this earn no score.
pub const FEWEST_TRANSFERS: usize = 3;

/// One side of a transfer. Its field order is the canonical order: within a second, receipts come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Payment {
    pub time: Time,
    pub sent: bool,
    /// In hundred-millionths of an ETH.
    pub amount: u64,
    /// The other end. Within a [`History`], parties are numbered from 0 in order of appearance.
    pub party: u32,
    /// Where the transfer is in its ledger, for evidence. No feature reads it.
    pub row: Row,
}

impl Payment {
    pub fn eth(&self) -> f64 {
        self.amount as f64 / UNITS_PER_ETH
    }

    /// The payments of `account` in one row: two for a transfer to itself, none for a row that is not read.
    #[inline]
    pub fn in_row(ledger: &Ledger, account: AccountId, row: Row) -> impl Iterator<Item = Self> + use<> {
        let (columns, at) = (ledger.columns(), row as usize);
        let rounded = columns.wei[at].saturating_add(WEI_PER_UNIT / 2);
        // Most amounts fit 64 bits, where dividing is many times faster. The cap keeps a history's sum from overflowing.
        let amount = u64::try_from(rounded)
            .map_or_else(|_| (rounded / WEI_PER_UNIT).min(1 << 53) as u64, |wei| wei / WEI_PER_UNIT as u64);
        let read = columns.kind[at] == Kind::Transaction
            && ledger.is_eth_transfer(row)
            && amount >= SMALLEST_AMOUNT
            && !ledger.is_planted(row);
        let (from, to, time) = (columns.from[at], columns.to[at], columns.time[at]);
        let side = |own: AccountId, other: AccountId, sent| {
            (read && own == account).then_some(Self { time, sent, amount, party: other.0, row })
        };
        side(to, from, false).into_iter().chain(side(from, to, true))
    }
}

/// An account's latest successful top-level ETH transfers. Nothing in it depends on row order or addresses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct History {
    payments: Vec<Payment>,
    parties: usize,
}

impl History {
    pub fn of(ledger: &Ledger, account: AccountId) -> Self {
        Self::new(latest(ledger, account))
    }

    /// Takes payments in any order, with any numbering of their parties.
    pub fn new(mut payments: Vec<Payment>) -> Self {
        payments.retain(|payment| payment.amount >= SMALLEST_AMOUNT);
        payments.sort_unstable();
        if let Some(excess) = payments.len().checked_sub(MOST_PAYMENTS) {
            let oldest = payments[excess].time;
            payments.drain(..payments.partition_point(|payment| payment.time < oldest));
        }
        break_ties(&mut payments);
        payments.drain(..payments.len().saturating_sub(MOST_PAYMENTS));
        let mut numbers = HashMap::with_capacity(payments.len());
        for payment in &mut payments {
            let next = numbers.len() as u32;
            payment.party = *numbers.entry(payment.party).or_insert(next);
        }
        Self { payments, parties: numbers.len() }
    }

    pub fn payments(&self) -> &[Payment] {
        &self.payments
    }

    pub fn parties(&self) -> usize {
        self.parties
    }

    /// Whether there are [`FEWEST_TRANSFERS`], counting a transfer to oneself once.
    pub fn earns_a_score(&self) -> bool {
        self.payments.len() >= 2 * FEWEST_TRANSFERS || self.transfers() >= FEWEST_TRANSFERS
    }

    pub fn transfers(&self) -> usize {
        let mut rows: Vec<Row> = self.payments.iter().map(|payment| payment.row).collect();
        rows.sort_unstable();
        rows.dedup();
        rows.len()
    }
}

/// At least the last [`MOST_PAYMENTS`], in whole seconds, oldest first.
pub(super) fn latest(ledger: &Ledger, account: AccountId) -> Vec<Payment> {
    let rows = ledger.history(account);
    warm(ledger, rows);
    let mut latest: Vec<Payment> = Vec::with_capacity(rows.len().min(MOST_PAYMENTS));
    for payment in rows.iter().rev().flat_map(|&row| Payment::in_row(ledger, account, row)) {
        if latest.len() >= MOST_PAYMENTS && payment.time < latest[latest.len() - 1].time {
            break;
        }
        latest.push(payment);
    }
    latest.reverse();
    latest
}

/// Loads an account's latest rows into the cache all at once. Code that branches on each row waits for each in turn.
#[inline]
pub fn warm(ledger: &Ledger, rows: &[Row]) {
    let columns = ledger.columns();
    let touch = |&row: &Row| {
        let at = row as usize;
        let flags = columns.kind[at] as u32 ^ u32::from(columns.failed[at]);
        columns.wei[at] as u32 ^ columns.from[at].0 ^ columns.to[at].0 ^ columns.time[at] ^ flags
    };
    std::hint::black_box(rows.iter().rev().take(MOST_PAYMENTS).map(touch).fold(0, |all, one| all ^ one));
}

/// Orders payments that differ only in their party by what else each party did. Parties that did all the same
/// things can be swapped without changing any feature, so the order left between them does not matter.
fn break_ties(payments: &mut [Payment]) {
    let visible = |payment: &Payment| (payment.time, payment.sent, payment.amount);
    if !payments.windows(2).any(|pair| visible(&pair[0]) == visible(&pair[1]) && pair[0].party != pair[1].party) {
        return;
    }
    let mut conduct: HashMap<u32, u64> = HashMap::new();
    let (start, hasher) = (payments[0].time, FixedState::default());
    for payment in payments.iter() {
        let sum = conduct.entry(payment.party).or_default();
        *sum = sum.wrapping_add(hasher.hash_one((payment.time - start, payment.sent, payment.amount)));
    }
    for tied in payments.chunk_by_mut(|a, b| visible(a) == visible(b)) {
        tied.sort_by_key(|payment| conduct[&payment.party]);
    }
}
