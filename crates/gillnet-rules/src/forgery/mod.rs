//! Forged token logs, read a transaction at a time: counterfeit tokens, and batches of poisoning.

mod batch;
mod counterfeit;

use std::sync::Arc;

use counterfeit::Counterfeits;
use gillnet_ledger::{Columns, CoverageSource, Kind, Ledger, Mark, Row};

use crate::movement::Movement;
use crate::transaction::same_transaction;
use crate::{Detector, Finding, Tokens};

pub(crate) struct Forgery {
    tokens: Arc<Tokens>,
    counterfeits: Counterfeits,
    seen: Seen,
}

/// The first token transfer of the input that had each.
#[derive(Clone, Copy, Debug, Default)]
struct Seen {
    symbol: Option<Row>,
    contract: Option<Row>,
    transaction: Option<Row>,
    signer: Option<Row>,
}

impl Seen {
    fn each(&mut self) -> [&mut Option<Row>; 4] {
        [&mut self.symbol, &mut self.contract, &mut self.transaction, &mut self.signer]
    }

    fn note(&mut self, columns: &Columns, row: Row) {
        let Some((token, _)) = columns.token.get(row) else { return };
        let has = [
            !token.symbol.is_empty(),
            token.contract.is_some(),
            same_transaction(columns, row, row),
            columns.sender.get(row).is_some(),
        ];
        self.each().into_iter().zip(has).for_each(|(first, has)| *first = first.or(has.then_some(row)));
    }
}

impl Forgery {
    pub(crate) fn new(tokens: Arc<Tokens>) -> Self {
        Self { tokens, counterfeits: Counterfeits::default(), seen: Seen::default() }
    }
}

fn token_rows(ledger: &Ledger, from: Mark) -> Vec<Row> {
    let kinds = (from.rows as Row..).zip(&ledger.columns().kind[from.rows..]);
    kinds.filter(|(_, kind)| **kind == Kind::Token).map(|(row, _)| row).collect()
}

impl Detector for Forgery {
    fn advance(&mut self, ledger: &Ledger, from: Mark) -> Vec<Finding> {
        let (columns, mut found, mut transfers) = (ledger.columns(), Vec::new(), Vec::new());
        for rows in token_rows(ledger, from).chunk_by(|&a, &b| same_transaction(columns, a, b)) {
            transfers.clear();
            transfers.extend(rows.iter().filter_map(|&row| Movement::of(ledger, &self.tokens, row)));
            rows.iter().for_each(|&row| self.seen.note(columns, row));
            let counterfeits = self.counterfeits.read(ledger, &transfers);
            let counterfeit_rows: Vec<Row> = counterfeits.iter().map(|finding| finding.trigger).collect();
            found.extend(counterfeits);
            found.extend(batch::read(ledger, &self.tokens, &transfers, &counterfeit_rows));
        }
        found
    }

    fn rewind(&mut self, ledger: &Ledger, to: Mark) {
        for first in self.seen.each() {
            first.take_if(|row| *row as usize >= to.rows);
        }
        for transfer in token_rows(ledger, to).into_iter().filter_map(|row| Movement::of(ledger, &self.tokens, row)) {
            self.counterfeits.forget(&transfer, to.rows as Row);
        }
    }

    fn not_run(&self, ledger: &Ledger) -> Vec<&'static str> {
        if ledger.columns().token.is_empty() {
            return vec!["batch poisoning (no token transfers)", "counterfeit tokens (no token transfers)"];
        }
        let batch = [
            (ledger.coverage_source() == CoverageSource::Owners, "batch poisoning (no whole transactions)"),
            (self.seen.transaction.is_none(), "batch poisoning (no transaction hashes)"),
            (self.seen.signer.is_none(), "the senders of batch poisoning (no transaction senders)"),
        ];
        let counterfeit = [
            (self.seen.symbol.is_none(), "counterfeit tokens (no symbols)"),
            (self.seen.contract.is_none(), "counterfeit tokens (no token contracts)"),
        ];
        [&batch[..], &counterfeit].into_iter().filter_map(|lacks| Some(lacks.iter().find(|lack| lack.0)?.1)).collect()
    }
}
