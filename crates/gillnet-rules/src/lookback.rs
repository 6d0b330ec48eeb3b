//! The recent past of an account, at a cost that does not grow with its history.

use gillnet_ledger::{AccountId, Address, Kind, Ledger, Row, WEI_PER_ETH, Wei};

/// How many of an account's rows a rule looks back over.
const REACH: usize = 256;
/// Less ETH than this pays for nothing, and anyone can plant it.
pub(crate) const DUST: Wei = WEI_PER_ETH / 10_000;

/// The account's latest rows before `end`, oldest first.
pub(crate) fn rows_before(ledger: &Ledger, account: AccountId, end: Row) -> &[Row] {
    let history = ledger.history(account);
    let end = history.partition_point(|&row| row < end);
    &history[end.saturating_sub(REACH)..end]
}

/// Whose transaction created the contract, if that is before `end`.
pub(crate) fn creator(ledger: &Ledger, contract: Address, end: Row) -> Option<Address> {
    let (columns, contract) = (ledger.columns(), ledger.account(contract)?);
    let creates = |&&row: &&Row| {
        let at = row as usize;
        row < end && columns.creation[at] && columns.to[at] == contract && columns.kind[at] == Kind::Transaction
    };
    // An address can be paid before its contract is made.
    let row = *ledger.history(contract).iter().take(8).find(creates)?;
    ledger.addresses().get(columns.from[row as usize].index()).copied()
}

/// Whether the row moved something between two different accounts.
#[inline]
pub(crate) fn moves(ledger: &Ledger, row: Row) -> bool {
    let (columns, at) = (ledger.columns(), row as usize);
    let (from, to) = (columns.from[at], columns.to[at]);
    let enough = if columns.kind[at] == Kind::Token { !columns.amount(row).is_zero() } else { columns.wei[at] >= DUST };
    enough && !columns.failed[at] && from != to && from != AccountId::NOBODY && to != AccountId::NOBODY
}

/// The contract of the token that the row moved; `None` for ETH.
pub(crate) fn asset(ledger: &Ledger, row: Row) -> Option<Address> {
    ledger.columns().token.get(row).map(|(token, _)| token.contract.unwrap_or_default())
}
