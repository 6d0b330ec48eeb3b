//! Every rule at once: on the simulator's scenes, and on random transactions among a few accounts.

use std::collections::BTreeSet;

use gillnet_ledger::{ApprovalKind, PERMIT2, WEI_PER_ETH as ETH};
use gillnet_rules::{Role, Rule};
use gillnet_sim::{Part, Scenes};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::drainers::{Cast, unlisted};
use crate::support::{Story, usdt};

#[test]
fn the_simulated_cast_is_judged_by_its_parts() {
    for seed in 0..3 {
        let scenes = Scenes::new(seed);
        let findings = Story::of(&scenes.script).findings();
        for (address, part, scene) in scenes.cast {
            let own = findings.iter().filter(|finding| finding.subject == address && finding.role != Role::Target);
            let found = match own.map(|finding| (finding.role, finding.rule)).max() {
                None => Part::Innocent,
                Some((Role::Victim, _)) => Part::Victim,
                Some((_, Rule::Drainer | Rule::Sweeper)) => Part::Drainer,
                Some((_, Rule::CounterfeitToken)) => Part::CounterfeitToken,
                Some(_) => Part::Poisoner,
            };
            assert_eq!(found, part, "{scene}");
        }
    }
}

#[test]
fn a_drainer_has_always_signed_or_been_called_however_the_blocks_come() {
    let mut charges = 0;
    for seed in 0..30 {
        let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut cast = Cast::new(if seed % 2 == 0 { usdt() } else { unlisted() }, 12);
        let [bystander, affiliate] = cast.script.accounts();
        let named = [cast.signer, cast.contract, bystander, PERMIT2];
        for _ in 0..60 {
            let (owner, savings) = cast.owners[dice.random_range(0..12)];
            let [spender, recipient] = [(); 2].map(|()| named[dice.random_range(0..4)]);
            let callee = [cast.at(), cast.contract, PERMIT2][dice.random_range(0..3)];
            let (script, coin) = (cast.script.wait(dice.random_range(0..20_000)), &cast.coin);
            match dice.random_range(0..20) {
                0 => script.pay(owner, callee, ETH),
                1..7 => script.approve(coin, owner, spender),
                7..10 => script.call(cast.signer, callee).grants(ApprovalKind::Allowance, Some(coin), owner, spender),
                10..13 => script.call(cast.signer, callee).logs(coin, owner, recipient, savings).logs(
                    coin,
                    owner,
                    affiliate,
                    4 * savings,
                ),
                _ => script.call(cast.signer, callee).logs(coin, owner, recipient, savings),
            };
        }
        let drainers = cast.story().with_role(|role| role >= Role::Suspected);
        let drainers: BTreeSet<_> = drainers.into_iter().filter(|it| it.1 == Rule::Drainer).map(|it| it.0).collect();
        assert!(drainers.is_subset(&[cast.signer, cast.contract].into()), "seed {seed}");
        charges += drainers.len();
    }
    assert!(charges > 10, "{charges}");
}
