//! Which accounts a scan lists.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use gillnet_ledger::{AccountId, Address, Ledger, Wei};
use rayon::prelude::*;

use super::reasons::Subject;
use super::standing::Silence;
use super::{Basis, Judge, MOST_EXPORTS, Risk, Tally};

impl Judge {
    /// Every address at `medium` or `high`, gravest first. It includes listed addresses that have no transfer.
    pub fn flagged(&self) -> Vec<Address> {
        let elsewhere = self.options.known.iter().chain(self.decisions.keys()).copied().chain(self.rules.subjects());
        let present = self.ledger.accounts().filter(|&account| self.standing(account).risk() >= Risk::Medium);
        let mut flagged: Vec<Subject> = present.map(|account| self.subject_at(account)).collect();
        flagged.extend(self.absent(elsewhere).filter(|subject| subject.standing.risk() >= Risk::Medium));
        flagged.par_sort_unstable_by_key(order);
        flagged.iter().map(|subject| subject.address).collect()
    }

    /// Every account that a verdict calls a victim, whatever its own risk.
    pub fn victim_addresses(&self) -> Vec<Address> {
        self.ledger.addresses().iter().zip(self.victims()).filter(|pair| pair.1).map(|pair| *pair.0).collect()
    }

    /// What [`Self::list`] gives without the words: each address, and whether the user asked about it.
    pub fn listed(&self) -> (Vec<(Address, bool)>, Tally) {
        let (mut subjects, tally) = self.choose();
        subjects.par_sort_unstable_by_key(order);
        (subjects.iter().map(|subject| (subject.address, subject.asked)).collect(), tally)
    }

    pub(super) fn subject_at(&self, account: AccountId) -> Subject {
        let (address, standing) = (self.ledger.address(account), *self.standing(account));
        Subject { address, account: Some(account), standing, victim: false, asked: false, paid: None }
    }

    /// Those of the addresses that are no accounts of the ledger, each once.
    fn absent(&self, addresses: impl Iterator<Item = Address>) -> impl Iterator<Item = Subject> {
        let absent: BTreeSet<Address> = addresses.filter(|&address| self.ledger.account(address).is_none()).collect();
        absent.into_iter().map(|address| self.subject(address)).map(|subject| Subject {
            victim: self.is_victim(&subject),
            asked: false,
            ..subject
        })
    }

    /// The accounts to list, in order, and a count of all that were judged.
    pub(super) fn choose(&self) -> (Vec<Subject>, Tally) {
        let (ledger, options, owners) = (&self.ledger, &self.options, &self.owners);
        let asked: BTreeSet<Address> = options.accounts.iter().flatten().chain(owners).copied().collect();
        let exporters =
            owners.iter().filter(|_| owners.len() <= MOST_EXPORTS).filter_map(|&owner| ledger.account(owner));
        let mut payees: BTreeMap<AccountId, Wei> = BTreeMap::new();
        for (payee, wei) in exporters.flat_map(|owner| paid_by(ledger, owner)) {
            *payees.entry(payee).or_default() += wei;
        }
        let present = ledger.accounts().zip(self.victims()).map(|(account, victim)| Subject {
            victim,
            paid: payees.get(&account).copied(),
            ..self.subject_at(account)
        });
        let all = present.chain(self.absent(asked.iter().copied().chain(self.rules.subjects())));
        let all = all.map(|subject| Subject { asked: asked.contains(&subject.address), ..subject });

        let (mut listed, mut tally) = (Vec::new(), Tally::default());
        for subject in all.filter(|subject| subject.asked || options.all || options.accounts.is_none()) {
            let (standing, risk) = (&subject.standing, subject.standing.risk());
            *match risk {
                Risk::High => &mut tally.high,
                Risk::Medium => &mut tally.medium,
                Risk::Low => &mut tally.low,
                Risk::Unknown => &mut tally.unknown,
            } += 1;
            tally.victims += usize::from(subject.victim);
            let unjudged_payee = subject.paid.is_some()
                && risk == Risk::Unknown
                && standing.by_model == Err(Silence::Glimpse)
                && !standing.is_service();
            let matters = risk >= Risk::Medium || subject.victim || standing.known || unjudged_payee;
            if subject.asked || options.all || matters {
                listed.push(subject);
            } else {
                tally.not_listed += 1;
            }
        }
        (listed, tally)
    }
}

/// Those asked about, then from the gravest down, with evidence before the model's ranking.
pub(super) fn order(subject: &Subject) -> impl Ord + use<> {
    let (standing, (risk, basis)) = (&subject.standing, subject.standing.decision());
    (
        !subject.asked,
        Reverse(risk.max(Risk::Unknown)),
        !standing.known && !standing.is_named_phisher(),
        basis != Some(Basis::Rule),
        Reverse(standing.score.map(f32::to_bits)),
        !subject.victim,
        Reverse(subject.paid),
        subject.address,
    )
}

/// The accounts to which this one sent ETH or tokens.
fn paid_by(ledger: &Ledger, owner: AccountId) -> impl Iterator<Item = (AccountId, Wei)> {
    let columns = ledger.columns();
    let paid = move |&&row: &&u32| {
        let moved = !columns.failed[row as usize] && !columns.amount(row).is_zero() && !ledger.is_planted(row);
        columns.from[row as usize] == owner && moved
    };
    let payments =
        ledger.history(owner).iter().filter(paid).map(|&row| (columns.to[row as usize], columns.wei[row as usize]));
    payments.filter(|&(payee, _)| payee != AccountId::NOBODY && !ledger.address(payee).is_zero())
}
