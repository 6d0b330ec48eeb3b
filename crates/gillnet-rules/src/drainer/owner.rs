//! What an owner's own past says of a pull: whose account it is, and how much it had.

use gillnet_ledger::{AccountId, Address, Kind, Ledger, Row, U256, WEI_PER_ETH, Wei};
use hashbrown::HashSet;

use super::DAY;
use super::call::{Call, Pull};
use super::grants::Grants;
use crate::lookback::{asset, creator, moves, rows_before};

/// An exchange sends a deposit address about what one approval costs.
const LARGEST_TOP_UP: Wei = WEI_PER_ETH / 10;

/// Recipients that make a payer a supplier, such as a pool or a faucet.
const MANY: usize = 3;

#[derive(Debug, Default)]
pub(super) struct Past {
    /// It had at least this much of the token.
    pub(super) held: U256,
    /// It has signed something other than approvals.
    pub(super) active: bool,
    /// It got the token from a mint or from the token's creator.
    pub(super) allotted: bool,
    /// It got the token as a deposit address does, from an ordinary payer.
    pub(super) paid: bool,
    /// Who sent it a little ETH in the day before the pull.
    pub(super) topped_up_by: Option<AccountId>,
}

impl Past {
    pub(super) fn of(ledger: &Ledger, grants: &Grants, call: &Call, pull: &Pull) -> Self {
        let (columns, end, owner) = (ledger.columns(), call.rows.start, ledger.address(pull.owner));
        let issuer = creator(ledger, pull.token, end);
        let collectors = [call.signer, ledger.address(columns.to[pull.rows[0] as usize])];
        let (mut past, mut signed, mut funded, mut payer) = (Self::default(), 0, false, None);
        for &row in rows_before(ledger, pull.owner, end) {
            let at = row as usize;
            let sent = columns.from[at] == pull.owner;
            if sent && columns.kind[at] == Kind::Transaction {
                let callee = ledger.addresses().get(columns.to[at].index());
                let approves = callee.is_some_and(|&token| !grants.until(ledger, owner, token, end).is_empty());
                let is_swept = callee != call.callee.as_ref() && callee.is_some_and(|to| collectors.contains(to));
                past.active |= !(approves || is_swept) || columns.nonce.get(row).is_some_and(|nonce| nonce > signed);
                signed += 1;
            }
            match asset(ledger, row) {
                _ if !moves(ledger, row) => {}
                None if sent => {}
                None => {
                    funded = true;
                    let tops_up = columns.wei[at] <= LARGEST_TOP_UP && call.time.abs_diff(columns.time[at]) <= DAY;
                    past.topped_up_by = if tops_up { Some(columns.from[at]) } else { past.topped_up_by };
                }
                Some(token) if token != pull.token => {}
                Some(_) if sent => past.held = past.held.saturating_sub(columns.amount(row)),
                Some(_) => {
                    past.held = past.held.saturating_add(columns.amount(row));
                    let source = ledger.address(columns.from[at]);
                    if source.is_zero() || Some(source) == issuer {
                        past.allotted = true;
                    } else {
                        payer = Some(columns.from[at]);
                    }
                }
            }
        }
        // An owner with gas of its own, and one of many that its payer supplies, is that payer's customer.
        past.paid = payer.is_some_and(|payer| signed == 0 || funded || !supplies_many(ledger, payer, pull.token, end));
        past
    }

    /// Others pay it, and it does nothing but let that be collected.
    pub(super) fn is_deposit_address(&self) -> bool {
        self.paid && !self.active
    }
}

fn supplies_many(ledger: &Ledger, payer: AccountId, token: Address, end: Row) -> bool {
    let columns = ledger.columns();
    let rows = rows_before(ledger, payer, end).iter().copied();
    let sent = rows.filter(|&row| columns.from[row as usize] == payer && asset(ledger, row) == Some(token));
    sent.map(|row| columns.to[row as usize]).collect::<HashSet<_>>().len() >= MANY
}

/// Whether one of `takers` gave the owner ETH before `end`, or gave it tokens after the pull. The owner is then theirs,
/// or was paid.
pub(super) fn is_paid_by(ledger: &Ledger, owner: AccountId, takers: &[Address], pull: Row, end: Row) -> bool {
    let columns = ledger.columns();
    rows_before(ledger, owner, end).iter().any(|&row| {
        let at = row as usize;
        let counts = columns.to[at] == owner && (columns.kind[at] != Kind::Token || row > pull);
        counts && moves(ledger, row) && takers.contains(&ledger.address(columns.from[at]))
    })
}
