//! Transactions written out by hand, with their logs, a block each.

use std::sync::Arc;

use gillnet_ledger::{Address, Approval, ApprovalKind, Kind, Ledger, Time, Token, Transfer, TxHash, U256, Wei};

use crate::calendar::{Block, PECTRA, SLOT};
use crate::chain::scramble;

/// [`pay`](Self::pay), [`call`](Self::call) and [`deploy`](Self::deploy) start a transaction, and the methods that
/// follow add to it. It runs on mainnet's calendar from May 2025, when EIP-7702 came in.
#[derive(Clone)]
pub struct Script {
    pub transfers: Vec<Transfer>,
    pub approvals: Vec<Approval>,
    key: u64,
    /// How many addresses and hashes it has made up.
    names: u32,
    block: Block,
    /// The latest transaction, with the position of its latest log or call.
    current: Transfer,
}

impl Script {
    pub fn new(seed: u64) -> Self {
        // Unlike that of any chain's addresses, but for chance.
        let key = u64::from_le_bytes(scramble(!seed, 0));
        let (transfers, approvals, current) = Default::default();
        Self { transfers, approvals, key, names: 0, block: PECTRA, current }
    }

    pub fn ledger(&self) -> Ledger {
        Ledger::from_iter(self.transfers.iter().cloned()).with_approvals(self.approvals.clone())
    }

    fn name<const N: usize>(&mut self) -> [u8; N] {
        self.names += 1;
        scramble(self.key, self.names)
    }

    /// New addresses.
    pub fn accounts<const N: usize>(&mut self) -> [Address; N] {
        std::array::from_fn(|_| Address::new(self.name()))
    }

    pub fn wait(&mut self, seconds: Time) -> &mut Self {
        let slots = seconds / SLOT;
        self.block = Block { number: self.block.number + slots, time: self.block.time + slots * SLOT };
        self
    }

    pub fn pay(&mut self, from: Address, to: Address, wei: Wei) -> &mut Self {
        let (hash, Block { number, time }) = (TxHash::new(self.name()), self.wait(SLOT).block);
        let place = Transfer { hash: Some(hash), block: Some(number), index: Some(0), time, ..Transfer::default() };
        self.transfers.push(Transfer { from: Some(from), to: Some(to), amount: U256::from(wei), ..place.clone() });
        self.current = Transfer { sender: Some(from), ..place };
        self
    }

    pub fn call(&mut self, from: Address, to: Address) -> &mut Self {
        self.pay(from, to, 0)
    }

    pub fn deploy(&mut self, creator: Address) -> Address {
        let [contract] = self.accounts();
        self.call(creator, contract).transfers.last_mut().expect("just pushed").creation = true;
        contract
    }

    fn next_position(&mut self) -> Transfer {
        self.current.position = Some(self.current.position.map_or(1, |position| position + 1));
        self.current.clone()
    }

    fn moves(&mut self, token: Option<&Arc<Token>>, from: Address, to: Address, amount: u128) -> &mut Self {
        let (kind, place) = (if token.is_some() { Kind::Token } else { Kind::Internal }, self.next_position());
        let (from, to, amount) = (Some(from), Some(to), U256::from(amount));
        // A ledger has a transaction's calls before its logs.
        let later = self.transfers.iter().rev().take_while(|row| row.hash == place.hash && row.kind > kind).count();
        let transfer = Transfer { kind, from, to, amount, token: token.cloned(), ..place };
        self.transfers.insert(self.transfers.len() - later, transfer);
        self
    }

    /// ETH that code sends.
    pub fn forwards(&mut self, from: Address, to: Address, wei: Wei) -> &mut Self {
        self.moves(None, from, to, wei)
    }

    /// A token's transfer log.
    pub fn logs(&mut self, token: &Arc<Token>, from: Address, to: Address, amount: u128) -> &mut Self {
        self.moves(Some(token), from, to, amount)
    }

    /// An unlimited approval, or without a token a delegation.
    pub fn grants(&mut self, kind: ApprovalKind, token: Option<&Token>, owner: Address, spender: Address) -> &mut Self {
        let Transfer { time, hash, block, index, position, sender, .. } = self.next_position();
        let amount = match kind {
            ApprovalKind::Allowance => U256::MAX,
            ApprovalKind::Permit2 => U256::MAX >> 96,
            _ => U256::ONE,
        };
        let token = token.and_then(|token| token.contract);
        self.approvals.push(Approval {
            kind,
            owner,
            spender,
            token,
            amount,
            time,
            hash,
            block,
            index,
            position,
            sender,
        });
        self
    }

    /// A whole transaction, in which `from` sends its own tokens.
    pub fn transfer(&mut self, token: &Arc<Token>, from: Address, to: Address, amount: u128) -> &mut Self {
        self.call(from, token.contract.unwrap_or_default()).logs(token, from, to, amount)
    }

    /// A whole transaction, in which `owner` approves all of its token or collection.
    pub fn approve(&mut self, token: &Token, owner: Address, spender: Address) -> &mut Self {
        let kind = if token.nft { ApprovalKind::Operator } else { ApprovalKind::Allowance };
        self.call(owner, token.contract.unwrap_or_default()).grants(kind, Some(token), owner, spender)
    }
}
