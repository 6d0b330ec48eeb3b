use std::collections::BTreeSet;

use gillnet_ledger::{Address, Row};
use gillnet_rules::{Imitation, Role, Rule, Rules};

use crate::support::{Story, account, lookalike, token, usdt};

/// The victim, the address that it knows, that one's lookalike, and the attacker's own account.
fn cast() -> [Address; 4] {
    [account(1), account(2), lookalike(account(2), 3, 4), account(3)]
}

const WAYS: usize = 9;

fn plant(story: &mut Story, way: usize) -> &mut Story {
    let [victim, _, fake, attacker] = cast();
    match way {
        0 => story.pay(fake, victim, 0.0),
        1 => story.pay(fake, victim, 0.0001),
        2 => story.send(&usdt(), fake, victim, 0.05),
        3 => story.call(attacker, &[(&usdt(), victim, fake, 0.0)]),
        4 => story.call(attacker, &[(&usdt(), fake, victim, 0.0)]),
        5 => story.call(attacker, &[(&token(account(9), "UЅDТ"), victim, fake, 500.0)]),
        6 => story.call(attacker, &[(&token(account(9), "USDT"), victim, fake, 500.0)]),
        7 => story.call(attacker, &[(&token(account(9), ""), victim, fake, 500.0)]),
        _ => story.pay(fake, victim, 0.005),
    }
}

fn poisoners(story: &Story) -> BTreeSet<Address> {
    let charges = story.with_role(|role| role >= Role::Suspected);
    charges.into_iter().filter(|charge| charge.1 == Rule::Poisoning).map(|charge| charge.0).collect()
}

#[test]
fn every_way_in_is_found_in_a_dump_an_export_and_a_bare_table() {
    let [victim, real, fake, _] = cast();
    for (way, dealing) in (0..WAYS).flat_map(|way| (0..4).map(move |dealing| (way, dealing))) {
        let mut story = Story::default();
        match dealing {
            0 => story.pay(victim, real, 2.0),
            1 => story.pay(real, victim, 2.0),
            2 => story.send(&usdt(), victim, real, 500.0),
            _ => story.send(&usdt(), real, victim, 500.0),
        };
        plant(&mut story, way);
        for seen in [story.clone(), story.export(victim), story.export(victim).bare()] {
            assert_eq!(poisoners(&seen), [fake].into(), "way {way} after dealing {dealing}");
            let found = seen.findings();
            let accusation = found.iter().find(|finding| finding.subject == fake).unwrap();
            assert_eq!(accusation.imitation, Some(Imitation { lookalike: fake, imitated: real, victim }));
            assert_eq!(accusation.planted, [seen.transfers.len() as Row - 1]);
            assert!(found.iter().all(|finding| finding.role != Role::Victim && !finding.loss));
        }
    }
}

#[test]
fn a_payment_to_the_lookalike_is_a_loss_and_more_bait_is_not() {
    let [victim, real, fake, _] = cast();
    for way in 0..WAYS {
        let mut story = Story::default();
        plant(plant(story.send(&usdt(), victim, real, 500.0), way), 6);
        assert_eq!(story.with_role(|role| role == Role::Victim), [].into());
        story.send(&usdt(), victim, fake, 20_000.0);
        for seen in [story.clone(), story.export(victim).bare()] {
            let losses: Vec<_> = seen.findings().into_iter().filter(|finding| finding.loss).collect();
            assert_eq!(
                losses.iter().map(|loss| (loss.subject, loss.role)).collect::<Vec<_>>(),
                [(fake, Role::Accused), (victim, Role::Victim)]
            );
            assert!(losses.iter().all(|loss| loss.reason.contains("PAID") && loss.reason.contains("20,000 USDT")));
        }
        // The real address is still the real one.
        assert_eq!(poisoners(story.pay(real, victim, 0.0001)), [fake].into());
    }
}

#[test]
fn the_real_address_is_not_accused_when_the_bait_comes_first() {
    let [victim, real, fake, _] = cast();
    for way in 0..WAYS - 1 {
        for is_paid in [false, true] {
            let mut story = Story::default();
            plant(&mut story, way);
            if is_paid && way != 7 {
                story.pay(victim, fake, 3.0);
            }
            story.pay(real, victim, 0.0002).pay(victim, real, 1.0).pay(real, victim, 0.0);
            assert_eq!(poisoners(&story), [].into(), "way {way}");
        }
    }
}

#[test]
fn an_address_that_came_with_a_test_payment_can_be_imitated_by_dust_once_paid_twice() {
    let [victim, real, fake, _] = cast();
    let mut story = Story::default();
    story.pay(real, victim, 0.0001).pay(victim, real, 1.0);
    assert_eq!([1, 3].map(|way| poisoners(plant(&mut story.clone(), way))), [[].into(), [fake].into()]);
    assert_eq!(poisoners(plant(story.pay(victim, real, 1.0), 1)), [fake].into());
}

#[test]
fn a_test_payment_outranks_lesser_dust_and_later_dust_does_not_outrank_a_small_payer() {
    let [victim, real, fake, _] = cast();
    let [mut tested, mut small] = std::array::from_fn(|_| Story::default());
    assert_eq!(poisoners(plant(tested.pay(real, victim, 0.0005).pay(victim, real, 1.0), 1)), [fake].into());
    assert_eq!(small.pay(real, victim, 0.0009).pay(fake, victim, 0.002).pay(real, victim, 0.0009).findings(), []);
}

#[test]
fn bait_from_before_the_first_dealing_counts_once_more_follows() {
    let [victim, real, fake, _] = cast();
    let mut story = Story::default();
    plant(plant(plant(&mut story, 1), 1).pay(victim, real, 1.0), 1);
    assert_eq!(story.findings()[0].planted, [0, 1, 3]);

    let mut story = Story::default();
    plant(&mut story, 3).pay(victim, real, 1.0).pay(victim, fake, 9.0);
    assert_eq!(story.with_role(|role| role == Role::Victim), [(victim, Rule::Poisoning)].into());
}

#[test]
fn a_known_address_cannot_be_framed() {
    let [victim, real, fake, attacker] = cast();
    let mut story = Story::default();
    story.pay(victim, real, 1.0).pay(fake, victim, 0.5);
    story.call(attacker, &[(&usdt(), victim, real, 0.0), (&token(account(9), "USDT"), victim, real, 5.0)]);
    assert_eq!(story.charged(), [].into());
}

#[test]
fn real_dealings_with_addresses_that_look_alike_accuse_nobody() {
    let [victim, real, twin, _] = cast();
    let coin = token(account(8), "COIN");
    let stories: [&dyn Fn(&mut Story) -> &mut Story; 6] = [
        &|story| story.pay(victim, twin, 0.0001).pay(twin, victim, 0.00005),
        &|story| story.pay(twin, victim, 0.3),
        &|story| story.send(&usdt(), twin, victim, 80.0),
        &|story| story.send(&usdt(), victim, twin, 0.0),
        &|story| story.send(&coin, victim, twin, 700.0),
        &|story| story.send(&coin, twin, victim, 300.0),
    ];
    for (case, then) in stories.into_iter().enumerate() {
        let mut story = Story::default();
        then(story.send(&coin, victim, real, 700.0));
        assert_eq!(story.findings(), [], "case {case}");
        assert!(case == 3 || story.bare().findings().is_empty(), "case {case}");
    }
}

#[test]
fn an_unlisted_token_is_told_from_its_copy_and_its_dust_without_signers() {
    let [victim, real, fake, attacker] = cast();
    let (coin, copy) = (token(account(8), "COIN"), token(account(9), "COIN"));
    for log in [(&copy, victim, fake, 700.0), (&coin, fake, victim, 2.0), (&coin, victim, fake, 0.0)] {
        let mut story = Story::default();
        story.send(&coin, victim, real, 700.0).call(attacker, &[log]);
        assert_eq!([poisoners(&story), poisoners(&story.bare())], [[fake].into(), [fake].into()]);
        assert_eq!(story.charged().contains(&account(9)), log.0 == &copy);
        assert!(!story.charged().contains(&account(8)));
    }
}

fn is_accused(victim: Address, real: Address, stranger: Address) -> bool {
    Story::default().pay(victim, real, 1.0).pay(stranger, victim, 0.0001).charged() == [stranger].into()
}

#[test]
fn three_digits_at_each_end_or_seven_with_four_at_the_last_are_a_match() {
    for (leading, trailing) in (0..10).flat_map(|leading| (0..10).map(move |trailing| (leading, trailing))) {
        let accused = is_accused(account(1), account(2), lookalike(account(2), leading, trailing));
        assert_eq!(
            accused,
            leading + trailing >= 7 && trailing >= 4 || leading.min(trailing) >= 3,
            "{leading} and {trailing}"
        );
    }
}

#[test]
fn a_short_match_only_raises_suspicion_and_an_airdrop_none() {
    let [victim, real, close, _] = cast();
    let (short, mut story) = (lookalike(real, 4, 3), Story::default());
    story.pay(victim, real, 1.0);
    assert_eq!(story.clone().pay(short, victim, 0.0).findings()[0].role, Role::Suspected);
    story.send(&token(account(8), "DROP"), short, victim, 0.5);
    story.call(account(3), &[(&token(close, "DROP"), close, victim, 888.0)]);
    assert_eq!(story.findings(), []);
}

#[test]
fn vanity_and_typing_slips_are_no_imitation() {
    let vanity: Address = "0x00000000c31f7be2d6a9045e18fb7d3ca25e9b71".parse().unwrap();
    assert!(!is_accused(account(1), vanity, lookalike(vanity, 8, 5)));
    assert!(is_accused(account(1), vanity, lookalike(vanity, 8, 6)));
    let (real, own) = (account(2), lookalike(account(2), 4, 4));
    assert!(!is_accused(own, real, lookalike(real, 4, 5)));
    assert!(!is_accused(account(1), real, lookalike(real, 20, 19)));
}

#[test]
fn a_crowd_of_counterparties_needs_a_closer_match() {
    let [hub, real, ..] = cast();
    let accused = |payees: u64, strangers: u64, trailing| {
        let mut story = Story::default();
        (0..payees).for_each(|payee| _ = story.pay(hub, account(100 + payee), 1.0));
        (0..strangers).for_each(|stranger| _ = story.pay(account(100_000 + stranger), hub, 0.0001));
        story.pay(hub, real, 1.0).pay(lookalike(real, 3, trailing), hub, 0.0001);
        !Rules::new(&story.settings).advance(&mut story.ledger()).is_empty()
    };
    assert!(accused(50, 0, 3) && !accused(200, 0, 3));
    assert!(accused(10_000, 0, 4) && !accused(20_000, 0, 4) && accused(20_000, 0, 5));
    assert!(!accused(2_000, 2_000, 4) && accused(2_000, 2_000, 5));
}
