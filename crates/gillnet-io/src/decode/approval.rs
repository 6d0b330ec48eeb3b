//! Approvals: from logs, from transactions' authorization lists, and from rows of the project's own layout.

use gillnet_ledger::{Approval, ApprovalKind, Time, Transfer, U256};

use super::amount::Written;
use super::row::Row;
use super::{Authorization, Record, Sink, Skip};
use crate::cell::{Cell, Number};
use crate::error::{Error, Result};
use crate::schema::Role;

const KINDS: [ApprovalKind; 5] = {
    use ApprovalKind::{Allowance, Delegation, Item, Operator, Permit2};
    [Allowance, Item, Operator, Permit2, Delegation]
};

/// What the `kind` column says of an approval.
pub(crate) fn kind_name(kind: ApprovalKind) -> &'static str {
    match kind {
        ApprovalKind::Allowance => "erc20-approval",
        ApprovalKind::Item => "erc721-approval",
        ApprovalKind::Operator => "operator-approval",
        ApprovalKind::Permit2 => "permit2-approval",
        ApprovalKind::Delegation => "eip7702-delegation",
    }
}

/// An approval whose time may still change.
#[derive(Debug)]
pub(crate) struct Granted {
    pub(crate) approval: Approval,
    /// Its time is a date, which may be in a zone that it does not name.
    pub(crate) dated: bool,
    /// The two readings of a doubtful date.
    pub(crate) dates: Option<[Time; 2]>,
}

impl<R: Record> Row<'_, R> {
    #[inline(always)]
    pub(super) fn approval_kind(&self) -> Option<ApprovalKind> {
        let Cell::Text(word) = self.cell(Role::Type) else { return None };
        KINDS.into_iter().find(|&kind| kind_name(kind).as_bytes().eq_ignore_ascii_case(word))
    }
}

impl Sink<'_> {
    /// Keeps an approval that `row` holds, at the row's time and place.
    pub(super) fn grant<R: Record>(&mut self, row: &Row<R>, approval: Approval) -> Result<()> {
        let mut place = Transfer::default();
        let dates = self.whereabouts(row, &mut place)?;
        let Transfer { time, hash, block, index, .. } = place;
        let approval = Approval { time, hash, block, index, ..approval };
        self.harvest.approvals.push(Granted { approval, dated: row.is_dated(), dates });
        Ok(())
    }

    pub(super) fn approval_row<R: Record>(&mut self, row: &Row<R>, kind: ApprovalKind) -> Result<()> {
        let missing = |role: Role, what: &str| row.place(role, Error::new(format!("the approval has no {what}")));
        let owner = row.party(Role::From)?.ok_or_else(|| missing(Role::From, "owner"))?;
        let spender = row.party(Role::To)?.ok_or_else(|| missing(Role::To, "spender"))?;
        let mut written = Written::plain(Role::Value, Number::whole(U256::ZERO));
        if !row.amount_into(&mut written, self.options)? {
            return Err(missing(Role::Value, "amount"));
        }
        let (token, amount) = (row.party(Role::Token)?, written.number.scaled(0));
        let (position, sender) = (row.count(Role::Position)?, row.party(Role::Sender)?);
        self.grant(row, Approval { kind, owner, spender, token, amount, position, sender, ..Approval::default() })
    }

    /// A transaction's delegations stand even if it failed.
    pub(super) fn delegations<R: Record>(&mut self, row: &Row<R>, transaction: &Transfer) -> Result<()> {
        let Some(column) = row.plan.column(Role::Authorizations) else { return Ok(()) };
        if matches!(row.cell(Role::Authorizations), Cell::Text(b"" | b"[]")) {
            return Ok(());
        }
        let Ok(list) = serde_json::from_slice::<Vec<Authorization>>(&row.record.text(column)) else {
            self.harvest.skip(Skip::Authorizations, 1);
            return Ok(());
        };
        let chain_id = row.cell(Role::Chain).count().ok().flatten();
        for (position, authorization) in (0..).zip(list) {
            if let Some(delegation) = authorization.delegation(chain_id) {
                self.grant(row, Approval { position: Some(position), sender: transaction.from, ..delegation })?;
            }
        }
        Ok(())
    }
}
