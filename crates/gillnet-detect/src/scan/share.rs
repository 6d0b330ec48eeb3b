//! A judge of one share of the accounts, for an input that no one machine holds.
//!
//! Its ledger has every row of its own accounts. What a verdict needs to know of the others comes from their judges.

use gillnet_features::{Monitor, Workspace};
use gillnet_ledger::{AccountId, Address, Ledger};
use gillnet_rules::{Rules, Summary};
use hashbrown::HashSet;
use serde::{Deserialize, Serialize};

use super::dealings::payments;
use super::scale::SERVICE_PARTIES;
use super::standing::{Silence, Standing};
use super::{Judge, Options, Risk, Verdict, listing};
use crate::{Error, Model};

pub struct Share<'a> {
    pub owns: &'a dyn Fn(Address) -> bool,
    /// The accounts whose export the whole input is.
    pub owners: Vec<Address>,
    /// With the findings about its accounts, wherever those were made.
    pub rules: Rules,
    /// Own accounts that have a service's scale in rows that the ledger lacks.
    pub services: Vec<Address>,
    pub others: &'a [(Address, Repute)],
}

/// What its counterparties' verdicts depend on, besides the user's lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Repute {
    ranks_high: bool,
    has_service_scale: bool,
    by_rules: Summary,
}

impl Judge {
    /// The ledger is already cut to the window.
    pub fn of_share(mut ledger: Ledger, model: &Model, mut options: Options, share: Share) -> Result<Self, Error> {
        let Share { owns, mut owners, rules, services, others } = share;
        if let Some(named) = &mut options.accounts {
            owners.retain(|owner| named.contains(owner));
            named.retain(|&address| owns(address));
            ledger.cover_named(named.iter().copied());
        }
        let mut judge = Self::with_rules(ledger, model, &options, owners, rules);
        judge.settle(&Monitor::default(), |_, _| Ok(()))?;
        let foreign = judge.ledger.addresses().iter().filter(|&&address| !owns(address));
        let unknown: Vec<_> = foreign.map(|&address| (address, Repute::default())).collect();
        for &(address, Repute { ranks_high, has_service_scale, by_rules }) in unknown.iter().chain(others) {
            let Some(account) = judge.ledger.account(address) else { continue };
            let standing = &mut judge.standings[account.index()];
            let by_model = if ranks_high { Ok(Risk::High) } else { Err(Silence::Glimpse) };
            *standing = Standing { score: None, by_model, has_service_scale, by_rules, ..*standing };
        }
        for account in services.into_iter().filter_map(|address| judge.ledger.account(address)) {
            judge.standings[account.index()].has_service_scale = true;
        }
        Ok(judge)
    }

    /// `None` if there is nothing to tell.
    pub fn repute(&self, account: AccountId) -> Option<Repute> {
        let Standing { by_model, has_service_scale, by_rules, .. } = *self.standing(account);
        Some(Repute { ranks_high: by_model == Ok(Risk::High), has_service_scale, by_rules })
            .filter(|repute| *repute != Repute::default())
    }

    /// The share's part of what `scan` lists.
    pub fn list_share(&self, owns: impl Fn(Address) -> bool) -> Result<Vec<Verdict>, Error> {
        let (mut subjects, _) = self.choose();
        subjects.retain(|subject| owns(subject.address));
        subjects.sort_unstable_by_key(listing::order);
        self.word(&Workspace::new(&self.ledger, &Monitor::default()), subjects)
    }
}

/// An account's payers and payees over several ledgers, as far as they decide whether it is a service.
#[derive(Debug, Default)]
pub struct Reach([HashSet<Address>; 2]);

impl Reach {
    pub fn add(&mut self, ledger: &Ledger, account: AccountId) {
        for (_, other, sent) in payments(ledger, account) {
            let side = &mut self.0[usize::from(sent)];
            if side.len() < SERVICE_PARTIES {
                side.insert(ledger.address(other));
            }
        }
    }

    pub fn is_service(&self) -> bool {
        self.0.iter().all(|side| side.len() == SERVICE_PARTIES)
    }
}
