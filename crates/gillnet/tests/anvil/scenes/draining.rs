//! Spenders that move what they were approved for.

use gillnet_ledger::{PERMIT2, U256};
use gillnet_sim::Part::{Drainer, Innocent, Victim};

use super::{APPROVE, Coin, SAVINGS, Scene, TRANSFER, contract};
use crate::node::ETH;
use crate::stage::Stage;

const TRANSFER_FROM: &str = "transferFrom(address,address,uint256)";
const DIGEST: &str = "digest(address,address,uint256)";
const APPROVE_ALL: &str = "setApprovalForAll(address,bool)";

pub(crate) const SCENES: &[Scene] = &[
    ("approval drainer", approvals),
    ("drainer kit", kit),
    ("Permit2 drainer", permit2),
    ("collection drainer", collection),
    ("swap through a router", swaps),
    ("marketplace sale", sales),
    ("bridge deposit", bridge),
    ("exchange's token sweep", exchange_sweep),
];

fn approvals(stage: &mut Stage, coin: Coin) {
    let [thief] = stage.actors(Drainer);
    for victim in coin.holders::<3>(stage, Victim) {
        stage.call(victim, coin.0, APPROVE, &[&thief, &SAVINGS]);
        stage.call(thief, coin.0, TRANSFER_FROM, &[&victim, &thief, &SAVINGS]);
    }
}

fn kit(stage: &mut Stage, coin: Coin) {
    let ([caller], operator) = (stage.actors(Drainer), stage.extra());
    let kit = contract(stage, caller, "Attacks.DrainKit", Drainer);
    for victim in coin.holders::<3>(stage, Victim) {
        let (affiliate, [v, r, s]) =
            (stage.extra(), stage.permit(victim, coin.0, DIGEST, &[&victim, &kit, &U256::MAX]));
        let function = "drainByPermit(address,address,address,address,uint8,bytes32,bytes32)";
        stage.call(caller, kit, function, &[&coin.0, &victim, &operator, &affiliate, &v, &r, &s]);
    }
    for victim in coin.holders::<3>(stage, Victim) {
        let affiliate = stage.extra();
        stage.call(victim, coin.0, APPROVE, &[&kit, &U256::MAX]);
        stage.call(caller, kit, "drain(address,address,address,address)", &[&coin.0, &victim, &operator, &affiliate]);
    }
}

fn permit2(stage: &mut Stage, coin: Coin) {
    stage.install(PERMIT2, stage.deploy(coin.1, "Tokens.Permit2", &[]));
    stage.enter(PERMIT2, Innocent);
    for function in ["permit", "permitTransferFrom"] {
        let [thief] = stage.actors(Drainer);
        for victim in coin.holders::<3>(stage, Victim) {
            stage.call(victim, coin.0, APPROVE, &[&PERMIT2, &U256::MAX]);
            let digest = "digest(address,address,address,uint160)";
            let [v, r, s] = stage.permit(victim, PERMIT2, digest, &[&coin.0, &victim, &thief, &SAVINGS]);
            let signature = format!("{function}(address,address,uint160,uint8,bytes32,bytes32)");
            stage.call(thief, PERMIT2, &signature, &[&coin.0, &victim, &SAVINGS, &v, &r, &s]);
            if function == "permit" {
                stage.call(thief, PERMIT2, "transferFrom(address,address,uint160)", &[&coin.0, &victim, &SAVINGS]);
            }
        }
    }
}

fn collection(stage: &mut Stage, coin: Coin) {
    let ([thief], art) = (stage.actors(Drainer), contract(stage, coin.1, "Tokens.Collection", Innocent));
    for (item, victim) in (0u128..).zip(stage.actors::<3>(Victim)) {
        stage.call(victim, art, "mint(uint256)", &[&item]);
        stage.call(victim, art, APPROVE_ALL, &[&thief, &1]);
        stage.call(thief, art, TRANSFER_FROM, &[&victim, &thief, &item]);
    }
}

/// A solver sends in the first orders, before anyone else has called the router.
fn swaps(stage: &mut Stage, coin: Coin) {
    let (other, [solver]) = (Coin::new(stage, "BROOK"), stage.actors(Innocent));
    let [router, pool] = ["Services.Router", "Services.Pool"].map(|name| contract(stage, solver, name, Innocent));
    other.mint(stage, pool, 10 * SAVINGS);
    for (number, trader) in coin.holders::<6>(stage, Innocent).into_iter().enumerate() {
        stage.call(trader, coin.0, APPROVE, &[&router, &U256::MAX]);
        let (sender, swap) =
            (if number < 3 { solver } else { trader }, "swap(address,address,address,address,uint256)");
        stage.call(sender, router, swap, &[&pool, &coin.0, &other.0, &trader, &SAVINGS]);
    }
}

fn sales(stage: &mut Stage, coin: Coin) {
    let [artist, collector] = stage.actors(Innocent);
    let [art, market] = ["Tokens.Collection", "Services.Market"].map(|name| contract(stage, coin.1, name, Innocent));
    for (item, seller) in (0u128..).zip(stage.actors::<3>(Innocent)) {
        stage.call(seller, art, "mint(uint256)", &[&item]);
        stage.call(seller, art, APPROVE_ALL, &[&market, &1]);
        stage.buy(collector, market, "buy(address,uint256,address)", &[&art, &item, &artist]);
    }
}

fn bridge(stage: &mut Stage, coin: Coin) {
    let [relayer] = stage.actors(Innocent);
    let bridge = contract(stage, relayer, "Services.Bridge", Innocent);
    for owner in coin.holders::<3>(stage, Innocent) {
        let [v, r, s] = stage.permit(owner, coin.0, DIGEST, &[&owner, &bridge, &SAVINGS]);
        let function = "depositByPermit(address,address,uint256,uint8,bytes32,bytes32)";
        stage.call(relayer, bridge, function, &[&coin.0, &owner, &SAVINGS, &v, &r, &s]);
    }
    for owner in coin.holders::<3>(stage, Innocent) {
        stage.call(owner, coin.0, APPROVE, &[&bridge, &SAVINGS]);
        stage.call(owner, bridge, "deposit(address,uint256)", &[&coin.0, &SAVINGS]);
    }
}

fn exchange_sweep(stage: &mut Stage, coin: Coin) {
    let [hot_wallet, gas_wallet] = stage.actors(Innocent);
    for customer in coin.holders::<4>(stage, Innocent) {
        let [deposit] = stage.actors(Innocent);
        stage.call(customer, coin.0, TRANSFER, &[&deposit, &SAVINGS]);
        stage.pay(gas_wallet, deposit, ETH / 200);
        stage.call(deposit, coin.0, APPROVE, &[&hot_wallet, &U256::MAX]);
        stage.call(hot_wallet, coin.0, TRANSFER_FROM, &[&deposit, &hot_wallet, &SAVINGS]);
    }
}
