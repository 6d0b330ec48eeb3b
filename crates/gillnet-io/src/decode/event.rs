//! What a log means: a token's transfer, an approval, or the ETH transfer of EIP-7708.

use std::sync::Arc;

use alloy_primitives::{address, hex};
use gillnet_ledger::{Address, Approval, ApprovalKind, Kind, PERMIT2, Token, Transfer, U256};

pub(super) type Word = [u8; 32];

/// `Transfer(address,address,uint256)`.
const TRANSFER: Word = hex!("ddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef");
/// `Approval(address,address,uint256)`.
const APPROVAL: Word = hex!("8c5be1e5ebec7d5bd14f71427d1e84f3dd0314c0f7b2291e5b200ac8c7c3b925");
/// `ApprovalForAll(address,address,bool)`.
const APPROVAL_FOR_ALL: Word = hex!("17307eab39ab6107e8899845ad3d59bd9653f200f220920489ca2b5937696c31");
/// `Approval(address,address,address,uint160,uint48)`.
const PERMIT2_APPROVAL: Word = hex!("da9fa7c1b00402c17d0161b249b1ab8bbec047c5a52207b9c112deffd817036b");
/// `Permit(address,address,address,uint160,uint48,uint48)`.
const PERMIT2_PERMIT: Word = hex!("c6a377bfc4eb120024a8ac08eef205be16b817020812c73223e81d1bdb9708ec");
/// `Lockdown(address,address,address)`.
const PERMIT2_LOCKDOWN: Word = hex!("89b1add15eff56b3dfe299ad94e01f2b52fbcb80ae1a3baea6ae8c04cb2b98a4");

/// Logs from this address are ETH.
pub const ETH_LOGGER: Address = address!("fffffffffffffffffffffffffffffffffffffffe");

/// What a log says, without its time, its place on the chain or its transaction's sender.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event {
    /// Of a token, or an internal transfer where the log is one of ETH.
    Transfer(Transfer),
    Approval(Approval),
}

/// Reads a log that `contract` emitted. Any contract can emit a log of any form, so an odd one is just `None`.
pub fn decode_log(contract: Option<Address>, topics: &[Word], data: &[u8]) -> Option<Event> {
    let account = |word: &Word| Address::from_word(word.into());
    let number = |word: &Word| U256::from_be_bytes(*word);
    let transfer = |from, to, amount, nft: bool| {
        let token = (nft || contract != Some(ETH_LOGGER)).then(|| Token { contract, nft, ..Token::default() });
        Event::Transfer(Transfer {
            kind: if token.is_some() { Kind::Token } else { Kind::Internal },
            from: Some(account(from)),
            to: Some(account(to)),
            amount,
            token: token.map(Arc::new),
            ..Transfer::default()
        })
    };
    let approval = |kind, owner, spender, token, amount| {
        let (owner, spender) = (account(owner), account(spender));
        Event::Approval(Approval { kind, owner, spender, token, amount, ..Approval::default() })
    };
    let words = if let (words, []) = data.as_chunks::<32>() { words } else { &[] };
    // Permit2's logs speak for other contracts' tokens, so they count from that address alone.
    let from_permit2 = contract == Some(PERMIT2);
    Some(match (topics, words) {
        ([TRANSFER, from, to], [amount]) => transfer(from, to, number(amount), false),
        ([TRANSFER, from, to, _], _) => transfer(from, to, U256::ONE, true),
        ([APPROVAL, owner, spender], [amount]) => {
            approval(ApprovalKind::Allowance, owner, spender, contract, number(amount))
        }
        // Many collections approve nobody on each transfer, which says nothing of any spender.
        ([APPROVAL, owner, spender, _], _) if !account(spender).is_zero() => {
            approval(ApprovalKind::Item, owner, spender, contract, U256::ONE)
        }
        ([APPROVAL_FOR_ALL, owner, operator], [approved]) => {
            approval(ApprovalKind::Operator, owner, operator, contract, number(approved).min(U256::ONE))
        }
        ([PERMIT2_APPROVAL, owner, token, spender], [amount, _])
        | ([PERMIT2_PERMIT, owner, token, spender], [amount, _, _])
            if from_permit2 =>
        {
            approval(ApprovalKind::Permit2, owner, spender, Some(account(token)), number(amount))
        }
        ([PERMIT2_LOCKDOWN, owner], [token, spender]) if from_permit2 => {
            approval(ApprovalKind::Permit2, owner, spender, Some(account(token)), U256::ZERO)
        }
        _ => return None,
    })
}
