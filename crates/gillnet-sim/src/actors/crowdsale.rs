//! Crowdsales: a burst of one-time payers and then a withdrawal, like a phisher but innocent.

use super::burst::{Burst, choose_start};
use super::deposit::Deposit;
use super::exchange::Exchanges;
use crate::accounts::Role;
use crate::calendar::DAY;
use crate::world::World;

const LONGEST_SALE: u32 = 30 * DAY;
const LONGEST_WAIT: u32 = 60 * DAY;

pub(crate) fn plan(world: &mut World, exchanges: &Exchanges) {
    let count = (world.population / 1_000).max((world.population / 100).min(2));
    for _ in 0..count {
        let sale = world.accounts.open(Role::Crowdsale);
        let start = choose_start(world, LONGEST_SALE + LONGEST_WAIT);
        let length = world.dice.duration(5 * DAY, 1.0, LONGEST_SALE);
        let payers = 20 + world.dice.log_normal(60.0, 1.2) as usize;
        let typical_eth = world.dice.log_normal(1.0, 0.7);
        Burst { payee: sale, start, length, payers, typical_eth }.schedule(world);

        let withdrawal = start + length + world.dice.duration(7 * DAY, 1.0, LONGEST_WAIT);
        let exchange = exchanges.choose(&mut world.dice);
        Deposit::open(world, exchange).cash_out(world, sale, withdrawal);
    }
}
