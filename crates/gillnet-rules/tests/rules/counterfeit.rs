use std::sync::Arc;

use gillnet_ledger::{Address, Chain};

use crate::support::{Story, account, token, usdt};

fn is_counterfeit(story: &Story, symbol: &str) -> bool {
    story.clone().send(&token(account(9), symbol), account(1), account(2), 5.0).charged() == [account(9)].into()
}

#[test]
fn a_disguised_symbol_is_enough_on_any_chain() {
    let disguised = [
        "USDТ",
        "UЅDС",
        "ΕΤΗ",
        "ĖTḨ",
        "usdс",
        "ＵＳＤＴ",
        "𝐔𝐒𝐃𝐂",
        "USD𝖳-ERC20",
        "USDT\u{ad}",
        "U\u{200d}SDT",
        "USDT\u{3164}",
        "B\u{180e}N\u{180e}B",
        "USDT\u{2800}",
        "DАІ",
        "DAl",
        "L1NK",
    ];
    for chain in [Chain::Mainnet, Chain::Other(Some(31_337))] {
        for symbol in disguised {
            assert!(is_counterfeit(&Story { chain, ..Story::default() }, symbol), "{symbol:?}");
        }
    }
}

#[test]
fn a_shared_or_foreign_symbol_is_not() {
    for symbol in [
        "USDT",
        "usdt",
        "USDT ",
        "USDT\0\0",
        "USDT-ERC20",
        "USD₮",
        "ETH",
        "UNI-V2",
        "DAL",
        "🔥ETH",
        "草泥马币",
        "",
        "\u{200d}",
    ] {
        assert!(!is_counterfeit(&Story::default(), symbol), "{symbol:?}");
    }
    let real = token(usdt().contract.unwrap(), "USDT\u{a0}");
    assert_eq!(Story::default().send(&real, account(1), account(2), 5.0).findings(), []);
}

#[test]
fn a_token_list_adds_symbols_and_real_contracts() {
    let mut story = Story::default();
    assert!(!is_counterfeit(&story, "СOMP"));
    Arc::make_mut(&mut story.settings.tokens).add(Some(1), &token(account(8), "COMP"));
    assert!(is_counterfeit(&story, "СOMP") && !is_counterfeit(&story, "C0MP"));
    Arc::make_mut(&mut story.settings.tokens).add(None, &token(account(9), "USDТ"));
    assert!(!is_counterfeit(&story, "USDТ"));
}

/// One transaction for each of three separate pairs, all signed by another account.
fn relayed<'a>(story: &'a mut Story, symbol: &str, whole: f64) -> &'a mut Story {
    let namesake = token(account(9), symbol);
    (0..3).for_each(|at| _ = story.call(account(1), &[(&namesake, account(100 + at), account(200 + at), whole)]));
    story
}

#[test]
fn a_plain_symbol_with_forged_transfers_is_counterfeit() {
    let mut story = Story::default();
    let found = relayed(&mut story, "USDC", 70.0).findings();
    assert_eq!((found.len(), found[0].subject, found[0].planted.as_slice()), (1, account(9), &[5, 1, 3][..]));
    assert_eq!(relayed(&mut Story::default(), "USDC", 0.0).findings(), []);
    assert_eq!(relayed(&mut Story::default(), "COIN", 70.0).findings(), []);
}

#[test]
fn an_honest_namesake_is_held_signed_for_swapped_or_swept() {
    let (namesake, usdt) = (token(account(9), "USDC"), usdt());
    let [mut held, mut signed, mut swapped, mut swept] = std::array::from_fn(|_| Story::default());
    for at in 0..3 {
        let (from, to) = (account(100 + at), account(200 + at));
        held.call(account(1), &[(&namesake, Address::ZERO, from, 70.0)]);
        signed.send(&namesake, account(300 + at), account(2), 70.0);
        swapped.call(account(1), &[(&usdt, to, from, 70.0), (&namesake, from, to, 70.0)]);
        swept.call(account(1), &[(&namesake, from, account(2), 70.0)]);
    }
    for story in [relayed(&mut held, "USDC", 70.0), relayed(&mut signed, "USDC", 70.0), &mut swapped, &mut swept] {
        assert_eq!(story.findings(), []);
    }
}

#[test]
fn on_an_unknown_chain_only_a_token_seen_from_its_creation_is_judged() {
    let mut story = Story { chain: Chain::Other(Some(31_337)), ..Story::default() };
    assert_eq!(relayed(&mut story.clone(), "USDC", 70.0).findings(), []);
    story.pay(account(1), account(9), 0.0).transfers[0].creation = true;
    assert_eq!(relayed(&mut story, "USDC", 70.0).charged(), [account(9)].into());
}

#[test]
fn a_token_seen_from_its_creation_needs_no_separate_pairs() {
    let (mut story, fake) = (Story::default(), token(account(9), "USDT"));
    story.pay(account(1), account(9), 0.0).transfers[0].creation = true;
    (0..3).for_each(|at| _ = story.call(account(1), &[(&fake, account(100), account(200 + at), 70.0)]));
    assert_eq!(story.charged(), [account(9)].into());
}
