//! Tokens' symbols and decimals, asked of their contracts. A contract's answer is hostile: whatever it returns, and
//! however it fails, the block must still be read.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use alloy_primitives::{Address, Bytes, U256};
use gillnet_io::{MOST_DECIMALS, SYMBOL_CHARS};
use gillnet_ledger::{Token, Transfer};
use serde_json::json;

use super::Node;
use super::rpc::{Answer, Fault};
use crate::Error;
use crate::endpoint::mentions;

const CALL: &str = "eth_call";
/// The selectors of `symbol()` and `decimals()`.
const QUESTIONS: [&str; 2] = ["0x95d89b41", "0x313ce567"];
/// Ample for a proxy, and too little to return more than 300 kB.
const GAS: &str = "0x30d40";
const GENERATION: usize = 50_000;
/// A contract can be named after its first transfer, and a node behind a balancer may not have it yet.
const ASK_AGAIN_AFTER: Duration = Duration::from_secs(600);

/// What is known of each contract and when it was asked. An entry that no block uses for two generations is dropped.
#[derive(Default)]
pub(super) struct TokenCache {
    young: HashMap<Address, (Arc<Token>, Instant)>,
    old: HashMap<Address, (Arc<Token>, Instant)>,
}

impl TokenCache {
    fn get(&mut self, contract: Address) -> Option<Arc<Token>> {
        if let Some(entry) = self.old.remove(&contract) {
            self.young.entry(contract).or_insert(entry);
        }
        let (token, asked) = self.young.get(&contract)?;
        (!token.symbol.is_empty() || asked.elapsed() < ASK_AGAIN_AFTER).then(|| Arc::clone(token))
    }

    fn insert(&mut self, contract: Address, token: &Arc<Token>) {
        if self.young.len() >= GENERATION {
            self.old = std::mem::take(&mut self.young);
        }
        self.young.insert(contract, (Arc::clone(token), Instant::now()));
    }
}

impl Fault {
    /// The call failed in the contract, which may have chosen the message, so nothing else may be read into it.
    pub(super) fn is_of_contract(&self) -> bool {
        self.code == 3 || mentions(&self.message, &["revert", "out of gas", "opcode", "jump", "stack", "evm error"])
    }
}

impl Node {
    pub(super) fn describe_tokens(&self, transfers: &mut [Transfer]) -> Result<(), Error> {
        let mut unknown: BTreeSet<Address> = transfers.iter().filter_map(|row| row.token.as_ref()?.contract).collect();
        let mut known = HashMap::new();
        let mut cache = self.tokens.lock().unwrap();
        unknown.retain(|&contract| cache.get(contract).map(|token| known.insert(contract, token)).is_none());
        drop(cache);

        // Each batch is cached as it comes, so that every try gets further with a node that limits its rate.
        for contracts in Vec::from_iter(unknown).chunks(self.batch_size.load(Relaxed).div_ceil(QUESTIONS.len())) {
            known.extend(contracts.iter().copied().zip(self.ask_tokens(contracts)?));
        }
        for token in transfers.iter_mut().filter_map(|row| row.token.as_mut()) {
            let Some(described) = token.contract.and_then(|contract| known.get(&contract)) else { continue };
            *token = match token.nft {
                true => Arc::new(Token { symbol: described.symbol.clone(), ..Token::clone(token) }),
                false => Arc::clone(described),
            };
        }
        Ok(())
    }

    fn ask_tokens(&self, contracts: &[Address]) -> Result<Vec<Arc<Token>>, Error> {
        // Only an archive node could answer for the block itself.
        let ask = |to| QUESTIONS.map(|data| json!([{"to": to, "data": data, "gas": GAS}, "latest"]));
        let answers = self.ask_each(CALL, &contracts.iter().flat_map(ask).collect::<Vec<_>>())?;
        let read = |(&contract, [symbol, decimals]): (&Address, &[Answer<Bytes>; 2])| {
            let (symbol, decimals) = (read_symbol(self.returned(symbol)?), read_decimals(self.returned(decimals)?));
            let token = Arc::new(Token { contract: Some(contract), symbol, decimals, nft: false });
            self.tokens.lock().unwrap().insert(contract, &token);
            Ok(token)
        };
        // One call's failure must not keep the others' answers from the cache.
        let tokens: Vec<Result<_, Error>> = contracts.iter().zip(answers.as_chunks().0).map(read).collect();
        tokens.into_iter().collect()
    }

    /// Nothing, if the call failed in the contract or the node has no such method. The node's own trouble is an error.
    fn returned<'a>(&self, answer: &'a Answer<Bytes>) -> Result<&'a [u8], Error> {
        let is_passing = |fault: &Fault| {
            fault.is_busy() || fault.status >= 500 || mentions(&fault.message, &["header not found", "syncing"])
        };
        match answer {
            Ok(Some(bytes)) => Ok(bytes),
            Err(fault) if !fault.is_of_contract() && is_passing(fault) => Err(self.failure(CALL, fault)),
            _ => Ok(&[]),
        }
    }
}

/// An ABI string, or the 32 bytes that early tokens return. Empty for anything else.
fn read_symbol(returned: &[u8]) -> String {
    let string = || {
        let start = word(returned, 0)?;
        let text = returned.get(start.checked_add(32)?..)?;
        text.get(..word(returned, start)?)
    };
    let bytes = if returned.len() == 32 { returned } else { string().unwrap_or_default() };
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(4 * SYMBOL_CHARS)]);
    text.trim_end_matches('\0').chars().take(SYMBOL_CHARS).collect()
}

fn read_decimals(returned: &[u8]) -> Option<u8> {
    word(returned, 0)?.try_into().ok().filter(|&decimals| decimals <= MOST_DECIMALS)
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    U256::from_be_bytes::<32>(*bytes.get(at..)?.first_chunk()?).try_into().ok()
}
