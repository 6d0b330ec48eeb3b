//! One movement of ETH or of a token.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Address, TxHash, U256};

/// Unix seconds.
pub type Time = u32;
/// An exact amount of ETH. All ETH in existence is under 2^87 wei.
pub type Wei = u128;

pub const WEI_PER_ETH: Wei = 1_000_000_000_000_000_000;

/// `wei` in ETH, for statistics.
#[inline]
pub fn eth(wei: Wei) -> f64 {
    // Two 64-bit conversions are several times faster than one of 128 bits.
    ((wei >> 64) as u64 as f64 * 2f64.powi(64) + wei as u64 as f64) / 1e18
}

/// What moved, and by which mechanism.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Kind {
    /// A top-level transaction, with the ETH that it carried.
    #[default]
    Transaction,
    /// ETH moved by a contract while it ran.
    Internal,
    /// A token's transfer log.
    Token,
}

/// A token, as far as the input describes it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Token {
    pub contract: Option<Address>,
    /// Chosen by the token's author, so hostile. Empty where unknown.
    pub symbol: String,
    /// An amount over ten to this power is whole tokens. An input that gives only whole tokens is stored with 18.
    pub decimals: Option<u8>,
    /// Its amounts count items.
    pub nft: bool,
}

/// A transfer with everything that an input can say about it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Transfer {
    pub kind: Kind,
    /// `None` for genesis allocations and block rewards.
    pub from: Option<Address>,
    /// For a creation, the contract created; `None` where that is unknown.
    pub to: Option<Address>,
    /// Wei, or the token's smallest unit.
    pub amount: U256,
    pub time: Time,
    /// A failed transfer keeps its amount, but moved nothing.
    pub failed: bool,
    pub hash: Option<TxHash>,
    pub block: Option<u32>,
    /// The transaction's position in its block.
    pub index: Option<u32>,
    /// Orders a transaction's transfers of one kind: a log's index, or a call's packed path in the trace.
    pub position: Option<u64>,
    /// It created a contract, or tried to.
    pub creation: bool,
    /// Who signed the transaction, for an internal or token transfer.
    pub sender: Option<Address>,
    pub nonce: Option<u32>,
    pub gas: Option<u32>,
    pub gas_used: Option<u32>,
    /// Wei per unit of gas.
    pub gas_price: Option<u64>,
    /// Read only where the kind is [`Kind::Token`].
    #[serde(serialize_with = "write_token", deserialize_with = "read_token")]
    pub token: Option<Arc<Token>>,
}

fn write_token<S: Serializer>(token: &Option<Arc<Token>>, serializer: S) -> Result<S::Ok, S::Error> {
    token.as_deref().serialize(serializer)
}

fn read_token<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Arc<Token>>, D::Error> {
    Ok(Option::<Token>::deserialize(deserializer)?.map(Arc::new))
}

impl Transfer {
    /// A successful top-level payment.
    pub fn payment(from: Address, to: Address, wei: Wei, time: Time) -> Self {
        Self { from: Some(from), to: Some(to), amount: U256::from(wei), time, ..Self::default() }
    }
}
