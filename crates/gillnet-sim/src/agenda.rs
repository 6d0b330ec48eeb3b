//! Transfers that are due at a set time.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use gillnet_ledger::Time;

use crate::accounts::Id;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Errand {
    /// Someone who has not paid `payee` before does so.
    Attract { payee: Id, typical_milli_eth: u32 },
    /// `from` sends all that it has.
    Sweep { from: Id, to: Id },
}

#[derive(Clone, Default)]
pub(crate) struct Agenda(BinaryHeap<Reverse<(Time, Errand)>>);

impl Agenda {
    pub(crate) fn add(&mut self, time: Time, errand: Errand) {
        self.0.push(Reverse((time, errand)));
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// Takes the earliest errand, if it is due by `time`.
    pub(crate) fn take_due(&mut self, time: Time) -> Option<(Time, Errand)> {
        self.0.peek().filter(|Reverse((due, _))| *due <= time)?;
        self.0.pop().map(|Reverse(entry)| entry)
    }
}
