//! The authorizations of EIP-7702, by which an account takes a contract's code as its own.

use alloy_primitives::{keccak256, uint};
use gillnet_ledger::{Address, Approval, ApprovalKind, U256};
use secp256k1::Message;
use secp256k1::ecdsa::{RecoverableSignature, RecoveryId};
use serde::Deserialize;

/// Starts the message that an authority signs.
const MAGIC: u8 = 0x05;
/// Half the curve's order. The chain skips an authorization with a larger `s`.
const LARGEST_S: U256 = uint!(0x7fffffffffffffffffffffffffffffff5d576e7357a4501ddfe92f46681b20a0_U256);

/// One item of a transaction's `authorizationList`.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Authorization {
    #[serde(alias = "chain_id")]
    chain_id: U256,
    #[serde(alias = "address_hash")]
    address: Address,
    nonce: U256,
    #[serde(alias = "y_parity")]
    y_parity: Option<U256>,
    /// Some services give the parity this name, and some give both.
    v: Option<U256>,
    r: U256,
    s: U256,
}

impl Authorization {
    /// The delegation that it asks for, without its time, its place on the chain or its transaction's sender.
    /// `None` if its signature is invalid or it is for a chain other than the transaction's.
    ///
    /// The chain also skips one whose nonce is stale, which a transaction does not show.
    pub fn delegation(&self, chain_id: Option<u64>) -> Option<Approval> {
        if !self.chain_id.is_zero() && chain_id.is_some_and(|id| self.chain_id != U256::from(id)) {
            return None;
        }
        // Delegating to the zero address clears the account's code.
        let amount = U256::from(!self.address.is_zero());
        let (kind, owner) = (ApprovalKind::Delegation, self.authority()?);
        Some(Approval { kind, owner, spender: self.address, amount, ..Approval::default() })
    }

    fn authority(&self) -> Option<Address> {
        let parity =
            u8::try_from(self.y_parity.or(self.v)?).ok().filter(|&parity| parity < 2 && self.s <= LARGEST_S)?;
        let [chain_id, nonce] = [self.chain_id, self.nonce].map(|number| number.to_be_bytes_trimmed_vec());
        let mut message = vec![MAGIC];
        alloy_rlp::encode_list::<_, [u8]>(&[&chain_id[..], self.address.as_slice(), &nonce[..]], &mut message);
        let compact = [self.r, self.s].map(|half| half.to_be_bytes::<32>());
        let signature = RecoverableSignature::from_compact(compact.as_flattened(), RecoveryId::from_u8_masked(parity));
        let key = signature.ok()?.recover(Message::from_digest(keccak256(message).0)).ok()?;
        Some(Address::from_raw_public_key(&key.serialize_uncompressed()[1..]))
    }
}
