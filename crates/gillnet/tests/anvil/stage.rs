//! People with keys, and the contracts in `contracts/`, on a node that mines each transaction at once.

use std::collections::HashMap;

use alloy_primitives::{B256, hex, keccak256};
use gillnet_ledger::{Address, U256};
use gillnet_sim::Part;
use secp256k1::ecdsa::RecoverableSignature;
use secp256k1::{Message, PublicKey, SecretKey};
use serde_json::{Value, json};

use crate::node::{Anvil, ETH, MAINNET};

const COMPILED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../.tools/contracts");

/// A value of the ABI that fills one word.
pub(crate) trait Word {
    fn word(&self) -> B256;
}

impl Word for Address {
    fn word(&self) -> B256 {
        self.into_word()
    }
}

impl Word for U256 {
    fn word(&self) -> B256 {
        (*self).into()
    }
}

impl Word for u128 {
    fn word(&self) -> B256 {
        U256::from(*self).into()
    }
}

fn encode(arguments: &[&dyn Word]) -> String {
    arguments.iter().map(|argument| hex::encode(argument.word())).collect()
}

fn calldata(function: &str, arguments: &[&dyn Word]) -> String {
    hex::encode_prefixed(&keccak256(function)[..4]) + &encode(arguments)
}

pub(crate) struct Stage {
    pub(crate) anvil: Anvil,
    /// Those on whom the evidence is clear, with their scenes' names.
    pub(crate) cast: Vec<(Address, Part, &'static str)>,
    pub(crate) scene: &'static str,
    keys: HashMap<Address, SecretKey>,
}

impl Stage {
    pub(crate) fn new() -> Self {
        Self { anvil: Anvil::start(MAINNET), cast: Vec::new(), scene: "", keys: HashMap::new() }
    }

    /// An account that is not in the cast.
    pub(crate) fn extra(&mut self) -> Address {
        let key = SecretKey::from_secret_bytes(keccak256(self.keys.len().to_string()).0).unwrap();
        let address = Address::from_raw_public_key(&PublicKey::from_secret_key(&key).serialize_uncompressed()[1..]);
        self.keys.insert(address, key);
        address
    }

    pub(crate) fn enter(&mut self, address: Address, part: Part) -> Address {
        self.cast.push((address, part, self.scene));
        address
    }

    pub(crate) fn actors<const N: usize>(&mut self, part: Part) -> [Address; N] {
        std::array::from_fn(|_| {
            let address = self.extra();
            self.enter(address, part)
        })
    }

    /// The receipt of a transaction that must succeed.
    #[track_caller]
    fn run(&self, mut transaction: Value) -> Value {
        transaction["gas"] = "0x4c4b40".into();
        let hash = self.anvil.send(transaction);
        self.anvil.mine();
        let receipt = self.anvil.call("eth_getTransactionReceipt", json!([hash]));
        assert_eq!(receipt["status"], "0x1", "{}: {receipt}", self.scene);
        receipt
    }

    pub(crate) fn pay(&self, from: Address, to: Address, wei: u128) {
        self.run(json!({"from": from, "to": to, "value": U256::from(wei)}));
    }

    #[track_caller]
    pub(crate) fn call(&self, from: Address, to: Address, function: &str, arguments: &[&dyn Word]) {
        self.run(json!({"from": from, "to": to, "input": calldata(function, arguments)}));
    }

    /// A call that carries 1 ETH.
    pub(crate) fn buy(&self, from: Address, to: Address, function: &str, arguments: &[&dyn Word]) {
        self.run(json!({"from": from, "to": to, "input": calldata(function, arguments), "value": U256::from(ETH)}));
    }

    /// `name` is a file and a contract in it, as in `Tokens.Token`.
    pub(crate) fn deploy(&self, author: Address, name: &str, arguments: &[&dyn Word]) -> Address {
        let code = std::fs::read_to_string(format!("{COMPILED}/{}.bin", name.replace('.', "_sol_")));
        let code = code.expect("the contracts are compiled by .ci/integration anvil");
        let receipt = self.run(json!({"from": author, "input": format!("0x{code}{}", encode(arguments))}));
        receipt["contractAddress"].as_str().unwrap().parse().unwrap()
    }

    pub(crate) fn deploy_token(&self, author: Address, name: &str, symbol: &str) -> Address {
        let text = U256::from_be_bytes(B256::right_padding_from(symbol.as_bytes()).0);
        self.deploy(author, name, &[&32, &(symbol.len() as u128), &text])
    }

    /// Gives a well-known address the code of a contract.
    pub(crate) fn install(&self, address: Address, contract: Address) {
        let code = self.anvil.call("eth_getCode", json!([contract, "latest"]));
        self.anvil.call("anvil_setCode", json!([address, code]));
    }

    /// The parity, `r` and `s`.
    fn sign(&self, signer: Address, digest: B256) -> [U256; 3] {
        let signature =
            RecoverableSignature::sign_ecdsa_recoverable(Message::from_digest(digest.0), &self.keys[&signer]);
        let (parity, halves) = signature.serialize_compact();
        [U256::from(parity.to_u8()), U256::from_be_slice(&halves[..32]), U256::from_be_slice(&halves[32..])]
    }

    /// `v`, `r` and `s` for the digest that a contract's function gives.
    pub(crate) fn permit(
        &self,
        signer: Address,
        contract: Address,
        function: &str,
        arguments: &[&dyn Word],
    ) -> [U256; 3] {
        let digest =
            self.anvil.call("eth_call", json!([{"to": contract, "input": calldata(function, arguments)}, "latest"]));
        let [parity, r, s] = self.sign(signer, digest.as_str().unwrap().parse().unwrap());
        [parity + U256::from(27), r, s]
    }

    /// `sponsor` sends in `account`'s authorization to run `code` (EIP-7702).
    pub(crate) fn delegate(&self, sponsor: Address, account: Address, code: Address) {
        let nonce = self.anvil.call("eth_getTransactionCount", json!([account, "latest"]));
        let small = i8::from_str_radix(&nonce.as_str().unwrap()[2..], 16).unwrap() as u8;
        let message = [&[0x05, 0xd7, 0x01, 0x94], code.as_slice(), &[if small == 0 { 0x80 } else { small }]].concat();
        let [parity, r, s] = self.sign(account, keccak256(message));
        let authorization =
            json!({"chainId": "0x1", "address": code, "nonce": nonce, "yParity": parity, "r": r, "s": s});
        self.run(json!({"from": sponsor, "to": sponsor, "authorizationList": [authorization]}));
        assert_eq!(self.anvil.call("eth_getCode", json!([account, "latest"])), format!("0xef0100{code:x}"));
    }
}
