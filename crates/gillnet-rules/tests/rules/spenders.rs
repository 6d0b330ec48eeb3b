//! Spenders that are no drainers, and attempts to make them look it. Each differs from a drain in one way.

use gillnet_ledger::ApprovalKind::Allowance;
use gillnet_ledger::{Address, WEI_PER_ETH as ETH};

use crate::drainers::{Cast, DOLLAR, by_contract, by_hand, unlisted};
use crate::support::{account, usdt};

fn five() -> Cast {
    Cast::new(usdt(), 5)
}

#[test]
fn a_relayed_trade_is_clear_even_where_the_input_hides_what_came_back() {
    let (pool, other) = (account(1), unlisted());
    for way in 0..5 {
        let cast = five().each(|script, cast, owner, savings| {
            script.approve(&cast.coin, owner, cast.contract).pay(
                cast.signer,
                cast.contract,
                if way == 0 { ETH } else { 0 },
            );
            script.logs(&cast.coin, owner, pool, savings);
            match way {
                0 => script,
                1 => script.logs(&other, pool, owner, 5),
                2 => script.logs(&other, pool, cast.contract, 5),
                3 => script.forwards(pool, owner, ETH),
                _ => script.logs(&cast.coin, pool, Address::ZERO, savings),
            };
        });
        cast.assert_clear();
    }
}

#[test]
fn a_contract_that_others_use_is_a_service() {
    let mut cast = five();
    for user in [account(1), account(2)] {
        cast.script.approve(&cast.coin, user, cast.contract);
        cast.script.call(user, cast.contract).logs(&cast.coin, user, cast.contract, DOLLAR);
    }
    cast.each(by_contract).assert_clear();
}

#[test]
fn a_deposit_by_permit_stays_in_its_bridge() {
    let cast = five().each(|script, cast, owner, savings| {
        script.call(cast.signer, cast.contract).grants(Allowance, Some(&cast.coin), owner, cast.contract);
        script.logs(&cast.coin, owner, cast.contract, savings);
    });
    cast.assert_clear();
}

#[test]
fn payments_leave_a_balance_or_have_a_price_or_go_to_different_payees() {
    five().each(|script, cast, owner, savings| by_hand(script, cast, owner, savings / 10)).assert_clear();
    five().each(|script, cast, owner, _| by_contract(script, cast, owner, 999 * DOLLAR)).assert_clear();
    let relayed = five().each(|script, cast, owner, savings| {
        let [payee] = script.accounts();
        by_contract(script, cast, owner, DOLLAR);
        script.logs(&cast.coin, owner, payee, savings - DOLLAR);
    });
    relayed.assert_clear();
}

#[test]
fn an_old_approval_is_no_phish_even_when_its_use_logs_what_is_left() {
    let cast = five().each(|script, cast, owner, savings| {
        script.approve(&cast.coin, owner, cast.signer).wait(4 * 86_400).call(cast.signer, cast.at());
        script.grants(Allowance, Some(&cast.coin), owner, cast.signer).logs(&cast.coin, owner, cast.stash, savings);
    });
    cast.assert_clear();
}

#[test]
fn a_desk_that_pays_later_is_clear() {
    let cast = five().each(|script, cast, owner, savings| {
        by_hand(script, cast, owner, savings);
        script.transfer(&unlisted(), cast.stash, owner, savings);
    });
    cast.assert_clear();
}

#[test]
fn an_exchange_may_sweep_its_deposit_addresses_in_any_usual_way() {
    for way in 0..5 {
        let cast = five().each(|script, cast, customer, savings| {
            let [deposit] = script.accounts();
            match way {
                // The deposit came before the input, and the gas from the collector or from a wallet kept for that.
                0 => script.pay(cast.signer, deposit, ETH),
                1 => script.pay(account(1), deposit, ETH / 100),
                // The gas came unseen, or none is needed.
                2 | 3 => script.transfer(&cast.coin, customer, deposit, savings),
                _ => script,
            };
            if way < 3 {
                return by_hand(script, cast, deposit, savings);
            }
            script.call(cast.signer, cast.at()).grants(Allowance, Some(&cast.coin), deposit, cast.signer);
            script.call(cast.signer, cast.at()).logs(&cast.coin, deposit, cast.signer, savings);
        });
        cast.assert_clear();
    }
}

#[test]
fn a_hostile_token_cannot_frame_a_spender_or_a_recipient() {
    let (innocent, router) = (account(1), account(2));
    for callee in [unlisted().contract.unwrap(), router] {
        let cast = Cast::new(unlisted(), 5).each(|script, cast, puppet, savings| {
            script.approve(&cast.coin, puppet, innocent).approve(&cast.coin, puppet, router).call(cast.signer, callee);
            script.logs(&cast.coin, puppet, innocent, savings / 5).logs(
                &cast.coin,
                puppet,
                router,
                savings - savings / 5,
            );
        });
        assert_eq!(cast.story().charged(), [cast.signer].into());
    }
}

#[test]
fn a_hostile_token_cannot_frame_those_who_call_it() {
    let lured = || {
        let cast = Cast::new(unlisted(), 5);
        cast.each(|script, cast, puppet, _| _ = script.approve(&cast.coin, puppet, cast.signer))
    };
    let mut once = lured();
    once.script.call(once.signer, once.at());
    once.each(|script, cast, puppet, savings| _ = script.logs(&cast.coin, puppet, cast.signer, savings)).assert_clear();

    for bought in [false, true] {
        let mut holder = lured();
        let (payer, price) = if bought { (holder.signer, ETH) } else { (account(1), 0) };
        holder.script.pay(payer, account(2), price).logs(&holder.coin, account(2), holder.signer, DOLLAR);
        holder.each(by_hand).assert_clear();
    }
}

#[test]
fn a_bundler_is_not_framed_by_what_its_users_send_in() {
    let mut cast = Cast::new(unlisted(), 5);
    cast.script.call(account(1), cast.contract).call(account(2), cast.contract);
    cast.each(by_contract).assert_clear();
}

#[test]
fn a_relayer_may_deposit_what_owners_approved_and_a_biller_may_collect() {
    let bridged = five().each(|script, cast, owner, savings| {
        script.approve(&cast.coin, owner, cast.contract).call(cast.signer, cast.contract);
        script.logs(&cast.coin, owner, cast.contract, savings);
    });
    bridged.assert_clear();
    let mut billed = Cast::new(usdt(), 0);
    billed.owners = (20..25).map(|bill| (account(bill), u128::from(bill) * DOLLAR)).collect();
    billed.each(by_contract).assert_clear();
}

#[test]
fn a_deposit_address_may_have_had_its_eth_swept_first() {
    let cast = five().each(|script, cast, customer, savings| {
        let [deposit] = script.accounts();
        script.pay(customer, deposit, ETH / 2).pay(deposit, cast.stash, ETH * 49 / 100);
        by_hand(script.transfer(&cast.coin, customer, deposit, savings), cast, deposit, savings);
    });
    cast.assert_clear();
}
