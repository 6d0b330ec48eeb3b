//! Drainers, and the honest spenders that they resemble.

use std::collections::BTreeSet;
use std::sync::Arc;

use gillnet_ledger::ApprovalKind::{Allowance, Item, Permit2};
use gillnet_ledger::{Address, PERMIT2, Token, WEI_PER_ETH as ETH};
use gillnet_rules::Role::{self, Accused, Suspected, Victim};
use gillnet_sim::Script;

use crate::support::{Story, account, token, usdt};

pub(crate) const DOLLAR: u128 = 1_000_000;

pub(crate) struct Cast {
    pub(crate) script: Script,
    pub(crate) coin: Arc<Token>,
    pub(crate) signer: Address,
    /// Made by the signer.
    pub(crate) contract: Address,
    pub(crate) stash: Address,
    /// People with a past, and how much of the coin each has.
    pub(crate) owners: Vec<(Address, u128)>,
}

pub(crate) fn unlisted() -> Arc<Token> {
    token(account(900), "PEBBLE")
}

impl Cast {
    pub(crate) fn new(coin: Arc<Token>, owners: u128) -> Self {
        let mut script = Script::new(0);
        let [signer, stash, exchange, shop] = script.accounts();
        let contract = script.deploy(signer);
        let owner = |number| {
            let ([owner], savings) = (script.accounts(), (1_000 + 37 * number) * DOLLAR);
            script.transfer(&coin, exchange, owner, savings).pay(exchange, owner, ETH).pay(owner, shop, ETH / 9);
            (owner, savings)
        };
        let owners = (0..owners).map(owner).collect();
        Self { script, coin, signer, contract, stash, owners }
    }

    pub(crate) fn each(mut self, mut play: impl FnMut(&mut Script, &Self, Address, u128)) -> Self {
        let mut script = self.script.clone();
        self.owners.iter().for_each(|&(owner, savings)| play(&mut script, &self, owner, savings));
        self.script = script;
        self
    }

    pub(crate) fn at(&self) -> Address {
        self.coin.contract.unwrap()
    }

    pub(crate) fn story(&self) -> Story {
        Story::of(&self.script)
    }

    fn roles(&self) -> BTreeSet<(Address, Role)> {
        self.story().findings().iter().map(|finding| (finding.subject, finding.role)).collect()
    }

    /// Exactly these are charged, and every owner is a victim.
    #[track_caller]
    fn assert_charged(&self, role: Role, parties: &[Address]) {
        let victims = self.owners.iter().map(|owner| (owner.0, Victim));
        assert_eq!(self.roles(), parties.iter().map(|&party| (party, role)).chain(victims).collect());
    }

    #[track_caller]
    pub(crate) fn assert_clear(&self) {
        assert_eq!(self.story().findings(), []);
    }
}

pub(crate) fn by_hand(script: &mut Script, cast: &Cast, owner: Address, amount: u128) {
    script.approve(&cast.coin, owner, cast.signer).wait(120);
    script.call(cast.signer, cast.at()).logs(&cast.coin, owner, cast.stash, amount);
}

pub(crate) fn by_contract(script: &mut Script, cast: &Cast, owner: Address, amount: u128) {
    script.approve(&cast.coin, owner, cast.contract);
    script.call(cast.signer, cast.contract).logs(&cast.coin, owner, cast.stash, amount);
}

#[test]
fn the_third_owner_makes_the_case() {
    Cast::new(usdt(), 2).each(by_hand).assert_clear();
    for coin in [usdt(), unlisted()] {
        let cast = Cast::new(coin, 5).each(by_hand);
        cast.assert_charged(Accused, &[cast.signer]);
        let first = &cast.story().findings()[0];
        assert_eq!(
            first.reason,
            "it took the tokens of 3 owners within 2 minutes of their approvals, and gave nothing back"
        );
        assert_eq!((first.rows.len(), first.approvals.len()), (3, 3));
    }
}

#[test]
fn a_contract_and_its_caller_are_charged_but_not_where_the_loot_went() {
    for coin in [usdt(), unlisted()] {
        let cast = Cast::new(coin, 3).each(by_contract);
        cast.assert_charged(Accused, &[cast.signer, cast.contract]);
    }
}

#[test]
fn a_contract_is_charged_though_its_callers_change() {
    let cast = Cast::new(usdt(), 4).each(|script, cast, owner, savings| {
        let [caller] = script.accounts();
        script.approve(&cast.coin, owner, cast.contract).call(caller, cast.contract);
        script.logs(&cast.coin, owner, cast.stash, savings);
    });
    cast.assert_charged(Accused, &[cast.contract]);
}

#[test]
fn one_call_can_drain_many_and_split_the_whole() {
    let mut cast =
        Cast::new(unlisted(), 3).each(|script, cast, owner, _| _ = script.approve(&cast.coin, owner, cast.contract));
    cast.script.call(cast.signer, cast.contract);
    let mut cast = cast.each(|script, cast, owner, savings| _ = script.logs(&cast.coin, owner, cast.contract, savings));
    let (total, operator) = (cast.owners.iter().map(|owner| owner.1).sum::<u128>(), account(1));
    cast.script.logs(&cast.coin, cast.contract, operator, total / 4).logs(
        &cast.coin,
        cast.contract,
        cast.stash,
        total - total / 4,
    );
    cast.assert_charged(Accused, &[cast.signer, cast.contract]);
    assert!(cast.story().findings()[0].reason.ends_with(&format!("with 25% going to {operator}")));
}

#[test]
fn collections_are_drained_by_operator_or_by_item() {
    let art = Arc::new(Token { nft: true, ..Token::clone(&unlisted()) });
    let for_all = Cast::new(art.clone(), 3).each(|script, cast, owner, _| by_hand(script, cast, owner, 1));
    let by_item = Cast::new(art, 3).each(|script, cast, owner, _| {
        script.call(owner, cast.at()).grants(Item, Some(&cast.coin), owner, cast.signer);
        script.call(cast.signer, cast.at()).logs(&cast.coin, owner, cast.signer, 1);
    });
    [for_all, by_item].iter().for_each(|cast| cast.assert_charged(Accused, &[cast.signer]));
}

#[test]
fn permits_accuse_where_the_token_is_known_to_check_them() {
    for (coin, role) in [(usdt(), Accused), (unlisted(), Suspected)] {
        let cast = Cast::new(coin, 3).each(|script, cast, owner, savings| {
            script.call(cast.signer, cast.at()).grants(Allowance, Some(&cast.coin), owner, cast.signer);
            script.call(cast.signer, cast.at()).logs(&cast.coin, owner, cast.signer, savings);
        });
        cast.assert_charged(role, &[cast.signer]);
    }
}

#[test]
fn permit2_drains_by_allowance_or_by_a_signature_that_logs_nothing() {
    for logged in [true, false] {
        let cast = Cast::new(usdt(), 3).each(|script, cast, owner, savings| {
            if logged {
                script.call(cast.signer, PERMIT2).grants(Permit2, Some(&cast.coin), owner, cast.signer);
            }
            script.call(cast.signer, PERMIT2).logs(&cast.coin, owner, cast.stash, savings);
        });
        cast.assert_charged(Accused, &[cast.signer]);
    }
    let cast = Cast::new(usdt(), 3).each(|script, cast, owner, savings| {
        script.approve(&cast.coin, owner, PERMIT2).wait(5 * 86_400);
        script.call(cast.signer, cast.contract).logs(&cast.coin, owner, cast.stash, savings);
    });
    cast.assert_charged(Suspected, &[cast.signer, cast.contract]);
}

#[test]
fn a_fixed_split_shows_a_kit_with_a_new_spender_for_each_stranger() {
    let kit = |share: fn(u128) -> u128| {
        let mut cast = Cast::new(usdt(), 0);
        cast.owners = (1..=3).map(|number| (account(number), 1_000 * DOLLAR * u128::from(number))).collect();
        cast.each(|script, cast, owner, savings| {
            let [spender, affiliate] = script.accounts();
            script.call(cast.signer, cast.contract).grants(Allowance, Some(&cast.coin), owner, spender);
            script.logs(&cast.coin, owner, cast.stash, share(savings));
            script.logs(&cast.coin, owner, affiliate, savings - share(savings));
        })
    };
    let cast = kit(|savings| savings / 5);
    cast.assert_charged(Accused, &[cast.signer, cast.contract]);
    // A relayer's flat fee, and a processor's small percentage.
    kit(|_| 350 * DOLLAR).assert_clear();
    kit(|savings| savings * 3 / 100).assert_clear();
}

#[test]
fn whoever_pays_eth_to_an_accused_contract_is_a_victim() {
    let mut cast = Cast::new(usdt(), 3).each(by_contract);
    cast.script.pay(account(1), cast.contract, ETH).pay(cast.signer, cast.contract, ETH);
    cast.owners.push((account(1), 0));
    cast.assert_charged(Accused, &[cast.signer, cast.contract]);
}

#[test]
fn logs_alone_suffice_where_they_name_their_senders() {
    let cast = Cast::new(usdt(), 3).each(by_hand);
    let logs = cast.story().edited(|row| row.token.is_some() || row.from != Some(cast.signer));
    assert_eq!(logs.charged(), [cast.signer].into());
}

#[test]
fn victims_may_call_the_contract_and_may_share_a_supplier() {
    let mut cast = Cast::new(unlisted(), 0);
    cast.owners = (1..=4).map(|number| (account(number), 500 * DOLLAR)).collect();
    let supplied =
        cast.each(|script, cast, owner, savings| _ = script.transfer(&cast.coin, account(9), owner, savings));
    let cast = supplied.each(by_contract);
    cast.assert_charged(Accused, &[cast.signer, cast.contract]);

    let cast = Cast::new(usdt(), 4).each(|script, cast, owner, savings| {
        script.approve(&cast.coin, owner, cast.contract).call(owner, cast.contract);
        script.call(cast.signer, cast.contract).logs(&cast.coin, owner, cast.stash, savings);
    });
    cast.assert_charged(Accused, &[cast.signer, cast.contract]);
}
