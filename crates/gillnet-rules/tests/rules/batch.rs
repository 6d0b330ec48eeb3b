use std::collections::BTreeSet;

use gillnet_ledger::Address;
use gillnet_rules::{Role, Rule, Rules};

use crate::support::{Log, Story, account, token, usdt};

fn pairs(count: u64) -> impl Iterator<Item = (Address, Address)> {
    (0..count).map(|at| (account(100 + at), account(200 + at)))
}

fn told<'a>(logs: impl IntoIterator<Item = Log<'a>>) -> Story {
    let mut story = Story::default();
    story.call(account(1), &logs.into_iter().collect::<Vec<_>>());
    story
}

#[test]
fn the_signer_and_the_recipients_are_charged_and_nobody_else() {
    let usdt = usdt();
    let story = told(pairs(6).map(|(victim, fake)| (&usdt, victim, fake, 0.0)));
    let recipients: BTreeSet<_> = pairs(6).map(|pair| (pair.1, Rule::BatchPoisoning)).collect();
    assert_eq!(story.with_role(|role| role == Role::Accused), [(account(1), Rule::BatchPoisoning)].into());
    assert_eq!(story.with_role(|role| role != Role::Accused), recipients);

    let unsigned = story.edited(|row| row.sender.take().is_some());
    assert_eq!(unsigned.with_role(|_| true), recipients);
    let mut rules = Rules::new(&unsigned.settings);
    rules.advance(&mut unsigned.ledger());
    assert!(rules.not_run(&unsigned.ledger()).contains(&"the senders of batch poisoning (no transaction senders)"));
}

#[test]
fn a_batch_of_counterfeits_is_one_too() {
    for symbol in ["USDT", "USDС"] {
        let fake = token(account(9), symbol);
        let story = told(pairs(6).map(|(victim, lookalike)| (&fake, victim, lookalike, 900.0)));
        assert_eq!(story.charged(), pairs(6).map(|pair| pair.1).chain([account(1), account(9)]).collect());
    }
}

#[test]
fn sweeps_airdrops_fees_and_payrolls_are_innocent() {
    let (usdt, hub) = (usdt(), account(2));
    let usdt = &usdt;
    let stories = [
        told(pairs(4).map(|(from, to)| (usdt, from, to, 0.0))),
        told(pairs(30).map(|(deposit, _)| (usdt, deposit, hub, 0.0))),
        told(pairs(30).map(|(_, holder)| (usdt, hub, holder, 0.0))),
        told(pairs(30).map(|(_, holder)| (usdt, Address::ZERO, holder, 0.0))),
        told(pairs(30).flat_map(|(from, to)| [(usdt, from, hub, 0.0), (usdt, hub, to, 0.0)])),
        told(pairs(30).flat_map(|(pool, referrer)| [(usdt, pool, referrer, 0.0), (usdt, pool, hub, 2.0)])),
        told(pairs(30).zip(0..).map(|((from, to), at)| (usdt, from, to, f64::from(at % 3) * 100.0))),
    ];
    for (case, story) in stories.iter().enumerate() {
        assert_eq!(story.findings(), [], "case {case}");
    }
}

#[test]
fn an_address_with_a_life_of_its_own_is_not_framed() {
    let (usdt, burn) = (usdt(), Address::with_last_byte(1));
    let mut story = Story::default();
    story.pay(account(50), account(2), 0.0001).pay(account(2), account(51), 1.0).send(
        &usdt,
        account(2),
        account(52),
        99.0,
    );
    let framed = [account(50), account(51), account(52), usdt.contract.unwrap(), burn];
    let named = pairs(6).chain((300..).map(account).zip(framed));
    story.call(account(1), &named.map(|(from, to)| (&usdt, from, to, 0.0)).collect::<Vec<_>>());
    assert_eq!(story.charged(), pairs(6).map(|pair| pair.1).chain([account(1)]).collect());
}

#[test]
fn victims_that_receive_the_batch_are_not_charged() {
    let usdt = usdt();
    let both_ways = told(pairs(6).flat_map(|(a, b)| [(&usdt, a, b, 0.0), (&usdt, b, a, 0.0)]));
    assert_eq!(both_ways.charged(), [account(1)].into());

    let mut story = Story::default();
    pairs(4).for_each(|(victim, _)| _ = story.pay(victim, account(2), 1.0));
    story.call(account(1), &pairs(6).map(|(victim, fake)| (&usdt, fake, victim, 0.0)).collect::<Vec<_>>());
    assert_eq!(story.charged(), [account(1)].into());
}

#[test]
fn a_signer_that_only_carries_the_logs_is_not_charged() {
    let (usdt, trap) = (usdt(), token(account(9), "TRAP"));
    let logs: Vec<Log> = pairs(6).map(|(victim, fake)| (&usdt, victim, fake, 0.0)).collect();
    let mut bundled = Story::default();
    bundled.call_at(account(1), "0x0000000071727De22E5E9d8BAf0edAc6f37da032".parse().unwrap(), &logs);
    let traded = told(logs.iter().copied().chain([(&trap, account(1), account(2), 50.0)]));
    for story in [bundled, traded] {
        assert_eq!(story.charged(), pairs(6).map(|pair| pair.1).collect());
    }
}
