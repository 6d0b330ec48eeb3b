//! Lookalikes and forged logs.

use gillnet_ledger::Address;
use gillnet_sim::Part::{CounterfeitToken, Innocent, Poisoner, Victim};

use super::{APPROVE, Coin, SAVINGS, Scene, TRANSFER, contract};
use crate::node::ETH;
use crate::stage::{Stage, Word};

pub(crate) const SCENES: &[Scene] = &[
    ("poisoning by dust", dust),
    ("batch poisoning", batch),
    ("counterfeit token", counterfeit),
    ("airdrop", airdrop),
    ("forged drain", forged_drain),
];

/// It shares three leading digits and five trailing ones.
fn lookalike(stage: &mut Stage, real: Address) -> Address {
    let (real, other) = (format!("{real:x}"), format!("{:x}", stage.extra()));
    stage.enter([&real[..3], &other[3..35], &real[35..]].concat().parse().unwrap(), Poisoner)
}

fn words(addresses: &[Address]) -> impl Iterator<Item = &dyn Word> {
    addresses.iter().map(|address| address as &dyn Word)
}

fn dust(stage: &mut Stage, _: Coin) {
    let ([victim], [landlord, tester]) = (stage.actors(Victim), stage.actors(Innocent));
    let fake = lookalike(stage, landlord);
    stage.pay(victim, landlord, 2 * ETH);
    [fake, tester].iter().for_each(|&payer| stage.pay(payer, victim, ETH / 1_000_000));
    stage.pay(victim, fake, 2 * ETH);
}

fn batch(stage: &mut Stage, coin: Coin) {
    let (targets, [poisoner]) = (coin.holders::<6>(stage, Innocent), stage.actors(Poisoner));
    let fakes = targets.map(|target| {
        let [payee] = stage.actors(Innocent);
        stage.call(target, coin.0, TRANSFER, &[&payee, &(SAVINGS / 2)]);
        lookalike(stage, payee)
    });
    let arguments = [&[coin.0][..], &targets, &fakes].concat();
    let contract = stage.deploy(poisoner, "Attacks.Poisoner", &[]);
    stage.call(poisoner, contract, "poison(address,address[6],address[6])", &Vec::from_iter(words(&arguments)));
}

fn counterfeit(stage: &mut Stage, coin: Coin) {
    let ([target], [payee], forger) = (coin.holders(stage, Innocent), stage.actors(Innocent), stage.extra());
    // The last letter is Cyrillic.
    let (copy, fake) = (stage.deploy_token(forger, "Attacks.Forgery", "USD\u{422}"), lookalike(stage, payee));
    stage.enter(copy, CounterfeitToken);
    stage.call(target, coin.0, TRANSFER, &[&payee, &SAVINGS]);
    stage.call(forger, copy, "forgeTransfer(address,address,uint256)", &[&target, &fake, &SAVINGS]);
}

/// Of an honest token that shares a well-known symbol.
fn airdrop(stage: &mut Stage, _: Coin) {
    let coin = Coin::new(stage, "UNI");
    let ([team], winners) = (coin.holders(stage, Innocent), stage.actors::<6>(Innocent));
    let distributor = contract(stage, team, "Services.Distributor", Innocent);
    stage.call(team, coin.0, APPROVE, &[&distributor, &SAVINGS]);
    let arguments: Vec<&dyn Word> =
        [&coin.0 as &dyn Word].into_iter().chain(words(&winners)).chain([&1_000_000u128 as &dyn Word]).collect();
    stage.call(team, distributor, "airdrop(address,address[6],uint256)", &arguments);
}

fn forged_drain(stage: &mut Stage, coin: Coin) {
    let (forger, [framed]) = (stage.extra(), stage.actors(Innocent));
    let token = stage.deploy_token(forger, "Attacks.Forgery", "GIFT");
    for owner in coin.holders::<4>(stage, Innocent) {
        stage.call(owner, coin.0, TRANSFER, &[&coin.1, &SAVINGS]);
        stage.call(forger, token, "forgeDrain(address,address,uint256)", &[&owner, &framed, &SAVINGS]);
    }
}
