//! Who gets an alert.
//!
//! After every block, each account at the alerting risk has an alert that stands. That rests on the store and the judge
//! alone, so a review can be repeated at will, and the alerts do not depend on where a restart fell.

use gillnet_detect::scan::{Judge, Risk};
use gillnet_ledger::Address;

use crate::event::Seen;
use crate::fill::Filler;
use crate::store::{Stamp, Store};
use crate::{Error, Event};

/// The state of things after a block. Its methods run inside one of the store's transactions.
pub(crate) struct Review<'a> {
    pub(crate) store: &'a Store,
    pub(crate) judge: &'a Judge,
    pub(crate) chain: u64,
    /// The first retained block.
    pub(crate) first: u64,
    pub(crate) tip: Stamp,
    pub(crate) alert_on: Risk,
}

impl Review<'_> {
    /// Raises the alerts that are due among these addresses, which ascend.
    pub(crate) fn raise(&self, addresses: &[Address], mut filler: Option<&mut Filler>) -> Result<Vec<Event>, Error> {
        let mut due = Vec::new();
        for &address in addresses {
            let brief = self.judge.brief(address);
            let is_due = brief.risk >= self.alert_on;
            let filler = filler.as_deref_mut().filter(|_| Filler::is_in_doubt(self.judge, brief));
            if (!is_due && filler.is_none()) || !self.judge.has_seen(address) || self.is_alerted(address, brief.risk)? {
                continue;
            }
            let held = filler.map_or(Ok(false), |filler| filler.holds(self, address))?;
            due.extend((is_due && !held).then_some(address));
        }
        if due.is_empty() {
            return Ok(Vec::new());
        }
        let verdicts = self.judge.verdicts(&due)?;
        let seen = |address| if self.judge.is_new(address) { Seen::New } else { Seen::Partial };
        verdicts.iter().map(|verdict| self.store.raise(self.chain, self.tip, verdict, seen(verdict.address))).collect()
    }

    /// Whether this risk would be no news.
    pub(crate) fn is_alerted(&self, address: Address, risk: Risk) -> Result<bool, Error> {
        self.store.is_alerted(address, risk.max(self.alert_on))
    }
}
