use gillnet_ledger::Address;
use gillnet_rules::imitated_by;

use crate::support::{Story, account, lookalike, usdt};

fn imitated(story: &Story, recipient: Address) -> Option<Address> {
    imitated_by(&story.ledger(), &story.settings.tokens, account(1), recipient).map(|warning| warning.imitated)
}

#[test]
fn a_lookalike_or_a_typing_slip_is_caught_though_never_seen() {
    let (mut story, real) = (Story::default(), account(2));
    story.send(&usdt(), account(1), real, 100.0);
    for (leading, trailing) in [(3, 3), (7, 0), (0, 39), (39, 0)] {
        assert_eq!(imitated(&story, lookalike(real, leading, trailing)), Some(real));
    }
    for recipient in [real, account(1), account(3), lookalike(real, 2, 4)] {
        assert_eq!(imitated(&story, recipient), None);
    }
}

#[test]
fn the_real_address_is_safe_whichever_came_first_and_after_the_lookalike_was_paid() {
    let (me, real, fake) = (account(1), account(2), lookalike(account(2), 4, 4));
    let [mut usual, mut bait_first, mut bait_unseen, mut only_bait] = std::array::from_fn(|_| Story::default());
    usual.pay(me, real, 1.0).pay(fake, me, 0.0).pay(me, fake, 1.0);
    bait_first.pay(fake, me, 0.0).pay(me, fake, 1.0).pay(me, real, 1.0);
    bait_unseen.pay(me, real, 1.0).pay(me, fake, 1.0);
    for story in [usual, bait_first, bait_unseen] {
        assert_eq!([imitated(&story, real), imitated(&story, fake)], [None, Some(real)]);
    }
    assert_eq!(imitated(only_bait.call(account(3), &[(&usdt(), me, fake, 0.0)]), real), None);
}
