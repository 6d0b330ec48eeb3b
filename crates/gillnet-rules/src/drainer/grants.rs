//! The approvals read so far, and which of them let a transaction move an owner's token.

use gillnet_ledger::{Address, Approval, ApprovalKind, Ledger, PERMIT2, Row, Time};
use hashbrown::HashMap;

use super::DAY;
use super::call::Call;

/// A drainer uses an approval before its owner can think better of it.
const SOON: Time = 3 * DAY;
/// How many of an owner's approvals of one token are looked at.
const REACH: usize = 16;

/// How the spender stands to the transaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Link {
    /// The spender is not known to have had a part in it.
    Loose,
    /// The spender is the contract that was called.
    Contract,
    /// The spender signed it.
    Signer,
}

/// What let a transaction move an owner's token.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leave {
    pub(super) link: Link,
    /// The owner gave it in a transaction of its own, and not by a signature that another sent in.
    pub(super) own_act: bool,
    /// Among the ledger's approvals. Permit2 logs none for a signature that is used once.
    pub(super) approval: Option<u32>,
}

#[derive(Default)]
pub(super) struct Grants {
    /// Positions among the ledger's approvals, by owner and token.
    given: HashMap<(Address, Address), Vec<u32>>,
}

fn key(approval: &Approval) -> Option<(Address, Address)> {
    Some((approval.owner, approval.token.filter(|_| !approval.amount.is_zero())?))
}

impl Grants {
    pub(super) fn read(&mut self, ledger: &Ledger, from: usize) {
        for (at, approval) in (from as u32..).zip(&ledger.approvals()[from..]) {
            key(approval).into_iter().for_each(|key| self.given.entry(key).or_default().push(at));
        }
    }

    pub(super) fn forget(&mut self, ledger: &Ledger, from: usize) {
        for key in ledger.approvals()[from..].iter().filter_map(key) {
            if self.given.get_mut(&key).is_some_and(|all| all.pop().is_some() && all.is_empty()) {
                self.given.remove(&key);
            }
        }
    }

    /// The owner's latest approvals of the token, up to the transaction of `row` and with it.
    pub(super) fn until(&self, ledger: &Ledger, owner: Address, token: Address, row: Row) -> &[u32] {
        let Some(all) = self.given.get(&(owner, token)) else { return &[] };
        let columns = ledger.columns();
        let place =
            |time, block: Option<u32>, index: Option<u32>| (time, block.unwrap_or(u32::MAX), index.unwrap_or(u32::MAX));
        let last = place(columns.time[row as usize], columns.block.get(row), columns.index.get(row));
        let end = all.partition_point(|&at| {
            let approval = &ledger.approvals()[at as usize];
            place(approval.time, approval.block, approval.index) <= last
        });
        &all[end.saturating_sub(REACH)..end]
    }

    /// The best explanation among those that are recent.
    pub(super) fn leave(&self, ledger: &Ledger, call: &Call, owner: Address, token: Address) -> Option<Leave> {
        let given = self.until(ledger, owner, token, call.rows.start);
        let given = || given.iter().map(|&at| (at, &ledger.approvals()[at as usize]));
        let is_old = |approval: &Approval| call.time - approval.time > SOON;
        let by_approval = given().filter_map(|(at, approval)| {
            let own_act = approval.sender == Some(owner);
            // Many tokens log what is left of an allowance whenever it is used, and that looks like a permit.
            let is_remainder = || {
                approval.kind == ApprovalKind::Allowance
                    && given().any(|(_, earlier)| earlier.spender == approval.spender && is_old(earlier))
            };
            if is_old(approval) || approval.spender == PERMIT2 || (!own_act && is_remainder()) {
                return None;
            }
            let link = match call.callee {
                Some(callee) if callee == approval.spender && callee != token => Link::Contract,
                Some(callee) if ![token, PERMIT2, call.signer].contains(&callee) => Link::Loose,
                _ if approval.spender == call.signer => Link::Signer,
                _ => Link::Loose,
            };
            Some(Leave { link, own_act, approval: Some(at) })
        });
        // Permit2 takes whoever calls it to be the spender that the owner signed for.
        let by_signature = match call.callee {
            Some(PERMIT2) => Some(Link::Signer),
            Some(callee) if callee != token && given().any(|(_, it)| it.spender == PERMIT2) => Some(Link::Contract),
            _ => None,
        };
        let by_signature = by_signature.map(|link| Leave { link, own_act: false, approval: None });
        by_signature.into_iter().chain(by_approval).max_by_key(|leave| (leave.link, leave.own_act))
    }
}
