//! Ethereum transfers in memory.
//!
//! A [`LedgerBuilder`] takes [`Transfer`]s and makes a [`Ledger`]: accounts interned as [`AccountId`]s, the transfers
//! as [`Columns`], each account's history in time order, and its [`Coverage`]. [`Labels`] say which are phishing.
//! To build on many threads, each fills a [`Batch`] and seals it with one shared [`Interner`].

mod approval;
mod builder;
mod chain;
mod columns;
mod coverage;
mod histories;
mod interner;
mod labels;
mod ledger;
mod nonces;
mod sparse;
mod tokens;
mod transfer;

pub use alloy_primitives::{Address, TxHash, U256};
pub use approval::{Approval, ApprovalKind, PERMIT2};
pub use builder::{Batch, LedgerBuilder};
pub use chain::{Chain, fits_mainnet};
pub use columns::{AccountId, Columns, MAX_ROWS, Row};
pub use coverage::{Claim, Coverage, CoverageSource};
pub use interner::Interner;
pub use labels::{Label, Labels};
pub use ledger::{Ledger, Mark};
pub use nonces::Nonces;
pub use sparse::{Nullable, Sparse};
pub use tokens::TokenColumn;
pub use transfer::{Kind, Time, Token, Transfer, WEI_PER_ETH, Wei, eth};
