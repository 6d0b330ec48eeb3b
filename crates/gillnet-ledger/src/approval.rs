//! Leave to move someone else's assets.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Address, Time, TxHash, U256};

/// The contract through which a signature can spend any token that its owner has approved it for.
pub const PERMIT2: Address = alloy_primitives::address!("000000000022d473030f116ddee9f6b43ac78ba3");

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ApprovalKind {
    /// An ERC-20 allowance, set by a call or by a signed permit.
    #[default]
    Allowance,
    /// One ERC-721 item.
    Item,
    /// Every item of a collection.
    Operator,
    /// An allowance kept by the Permit2 contract.
    Permit2,
    /// The account runs the spender's code (EIP-7702).
    Delegation,
}

/// It moves nothing, so it is not a row of the ledger, and its addresses need not be accounts there.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Approval {
    pub kind: ApprovalKind,
    pub owner: Address,
    pub spender: Address,
    /// `None` for a delegation.
    pub token: Option<Address>,
    /// Zero revokes. The kinds that have no amount grant with 1.
    pub amount: U256,
    pub time: Time,
    pub hash: Option<TxHash>,
    pub block: Option<u32>,
    /// The transaction's position in its block.
    pub index: Option<u32>,
    /// The log's index.
    pub position: Option<u64>,
    /// Who signed the transaction.
    pub sender: Option<Address>,
}
