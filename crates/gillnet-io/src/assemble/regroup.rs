//! Assembles transfers that were read elsewhere.

use gillnet_ledger::{Approval, Batch, Columns, Interner, Ledger, Transfer};
use serde::{Deserialize, Serialize};

use super::{Span, approvals, join, order};
use crate::decode::Granted;

const BATCH_ROWS: usize = 1 << 13;

/// Where a transfer was read. Rows of one origin merge as those of one file do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    pub table: u16,
    /// It is an ETH transfer that may repeat a transaction or a call.
    pub any_depth: bool,
}

/// Takes transfers in any order, and sorts and merges them as [`crate::read`] does.
#[derive(Debug, Default)]
pub struct Regrouper {
    interner: Interner,
    columns: Columns,
    spans: Vec<Span>,
    open: Vec<(Origin, Batch)>,
}

impl Regrouper {
    pub fn push(&mut self, origin: Origin, transfer: &Transfer) {
        let at = self.open.iter().position(|open| open.0 == origin).unwrap_or_else(|| {
            self.open.push((origin, Batch::with_capacity(BATCH_ROWS)));
            self.open.len() - 1
        });
        self.open[at].1.push(transfer);
        if self.open[at].1.len() == BATCH_ROWS {
            let full = self.open.swap_remove(at);
            self.seal(full);
        }
    }

    fn seal(&mut self, (Origin { table, any_depth }, batch): (Origin, Batch)) {
        let rows = self.columns.len()..self.columns.len() + batch.len();
        self.columns.append(batch.seal(&self.interner), 2 * rows.end);
        self.spans.push(Span { rows, file: table.into(), detail: false, any_depth, roughness: 0, claims: Vec::new() });
    }

    /// Every account is an assumed window, on mainnet.
    pub fn finish(mut self, approvals: Vec<Approval>) -> Ledger {
        std::mem::take(&mut self.open).into_iter().for_each(|open| self.seal(open));
        let Self { interner, mut columns, spans, .. } = self;
        let addresses = interner.finish(&mut columns);
        order::sort_and_merge(&mut columns, spans.iter().map(|span| span.rows.clone()).collect(), &spans);
        join::name_senders(&mut columns, &addresses);
        let granted = approvals.into_iter().map(|approval| Granted { approval, dated: false, dates: None }).collect();
        let approvals = approvals::settle(granted, &[], &columns, &addresses, &mut Vec::new());
        Ledger::new(addresses, columns).with_approvals(approvals)
    }
}
