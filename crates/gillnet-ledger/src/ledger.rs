//! The ledger: accounts, their transfers and their coverage.

use std::sync::OnceLock;

use crate::histories::Histories;
use crate::{AccountId, Address, Columns, Coverage, CoverageSource, Kind, Row, Time};

#[derive(Clone, Debug)]
pub struct Ledger {
    addresses: Vec<Address>,
    columns: Columns,
    coverage: Vec<Coverage>,
    coverage_source: CoverageSource,
    histories: OnceLock<Histories>,
}

impl Ledger {
    pub(crate) fn new(addresses: Vec<Address>, columns: Columns) -> Self {
        let coverage = vec![Coverage::Window; addresses.len()];
        Self { addresses, columns, coverage, coverage_source: CoverageSource::Assumed, histories: OnceLock::new() }
    }

    /// The number of transfers of every kind, failed ones included.
    pub fn len(&self) -> usize {
        self.columns.time.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn columns(&self) -> &Columns {
        &self.columns
    }

    /// Every account's address, in ascending order; an [`AccountId`] is a position here.
    #[inline]
    pub fn addresses(&self) -> &[Address] {
        &self.addresses
    }

    #[inline]
    pub fn address(&self, account: AccountId) -> Address {
        self.addresses[account.index()]
    }

    pub fn account(&self, address: Address) -> Option<AccountId> {
        self.addresses.binary_search(&address).ok().map(|position| AccountId(position as u32))
    }

    pub fn accounts(&self) -> impl ExactSizeIterator<Item = AccountId> + use<> {
        (0..self.addresses.len() as u32).map(AccountId)
    }

    /// The rows that an account sent or received, oldest first. A self-transfer appears once.
    #[inline]
    pub fn history(&self, account: AccountId) -> &[Row] {
        self.histories.get_or_init(|| Histories::new(&self.columns, self.addresses.len())).of(account)
    }

    /// Whether the row moved ETH, or zero of it, between two known accounts: what both papers count.
    #[inline]
    pub fn is_eth_transfer(&self, row: Row) -> bool {
        let (columns, row) = (&self.columns, row as usize);
        !columns.failed[row]
            && columns.kind[row] != Kind::Token
            && columns.from[row] != AccountId::NOBODY
            && columns.to[row] != AccountId::NOBODY
    }

    #[inline]
    pub fn coverage(&self, account: AccountId) -> Coverage {
        self.coverage[account.index()]
    }

    pub fn coverage_source(&self) -> CoverageSource {
        self.coverage_source
    }

    /// Takes the user's word that the input holds these accounts' histories and only glimpses of the rest.
    /// An input that shows whose it is outranks that word: naming a payee does not complete its history.
    pub fn cover_named(&mut self, named: impl IntoIterator<Item = Address>) {
        if self.coverage_source == CoverageSource::Owners {
            return;
        }
        self.coverage.fill(Coverage::Glimpse);
        self.coverage_source = CoverageSource::Named;
        for address in named {
            if let Some(account) = self.account(address) {
                self.coverage[account.index()] = Coverage::Window;
            }
        }
    }

    /// The transfers from `since` to `as_of`, both included.
    pub fn window(&self, since: Option<Time>, as_of: Option<Time>) -> Self {
        let span = since.unwrap_or(Time::MIN)..=as_of.unwrap_or(Time::MAX);
        let mut window = self.filter(|row| span.contains(&self.columns.time[row as usize]));
        if window.len() < self.len() {
            window.coverage.iter_mut().for_each(|coverage| *coverage = (*coverage).min(Coverage::Window));
        }
        window
    }

    /// The rows that `keep` accepts, and the accounts that they touch.
    pub fn filter(&self, keep: impl Fn(Row) -> bool) -> Self {
        let rows: Vec<Row> = (0..self.len() as Row).filter(|&row| keep(row)).collect();
        let mut columns = self.columns.select(&rows);
        let mut renumbered = vec![AccountId::NOBODY; self.addresses.len()];
        for end in columns.from.iter().chain(&columns.to).filter(|&&end| end != AccountId::NOBODY) {
            renumbered[end.index()] = *end;
        }
        let kept: Vec<AccountId> = renumbered.iter().copied().filter(|&end| end != AccountId::NOBODY).collect();
        kept.iter().enumerate().for_each(|(new, old)| renumbered[old.index()] = AccountId(new as u32));
        for end in columns.from.iter_mut().chain(&mut columns.to).filter(|end| **end != AccountId::NOBODY) {
            *end = renumbered[end.index()];
        }
        Self {
            coverage: kept.iter().map(|&account| self.coverage(account)).collect(),
            coverage_source: self.coverage_source,
            ..Self::new(kept.iter().map(|&account| self.address(account)).collect(), columns)
        }
    }
}
