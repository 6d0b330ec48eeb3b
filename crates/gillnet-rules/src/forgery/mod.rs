//! Forged token logs, read a transaction at a time: counterfeit tokens, and batches of poisoning.

mod batch;
mod counterfeit;

use std::sync::Arc;

use counterfeit::Counterfeits;
use gillnet_ledger::{CoverageSource, Kind, Ledger, Mark, Row};

use crate::movement::Movement;
use crate::transaction::same_transaction;
use crate::{Detector, Finding, Tokens};

pub(crate) struct Forgery {
    tokens: Arc<Tokens>,
    counterfeits: Counterfeits,
    seen: Seen,
}

/// What some token transfer of the input had.
#[derive(Clone, Copy, Debug, Default)]
struct Seen {
    symbol: bool,
    contract: bool,
    transaction: bool,
    signer: bool,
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
            for transfer in &transfers {
                self.seen.symbol |= transfer.token.is_some_and(|token| !token.symbol.is_empty());
                self.seen.contract |= transfer.contract().is_some();
                self.seen.transaction |= same_transaction(columns, transfer.row, transfer.row);
                self.seen.signer |= transfer.signer.is_some();
            }
            let counterfeits = self.counterfeits.read(ledger, &transfers);
            let counterfeit_rows: Vec<Row> = counterfeits.iter().map(|finding| finding.trigger).collect();
            found.extend(counterfeits);
            found.extend(batch::read(ledger, &self.tokens, &transfers, &counterfeit_rows));
        }
        found
    }

    fn rewind(&mut self, ledger: &Ledger, to: Mark) {
        for transfer in token_rows(ledger, to).into_iter().filter_map(|row| Movement::of(ledger, &self.tokens, row)) {
            self.counterfeits.forget(&transfer, to.rows as Row);
        }
    }

    fn not_run(&self, ledger: &Ledger) -> Vec<&'static str> {
        if ledger.is_growing() {
            return Vec::new();
        }
        if ledger.columns().token.is_empty() {
            return vec!["batch poisoning (no token transfers)", "counterfeit tokens (no token transfers)"];
        }
        let batch = [
            (ledger.coverage_source() == CoverageSource::Owners, "batch poisoning (no whole transactions)"),
            (!self.seen.transaction, "batch poisoning (no transaction hashes)"),
            (!self.seen.signer, "the senders of batch poisoning (no transaction senders)"),
        ];
        let counterfeit = [
            (!self.seen.symbol, "counterfeit tokens (no symbols)"),
            (!self.seen.contract, "counterfeit tokens (no token contracts)"),
        ];
        [&batch[..], &counterfeit].into_iter().filter_map(|lacks| Some(lacks.iter().find(|lack| lack.0)?.1)).collect()
    }
}
