//! The ordinary users together: who joins, who acts next, and whom they pay.

use foldhash::HashSet;

use super::exchange::{Exchanges, withdraw};
use super::user::User;
use crate::accounts::{Id, Payment, Role};
use crate::calendar::DAY;
use crate::pool::Pool;
use crate::world::World;

/// Most accounts of a crawled transaction graph are leaves.
const HOLDER_SHARE: f64 = 0.65;
/// One user in this many is a merchant.
const USERS_PER_MERCHANT: usize = 100;
/// Draws made in search of a user who fits.
const TRIES: usize = 24;

#[derive(Clone)]
pub(crate) struct Users {
    all: Vec<User>,
    exchanges: Exchanges,
    /// Places in `all`, weighted by how often the user acts.
    by_activity: Pool,
    /// Places in `all`, unweighted.
    present: Pool,
    /// Accounts, weighted by custom.
    merchants: Pool,
    /// Who has paid which phisher or crowdsale.
    attracted: HashSet<(Id, Id)>,
}

impl Users {
    pub(crate) fn new(exchanges: Exchanges) -> Self {
        let (by_activity, present, merchants) = Default::default();
        Self { all: Vec::new(), exchanges, by_activity, present, merchants, attracted: HashSet::default() }
    }

    /// Makes one transfer. Newcomers are paced so that the accounts run out with the transfers.
    pub(crate) fn act(&mut self, world: &mut World) -> Payment {
        let spare = world.accounts.spare();
        let founders = (world.population / 2).clamp(1, 16);
        if spare > 0 && self.all.len() < founders {
            self.join(world)
        } else if world.dice.within(0..world.free_transfers()) >= spare {
            self.go_about(world)
        } else if world.dice.chance(HOLDER_SHARE) {
            self.pay_new_holder(world)
        } else {
            self.join(world)
        }
    }

    /// Has someone who has not paid `payee` before do so, if there is such a user with funds.
    pub(crate) fn attract(&mut self, world: &mut World, payee: Id, typical_eth: f64) -> Option<Payment> {
        for _ in 0..TRIES {
            let user = &self.all[self.present.draw(&mut world.dice, world.now)? as usize];
            if user.is_awake(world.now) && user.has_funds(world) && self.attracted.insert((user.account, payee)) {
                let amount = world.dice.amount(typical_eth, 1.3);
                let amount = world.dice.maybe_round(amount, 0.7);
                return world.pay(user.account, payee, amount);
            }
        }
        None
    }

    fn join(&mut self, world: &mut World) -> Payment {
        let place = self.all.len();
        let is_merchant = place % USERS_PER_MERCHANT == 1;
        let account = world.accounts.open(if is_merchant { Role::Merchant } else { Role::User });
        let dice = &mut world.dice;
        let leaves = world.now + dice.duration(if is_merchant { 500 * DAY } else { 120 * DAY }, 1.2, 2_000 * DAY);
        let mut activity = dice.pareto(1.1, (world.population / 50).clamp(1, 20_000));
        if is_merchant {
            let custom = dice.pareto(1.0, 2_000);
            self.merchants.add(account, custom, leaves);
            activity += custom;
        }
        self.by_activity.add(place as u32, activity, leaves);
        self.present.add(place as u32, 1, leaves);
        self.all.push(User::new(account, self.exchanges.choose(dice), dice));
        self.all[place].top_up(world)
    }

    fn pay_new_holder(&mut self, world: &mut World) -> Payment {
        let holder = world.accounts.open(Role::Holder);
        let gift = world.dice.chance(0.6).then(|| self.choose_active(world));
        gift.and_then(|giver| self.all[giver].pay(world, holder)).unwrap_or_else(|| {
            let (exchange, amount) = (self.exchanges.choose(&mut world.dice), world.dice.amount(0.3, 1.8));
            withdraw(world, exchange, holder, amount)
        })
    }

    fn go_about(&mut self, world: &mut World) -> Payment {
        let place = self.choose_active(world);
        self.spend(world, place).unwrap_or_else(|| self.all[place].top_up(world))
    }

    /// `None` if the user would rather top up.
    fn spend(&mut self, world: &mut World, place: usize) -> Option<Payment> {
        let user = &mut self.all[place];
        if !user.has_funds(world) || world.dice.chance(0.08) {
            return None;
        }
        if world.dice.chance(0.25)
            && let Some(sale) = user.sell(world)
        {
            return Some(sale);
        }
        // The lesser of two draws, so that the first regular is the favourite.
        let regulars = user.regulars.len();
        let slot = world.dice.within(0..regulars).min(world.dice.within(0..regulars));
        let payee = match user.regulars[slot] {
            Some(regular) if world.dice.chance(0.85) => regular,
            _ => self.choose_payee(world).filter(|&payee| payee != self.all[place].account)?,
        };
        self.all[place].regulars[slot] = Some(payee);
        self.all[place].pay(world, payee)
    }

    fn choose_payee(&mut self, world: &mut World) -> Option<Id> {
        if world.dice.chance(0.35) {
            self.merchants.draw(&mut world.dice, world.now)
        } else {
            self.present.draw(&mut world.dice, world.now).map(|place| self.all[place as usize].account)
        }
    }

    /// The place of the next user to act, who is seldom one asleep.
    fn choose_active(&mut self, world: &mut World) -> usize {
        loop {
            let place = self.by_activity.draw(&mut world.dice, world.now).expect("a founder joins first") as usize;
            if self.all[place].is_awake(world.now) || world.dice.chance(0.05) {
                return place;
            }
        }
    }
}
