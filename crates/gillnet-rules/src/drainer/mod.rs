//! Drainers: spenders that take approved assets from unrelated owners and give nothing back.
//!
//! A [`Call`] in which nothing is traded has pulls. A pull that an approval explains is a [`Taking`], and takings from
//! enough owners make a case. Only a transaction's signer and the contract that it called are ever charged: anyone can be
//! named in a log, or be sent the loot.

mod call;
mod case;
mod grants;
mod owner;
mod proceeds;
mod taking;
mod telling;

use std::sync::Arc;

use gillnet_ledger::{Address, Ledger, Mark, PERMIT2, Row, Time};
use hashbrown::{HashMap, HashSet};

use crate::transaction::same_transaction;
use crate::{Detector, Finding, Role, Tokens};
use call::Call;
use grants::Grants;
use taking::Taking;

const DAY: Time = 86_400;

/// What has been reported, and is not to be again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Told {
    Charge(Address, Role),
    AccusedContract(Address),
    Loss(usize),
}

#[derive(Default)]
struct News {
    told: HashSet<Told>,
    /// The same in order, each with its trigger.
    journal: Vec<(Row, Told)>,
}

impl News {
    fn has(&self, what: Told) -> bool {
        self.told.contains(&what)
    }

    /// Whether it is new.
    fn tell(&mut self, trigger: Row, what: Told) -> bool {
        self.told.insert(what).then(|| self.journal.push((trigger, what))).is_some()
    }

    fn forget(&mut self, from: usize) {
        while let Some((_, what)) = self.journal.pop_if(|(trigger, _)| *trigger as usize >= from) {
            self.told.remove(&what);
        }
    }
}

pub(crate) struct Drainers {
    tokens: Arc<Tokens>,
    grants: Grants,
    takings: Vec<Taking>,
    /// Positions in `takings`, for each signer and each contract.
    by_party: HashMap<Address, Vec<usize>>,
    news: News,
}

impl Drainers {
    pub(crate) fn new(tokens: Arc<Tokens>) -> Self {
        Self { tokens, grants: Grants::default(), takings: Vec::new(), by_party: HashMap::new(), news: News::default() }
    }

    fn has_taken(&self, party: Address) -> bool {
        self.by_party.contains_key(&party)
    }

    fn read(&mut self, ledger: &Ledger, call: &Call, findings: &mut Vec<Finding>) {
        findings.extend(self.payer_of_drainer(ledger, call));
        for taking in self.takings_in(ledger, call) {
            let parties = taking.parties();
            taking.parties().for_each(|party| self.by_party.entry(party).or_default().push(self.takings.len()));
            self.takings.push(taking);
            for party in parties {
                if let Some(case) = self.case(ledger, party) {
                    self.report(ledger, party, &case, findings);
                }
            }
        }
    }
}

impl Detector for Drainers {
    fn advance(&mut self, ledger: &Ledger, from: Mark) -> Vec<Finding> {
        self.grants.read(ledger, from.approvals);
        let (columns, mut findings) = (ledger.columns(), Vec::new());
        if ledger.approvals().is_empty() && ledger.account(PERMIT2).is_none() {
            return findings;
        }
        let (mut start, end) = (from.rows as Row, ledger.len() as Row);
        while start < end {
            let rows = start..(start + 1..end).find(|&row| !same_transaction(columns, start, row)).unwrap_or(end);
            start = rows.end;
            if let Some(call) = Call::new(ledger, rows) {
                self.read(ledger, &call, &mut findings);
            }
        }
        findings
    }

    fn rewind(&mut self, ledger: &Ledger, to: Mark) {
        self.grants.forget(ledger, to.approvals);
        while let Some(taking) = self.takings.pop_if(|taking| taking.call as usize >= to.rows) {
            for party in taking.parties() {
                if self.by_party.get_mut(&party).is_some_and(|all| all.pop().is_some() && all.is_empty()) {
                    self.by_party.remove(&party);
                }
            }
        }
        self.news.forget(to.rows);
    }

    fn not_run(&self, ledger: &Ledger) -> Vec<&'static str> {
        Vec::from_iter(ledger.approvals().is_empty().then_some("drainers (no approval logs)"))
    }
}
