//! Collects transfers into a ledger.

use hashbrown::HashMap;

use crate::{AccountId, Address, Columns, Kind, Ledger, Transfer};

#[derive(Debug, Default)]
pub struct LedgerBuilder {
    ids: HashMap<Address, u32>,
    columns: Columns,
}

impl LedgerBuilder {
    pub fn push(&mut self, transfer: &Transfer) {
        let (from, to) = (self.intern(transfer.from), self.intern(transfer.to));
        let columns = &mut self.columns;
        let row = columns.time.len();
        columns.kind.push(transfer.kind);
        columns.from.push(from);
        columns.to.push(to);
        columns.wei.push(if transfer.kind == Kind::Token { 0 } else { transfer.amount.saturating_to() });
        columns.time.push(transfer.time);
        columns.failed.push(transfer.failed);
        columns.hash.push(row, transfer.hash);
        columns.block.push(row, transfer.block);
        columns.index.push(row, transfer.index);
    }

    fn intern(&mut self, address: Option<Address>) -> AccountId {
        let next = self.ids.len() as u32;
        address.map_or(AccountId::NOBODY, |address| AccountId(*self.ids.entry(address).or_insert(next)))
    }

    pub fn finish(mut self) -> Ledger {
        let mut sorted: Vec<_> = self.ids.into_iter().collect();
        sorted.sort_unstable();
        let mut rank = vec![0; sorted.len()];
        sorted.iter().enumerate().for_each(|(position, &(_, id))| rank[id as usize] = position as u32);
        for end in self.columns.from.iter_mut().chain(&mut self.columns.to).filter(|end| **end != AccountId::NOBODY) {
            end.0 = rank[end.index()];
        }
        Ledger::new(sorted.into_iter().map(|(address, _)| address).collect(), self.columns)
    }
}

impl FromIterator<Transfer> for Ledger {
    fn from_iter<I: IntoIterator<Item = Transfer>>(transfers: I) -> Self {
        let mut builder = LedgerBuilder::default();
        transfers.into_iter().for_each(|transfer| builder.push(&transfer));
        builder.finish()
    }
}
