//! Each role behaves as described, judged from the transfers alone.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use gillnet_ledger::{Address, Time, eth};
use gillnet_sim::Role;

use crate::simulate;

const HOUR: Time = 3_600;
const DAY: Time = 24 * HOUR;
const HIGHEST_FEE: f64 = 0.001;

struct Entry {
    other: Address,
    other_role: Role,
    time: Time,
    eth: f64,
}

#[derive(Default)]
struct History {
    ins: Vec<Entry>,
    outs: Vec<Entry>,
}

static HISTORIES: LazyLock<Vec<(Role, History)>> = LazyLock::new(|| {
    let chain = simulate(30_000, 135_000, 1);
    let roles: HashMap<_, _> = chain.roles().collect();
    let mut histories: HashMap<_, History> = HashMap::new();
    for row in chain {
        let (from, to) = (row.from.unwrap(), row.to.unwrap());
        let entry = |other| Entry { other, other_role: roles[&other], time: row.time, eth: eth(row.amount.to()) };
        histories.entry(from).or_default().outs.push(entry(to));
        histories.entry(to).or_default().ins.push(entry(from));
    }
    histories.into_iter().map(|(address, history)| (roles[&address], history)).collect()
});

fn playing(role: Role) -> Vec<&'static History> {
    let found: Vec<_> = HISTORIES.iter().filter(|entry| entry.0 == role).map(|entry| &entry.1).collect();
    assert!(found.len() >= 5, "{role:?}");
    found
}

fn distinct<'a>(entries: impl IntoIterator<Item = &'a Entry>) -> usize {
    entries.into_iter().map(|entry| entry.other).collect::<HashSet<_>>().len()
}

fn median(values: impl Iterator<Item = usize>) -> usize {
    let mut values: Vec<_> = values.collect();
    values.sort_unstable();
    values[values.len() / 2]
}

fn assert_emptied(history: &History, into: &[Role]) {
    let total = |entries: &[Entry]| entries.iter().map(|entry| entry.eth).sum::<f64>();
    let kept = total(&history.ins) - total(&history.outs);
    assert!(kept > 0.0 && kept < HIGHEST_FEE * (history.outs.len() + 1) as f64, "kept {kept}");
    assert!(distinct(&history.outs) <= 1 && history.outs.iter().all(|entry| into.contains(&entry.other_role)));
}

#[test]
fn degrees_are_heavy_tailed_and_most_accounts_are_leaves() {
    let degree = |history: &History| distinct(history.ins.iter().chain(&history.outs));
    assert_eq!(median(HISTORIES.iter().map(|entry| degree(&entry.1))), 1);
    let users = playing(Role::User);
    let usual = median(users.iter().map(|user| degree(user)));
    assert!(users.iter().any(|user| degree(user) > 50 * usual));
    assert!(playing(Role::Exchange).iter().any(|exchange| distinct(&exchange.outs) > 3_000));
    assert!(playing(Role::Merchant).iter().any(|merchant| distinct(&merchant.ins) > 300));
    assert!(playing(Role::Holder).iter().all(|holder| holder.ins.len() == 1 && holder.outs.is_empty()));
}

#[test]
fn users_have_habits_and_sleep() {
    let busy: Vec<_> = playing(Role::User).into_iter().filter(|user| user.outs.len() >= 150).collect();
    assert!(busy.len() >= 10);
    for user in busy {
        assert!(distinct(&user.outs) < user.outs.len() * 2 / 3);
        let in_third_of_day = |shift| user.outs.iter().filter(|out| (out.time + shift * HOUR) % DAY < 8 * HOUR).count();
        assert!((0..24).map(in_third_of_day).min().unwrap() < user.outs.len() / 10);
    }
}

#[test]
fn some_amounts_are_round() {
    let amounts: Vec<_> = playing(Role::User).iter().flat_map(|user| &user.outs).map(|out| out.eth * 1e3).collect();
    let round = amounts.iter().filter(|milli| (*milli - milli.round()).abs() < 1e-7).count();
    assert!((20..60).contains(&(100 * round / amounts.len())));
}

#[test]
fn deposits_are_swept_within_hours() {
    for deposit in playing(Role::Deposit) {
        assert_emptied(deposit, &[Role::Exchange]);
        for receipt in deposit.ins.iter().filter(|receipt| receipt.eth > HIGHEST_FEE) {
            assert!(deposit.outs.iter().any(|sweep| (receipt.time..receipt.time + 6 * HOUR).contains(&sweep.time)));
        }
    }
}

#[test]
fn phishers_are_paid_once_by_each_victim_and_cash_out() {
    let phishers = playing(Role::Phisher);
    assert_eq!(phishers.len(), 300);
    for phisher in &phishers {
        assert!(phisher.ins.len() >= 3 && distinct(&phisher.ins) == phisher.ins.len());
        assert_emptied(phisher, &[Role::Deposit, Role::Collector]);
    }
    assert!((6..15).contains(&median(phishers.iter().map(|phisher| phisher.ins.len()))));
    let days = |phisher: &&History| ((phisher.ins.last().unwrap().time - phisher.ins[0].time) / DAY) as usize;
    assert!((2..10).contains(&median(phishers.iter().map(days))));
    for collector in playing(Role::Collector) {
        assert!(distinct(&collector.ins) >= 2 && collector.ins.iter().all(|entry| entry.other_role == Role::Phisher));
        assert_emptied(collector, &[Role::Deposit]);
    }
}

#[test]
fn crowdsales_withdraw_once_after_a_burst() {
    for sale in playing(Role::Crowdsale) {
        assert!(sale.ins.len() >= 20 && distinct(&sale.ins) == sale.ins.len());
        assert!(sale.ins.last().unwrap().time - sale.ins[0].time <= 30 * DAY);
        assert_eq!(sale.outs.len(), 1);
        assert_emptied(sale, &[Role::Deposit]);
    }
}
