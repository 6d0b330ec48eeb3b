//! Phishers: victims pay once each, and the takings are swept to a deposit address or to a campaign's collector.

use gillnet_ledger::Time;

use super::burst::{Burst, choose_start};
use super::deposit::Deposit;
use super::exchange::Exchanges;
use crate::accounts::{Id, Role};
use crate::agenda::Errand;
use crate::calendar::{DAY, HOUR};
use crate::world::World;

/// How far apart the phishers of one campaign start.
const STAGGER: Time = 30 * DAY;
const LONGEST_LURE: Time = 56 * DAY;
const LONGEST_WAIT: Time = 21 * DAY;
const LONGEST_CAMPAIGN: Time = STAGGER + LONGEST_LURE + 2 * LONGEST_WAIT;

/// One account in a hundred is a phisher, and at least five in a population of a hundred or more.
pub(crate) fn plan(world: &mut World, exchanges: &Exchanges) {
    let mut left = (world.population / 100).max((world.population / 20).min(5));
    while left > 0 {
        let start = choose_start(world, LONGEST_CAMPAIGN);
        let exchange = exchanges.choose(&mut world.dice);
        let deposit = Deposit::open(world, exchange);
        let members = if world.dice.chance(0.3) { world.dice.within(2..=6).min(left) } else { 1 };
        if members == 1 {
            let (phisher, cash_outs) = lure(world, start);
            cash_outs.into_iter().for_each(|time| deposit.cash_out(world, phisher, time));
        } else {
            campaign(world, members, start, deposit);
        }
        left -= members;
    }
}

fn campaign(world: &mut World, members: usize, start: Time, deposit: Deposit) {
    let collector = world.accounts.open(Role::Collector);
    let mut last = start;
    for _ in 0..members {
        let start = start + world.dice.within(0..STAGGER);
        let (phisher, cash_outs) = lure(world, start);
        for time in cash_outs {
            world.agenda.add(time, Errand::Sweep { from: phisher, to: collector });
            last = last.max(time);
        }
    }
    let wait = world.dice.duration(2 * DAY, 1.0, LONGEST_WAIT);
    deposit.cash_out(world, collector, last + wait);
}

/// Opens a phisher and schedules its victims. Gives the times at which it cashes out.
///
/// The medians follow labelled mainnet phishers: 9 payments of 0.5 ETH over 5 days, moved on within half a day.
fn lure(world: &mut World, start: Time) -> (Id, Vec<Time>) {
    let phisher = world.accounts.open(Role::Phisher);
    let length = world.dice.duration(5 * DAY, 1.6, LONGEST_LURE);
    let payers = 3 + world.dice.log_normal(7.0, 1.5) as usize;
    let typical_eth = world.dice.log_normal(0.7, 1.0);
    let payments = Burst { payee: phisher, start, length, payers, typical_eth }.schedule(world);

    let haste = world.dice.within(0.0..0.4);
    let mut cash_outs = Vec::new();
    for (number, time) in (1..).zip(&payments) {
        if number == payments.len() || world.dice.chance(haste) {
            cash_outs.push(time + world.dice.duration(10 * HOUR, 1.8, LONGEST_WAIT));
        }
    }
    (phisher, cash_outs)
}
