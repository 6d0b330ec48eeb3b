//! Lookalike addresses and counterfeit tokens.

use gillnet_ledger::Address;

use super::Part::{CounterfeitToken, Innocent, Poisoner};
use super::{DOLLAR, ETH, Scene, Scenes, token};
use crate::calendar::{HOUR, MINUTE};

pub(super) const SCENES: &[Scene] = &[
    ("poisoning by dust", dust),
    ("test payment", test_payment),
    ("batch poisoning", batch),
    ("airdrop", airdrop),
    ("counterfeit token", counterfeit),
    ("honest namesake token", namesake),
];

/// A new address that starts and ends with the same four digits as `real`.
fn lookalike(scenes: &mut Scenes, real: Address) -> Address {
    let [mut fake] = scenes.script.accounts();
    fake[..2].copy_from_slice(&real[..2]);
    fake[18..].copy_from_slice(&real[18..]);
    scenes.enter(fake, Poisoner)
}

fn dust(scenes: &mut Scenes) {
    let (victim, [landlord]) = (scenes.earner(), scenes.actors(Innocent));
    let fake = lookalike(scenes, landlord);
    scenes.script.pay(victim, landlord, 2 * ETH).wait(3 * MINUTE).pay(fake, victim, ETH / 1_000_000);
    scenes.script.wait(5 * HOUR).pay(victim, fake, 2 * ETH);
}

fn test_payment(scenes: &mut Scenes) {
    let [(payer, _), (payee, _)] = scenes.people(Innocent);
    scenes.script.pay(payer, payee, ETH / 10_000).wait(3 * MINUTE).pay(payer, payee, 2 * ETH);
}

fn batch(scenes: &mut Scenes) {
    let (usdc, [poisoner]) = (scenes.usdc.clone(), scenes.actors(Poisoner));
    let pairs = scenes.people::<6>(Innocent).map(|(target, savings)| {
        let [payee] = scenes.actors(Innocent);
        scenes.script.transfer(&usdc, target, payee, savings / 2);
        (target, lookalike(scenes, payee))
    });
    let contract = scenes.script.deploy(poisoner);
    scenes.script.call(poisoner, contract);
    for (target, fake) in pairs {
        scenes.script.logs(&usdc, target, fake, 0);
    }
}

fn airdrop(scenes: &mut Scenes) {
    let [team] = scenes.actors(Innocent);
    let [reward, distributor] = [(); 2].map(|()| scenes.contract(team, Innocent));
    let (reward, winners) = (token(reward, "MEADOW", 18), scenes.actors::<8>(Innocent));
    scenes.script.approve(&reward, team, distributor).call(team, distributor);
    for winner in winners {
        scenes.script.logs(&reward, team, winner, 100 * ETH);
    }
}

fn counterfeit(scenes: &mut Scenes) {
    let ([(target, _)], [payee], [forger]) =
        (scenes.people(Innocent), scenes.actors(Innocent), scenes.script.accounts());
    let (contract, fake) = (scenes.contract(forger, CounterfeitToken), lookalike(scenes, payee));
    // The last letter is Cyrillic.
    let copy = token(contract, "USD\u{421}", 6);
    scenes.script.transfer(&scenes.usdc, target, payee, 350 * DOLLAR);
    scenes.script.wait(2 * MINUTE).call(forger, contract).logs(&copy, target, fake, 350 * DOLLAR);
}

fn namesake(scenes: &mut Scenes) {
    let [team, first, second] = scenes.actors(Innocent);
    let coin = token(scenes.contract(team, Innocent), "UNI", 18);
    scenes.script.logs(&coin, Address::ZERO, team, 1_000 * ETH);
    scenes.script.transfer(&coin, team, first, 300 * ETH).transfer(&coin, first, second, 100 * ETH);
}
