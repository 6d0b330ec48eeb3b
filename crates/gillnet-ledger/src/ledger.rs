//! The ledger: accounts, their transfers and their coverage.

use std::sync::OnceLock;

use crate::histories::Histories;
use crate::{AccountId, Address, Chain, Claim, Columns, Coverage, CoverageSource, Kind, Nonces, Row, Time, Transfer};

#[derive(Clone, Debug)]
pub struct Ledger {
    addresses: Vec<Address>,
    columns: Columns,
    claims: Vec<Claim>,
    coverage_source: CoverageSource,
    chain: Chain,
    histories: OnceLock<Histories>,
}

impl Ledger {
    /// Takes addresses and columns from [`crate::Interner::finish`]. Every account starts as an assumed window, on mainnet.
    ///
    /// # Panics
    /// If the addresses are not in ascending order.
    pub fn new(addresses: Vec<Address>, columns: Columns) -> Self {
        assert!(addresses.is_sorted(), "a ledger's addresses must be in ascending order");
        Self {
            claims: vec![Claim::assumed(Coverage::Window); addresses.len()],
            addresses,
            columns,
            coverage_source: CoverageSource::Assumed,
            chain: Chain::Mainnet,
            histories: OnceLock::new(),
        }
    }

    /// Sets each account's coverage, in the order of [`Self::addresses`].
    pub fn with_claims(self, claims: Vec<Claim>) -> Self {
        assert_eq!(claims.len(), self.addresses.len(), "each account needs one claim");
        let shown = !claims.is_empty() && claims.iter().all(|claim| claim.shown);
        Self { claims, coverage_source: if shown { CoverageSource::Owners } else { CoverageSource::Assumed }, ..self }
    }

    pub fn with_chain(self, chain: Chain) -> Self {
        Self { chain, ..self }
    }

    pub fn chain(&self) -> Chain {
        self.chain
    }

    pub fn is_mainnet(&self) -> bool {
        self.chain == Chain::Mainnet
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

    /// One row, with all that is known of it.
    pub fn transfer(&self, row: Row) -> Transfer {
        self.columns.transfer(row, &self.addresses)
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
        self.claim(account).coverage
    }

    #[inline]
    pub fn claim(&self, account: AccountId) -> Claim {
        self.claims[account.index()]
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
        self.coverage_source = CoverageSource::Named;
        self.claims.iter_mut().filter(|claim| !claim.shown).for_each(|claim| claim.coverage = Coverage::Glimpse);
        for address in named {
            if let Some(account) = self.account(address).filter(|&account| !self.claim(account).shown) {
                self.claims[account.index()].coverage = Coverage::Window;
            }
        }
    }

    /// The transfers from `since` to `as_of`, both included.
    pub fn window(&self, since: Option<Time>, as_of: Option<Time>) -> Self {
        let span = since.unwrap_or(Time::MIN)..=as_of.unwrap_or(Time::MAX);
        let mut window = self.filter(|row| span.contains(&self.columns.time[row as usize]));
        if window.len() < self.len() {
            window.claims.iter_mut().for_each(|claim| claim.coverage = claim.coverage.min(Coverage::Window));
            window.forget_gaps_outside(self);
        }
        window
    }

    /// An account that was a glimpse of `whole` for a gap in its nonces is covered here if that gap is not.
    fn forget_gaps_outside(&mut self, whole: &Self) {
        if self.coverage_source != CoverageSource::Assumed || whole.columns.nonce.is_empty() {
            return;
        }
        let [before, now] = [whole, self].map(|ledger| Nonces::of(&ledger.columns, ledger.addresses.len()));
        for ((claim, &address), now) in self.claims.iter_mut().zip(&self.addresses).zip(now) {
            let had_gaps = || whole.account(address).is_some_and(|account| before[account.index()].have_gaps());
            if *claim == Claim::assumed(Coverage::Glimpse) && !now.have_gaps() && had_gaps() {
                claim.coverage = Coverage::Window;
            }
        }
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
        columns.renumber(&renumbered);
        Self {
            claims: kept.iter().map(|&account| self.claim(account)).collect(),
            chain: self.chain,
            coverage_source: self.coverage_source,
            ..Self::new(kept.iter().map(|&account| self.address(account)).collect(), columns)
        }
    }
}

/// Equal in transfers, row for row, and in coverage and chain.
impl PartialEq for Ledger {
    fn eq(&self, other: &Self) -> bool {
        (self.chain, &self.addresses, &self.columns) == (other.chain, &other.addresses, &other.columns)
            && self.accounts().all(|account| self.coverage(account) == other.coverage(account))
    }
}
