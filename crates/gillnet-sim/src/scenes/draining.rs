//! Spenders that move what they were approved for.

use std::sync::Arc;

use gillnet_ledger::{Address, ApprovalKind, Token};

use super::Part::{Drainer, Innocent, Victim};
use super::{DOLLAR, ETH, Scene, Scenes};
use crate::calendar::MINUTE;

pub(super) const SCENES: &[Scene] = &[
    ("approval drainer", approvals),
    ("permit drainer with a split", permits),
    ("swap through a router", swaps),
    ("marketplace sale", sales),
    ("bridge deposit", bridge_deposits),
    ("exchange's token sweep", exchange_sweep),
];

fn approvals(scenes: &mut Scenes) {
    let (usdc, [thief], [stash]) = (scenes.usdc.clone(), scenes.actors(Drainer), scenes.script.accounts());
    for (victim, savings) in scenes.people::<4>(Victim) {
        scenes.script.approve(&usdc, victim, thief).wait(MINUTE);
        scenes.script.call(thief, usdc.contract.unwrap_or_default()).logs(&usdc, victim, stash, savings);
    }
}

fn permits(scenes: &mut Scenes) {
    let (usdc, [caller], [operator]) = (scenes.usdc.clone(), scenes.actors(Drainer), scenes.script.accounts());
    let kit = scenes.contract(caller, Drainer);
    for (victim, savings) in scenes.people::<3>(Victim) {
        let [affiliate] = scenes.script.accounts();
        scenes.script.call(caller, kit).grants(ApprovalKind::Allowance, Some(&usdc), victim, kit);
        scenes.script.logs(&usdc, victim, operator, savings / 5).logs(&usdc, victim, affiliate, savings - savings / 5);
    }
}

/// A solver sends each order in, so that the traders sign only their approvals.
fn swaps(scenes: &mut Scenes) {
    let (usdc, [team, solver]) = (scenes.usdc.clone(), scenes.actors(Innocent));
    let [router, pool] = [(); 2].map(|()| scenes.contract(team, Innocent));
    for (trader, savings) in scenes.people::<4>(Innocent) {
        scenes.script.approve(&usdc, trader, router).call(solver, router).logs(&usdc, trader, pool, savings);
        scenes.script.forwards(pool, trader, savings * (ETH / DOLLAR) / 2_500);
    }
}

fn sales(scenes: &mut Scenes) {
    let [team, artist, collector] = scenes.actors(Innocent);
    let [market, collection] = [team, artist].map(|author| scenes.contract(author, Innocent));
    let art = Arc::new(Token { contract: Some(collection), symbol: "HERON".into(), decimals: None, nft: true });
    for (seller, _) in scenes.people::<3>(Innocent) {
        scenes.script.call(seller, collection).logs(&art, Address::ZERO, seller, 1).approve(&art, seller, market);
        scenes.script.wait(20 * MINUTE).pay(collector, market, ETH).logs(&art, seller, collector, 1);
        scenes.script.forwards(market, artist, ETH / 10).forwards(market, seller, ETH - ETH / 10);
    }
}

fn bridge_deposits(scenes: &mut Scenes) {
    let (usdc, [team]) = (scenes.usdc.clone(), scenes.actors(Innocent));
    let bridge = scenes.contract(team, Innocent);
    for (traveller, savings) in scenes.people::<3>(Innocent) {
        scenes.script.approve(&usdc, traveller, bridge).call(traveller, bridge).logs(&usdc, traveller, bridge, savings);
    }
}

fn exchange_sweep(scenes: &mut Scenes) {
    let (usdc, [hot_wallet, gas_wallet]) = (scenes.usdc.clone(), scenes.actors(Innocent));
    for (customer, savings) in scenes.people::<4>(Innocent) {
        let [deposit] = scenes.actors(Innocent);
        scenes.script.transfer(&usdc, customer, deposit, savings).pay(gas_wallet, deposit, ETH / 200);
        scenes.script.approve(&usdc, deposit, hot_wallet);
        scenes.script.call(hot_wallet, usdc.contract.unwrap_or_default()).logs(&usdc, deposit, hot_wallet, savings);
    }
}
