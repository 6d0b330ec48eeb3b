//! A JSON-RPC node. It retries nothing itself: each error says whether to.

mod batch;
mod receipts;
mod rows;
mod rpc;
mod tokens;
mod traces;
pub(crate) mod wire;

use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, OnceLock};

use alloy_primitives::{B256, U64};
use gillnet_ledger::{Approval, Time, Transfer};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::json;
use tokens::TokenCache;
use traces::Tracer;

use crate::endpoint::Endpoint;
use crate::{Error, Service};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    pub number: u64,
    pub hash: B256,
    pub parent: B256,
    pub time: Time,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Block {
    pub header: Header,
    /// Every transaction and token transfer, and the calls that moved ETH or made a contract, in the order in which
    /// [`gillnet_io::read`] sorts them.
    pub transfers: Vec<Transfer>,
    pub approvals: Vec<Approval>,
    /// False where the node has no traces of it, or was not asked: internal transfers may then be missing.
    pub traced: bool,
}

pub struct Node {
    endpoint: Endpoint,
    pub wants_traces: bool,
    /// The rest is what the node has shown of itself so far.
    has_answered: AtomicBool,
    batch_size: AtomicUsize,
    has_block_receipts: AtomicBool,
    tracer: OnceLock<Option<Tracer>>,
    tokens: Mutex<TokenCache>,
}

impl Node {
    /// Checks the URL, and makes no call.
    pub fn new(url: &str) -> Result<Self, Error> {
        Ok(Self {
            endpoint: Endpoint::new(Service::Node, url, None)?,
            wants_traces: true,
            has_answered: false.into(),
            batch_size: batch::LARGEST.into(),
            has_block_receipts: true.into(),
            tracer: OnceLock::new(),
            tokens: Mutex::default(),
        })
    }

    pub fn without_traces(self) -> Self {
        Self { wants_traces: false, ..self }
    }

    pub fn chain_id(&self) -> Result<u64, Error> {
        let id: Option<U64> = self.call("eth_chainId", json!([]))?;
        Ok(id.ok_or_else(|| self.endpoint.passing("it gave no chain id"))?.to())
    }

    /// The latest block's header.
    pub fn head(&self) -> Result<Header, Error> {
        let latest = self.body::<IgnoredAny>(None, false)?;
        Ok(latest.ok_or_else(|| self.endpoint.passing("it gave no latest block"))?.0)
    }

    /// `None` if the node has no such block yet.
    pub fn header(&self, number: u64) -> Result<Option<Header>, Error> {
        Ok(self.body::<IgnoredAny>(Some(number), false)?.map(|(header, _)| header))
    }

    /// `None` if the node has no such block yet. Receipts and traces are checked against the block, so a reorganisation
    /// between two calls gives a passing error, never a mixture.
    pub fn block(&self, number: u64) -> Result<Option<Block>, Error> {
        let Some((header, transactions)) = self.body::<wire::Transaction>(Some(number), true)? else { return Ok(None) };
        if transactions.is_empty() {
            return Ok(Some(Block { header, transfers: Vec::new(), approvals: Vec::new(), traced: true }));
        }
        let receipts = self.receipts(&header, &transactions)?;
        let calls = if self.wants_traces { self.calls(&header, &transactions)? } else { None };
        let mut block = rows::block(header, &transactions, &receipts, calls.as_deref());
        self.describe_tokens(&mut block.transfers)?;
        Ok(Some(block))
    }

    /// A block's header and transactions, which are only hashes unless `full`.
    pub(crate) fn body<T: DeserializeOwned>(
        &self,
        number: Option<u64>,
        full: bool,
    ) -> Result<Option<(Header, Vec<T>)>, Error> {
        let name = number.map_or("latest".into(), |number| format!("{number:#x}"));
        let Some(block) = self.call::<wire::Block<T>>("eth_getBlockByNumber", json!([name, full]))? else {
            return Ok(None);
        };
        let (Ok(found), Ok(time)) = (u32::try_from(block.number), Time::try_from(block.timestamp)) else {
            return Err(self.endpoint.refused("a block's number or time does not fit 32 bits"));
        };
        let header = Header { number: found.into(), hash: block.hash, parent: block.parent_hash, time };
        match number {
            Some(asked) if asked != header.number => {
                Err(self.endpoint.passing(&format!("it sent block {found} for block {asked}")))
            }
            _ => Ok(Some((header, block.transactions))),
        }
    }
}
