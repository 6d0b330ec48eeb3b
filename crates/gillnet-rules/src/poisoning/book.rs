//! One account's counterparties, indexed by their looks. It reads that account's own rows and no others.

use gillnet_ledger::{AccountId, Address, Ledger, Row};
use hashbrown::HashMap;

use super::contact::Contact;
use super::resemblance::keys;

#[derive(Clone, Copy, Debug)]
pub(super) struct Party {
    /// How it entered the history.
    pub(super) arrival: (Row, Contact),
    /// Its firmest contact.
    pub(super) best: (Row, Contact),
    /// The account has paid it again, as it would hardly do after a mistake.
    pub(super) is_regular: bool,
    /// Set for a lookalike, whose later contacts earn it nothing.
    pub(super) case: Option<Case>,
}

/// Why a party is a lookalike.
#[derive(Clone, Copy, Debug)]
pub(super) struct Case {
    pub(super) imitated: Address,
    pub(super) dealing: (Row, Contact),
    pub(super) bait: Row,
}

/// How sure it is that the account knows a party, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trust {
    Firm,
    Slight,
    /// It came as bait, and was paid once at most. It may be a lookalike that worked, whose model the input lacks.
    Lured,
}

impl Party {
    pub(super) fn trust(&self) -> Option<Trust> {
        match self.best.1 {
            best if best.is_bait() || self.case.is_some() => None,
            Contact::Received => Some(Trust::Firm),
            _ if self.arrival.1.is_bait() && !self.is_regular => Some(Trust::Lured),
            Contact::Paid => Some(Trust::Firm),
            _ => Some(Trust::Slight),
        }
    }
}

/// What a chance match could have come from.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Crowd {
    pub(super) trusted: u32,
    /// The parties that arrived cheaply, and those among them that did by a forged transfer.
    pub(super) strangers: u32,
    pub(super) forged: u32,
}

#[derive(Debug, Default)]
pub(super) struct Book {
    /// How much of the account's history it has read.
    pub(super) read: usize,
    pub(super) parties: HashMap<AccountId, Party>,
    pub(super) crowd: Crowd,
    /// The first row in which the account signed a transfer of each unlisted token.
    pub(super) own_tokens: HashMap<Address, Row>,
    /// The first party of each trust with each key, so that no flood of addresses makes a search longer.
    by_looks: HashMap<u32, AccountId>,
    /// What each change replaced.
    journal: Vec<(Row, AccountId, Option<Party>, Crowd)>,
}

fn slots(address: Address, trust: Trust) -> impl Iterator<Item = u32> {
    keys(address).into_iter().map(move |key| key | (trust as u32) << 30)
}

impl Book {
    /// The trusted parties that share a key with the address. One may come more than once.
    pub(super) fn alike(&self, address: Address) -> impl Iterator<Item = (AccountId, &Party)> {
        let slots = [Trust::Firm, Trust::Slight, Trust::Lured].into_iter().flat_map(move |trust| slots(address, trust));
        slots.filter_map(|slot| self.by_looks.get(&slot)).map(|account| (*account, &self.parties[account]))
    }

    pub(super) fn enter(&mut self, ledger: &Ledger, row: Row, account: AccountId, party: Party) {
        let before = self.parties.insert(account, party);
        self.journal.push((row, account, before, self.crowd));
        if before.is_none() {
            self.crowd.strangers += u32::from(party.arrival.1.is_cheap());
            self.crowd.forged += u32::from(party.arrival.1 == Contact::Forged);
        }
        let trusted = before.and_then(|before| before.trust());
        if let Some(trust) = party.trust().filter(|&trust| Some(trust) != trusted) {
            self.crowd.trusted += u32::from(trusted.is_none());
            for slot in slots(ledger.address(account), trust) {
                self.by_looks.entry(slot).or_insert(account);
            }
        }
    }

    /// Forgets the rows from `end` on.
    pub(super) fn rewind(&mut self, ledger: &Ledger, history: &[Row], end: Row) {
        while let Some((_, account, before, crowd)) = self.journal.pop_if(|change| change.0 >= end) {
            let undone = match before {
                Some(before) => self.parties.insert(account, before),
                None => self.parties.remove(&account),
            };
            let gained = undone
                .and_then(|party| party.trust())
                .filter(|&trust| Some(trust) != before.and_then(|party| party.trust()));
            for slot in gained.into_iter().flat_map(|trust| slots(ledger.address(account), trust)) {
                if self.by_looks.get(&slot) == Some(&account) {
                    self.by_looks.remove(&slot);
                }
            }
            self.crowd = crowd;
        }
        self.read = self.read.min(history.partition_point(|&row| row < end));
        for contract in history[self.read..].iter().filter_map(|&row| ledger.columns().token.get(row)?.0.contract) {
            if self.own_tokens.get(&contract).is_some_and(|&row| row >= end) {
                self.own_tokens.remove(&contract);
            }
        }
    }
}
