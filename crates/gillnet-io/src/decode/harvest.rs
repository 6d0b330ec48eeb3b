//! What decoding a chunk, or a whole file, has found.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use gillnet_ledger::{Address, Chain, Claim, Row, Time, Transfer, TxHash};

use super::{Amounts, Doubts, Granted};
use crate::Error;
use crate::schema::Plan;

/// A run of transfers from one chunk, all read in the same way.
#[derive(Debug)]
pub(crate) struct Part {
    pub(crate) plan: Arc<Plan>,
    /// Its rows are logs within receipts.
    pub(crate) detail: bool,
    /// Its rows are ETH transfers that may be top-level or internal, and may repeat rows of either kind.
    pub(crate) any_depth: bool,
    /// Its times are dates, which may be in a zone that they do not name.
    pub(crate) dated: bool,
    /// Where it is in the store. The row numbers below count from its start.
    pub(crate) rows: Range<Row>,
    pub(crate) amounts: Amounts,
    /// The accounts that are in every row.
    pub(crate) common: Common,
    /// The account from whose side a row was written, as "in" or "out".
    pub(crate) viewpoint: Option<Address>,
    /// What the project's own files record of each row's two ends.
    pub(crate) claims: Vec<[Option<Claim>; 2]>,
    /// Calls that moved ETH unless one above them failed, with their paths.
    pub(crate) calls: Vec<(Row, Vec<u32>)>,
    pub(crate) failed_calls: Vec<(Row, Vec<u32>)>,
    /// Rows whose date has two readings.
    pub(crate) dates: Vec<(Row, [Time; 2])>,
}

impl Part {
    /// Its share of one of the store's columns.
    pub(crate) fn of<'a, T>(&self, column: &'a [T]) -> &'a [T] {
        &column[self.rows.start as usize..self.rows.end as usize]
    }
}

/// The at most two accounts that all rows so far share; `None` before the first.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Common(pub(crate) Option<[Option<Address>; 2]>);

impl Common {
    pub(crate) fn meet(&mut self, ends: [Option<Address>; 2]) {
        self.0 = Some(self.0.unwrap_or(ends).map(|account| account.filter(|_| ends.contains(&account))));
    }

    pub(crate) fn is_nobody(&self) -> bool {
        self.0 == Some([None, None])
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Receipt {
    pub(crate) hash: TxHash,
    pub(crate) failed: bool,
    pub(crate) from: Option<Address>,
    pub(crate) created: Option<Address>,
    pub(crate) gas_used: Option<u32>,
    pub(crate) gas_price: Option<u64>,
}

/// Why a row is not a transfer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Skip {
    Bad,
    Pending,
    OtherLog,
    RemovedLog,
    OtherRecord,
    BareHash,
    Header,
    Authorizations,
}

impl Skip {
    pub(crate) fn reason(self) -> &'static str {
        match self {
            Self::Bad => "bad rows",
            Self::Pending => "pending or dropped transactions",
            Self::OtherLog => "logs that are neither transfers nor approvals",
            Self::RemovedLog => "logs that a reorganisation removed",
            Self::OtherRecord => "records that are not transfers",
            Self::BareHash => "transactions that their block gives only as a hash",
            Self::Header => "repeats of the header",
            Self::Authorizations => "authorization lists (EIP-7702) that are not in a node's JSON",
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Harvest {
    pub(crate) parts: Vec<Part>,
    /// The first plan of each shape, and how many rows had that shape.
    pub(crate) plans: Vec<(Arc<Plan>, usize)>,
    pub(crate) approvals: Vec<Granted>,
    pub(crate) receipts: Vec<Receipt>,
    pub(crate) block_times: Vec<(u32, Time)>,
    pub(crate) pending: Vec<Transfer>,
    /// Accounts that rows name, but that are not the ends of their transfers.
    pub(crate) bystanders: Vec<Address>,
    /// What the dates show of their order.
    pub(crate) dates: Doubts,
    /// The chains that rows name, and another chain's coin.
    pub(crate) chains: Vec<Chain>,
    pub(crate) coin: Option<String>,
    pub(crate) skipped: BTreeMap<Skip, usize>,
    pub(crate) first_bad: Option<Error>,
    /// The service said that it has more rows than it sent.
    pub(crate) incomplete: bool,
    /// It is a reply from a service, so finding no rows in it is no fault.
    pub(crate) is_reply: bool,
}

impl Harvest {
    pub(crate) fn skip(&mut self, why: Skip, rows: usize) {
        *self.skipped.entry(why).or_default() += rows;
    }

    #[inline]
    pub(crate) fn count(&mut self, plan: &Arc<Plan>, rows: usize) {
        match self.plans.iter_mut().find(|(known, _)| known.shape == plan.shape) {
            Some((_, count)) => *count += rows,
            None => self.plans.push((Arc::clone(plan), rows)),
        }
    }

    pub(crate) fn name_chain(&mut self, chain: Chain) {
        // Two are enough to show a mix.
        if self.chains.len() < 2 && !self.chains.contains(&chain) {
            self.chains.push(chain);
        }
    }

    /// Adds what a later chunk of the same file found.
    pub(crate) fn append(mut self, later: Self) -> Self {
        self.parts.extend(later.parts);
        later.plans.iter().for_each(|(plan, rows)| self.count(plan, *rows));
        self.approvals.extend(later.approvals);
        self.receipts.extend(later.receipts);
        self.block_times.extend(later.block_times);
        self.pending.extend(later.pending);
        self.bystanders.extend(later.bystanders);
        self.dates.append(&later.dates);
        later.chains.into_iter().for_each(|chain| self.name_chain(chain));
        self.coin = self.coin.or(later.coin);
        later.skipped.into_iter().for_each(|(why, rows)| self.skip(why, rows));
        self.first_bad = self.first_bad.or(later.first_bad);
        self.incomplete |= later.incomplete;
        self.is_reply |= later.is_reply;
        self
    }
}
