//! The money into an account and out of it, followed hop by hop.

mod payments;

use std::borrow::Cow;

use gillnet_detect::scan::{Brief, Category, Role, Rule, Transaction, Verdict};
use gillnet_ledger::{Address, Ledger, Time};
pub(crate) use payments::{Party, Sum, as_major};
use payments::{by_party, payments};

/// Following an account shows this many more of its payees.
const PAYEES_A_STEP: usize = 3;
/// A later hop reads this many transfers from the money's arrival, so that a hub costs no more than anyone.
pub(crate) const ROWS_A_HOP: usize = 2_000;

/// What is known of the accounts around the one that is shown.
pub trait Source {
    /// A ledger that holds the account's transfers.
    fn ledger(&self, address: Address) -> Cow<'_, Ledger>;
    fn brief(&self, address: Address) -> Option<Brief>;
    /// Where the account's own verdict can be read.
    fn link(&self, address: Address) -> Option<String>;
}

/// An account that the money reached.
#[derive(Debug)]
pub(crate) struct Stop {
    pub(crate) address: Address,
    pub(crate) brief: Option<Brief>,
    arrived: Time,
    /// `None` until it is followed.
    pub(crate) onward: Option<Onward>,
}

#[derive(Debug, Default)]
pub(crate) struct Onward {
    pub(crate) payees: Vec<Party>,
    /// How many of the payees are stops.
    pub(crate) shown: usize,
    /// Whether it made more transfers than were read.
    pub(crate) cut: bool,
}

impl Stop {
    /// Money that reaches a service is pooled, and cannot be followed further.
    pub(crate) fn is_cash_out(&self) -> bool {
        self.brief.is_some_and(|brief| brief.category == Some(Category::Service))
    }
}

#[derive(Debug)]
pub struct Trail {
    pub(crate) payers: Vec<Party>,
    /// The account itself, then the others as they were reached.
    pub(crate) stops: Vec<Stop>,
    /// How many of the payments it made out of others' accounts.
    pub(crate) takings: usize,
    followed: Vec<Address>,
}

impl Trail {
    /// The account's payers and its largest payees.
    pub fn around(source: &dyn Source, verdict: &Verdict) -> Self {
        let (address, ledger, takings) = (verdict.address, source.ledger(verdict.address), takings(source, verdict));
        let own =
            ledger.account(address).into_iter().flat_map(|account| payments(&ledger, account, ledger.history(account)));
        let taken = takings
            .iter()
            .flat_map(|&taking| [(taking.clone(), taking.from, false), (taking.clone(), taking.to, true)]);
        let [payers, payees] = by_party(own.chain(taken));
        let onward = Some(Onward { payees, ..Onward::default() });
        let subject = Stop { address, brief: Some(verdict.brief()), arrived: 0, onward };
        let mut trail = Self { payers, stops: vec![subject], takings: takings.len(), followed: Vec::new() };
        trail.show_more(source, 0);
        trail
    }

    /// The accounts that were followed, in order. Following them again makes the same trail.
    pub fn followed(&self) -> &[Address] {
        &self.followed
    }

    pub fn reaches(&self, address: Address) -> bool {
        self.stop(address).is_some()
    }

    /// Adds whom the account paid once the money had reached it, or more of them. One off the trail is ignored.
    pub fn follow(&mut self, source: &dyn Source, address: Address) {
        let Some(at) = self.stops.iter().position(|stop| stop.address == address) else { return };
        let stop = &mut self.stops[at];
        // A look-up since it was reached may have told more.
        stop.brief = source.brief(address);
        stop.onward.get_or_insert_with(|| onward(&source.ledger(address), address, stop.arrived));
        self.followed.push(address);
        self.show_more(source, at);
    }

    /// The next account to follow along the largest payments from the last one followed, until the money is cashed
    /// out, rests, or comes round again.
    pub fn next_hop(&self) -> Option<Address> {
        let (mut stop, mut passed) = (self.stop(self.latest())?, Vec::new());
        while let Some(onward) = &stop.onward {
            passed.push(stop.address);
            let mut payees = onward.payees[..onward.shown].iter().map(|payee| payee.address);
            stop = self.stop(payees.find(|payee| !passed.contains(payee))?)?;
        }
        (!stop.is_cash_out()).then_some(stop.address)
    }

    pub(crate) fn latest(&self) -> Address {
        self.followed.last().copied().unwrap_or(self.stops[0].address)
    }

    fn stop(&self, address: Address) -> Option<&Stop> {
        self.stops.iter().find(|stop| stop.address == address)
    }

    fn show_more(&mut self, source: &dyn Source, at: usize) {
        let Some(onward) = &mut self.stops[at].onward else { return };
        let more = onward.payees.iter().skip(onward.shown).take(PAYEES_A_STEP);
        let more: Vec<_> = more.map(|payee| (payee.address, payee.first)).collect();
        onward.shown += more.len();
        for (address, arrived) in more {
            if !self.reaches(address) {
                self.stops.push(Stop { address, brief: source.brief(address), arrived, onward: None });
            }
        }
    }
}

/// Whether the rules call the account a victim. Its category does not show that if it is flagged itself.
pub(crate) fn is_victim(source: &dyn Source, verdict: &Verdict, address: Address) -> bool {
    let fooled = verdict.findings.iter().filter_map(|finding| Some(finding.imitation?.victim));
    let drained = verdict.evidence.iter().flat_map(|evidence| &evidence.approvals).map(|approval| approval.owner);
    fooled.chain(drained).any(|victim| victim == address)
        || source.brief(address).is_some_and(|brief| brief.category == Some(Category::Victim))
}

/// A drainer moves assets straight from their owners to others, so they are in its evidence and not in its history.
fn takings<'a>(source: &dyn Source, verdict: &'a Verdict) -> Vec<&'a Transaction> {
    let drains =
        verdict.findings.iter().any(|finding| finding.rule == Rule::Drainer && finding.role >= Role::Suspected);
    let is_taking = |cited: &&Transaction| {
        let is_elsewhere = ![cited.from, cited.to].contains(&verdict.address);
        drains && cited.proof && !cited.planted && is_elsewhere && is_victim(source, verdict, cited.from)
    };
    verdict.evidence.iter().flat_map(|evidence| &evidence.transactions).filter(is_taking).collect()
}

fn onward(ledger: &Ledger, address: Address, arrived: Time) -> Onward {
    let Some(account) = ledger.account(address) else { return Onward::default() };
    let history = ledger.history(account);
    let later = &history[history.partition_point(|&row| ledger.columns().time[row as usize] < arrived)..];
    let [_, payees] = by_party(payments(ledger, account, &later[..later.len().min(ROWS_A_HOP)]));
    Onward { payees, shown: 0, cut: later.len() > ROWS_A_HOP }
}
