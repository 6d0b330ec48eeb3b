//! Every account of which something can be said, kept in order as blocks and decisions come.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use gillnet_detect::scan::{Basis, Brief, Category, Decision, Risk};
use gillnet_ledger::{AccountId, Address};
use hashbrown::{HashMap, HashSet};

use super::Desk;
use super::view::gravest;

/// A block asks anew whether an account is a victim only if its history is shorter than this.
const LONG_HISTORY: usize = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Standing {
    pub(super) brief: Brief,
    pub(super) victim: bool,
}

/// Risk, then evidence before the model, then score.
type Place = (Reverse<Risk>, Option<Basis>, Reverse<Option<u32>>, Address);

impl Standing {
    fn new(mut brief: Brief, victim: bool) -> Option<Self> {
        brief.category = brief.category.or(victim.then_some(Category::Victim));
        (brief.risk != Risk::Unknown || brief.category.is_some()).then_some(Self { brief, victim })
    }

    fn place(&self, address: Address) -> Place {
        (Reverse(self.brief.risk), self.brief.basis, Reverse(self.brief.score.map(f32::to_bits)), address)
    }

    pub(super) fn decision(&self) -> Option<Decision> {
        let decision = if self.brief.risk == Risk::Low { Decision::Dismissed } else { Decision::Confirmed };
        (self.brief.basis == Some(Basis::Analyst)).then_some(decision)
    }
}

#[derive(Default)]
pub(super) struct Ranking {
    order: BTreeMap<Place, Standing>,
    standings: HashMap<Address, Standing>,
}

impl Ranking {
    /// Gravest first.
    pub(super) fn iter(&self) -> impl Iterator<Item = (Address, &Standing)> {
        self.order.iter().map(|(place, standing)| (place.3, standing))
    }

    /// Gives the standing that the account had.
    fn set(&mut self, address: Address, standing: Option<Standing>) -> Option<Standing> {
        let before = match standing {
            Some(standing) => self.standings.insert(address, standing),
            None => self.standings.remove(&address),
        };
        if before != standing {
            before.and_then(|before| self.order.remove(&before.place(address)));
            self.order.extend(standing.map(|standing| (standing.place(address), standing)));
        }
        before
    }
}

/// Each of these takes a judge's lock for one account at a time, so that a block or a decision can get in between.
impl Desk {
    fn served_brief(&self, address: Address) -> Brief {
        self.with_alerts(address, gravest(self.served().map(|judge| judge.read().unwrap().brief(address))))
    }

    pub(super) fn rank_all(&self) {
        let mut ranking = self.ranking.write().unwrap();
        let (mut addresses, mut victims) = (Vec::from_iter(self.options.known.iter().copied()), HashSet::new());
        for judge in self.served() {
            let judge = judge.read().unwrap();
            addresses.extend(judge.ledger().addresses().iter().copied().chain(judge.rules().subjects()));
            addresses.extend(judge.decisions().map(|decided| decided.0));
            victims.extend(judge.victim_addresses());
        }
        let standing =
            |address| Some((address, Standing::new(self.served_brief(address), victims.contains(&address))?));
        ranking.standings = addresses.into_iter().filter_map(standing).collect();
        ranking.order = ranking.standings.iter().map(|(&address, each)| (each.place(address), *each)).collect();
    }

    /// Also the payers of those that rose to `high` or fell from it, which are or were their victims.
    pub(super) fn rank_again(&self, addresses: &[Address]) {
        let (mut ranking, mut payers) = (self.ranking.write().unwrap(), HashSet::new());
        let charge = |standing: Option<Standing>| {
            standing.filter(|standing| standing.brief.risk == Risk::High).map(|standing| standing.brief.basis)
        };
        for &address in addresses {
            let standing = self.standing(address, &ranking);
            if charge(ranking.set(address, standing)) != charge(standing) {
                self.add_payers(address, &mut payers);
            }
        }
        for payer in payers {
            let standing = self.standing(payer, &ranking);
            ranking.set(payer, standing);
        }
    }

    fn standing(&self, address: Address, ranking: &Ranking) -> Option<Standing> {
        let victim = self.served().any(|judge| {
            let judge = judge.read().unwrap();
            let ledger = judge.ledger();
            if ledger.is_growing() && ledger.account(address).is_some_and(|id| ledger.history(id).len() >= LONG_HISTORY)
            {
                return ranking.standings.get(&address).is_some_and(|standing| standing.victim);
            }
            judge.lost_money(address)
        });
        Standing::new(self.served_brief(address), victim)
    }

    fn add_payers(&self, address: Address, payers: &mut HashSet<Address>) {
        for judge in self.served() {
            let judge = judge.read().unwrap();
            let ledger = judge.ledger();
            let rows = ledger.account(address).map_or(&[][..], |account| ledger.history(account));
            let senders = rows.iter().map(|&row| ledger.columns().from[row as usize]);
            payers.extend(senders.filter(|&sender| sender != AccountId::NOBODY).map(|sender| ledger.address(sender)));
        }
    }
}
