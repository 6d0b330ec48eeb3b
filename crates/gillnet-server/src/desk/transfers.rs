//! An account's transfers from every source, newest first, each once.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use gillnet_ledger::{Address, Ledger, Row, Time, Transfer};
use hashbrown::HashMap;

use super::View;
use crate::limits;
use crate::problem::Problem;

/// Rows copied under one hold of a judge's lock.
const STEP: usize = 4_096;

/// A place in a history that newer blocks do not move: a second, and how many of its transfers have been given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cursor {
    time: Time,
    given: u32,
}

impl fmt::Display for Cursor {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}-{}", self.time, self.given)
    }
}

impl FromStr for Cursor {
    type Err = Problem;

    fn from_str(text: &str) -> Result<Self, Problem> {
        let parts = text.split_once('-').and_then(|(time, given)| time.parse().ok().zip(given.parse().ok()));
        let cursor = parts.map(|(time, given)| Self { time, given });
        cursor.ok_or_else(|| Problem::malformed("cursor must be the `next` of an earlier page"))
    }
}

pub(crate) struct Entry {
    pub(crate) transfer: Transfer,
    /// A rule found that an attacker planted it: a forged log, or a poisoner's dust.
    pub(crate) planted: bool,
}

pub(crate) struct TransferPage {
    pub(crate) transfers: Vec<Entry>,
    pub(crate) next: Option<Cursor>,
}

/// At least `count` of the transfers up to `until`, newest first, and never part of a second.
fn latest(ledger: &Ledger, address: Address, until: Time, count: usize) -> impl Iterator<Item = Entry> {
    let time = |row: Row| ledger.columns().time[row as usize];
    let rows = ledger.account(address).map_or(&[][..], |account| ledger.history(account));
    let rows = &rows[..rows.partition_point(|&row| time(row) <= until)];
    let since = rows.len().checked_sub(count).map_or(0, |at| time(rows[at]));
    let rows = rows.iter().rev().take_while(move |&&row| time(row) >= since);
    rows.map(|&row| Entry { transfer: ledger.transfer(row), planted: ledger.is_planted(row) })
}

/// Sources differ in what they give of a transfer, such as its hash and the last digits of its amount. So of the
/// transfers of one kind between two accounts in one second, the source that has the most is believed.
fn add_new(entries: &mut Vec<Entry>, more: Vec<Entry>) {
    if entries.is_empty() || more.is_empty() {
        return entries.extend(more);
    }
    let likeness = |Entry { transfer, .. }: &Entry| {
        (transfer.time, transfer.kind, transfer.from, transfer.to, transfer.token.as_ref().map(|token| token.contract))
    };
    let mut held: HashMap<_, Vec<usize>> = HashMap::new();
    entries.iter().enumerate().rev().for_each(|(at, entry)| held.entry(likeness(entry)).or_default().push(at));
    for entry in more {
        match held.get_mut(&likeness(&entry)).and_then(Vec::pop) {
            Some(copy) => entries[copy].planted |= entry.planted,
            None => entries.push(entry),
        }
    }
    entries.sort_by_key(|entry| Reverse(entry.transfer.time));
}

impl View<'_> {
    pub(crate) fn transfers(&self, address: Address, before: Option<Cursor>, limit: usize) -> TransferPage {
        let start = before.unwrap_or(Cursor { time: Time::MAX, given: 0 });
        let (mut entries, wanted) = (Vec::new(), start.given as usize + limit + 1);
        for source in self.sources_of_one_chain(address) {
            let more = latest(source.judge.read().unwrap().ledger(), address, start.time, wanted).collect();
            add_new(&mut entries, more);
        }
        let given = entries.iter().take(start.given as usize).filter(|entry| entry.transfer.time == start.time).count();
        let next = (entries.len() > given + limit).then(|| {
            entries.truncate(given + limit);
            let time = entries[given + limit - 1].transfer.time;
            Cursor { time, given: entries.iter().filter(|entry| entry.transfer.time == time).count() as u32 }
        });
        TransferPage { transfers: entries.split_off(given), next }
    }

    /// Visits its latest [`limits::HISTORY_ROWS`] transfers, and says whether those were all.
    pub(super) fn visit_latest(&self, address: Address, mut visit: impl FnMut(Entry)) -> bool {
        let (mut cursor, mut left) = (None, limits::HISTORY_ROWS);
        loop {
            let page = self.transfers(address, cursor, left.min(STEP));
            (cursor, left) = (page.next, left - page.transfers.len());
            page.transfers.into_iter().for_each(&mut visit);
            if cursor.is_none() || left == 0 {
                return cursor.is_none();
            }
        }
    }

    /// Its latest transfers as a ledger of their own.
    pub(crate) fn ledger(&self, address: Address) -> Ledger {
        let mut entries = Vec::new();
        self.visit_latest(address, |entry| entries.push(entry));
        let planted: Vec<bool> = entries.iter().rev().map(|entry| entry.planted).collect();
        let mut ledger: Ledger = entries.into_iter().rev().map(|entry| entry.transfer).collect();
        (0..).zip(planted).filter(|pair| pair.1).for_each(|(row, _)| ledger.set_planted(row, true));
        ledger
    }
}
