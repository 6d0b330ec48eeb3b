//! Address poisoning: an address that resembles one the victim has dealt with enters its history for next to nothing.
//!
//! Each account is judged on its own rows alone. A [`Reader`] grades each row as a [`contact::Contact`] and keeps the
//! counterparties in a [`Book`], where a stranger's looks are looked up.

mod book;
mod contact;
mod findings;
mod payment;
mod reader;
mod resemblance;

use std::sync::Arc;

use book::Book;
use gillnet_ledger::{AccountId, Kind, Ledger, Mark, Row};
use hashbrown::HashMap;
pub(crate) use payment::Payment;
pub use payment::{Warning, imitated_by};
use rayon::prelude::*;
use reader::Reader;
use resemblance::{Resemblance, tail};

use crate::{Detector, Finding, Tokens};

/// A history up to this long is read again whenever it grows. A longer one keeps its book.
const SHORT_HISTORY: usize = 128;
/// More parties than this with one tail are not compared in pairs, but left to the book's index.
const FEW_PARTIES: usize = 16;
/// Fewer accounts than this are not worth handing to another thread.
const TASK_ACCOUNTS: usize = 256;

pub(crate) struct Poisoning {
    tokens: Arc<Tokens>,
    books: HashMap<AccountId, Book>,
    first_transaction: Option<usize>,
}

impl Poisoning {
    pub(crate) fn new(tokens: Arc<Tokens>) -> Self {
        Self { tokens, books: HashMap::new(), first_transaction: None }
    }
}

impl Detector for Poisoning {
    fn advance(&mut self, ledger: &Ledger, from: Mark) -> Vec<Finding> {
        let is_transaction = |&row: &usize| ledger.columns().kind[row] == Kind::Transaction;
        self.first_transaction = self.first_transaction.or_else(|| (from.rows..ledger.len()).find(is_transaction));
        let touched = if from.rows == 0 { ledger.accounts().collect() } else { ledger.touched_since(from) };
        let keeps_book = |&account: &AccountId| ledger.is_growing() && ledger.history(account).len() > SHORT_HISTORY;
        let (hubs, others): (Vec<AccountId>, Vec<AccountId>) = touched.into_iter().partition(keeps_book);
        let mut kept: Vec<_> = hubs.into_iter().map(|hub| (hub, self.books.remove(&hub).unwrap_or_default())).collect();

        let reader = |account| Reader { ledger, tokens: &self.tokens, account };
        let read = |account, book: &mut Book| -> Vec<Finding> {
            let new = reader(account).catch_up(book).into_iter().filter(|event| event.row as usize >= from.rows);
            new.flat_map(|event| reader(account).findings(&event)).collect()
        };
        let of_hubs = kept.par_iter_mut().flat_map_iter(|(hub, book)| read(*hub, book));
        let of_others = others.into_par_iter().with_min_len(TASK_ACCOUNTS).map_init(Vec::new, |tails, account| {
            if may_have_twins(&reader(account), tails) { read(account, &mut Book::default()) } else { Vec::new() }
        });
        let mut found: Vec<Finding> = of_hubs.chain(of_others.flatten_iter()).collect();
        self.books.extend(kept);
        found.sort_by_key(|finding| (finding.trigger, finding.witness));
        found
    }

    fn rewind(&mut self, ledger: &Ledger, to: Mark) {
        self.first_transaction.take_if(|row| *row >= to.rows);
        for account in ledger.touched_since(to) {
            let Some(book) = self.books.get_mut(&account) else { continue };
            book.rewind(ledger, ledger.history(account), to.rows as Row);
            if book.read <= SHORT_HISTORY {
                self.books.remove(&account);
            }
        }
    }

    fn not_run(&self, ledger: &Ledger) -> Vec<&'static str> {
        let lacks = [
            (ledger.columns().token.is_empty(), "poisoning by tokens (no token transfers)"),
            (self.first_transaction.is_none(), "poisoning by ETH (no transactions)"),
        ];
        lacks.into_iter().filter(|lack| lack.0).map(|lack| lack.1).collect()
    }
}

/// False if no two of the account's counterparties look alike, as with nearly all, which then need no book.
fn may_have_twins(reader: &Reader, tails: &mut Vec<u64>) -> bool {
    let (ledger, history) = (reader.ledger, reader.ledger.history(reader.account));
    if history.len() < 2 {
        return false;
    }
    tails.clear();
    tails.extend(history.iter().map(|&row| u64::from(reader.other_end(row).0)));
    tails.dedup();
    tails.retain(|&party| party != u64::from(AccountId::NOBODY.0));
    let address = |entry: u64| ledger.address(AccountId(entry as u32));
    tails.iter_mut().for_each(|entry| *entry |= u64::from(tail(address(*entry))) << 32);
    tails.sort_unstable();
    tails.dedup();
    tails.chunk_by(|a, b| a >> 32 == b >> 32).any(|same_tail| {
        let mut pairs = (1..same_tail.len()).flat_map(|at| same_tail[..at].iter().map(move |&a| (a, same_tail[at])));
        same_tail.len() > FEW_PARTIES || pairs.any(|(a, b)| Resemblance::of(address(a), address(b)).is_close())
    })
}
