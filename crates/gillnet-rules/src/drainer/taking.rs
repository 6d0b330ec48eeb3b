//! A pull that an approval explains and nothing repays.

use gillnet_ledger::{AccountId, Address, Kind, Ledger, Row, Time, U256};
use hashbrown::HashSet;

use super::Drainers;
use super::call::{Call, Pull};
use super::grants::{Leave, Link};
use super::owner::Past;
use super::proceeds::{self, Split};
use crate::lookback::{asset, creator, moves, rows_before};
use crate::tokens::{Nature, Worth};
use crate::transaction::same_transaction;

/// A contract that this many others call is a service, whatever one caller does with it.
const PUBLIC_CALLERS: usize = 2;
/// Dollars. Where the balance is unknown, a contract that takes less is presumed to collect a bill.
const LARGEST_BILL: f64 = 100.0;

#[derive(Debug)]
pub(super) struct Taking {
    pub(super) owner: AccountId,
    pub(super) token: Address,
    pub(super) amount: U256,
    pub(super) rows: Vec<Row>,
    /// The first row of its transaction.
    pub(super) call: Row,
    pub(super) time: Time,
    pub(super) signer: Address,
    /// The contract through which it was made.
    pub(super) contract: Option<Address>,
    pub(super) leave: Leave,
    pub(super) beneficiaries: Vec<Address>,
    pub(super) split: Option<Split>,
    pub(super) past: Past,
    /// The token is on a list, so that its logs are true.
    pub(super) listed: bool,
}

impl Taking {
    /// The accounts that can be charged with it.
    pub(super) fn parties(&self) -> impl Iterator<Item = Address> + use<> {
        std::iter::once(self.signer).chain(self.contract)
    }

    fn stays_in_contract(&self) -> bool {
        self.beneficiaries.iter().all(|&beneficiary| Some(beneficiary) == self.contract)
    }

    /// Whether it has a common innocent reading, which only a fixed split rules out: a relayed transfer, an exchange
    /// that collects by permit, or a deposit into a bridge or a vault by a relayer.
    pub(super) fn needs_split(&self) -> bool {
        let is_a_persons = self.past.active || self.past.allotted;
        self.leave.link == Link::Loose
            || self.past.is_deposit_address()
            || self.stays_in_contract()
            || (!self.leave.own_act && !is_a_persons)
    }

    /// Whether the evidence leaves no likely innocent reading.
    pub(super) fn is_plain(&self, with_split: bool) -> bool {
        if with_split || self.leave.link == Link::Signer {
            self.leave.own_act || self.listed
        } else {
            self.leave.own_act && !self.past.held.is_zero()
        }
    }
}

impl Drainers {
    pub(super) fn takings_in(&self, ledger: &Ledger, call: &Call) -> Vec<Taking> {
        let pulls = call.pulls(ledger);
        let mut takings: Vec<Taking> = pulls.into_iter().filter_map(|pull| self.taking(ledger, call, pull)).collect();
        let by_contract = takings.iter().find(|taking| taking.contract.is_some());
        if by_contract.is_some_and(|taking| self.is_public(ledger, call, taking.token)) {
            takings.retain(|taking| taking.leave.link == Link::Signer);
        }
        takings
    }

    fn taking(&self, ledger: &Ledger, call: &Call, pull: Pull) -> Option<Taking> {
        let columns = ledger.columns();
        let leave = self.grants.leave(ledger, call, ledger.address(pull.owner), pull.token)?;
        let (token, _) = columns.token.get(pull.rows[0])?;
        let listed = self.tokens.is_listed(pull.token);
        let amount = pull.rows.iter().fold(U256::ZERO, |sum, &row| sum.saturating_add(columns.amount(row)));
        let past = Past::of(ledger, &self.grants, call, &pull);
        // A drainer leaves little behind, and a payment takes its price.
        let leaves_most = !token.nft && amount < past.held >> 1;
        let contract = call.callee.filter(|&callee| leave.link != Link::Signer && callee != pull.token);
        let is_bill = match self.tokens.nature(token, ledger.chain()) {
            Nature::Listed(Worth { decimals: Some(decimals), dollar }) if contract.is_some() && past.held.is_zero() => {
                f64::from(amount) < LARGEST_BILL * dollar * 10f64.powi(decimals.into())
            }
            _ => false,
        };
        let mut parties = std::iter::once(call.signer).chain(contract);
        if leaves_most || is_bill || (!listed && parties.any(|party| self.holds(ledger, party, pull.token, call))) {
            return None;
        }
        let (beneficiaries, split) = proceeds::of(ledger, call, &pull);
        Some(Taking {
            owner: pull.owner,
            token: pull.token,
            amount,
            rows: pull.rows,
            call: call.rows.start,
            time: call.time,
            signer: call.signer,
            contract,
            leave,
            beneficiaries,
            split,
            past,
            listed,
        })
    }

    /// Whether the account was given the token, or bought it. It then has reasons of its own to call the token, which
    /// can log what it likes whenever it is called.
    fn holds(&self, ledger: &Ledger, holder: Address, token: Address, call: &Call) -> bool {
        let Some(holder) = ledger.account(holder) else { return false };
        let columns = ledger.columns();
        let acquires = |rows: &[Row]| {
            let moved = || rows.iter().copied().filter(|&row| moves(ledger, row));
            let mut receipts =
                moved().filter(|&row| columns.to[row as usize] == holder && asset(ledger, row) == Some(token));
            receipts.next().is_some_and(|receipt| {
                let pays = moved().any(|row| columns.from[row as usize] == holder && asset(ledger, row) != Some(token));
                pays || columns
                    .sender
                    .get(receipt)
                    .is_none_or(|sender| sender != call.signer && !self.has_taken(sender))
            })
        };
        rows_before(ledger, holder, call.rows.start).chunk_by(|&a, &b| same_transaction(columns, a, b)).any(acquires)
    }

    /// A drainer's victims call it too: with ETH, or to claim nothing after approving it. Those calls do not count.
    fn is_public(&self, ledger: &Ledger, call: &Call, token: Address) -> bool {
        let Some((address, contract)) = call.callee.and_then(|it| Some((it, ledger.account(it)?))) else {
            return false;
        };
        let (columns, author) = (ledger.columns(), creator(ledger, address, call.rows.start));
        let caller = |&row: &Row| {
            let at = row as usize;
            let calls = columns.kind[at] == Kind::Transaction && columns.to[at] == contract && columns.wei[at] == 0;
            let caller =
                ledger.addresses().get(columns.from[at].index()).copied().filter(|_| calls && !columns.failed[at])?;
            let mut given = self.grants.until(ledger, caller, token, call.rows.start).iter();
            let is_lured = !same_transaction(columns, row, row + 1)
                && given.any(|&at| ledger.approvals()[at as usize].spender == address);
            (!is_lured).then_some(caller)
        };
        let callers = rows_before(ledger, contract, call.rows.start).iter().filter_map(caller);
        let others =
            callers.filter(|&caller| caller != call.signer && Some(caller) != author && !self.has_taken(caller));
        others.collect::<HashSet<_>>().len() >= PUBLIC_CALLERS
    }
}
