//! Accounts with too many rows to hold. Their histories pass by in slices, leaving sums and the latest rows.

use std::collections::{BTreeMap, VecDeque};

use gillnet_detect::scan::Reach;
use gillnet_features::Totals;
use gillnet_features::history::{MOST_PAYMENTS, Payment};
use gillnet_io::{Origin, Regrouper};
use gillnet_ledger::{AccountId, Address, Ledger, Nonces, Row, Transfer};
use serde::{Deserialize, Serialize};

use crate::survey::landmarks;

/// More than a model reads, so that it still finds enough where the rules mark some as planted.
const LATEST: usize = 10 * MOST_PAYMENTS;

/// What a verdict needs of a hub's whole history.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct HubFacts {
    pub(crate) address: Address,
    pub(crate) has_service_scale: bool,
    pub(crate) nonces: Nonces,
}

/// A row, and its place among all of the shard's.
type Numbered = (u64, Transfer);

#[derive(Default)]
pub(crate) struct Hub {
    address: Address,
    pub(crate) totals: Totals,
    reach: Reach,
    nonces: Nonces,
    /// The latest rows of any kind, ETH transfers, and payments. Each starts at the start of a second.
    latest: [VecDeque<Numbered>; 3],
}

impl Hub {
    pub(crate) fn facts(&self) -> HubFacts {
        HubFacts { address: self.address, has_service_scale: self.reach.is_service(), nonces: self.nonces }
    }

    /// `rows_before` counts those of earlier slices.
    fn add(&mut self, slice: &Ledger, account: AccountId, rows_before: u64) {
        self.totals.add(slice, account);
        self.reach.add(slice, account);
        let kinds: [&dyn Fn(Row) -> bool; 3] =
            [&|_| true, &|row| slice.is_eth_transfer(row), &|row| Payment::in_row(slice, account, row).count() > 0];
        for (latest, is_of_kind) in self.latest.iter_mut().zip(kinds) {
            let rows: Vec<Row> = slice.history(account).iter().copied().filter(|&row| is_of_kind(row)).collect();
            let rows = &rows[surplus(&rows, |&row| slice.columns().time[row as usize])..];
            latest.extend(rows.iter().map(|&row| (rows_before + u64::from(row), slice.transfer(row))));
            let surplus = surplus(latest.make_contiguous(), |(_, transfer)| transfer.time);
            latest.drain(..surplus);
        }
    }
}

/// How many of the oldest rows can go, in whole seconds.
fn surplus<T>(rows: &[T], time: impl Fn(&T) -> u32) -> usize {
    rows.len().checked_sub(LATEST).map_or(0, |first| rows.partition_point(|row| time(row) < time(&rows[first])))
}

/// Takes a shard's rows in time order, and keeps all but those that only its hubs need.
pub(crate) struct Thinner<F> {
    hubs: Vec<Hub>,
    /// Whether an account is the shard's own, and no hub.
    is_ordinary: F,
    slice_rows: usize,
    slice: Regrouper,
    /// The time of the slice's last row, and how many it has.
    end: (u32, usize),
    rows_before: u64,
    kept: Regrouper,
    /// The numbers of the rows kept that a hub may also keep, ascending.
    kept_of_hubs: Vec<u64>,
}

impl<F: Fn(Address) -> bool> Thinner<F> {
    pub(crate) fn new(hubs: &[Address], is_ordinary: F, slice_rows: usize) -> Self {
        Self {
            hubs: hubs.iter().map(|&address| Hub { address, ..Hub::default() }).collect(),
            is_ordinary,
            slice_rows,
            slice: Regrouper::default(),
            end: (0, 0),
            rows_before: 0,
            kept: Regrouper::default(),
            kept_of_hubs: Vec::new(),
        }
    }

    pub(crate) fn push(&mut self, transfer: &Transfer) {
        // The copies of a transfer share a second, and must meet.
        if self.end.1 >= self.slice_rows && transfer.time > self.end.0 {
            self.end_slice();
        }
        self.slice.push(Origin::default(), transfer);
        self.end = (transfer.time, self.end.1 + 1);
    }

    fn end_slice(&mut self) {
        let slice = std::mem::take(&mut self.slice).finish(Vec::new());
        let (nonces, mut is_hub) = (Nonces::of(slice.columns(), slice.addresses().len()), vec![false; slice.len()]);
        for hub in &mut self.hubs {
            let Some(account) = slice.account(hub.address) else { continue };
            hub.add(&slice, account, self.rows_before);
            hub.nonces = hub.nonces.and(nonces[account.index()]);
            slice.history(account).iter().for_each(|&row| is_hub[row as usize] = true);
        }
        let (columns, landmarks) = (slice.columns(), landmarks(&slice));
        let is_ordinary = |end: AccountId| slice.addresses().get(end.index()).is_some_and(|&it| (self.is_ordinary)(it));
        for (row, of_hub) in (0..).zip(is_hub) {
            let ends = [columns.from[row as usize], columns.to[row as usize]];
            if !of_hub || ends.into_iter().any(is_ordinary) || landmarks.contains(&row) {
                self.kept.push(Origin::default(), &slice.transfer(row));
                self.kept_of_hubs.extend(of_hub.then_some(self.rows_before + u64::from(row)));
            }
        }
        (self.rows_before, self.end.1) = (self.rows_before + slice.len() as u64, 0);
    }

    pub(crate) fn finish(mut self) -> (Regrouper, Vec<Hub>) {
        self.end_slice();
        let latest = self.hubs.iter_mut().flat_map(|hub| std::mem::take(&mut hub.latest)).flatten();
        let missing: BTreeMap<u64, Transfer> =
            latest.filter(|(number, _)| self.kept_of_hubs.binary_search(number).is_err()).collect();
        missing.values().for_each(|transfer| self.kept.push(Origin::default(), transfer));
        (self.kept, self.hubs)
    }
}
