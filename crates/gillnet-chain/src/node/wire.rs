//! The fields that are read of a node's replies. Every fork and type of transaction has them; others are ignored.

use alloy_primitives::{Address, B256, Bytes, U64, U256};
use gillnet_io::Authorization;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Block<T> {
    pub(super) number: U64,
    pub(super) hash: B256,
    pub(super) parent_hash: B256,
    pub(super) timestamp: U64,
    pub(crate) transactions: Vec<T>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Transaction {
    pub(super) hash: B256,
    pub(crate) from: Address,
    /// `None` for a creation.
    pub(super) to: Option<Address>,
    #[serde(default)]
    pub(super) value: U256,
    pub(super) nonce: Option<U256>,
    pub(super) gas: Option<U256>,
    pub(super) gas_price: Option<U256>,
    pub(super) chain_id: Option<U256>,
    pub(super) authorization_list: Option<Vec<Authorization>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Receipt {
    pub(super) transaction_hash: B256,
    /// Some clients give a pending transaction a receipt without one.
    pub(super) block_hash: Option<B256>,
    pub(super) status: Option<U64>,
    pub(super) contract_address: Option<Address>,
    pub(super) gas_used: Option<U256>,
    pub(super) effective_gas_price: Option<U256>,
    pub(super) logs: Vec<Log>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Log {
    pub(super) address: Address,
    pub(super) topics: Vec<B256>,
    pub(super) data: Bytes,
    pub(super) log_index: Option<U64>,
    pub(super) removed: Option<bool>,
}
