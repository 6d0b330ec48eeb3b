//! Each attack and its innocent twin, as transactions to real contracts. No token here is on a list.

use gillnet_ledger::{Address, PERMIT2, U256};
use gillnet_sim::Part::{self, CounterfeitToken, Drainer, Innocent, Poisoner, Victim};

use crate::node::ETH;
use crate::stage::{Stage, Word};

const SAVINGS: u128 = 1_000_000_000;
const APPROVE: &str = "approve(address,uint256)";
const TRANSFER: &str = "transfer(address,uint256)";
const TRANSFER_FROM: &str = "transferFrom(address,address,uint256)";
const DIGEST: &str = "digest(address,address,uint256)";
const APPROVE_ALL: &str = "setApprovalForAll(address,bool)";

/// A token, and its issuer.
#[derive(Clone, Copy)]
pub(crate) struct Coin(Address, Address);

pub(crate) type Scene = (&'static str, fn(&mut Stage, Coin));

pub(crate) const POISONING: &[Scene] = &[
    ("poisoning by dust", dust),
    ("batch poisoning", batch),
    ("counterfeit token", counterfeit),
    ("airdrop", airdrop),
    ("forged drain", forged_drain),
];
pub(crate) const DRAINING: &[Scene] = &[
    ("approval drainer", approvals),
    ("drainer kit", kit),
    ("Permit2 drainer", permit2),
    ("collection drainer", collection),
    ("swap through a router", swaps),
    ("marketplace sale", sales),
    ("bridge deposit", bridge),
    ("exchange's token sweep", exchange_sweep),
];
pub(crate) const SWEEPING: &[Scene] = &[("sweeper bot", bot), ("EIP-7702 sweeper", delegated)];

impl Coin {
    pub(crate) fn new(stage: &mut Stage, symbol: &str) -> Self {
        let [issuer] = stage.actors(Innocent);
        let token = stage.deploy_token(issuer, "Tokens.Token", symbol);
        Self(stage.enter(token, Innocent), issuer)
    }

    fn mint(self, stage: &Stage, to: Address, amount: u128) {
        stage.call(self.1, self.0, "mint(address,uint256)", &[&to, &amount]);
    }

    fn holders<const N: usize>(self, stage: &mut Stage, part: Part) -> [Address; N] {
        let holders = stage.actors(part);
        holders.iter().for_each(|&holder| self.mint(stage, holder, SAVINGS));
        holders
    }
}

fn contract(stage: &mut Stage, author: Address, name: &str, part: Part) -> Address {
    let contract = stage.deploy(author, name, &[]);
    stage.enter(contract, part)
}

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

/// A person whose key leaks, and a deposit address, each with where its money will go.
fn swept(stage: &mut Stage, payer: Address) -> [(Address, Address); 2] {
    let ([victim], [deposit, hot_wallet, shop, friend]) = (stage.actors(Victim), stage.actors(Innocent));
    stage.pay(payer, victim, 5 * ETH);
    [shop, friend].iter().for_each(|&payee| stage.pay(victim, payee, ETH / 2));
    [(victim, stage.extra()), (deposit, hot_wallet)]
}

fn bot(stage: &mut Stage, coin: Coin) {
    for (account, sink) in swept(stage, coin.1) {
        for amount in [ETH, ETH / 10, ETH / 50] {
            stage.pay(coin.1, account, amount);
            stage.pay(account, sink, amount - ETH / 10_000);
        }
    }
}

fn delegated(stage: &mut Stage, coin: Coin) {
    for (account, sink) in swept(stage, coin.1) {
        stage.delegate(sink, account, stage.deploy(sink, "Attacks.Forwarder", &[&sink]));
        [ETH, ETH / 10].iter().for_each(|&amount| stage.pay(coin.1, account, amount));
    }
}
