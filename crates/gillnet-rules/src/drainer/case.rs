//! When takings add up to a case against an account that had a hand in them.

use gillnet_ledger::{AccountId, Address, Ledger, Time, U256};
use hashbrown::HashSet;

use super::grants::Link;
use super::owner::is_paid_by;
use super::proceeds::Split;
use super::taking::Taking;
use super::{DAY, Drainers};
use crate::Role;
use crate::lookback::creator;

const FEWEST_OWNERS: usize = 3;
/// A case is made of a party's latest takings, within this time.
const SPAN: Time = 30 * DAY;
const MOST_TAKINGS: usize = 64;

pub(super) struct Case {
    pub(super) role: Role,
    /// Positions among all takings, oldest first.
    pub(super) takings: Vec<usize>,
    pub(super) split: Option<Split>,
}

/// Takings that share one of these count as one.
#[derive(PartialEq, Eq, Hash)]
enum Tie {
    Owner(AccountId),
    /// Whoever keeps several accounts in gas runs them.
    Funder(AccountId),
    /// The same amount from each, and not because it was all that they had.
    Price(Address, U256),
    /// A hostile token can fill one call with any logs, but it cannot make its caller call again.
    Call(u32),
}

impl Drainers {
    /// The case against a party of the latest taking, if there is one with that taking in it.
    pub(super) fn case(&self, ledger: &Ledger, party: Address) -> Option<Case> {
        let (last, latest) = (self.takings.len() - 1, self.takings.last()?);
        if latest.needs_split() && latest.split.is_none() {
            return None;
        }
        let all = &self.by_party[&party];
        let recent = all[all.len().saturating_sub(MOST_TAKINGS)..].iter().copied();
        let recent = recent.filter(|&at| latest.time.abs_diff(self.takings[at].time) <= SPAN);
        let (repaid, unpaid): (Vec<usize>, Vec<usize>) = recent.partition(|&at| {
            let taking = &self.takings[at];
            let takers: Vec<Address> = taking.parties().chain(taking.beneficiaries.iter().copied()).collect();
            is_paid_by(ledger, taking.owner, &takers, taking.rows[0], latest.call)
        });
        let (unpaid, own) = (&unpaid, repaid.len());
        let case = |split: Option<Split>, fits: &dyn Fn(&Taking) -> bool| {
            let is_provable = |taking: &Taking| party == taking.signer || answers_for_contract(ledger, taking);
            let takings =
                unpaid.iter().copied().filter(|&at| fits(&self.takings[at]) && is_provable(&self.takings[at]));
            let takings: Vec<usize> = takings.collect();
            let members = || takings.iter().map(|&at| &self.takings[at]);
            // An exchange's few deposit addresses that the input does not show as such are outnumbered by the rest.
            let deposits = unpaid.iter().filter(|&&at| split.is_none() && self.takings[at].past.is_deposit_address());
            let needed = FEWEST_OWNERS.max(own + deposits.count() + 1);
            let is_plain = unrelated(ledger, party, members().filter(|it| it.is_plain(split.is_some()))) >= needed;
            let holds = takings.last() == Some(&last) && unrelated(ledger, party, members()) >= needed;
            holds.then_some(Case { role: if is_plain { Role::Accused } else { Role::Suspected }, takings, split })
        };
        let by_split =
            latest.split.and_then(|split| case(Some(split), &|it| it.split.is_some_and(|it| it.is_like(split))));
        by_split.or_else(|| match latest.leave.link {
            Link::Signer => case(None, &|it| it.leave.link == Link::Signer && !it.needs_split()),
            // A relayer carries each owner's tokens where that owner wants them, and a thief brings all to one place.
            _ => latest
                .beneficiaries
                .iter()
                .find_map(|to| case(None, &|it| it.beneficiaries.contains(to) && !it.needs_split())),
        })
    }
}

/// Anyone can call a contract, and a token can log what it likes in that call. So a contract answers only for a listed
/// token, or where its own author made the call or the token.
fn answers_for_contract(ledger: &Ledger, taking: &Taking) -> bool {
    let author = taking.contract.and_then(|contract| creator(ledger, contract, taking.call));
    let by_its_author =
        author.is_some() && [Some(taking.signer), creator(ledger, taking.token, taking.call)].contains(&author);
    by_its_author || (taking.listed && taking.leave.link == Link::Contract)
}

fn unrelated<'a>(ledger: &Ledger, party: Address, takings: impl Iterator<Item = &'a Taking>) -> usize {
    let mut seen = HashSet::new();
    let is_new = |taking: &&Taking| {
        let may_be_price = taking.listed && taking.contract.is_some() && taking.past.held != taking.amount;
        let own_contract =
            taking.contract.is_some_and(|it| party == it || creator(ledger, it, taking.call) == Some(party));
        let is_vouched_for = taking.listed || (own_contract && taking.leave.own_act);
        let ties = [
            Some(Tie::Owner(taking.owner)),
            taking.past.topped_up_by.map(Tie::Funder),
            may_be_price.then_some(Tie::Price(taking.token, taking.amount)),
            (!is_vouched_for).then_some(Tie::Call(taking.call)),
        ];
        let is_new = ties.iter().flatten().all(|tie| !seen.contains(tie));
        seen.extend(ties.into_iter().flatten().filter(|_| is_new));
        is_new
    };
    takings.filter(is_new).count()
}
