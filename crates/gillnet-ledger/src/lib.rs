//! Ethereum transfers in memory.
//!
//! A [`LedgerBuilder`] takes [`Transfer`]s and makes a [`Ledger`]: accounts interned as [`AccountId`]s, the transfers
//! as [`Columns`], each account's history in time order, and its [`Coverage`]. [`Labels`] say which are phishing.

mod builder;
mod columns;
mod coverage;
mod histories;
mod labels;
mod ledger;
mod transfer;

pub use alloy_primitives::{Address, TxHash, U256};
pub use builder::LedgerBuilder;
pub use columns::{AccountId, Columns, Row, Sparse};
pub use coverage::{Coverage, CoverageSource};
pub use labels::{Label, Labels};
pub use ledger::Ledger;
pub use transfer::{Kind, Time, Transfer, WEI_PER_ETH, Wei, eth};
