//! Takes one chunk's records.

use std::sync::Arc;

use gillnet_ledger::{Batch, Chain, Token, Transfer};
use hashbrown::HashSet;

use super::row::Row;
use super::{Amounts, Common, Harvest, Inherited, Part, Record, Skip, Store};
use crate::ReadOptions;
use crate::cell::Cell;
use crate::error::{Error, Result};
use crate::schema::{Plan, Role, Shape};

pub(crate) struct Sink<'a> {
    pub(super) options: &'a ReadOptions,
    store: &'a Store,
    /// Parts, with the rows that they do not yet hold.
    drafts: Vec<(Part, Batch)>,
    tokens: HashSet<Arc<Token>>,
    expected_rows: usize,
    pub(crate) harvest: Harvest,
}

impl<'a> Sink<'a> {
    pub(crate) fn new(options: &'a ReadOptions, store: &'a Store, expected_rows: usize) -> Self {
        Self { options, store, drafts: Vec::new(), tokens: HashSet::new(), expected_rows, harvest: Harvest::default() }
    }

    /// Takes a row of a table.
    #[inline]
    pub(crate) fn take(&mut self, plan: &Arc<Plan>, record: &impl Record, number: u64) -> Result<()> {
        static NOTHING: Inherited = Inherited {
            time: None,
            block: None,
            hash: None,
            sender: None,
            failed: false,
            detail: false,
            path: Vec::new(),
        };
        self.decode(&Row { record, plan, number, inherited: &NOTHING }, None)
    }

    /// Takes a record of a JSON tree. `passed_on` starts as a copy of `inherited`, and gains what this record says.
    pub(crate) fn take_nested(
        &mut self,
        plan: &Arc<Plan>,
        record: &impl Record,
        number: u64,
        inherited: &Inherited,
        passed_on: Option<&mut Inherited>,
    ) -> Result<()> {
        self.decode(&Row { record, plan, number, inherited }, passed_on)
    }

    /// Stops at a bad row, or counts it if the user asked for that.
    #[cold]
    pub(crate) fn reject(&mut self, error: Error) -> Result<()> {
        if !self.options.skip_bad_rows {
            return Err(error.or_hint("correct the row, or pass --skip-bad-rows to leave such rows out"));
        }
        self.harvest.skip(Skip::Bad, 1);
        self.harvest.first_bad.get_or_insert(error);
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<Harvest> {
        for (mut part, batch) in self.drafts.into_iter().filter(|(_, batch)| !batch.is_empty()) {
            // A creation whose contract is not named may be that of the very account that the file is about.
            let any_named = batch.ends().iter().any(|ends| ends[1].is_some());
            for &ends in batch.ends().iter().filter(|ends| !any_named || ends[1].is_some()) {
                part.common.meet(ends);
                if part.common.is_nobody() {
                    break;
                }
            }
            part.rows = self.store.add(batch)?;
            self.harvest.parts.push(part);
        }
        Ok(self.harvest)
    }

    #[inline]
    fn decode<R: Record>(&mut self, row: &Row<R>, passed_on: Option<&mut Inherited>) -> Result<()> {
        match row.plan.shape {
            Shape::Logs => self.log(row)?,
            Shape::Receipts => self.receipt(row, passed_on)?,
            Shape::Blocks => self.block(row, passed_on)?,
            _ => match row.approval_kind() {
                Some(kind) => self.approval_row(row, kind)?,
                None => self.transfer(row, passed_on)?,
            },
        }
        if !row.inherited.detail {
            self.harvest.count(row.plan, 1);
        }
        if row.plan.has(Role::Chain) {
            chain(row.cell(Role::Chain)).into_iter().for_each(|chain| self.harvest.name_chain(chain));
        }
        Ok(())
    }

    /// The part for this row, and the batch to push its transfer to.
    #[inline(always)]
    pub(super) fn draft<R: Record>(&mut self, row: &Row<R>, any_depth: bool) -> &mut (Part, Batch) {
        let (plan, detail) = (row.plan, row.inherited.detail);
        let alike = |(part, _): &(Part, Batch)| {
            let same_reading = || part.plan.shape == plan.shape && part.plan.layout.unit == plan.layout.unit;
            (part.detail, part.any_depth) == (detail, any_depth) && (Arc::ptr_eq(&part.plan, plan) || same_reading())
        };
        let at = self.drafts.iter().position(alike).unwrap_or_else(|| {
            let part = Part {
                plan: Arc::clone(plan),
                detail,
                any_depth,
                dated: row.is_dated(),
                rows: 0..0,
                amounts: Amounts::default(),
                common: Common::default(),
                viewpoint: None,
                claims: Vec::new(),
                calls: Vec::new(),
                failed_calls: Vec::new(),
                dates: Vec::new(),
            };
            self.drafts.push((part, Batch::with_capacity(std::mem::take(&mut self.expected_rows))));
            self.drafts.len() - 1
        });
        &mut self.drafts[at]
    }

    /// One copy of each token a chunk.
    pub(super) fn share(&mut self, token: Token) -> Arc<Token> {
        match self.tokens.get(&token) {
            Some(known) => Arc::clone(known),
            None => Arc::clone(self.tokens.get_or_insert(Arc::new(token))),
        }
    }

    /// The fields that transfers and logs share, and the two readings of a doubtful date.
    #[inline(always)]
    pub(super) fn whereabouts<R: Record>(&mut self, row: &Row<R>, transfer: &mut Transfer) -> Result<Option<[u32; 2]>> {
        row.hash_into(&mut transfer.hash)?;
        transfer.block = row.count(Role::Block)?.or(row.inherited.block);
        transfer.index = row.count(Role::Index)?;
        let (time, doubt) = row.time(transfer.block, self.options, &mut self.harvest.dates)?;
        transfer.time = time;
        Ok(doubt)
    }
}

fn chain(cell: Cell) -> Option<Chain> {
    match cell.count() {
        Ok(id) => id.filter(|&id| id != 0).map(Chain::from_id),
        Err(_) => cell.word(|name| match name {
            b"ethereum" | b"eth" | b"mainnet" | b"ethereum mainnet" | b"ethereum-mainnet" | b"eth-mainnet"
            | b"eth_mainnet" | b"eip155:1" => Some(Chain::Mainnet),
            _ => Some(Chain::Other(None)),
        }),
    }
}
