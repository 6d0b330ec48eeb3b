//! The index from an account to its rows: a counting sort of the rows' ends, in time order.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::thread;

use crate::columns::TASK_ROWS;
use crate::{AccountId, Columns, Row};

/// Each piece keeps a counter for every account, so more of them would cost more than they save.
const MAX_PIECES: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Histories {
    offsets: Vec<u32>,
    rows: Vec<Row>,
}

impl Histories {
    pub(crate) fn new(columns: &Columns, accounts: usize) -> Self {
        let order = (!columns.time.is_sorted()).then(|| {
            let mut order: Vec<Row> = (0..columns.len() as Row).collect();
            order.sort_by_key(|&row| columns.time[row as usize]);
            order
        });
        let ends = Ends { columns, order: order.as_deref() };
        let pieces = rayon::current_num_threads().min(MAX_PIECES).min(columns.len() / TASK_ROWS).max(1);
        let span = |piece: usize| columns.len() * piece / pieces..columns.len() * (piece + 1) / pieces;

        let mut cursors = vec![vec![0u32; accounts]; pieces];
        on_own_threads(&mut cursors, |piece, counts| ends.visit(span(piece), |account, _| counts[account] += 1));
        let mut offsets = Vec::with_capacity(accounts + 1);
        let mut total = 0;
        for account in 0..accounts {
            offsets.push(total);
            cursors.iter_mut().for_each(|cursors| total += std::mem::replace(&mut cursors[account], total));
        }
        offsets.push(total);

        let rows: Vec<AtomicU32> = vec![0; total as usize].into_iter().map(AtomicU32::new).collect();
        on_own_threads(&mut cursors, |piece, cursors| {
            ends.visit(span(piece), |account, row| {
                rows[cursors[account] as usize].store(row, Relaxed);
                cursors[account] += 1;
            });
        });
        Self { offsets, rows: rows.into_iter().map(AtomicU32::into_inner).collect() }
    }

    #[inline]
    pub(crate) fn of(&self, account: AccountId) -> &[Row] {
        &self.rows[self.offsets[account.index()] as usize..self.offsets[account.index() + 1] as usize]
    }
}

struct Ends<'a> {
    columns: &'a Columns,
    /// The rows in time order, unless they already are.
    order: Option<&'a [Row]>,
}

impl Ends<'_> {
    fn visit(&self, span: Range<usize>, mut visit: impl FnMut(usize, Row)) {
        for row in span.map(|at| self.order.map_or(at as Row, |order| order[at])) {
            let (from, to) = (self.columns.from[row as usize], self.columns.to[row as usize]);
            if from != AccountId::NOBODY {
                visit(from.index(), row);
            }
            if to != AccountId::NOBODY && to != from {
                visit(to.index(), row);
            }
        }
    }
}

/// The index is built on first use, often from a rayon job. A rayon worker that waited here for others could pick up
/// another job that wants the index, and deadlock; so the work goes to plain threads.
fn on_own_threads(pieces: &mut [Vec<u32>], work: impl Fn(usize, &mut [u32]) + Sync) {
    let (first, rest) = pieces.split_first_mut().expect("at least one piece");
    thread::scope(|scope| {
        for (number, piece) in (1..).zip(rest) {
            let work = &work;
            scope.spawn(move || work(number, piece));
        }
        work(0, first);
    });
}
