//! Seeded noise among a few families of lookalikes, around an account busy enough to keep its book.

use gillnet_ledger::{Address, Transfer};
use gillnet_rules::{Finding, Rule};

use crate::support::{Log, Story, account, lookalike, token, usdt};

fn noise(seed: u64) -> Story {
    let mut draws = (seed << 32..).map(|at| usize::from(account(at)[0]));
    let mut draw = |below: usize| draws.next().unwrap() % below;
    let family = |real| (0..6).map(move |more| if more == 0 { real } else { lookalike(real, 3, 3 + more) });
    let people: Vec<Address> = (10..40).map(account).flat_map(family).collect();
    let tokens = [usdt(), token(account(7), "USDT"), token(account(8), "COIN"), token(account(9), "ЕТН")];
    let mut story = Story::default();
    for _ in 0..400 {
        let mut logs: Vec<Log> = Vec::new();
        for _ in 0..[1, 1, 1, 9][draw(4)] {
            let mut ends = [if logs.is_empty() { account(1) } else { people[draw(180)] }, people[draw(180)]];
            ends.rotate_left(draw(2));
            logs.push((&tokens[draw(4)], ends[0], ends[1], [0.0, 0.0001, 0.005, 50.0][draw(4)]));
        }
        match draw(3) {
            0 => story.pay(logs[0].1, logs[0].2, logs[0].3),
            1 => story.call(logs[0].1, &logs),
            _ => story.call(account(2), &logs),
        };
    }
    story
}

#[test]
fn an_accounts_own_rows_give_what_the_whole_dump_gives_for_it() {
    for seed in 1..6 {
        let story = noise(seed);
        let witnessed = |story: &Story| -> Vec<_> {
            let own = story.findings().into_iter().filter(|finding| finding.witness == Some(account(1)));
            let row = |finding: &Finding| -> Transfer { story.transfers[finding.trigger as usize].clone() };
            own.map(|finding| (row(&finding), finding.subject, finding.rule, finding.reason)).collect()
        };
        let whole = witnessed(&story);
        assert!(whole.iter().filter(|finding| finding.2 == Rule::Poisoning).count() > 50);
        assert_eq!(whole, witnessed(&story.edited(|row| [row.from, row.to].contains(&Some(account(1))))));
    }
}
