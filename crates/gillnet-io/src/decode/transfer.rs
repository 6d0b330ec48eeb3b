//! A row with a sender, a recipient and an amount.

use gillnet_ledger::{Address, Claim, Coverage, Kind, Transfer, U256};

use super::amount::{Scale, Written};
use super::meaning::{Action, Meaning};
use super::outcome::Outcome;
use super::row::Row;
use super::{Inherited, MOST_WEI, Record, Sink, Skip, trace_path};
use crate::cell::{Cell, Number};
use crate::error::{Error, Result};
use crate::schema::{Role, Shape, Trait};
use crate::{DecimalMark, Unit};

impl Sink<'_> {
    #[inline]
    pub(super) fn transfer<R: Record>(&mut self, row: &Row<R>, passed_on: Option<&mut Inherited>) -> Result<()> {
        let mut transfer = Transfer::default();
        row.party_into(Role::From, &mut transfer.from)?;
        row.party_into(Role::To, &mut transfer.to)?;
        let mut written = Written::plain(Role::Value, Number::default());
        let has_amount = row.amount_into(&mut written, self.options)?;
        let date_doubt = self.whereabouts(row, &mut transfer)?;
        let outcome = row.outcome(transfer.block, transfer.time)?;
        transfer.failed = outcome == Outcome::Failed;

        let unit = written.unit;
        let usual = row.plan.only_transactions && unit.is_empty() && row.cell(Role::Contract).is_empty();
        let mut meaning = if usual { Meaning::default() } else { row.meaning(&mut transfer, unit)? };
        self.complete_ends(row, &mut transfer, meaning.action)?;
        row.particulars(&mut transfer, &meaning)?;
        if !has_amount || meaning.action == Action::Borrow {
            written = row.implied_amount(&meaning)?;
        }
        let scale = row.scale(&written, &mut meaning, transfer.failed);
        let describe = |what: &str| row.place(written.role, row.cell(written.role).fault(what));
        if !scale.of_tokens && !scale.failed && written.number.scaled(scale.known.unwrap_or(0)) > U256::from(MOST_WEI) {
            return Err(describe("is more ETH than there is").hint("if these are tokens, pass --column token=NAME"));
        }
        let claims = row.plan.has(Role::FromCoverage).then(|| row.claims()).transpose()?;

        if let Some(passed_on) = passed_on {
            passed_on.failed = transfer.failed;
            passed_on.hash = transfer.hash;
            passed_on.block = transfer.block;
            passed_on.time = Some(transfer.time).filter(|&time| time != super::NO_TIME && date_doubt.is_none());
            passed_on.sender = if transfer.kind == Kind::Transaction { transfer.from } else { transfer.sender };
        }
        if outcome == Outcome::Pending {
            self.harvest.skip(Skip::Pending, 1);
            self.harvest.pending.push(transfer);
            return Ok(());
        }
        if row.plan.has(Role::Authorizations) && transfer.kind == Kind::Transaction {
            self.delegations(row, &transfer)?;
        }
        match &mut meaning.token {
            Some(token) => transfer.token = Some(self.share(std::mem::take(token))),
            None if self.harvest.coin.is_some() || (unit.is_empty() && row.plan.coin.is_none()) => {}
            None if unit.is_empty() || Unit::named(unit).is_some() => self.harvest.coin.clone_from(&row.plan.coin),
            None => self.harvest.coin = Some(String::from_utf8_lossy(unit).to_uppercase()),
        }

        let (part, batch) = self.draft(row, meaning.any_depth);
        let (at, amounts) = (batch.len() as u32, &mut part.amounts);
        let mut unscaled = false;
        if let Some(other) = written.other {
            amounts.marks.example.get_or_insert_with(|| describe("could have a decimal mark or a thousands separator"));
            amounts.doubtful.push((at, [written.number, other], scale));
        } else {
            (transfer.amount, unscaled) = amounts.place(written.number, scale, describe);
        }
        amounts.unscaled.push(unscaled);
        if let Some(mark) = written.mark {
            let what = if mark == DecimalMark::Point { "has a decimal point" } else { "has a decimal comma" };
            amounts.marks.proofs[mark as usize].get_or_insert_with(|| describe(what));
        }
        match (written.role, meaning.action) {
            (Role::ValueIn, _) | (_, Action::In) if !written.number.is_zero() => part.viewpoint = transfer.to,
            (Role::ValueOut, _) | (_, Action::Out) => part.viewpoint = transfer.from,
            _ => {}
        }
        match meaning.path {
            Some(path) if transfer.failed => part.failed_calls.push((at, path)),
            Some(path) if !path.is_empty() => part.calls.push((at, path)),
            _ => {}
        }
        if let Some(times) = date_doubt {
            part.dates.push((at, times));
        }
        if let Some(claims) = claims {
            part.claims.resize(at as usize, [None; 2]);
            part.claims.push(claims);
        }
        batch.push(&transfer);
        Ok(())
    }

    /// Finds the ends that creations and self-destructs keep in other columns.
    #[inline(always)]
    fn complete_ends<R: Record>(&mut self, row: &Row<R>, transfer: &mut Transfer, action: Action) -> Result<()> {
        let or_column = |known: Option<Address>, role| match known {
            None => Ok(row.party(role)?.filter(|address| !address.is_zero())),
            known => Ok::<_, Error>(known),
        };
        transfer.creation = action == Action::Create;
        if action == Action::SelfDestruct {
            transfer.from = or_column(transfer.from, Role::Address)?;
            transfer.to = or_column(transfer.to, Role::Refund)?;
        } else if action == Action::CallCode && transfer.from.is_some() {
            self.harvest.bystanders.extend(std::mem::replace(&mut transfer.to, transfer.from));
        } else if transfer.to.is_none() && transfer.kind != Kind::Token {
            let in_trace = (row.plan.shape == Shape::Traces).then_some(Role::Address);
            transfer.to = [Role::Created, Role::Contract].into_iter().chain(in_trace).try_fold(None, or_column)?;
            transfer.creation |= transfer.kind == Kind::Transaction || transfer.to.is_some();
        }
        if row.plan.has(Role::Creation) {
            transfer.creation = row.cell(Role::Creation).flag().unwrap_or(transfer.creation);
        }
        if transfer.from.is_none() && transfer.to.is_none() && !row.plan.layout.is(Trait::Own) {
            return Err(row.place(Role::From, Error::new("the row has no sender and no recipient")));
        }
        Ok(())
    }
}

impl<R: Record> Row<'_, R> {
    /// Exports repeat a transaction's gas and nonce beside its token transfers; those are not the transfer's own.
    #[inline(always)]
    fn particulars(&self, transfer: &mut Transfer, meaning: &Meaning) -> Result<()> {
        let own = self.plan.layout.is(Trait::Own);
        if own || (transfer.kind == Kind::Transaction && self.plan.shape != Shape::Traces) {
            transfer.nonce = self.count(Role::Nonce)?.filter(|_| own || transfer.from.is_some());
            transfer.gas = self.count(Role::Gas)?;
            transfer.gas_used = self.count(Role::GasUsed)?;
            transfer.gas_price = self.count(Role::GasPrice)?;
        }
        if own || transfer.kind != Kind::Transaction {
            transfer.sender = self.party(Role::Sender)?.or(self.inherited.sender);
            transfer.position = match &meaning.path {
                _ if own => self.count(Role::Position)?,
                Some(path) if !path.is_empty() => trace_path::pack(path),
                _ if transfer.kind == Kind::Token => self.count(Role::LogIndex)?,
                _ => None,
            };
        }
        Ok(())
    }

    /// The amount of a row that need not write one.
    fn implied_amount(&self, meaning: &Meaning) -> Result<Written<'static>> {
        let amount = match &meaning.token {
            Some(token) if token.nft => U256::ONE,
            _ if meaning.action == Action::Borrow || self.plan.shape == Shape::Traces => U256::ZERO,
            _ => {
                let empty = |&role: &Role| self.plan.has(role) && self.cell(role).is_empty();
                let role = [Role::ValueIn, Role::ValueOut].into_iter().find(empty).unwrap_or(Role::Value);
                return Err(self.place(role, Error::new("the amount is missing")));
            }
        };
        Ok(Written { raw: true, ..Written::plain(Role::Value, Number::whole(amount)) })
    }

    #[inline(always)]
    fn scale(&self, written: &Written, meaning: &mut Meaning, failed: bool) -> Scale {
        let plan = self.plan;
        let stated = match written.unit {
            _ if written.raw => Some(Unit::Wei),
            b"" => plan.unit,
            unit => Unit::named(unit).or(Some(Unit::Ether)),
        };
        let Some(token) = &mut meaning.token else {
            return Scale { known: stated.map(Unit::decimals), whole: 18, of_tokens: false, failed };
        };
        let whole = token.decimals.unwrap_or(18);
        let known = match stated.or(plan.layout.unit.filter(|&unit| unit == Unit::Ether)) {
            _ if token.nft => Some(0),
            Some(Unit::Ether) => Some(*token.decimals.insert(whole)),
            unit => unit.map(Unit::decimals),
        };
        Scale { known, whole, of_tokens: true, failed }
    }

    fn claims(&self) -> Result<[Option<Claim>; 2]> {
        let claim = |cell: Cell| {
            let text = cell.text();
            let name = text.strip_prefix(b"assumed-").unwrap_or(&text);
            let all = [Coverage::Glimpse, Coverage::CutOff, Coverage::Window, Coverage::Whole];
            match all.into_iter().find(|coverage| coverage.name().as_bytes() == name) {
                None if !cell.is_empty() => Err(cell.fault("is not glimpse, cut-off, window or whole")),
                coverage => Ok(coverage.map(|coverage| Claim { coverage, shown: name.len() == text.len() })),
            }
        };
        Ok([self.read(Role::FromCoverage, claim)?, self.read(Role::ToCoverage, claim)?])
    }
}
