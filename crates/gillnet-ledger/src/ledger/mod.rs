//! The ledger: accounts, their transfers and their coverage.

mod cutting;
mod growing;

use std::sync::OnceLock;

use growing::Growth;
pub use growing::Mark;

use crate::histories::Histories;
use crate::{AccountId, Address, Approval, Chain, Claim, Columns, Coverage, CoverageSource, Kind, Row, Transfer};

#[derive(Clone, Debug)]
pub struct Ledger {
    addresses: Vec<Address>,
    columns: Columns,
    claims: Vec<Claim>,
    coverage_source: CoverageSource,
    chain: Chain,
    approvals: Vec<Approval>,
    /// A bit a row, as far as the last one set.
    planted: Vec<u64>,
    histories: OnceLock<Histories>,
    growth: Option<Growth>,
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
            approvals: Vec::new(),
            planted: Vec::new(),
            histories: OnceLock::new(),
            growth: None,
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

    /// Takes the user's word for the chain, but id 1 cannot make mainnet of blocks that show otherwise.
    pub fn said_to_be_on(self, id: Option<u64>) -> Self {
        match id.map(Chain::from_id) {
            Some(other @ Chain::Other(_)) => self.with_chain(other),
            _ => self,
        }
    }

    /// Takes them in chain order.
    pub fn with_approvals(self, approvals: Vec<Approval>) -> Self {
        Self { approvals, ..self }
    }

    /// In chain order.
    pub fn approvals(&self) -> &[Approval] {
        &self.approvals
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

    /// Every account's address, in ascending order unless the ledger is growing; an [`AccountId`] is a position here.
    #[inline]
    pub fn addresses(&self) -> &[Address] {
        &self.addresses
    }

    #[inline]
    pub fn address(&self, account: AccountId) -> Address {
        self.addresses[account.index()]
    }

    pub fn account(&self, address: Address) -> Option<AccountId> {
        match &self.growth {
            Some(growth) => growth.ids.get(&address).copied(),
            None => self.addresses.binary_search(&address).ok().map(|position| AccountId(position as u32)),
        }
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
        match &self.growth {
            Some(growth) => &growth.histories[account.index()],
            None => self.histories.get_or_init(|| Histories::new(&self.columns, self.addresses.len())).of(account),
        }
    }

    /// Whether a rule found the row to be an attacker's prop, such as poisoning dust, and no dealing of its two ends.
    #[inline]
    pub fn is_planted(&self, row: Row) -> bool {
        self.planted.get(row as usize / 64).is_some_and(|word| word >> (row % 64) & 1 == 1)
    }

    pub fn set_planted(&mut self, row: Row, planted: bool) {
        let (word, bit) = (row as usize / 64, row % 64);
        self.planted.resize(self.planted.len().max(word + 1), 0);
        self.planted[word] = self.planted[word] & !(1 << bit) | u64::from(planted) << bit;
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
}

/// Equal in transfers, row for row, and in approvals, coverage and chain.
impl PartialEq for Ledger {
    fn eq(&self, other: &Self) -> bool {
        (self.chain, &self.addresses, &self.columns) == (other.chain, &other.addresses, &other.columns)
            && self.approvals == other.approvals
            && self.accounts().all(|account| self.coverage(account) == other.coverage(account))
    }
}
