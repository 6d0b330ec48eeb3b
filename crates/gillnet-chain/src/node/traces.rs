//! The calls within each transaction, from whichever kind of trace the node offers.

use alloy_primitives::{Address, B256, U256};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use serde_json::value::RawValue;

use super::rpc::Answer;
use super::wire::Transaction;
use super::{Header, Node};
use crate::endpoint::mentions;
use crate::{Error, Service};

/// How clients say that they have dropped the state which tracing an old block needs.
const STATE_GONE: &[&str] = &["missing trie node", "historical state", "pruned", "pruning", "world state unavailable"];
/// The EVM's limit.
const CALL_DEPTH: usize = 1025;

#[derive(Clone, Copy, Debug)]
pub(super) enum Tracer {
    /// `trace_block`: a list of calls, each with its path.
    Flat,
    /// Geth's `callTracer`: a tree for each transaction.
    Nested,
}

/// One step of a trace. Each transaction's calls are in the order of execution, the top one first.
pub(super) struct Call {
    pub(super) path: Vec<u32>,
    /// Such as `call`, `create2`, `delegatecall` or `suicide`, in lower case.
    pub(super) opcode: String,
    pub(super) from: Option<Address>,
    pub(super) to: Option<Address>,
    pub(super) value: U256,
    /// It failed itself, whatever became of its caller.
    pub(super) failed: bool,
}

/// Each transaction's.
type Calls = Vec<Vec<Call>>;

impl Node {
    /// Each transaction's calls. `None` only if the node offers no traces, or has dropped the state for this block's.
    pub(super) fn calls(&self, header: &Header, transactions: &[Transaction]) -> Result<Option<Calls>, Error> {
        let known = self.tracer.get();
        let failure = |cause: String| {
            let hint = "hint: --no-traces does without internal transfers";
            Error::Passing(Service::Node, format!("{}\n  {hint}", self.endpoint.quote(&cause)))
        };
        for &tracer in known.map_or(&[Tracer::Flat, Tracer::Nested][..], Option::as_slice) {
            let (method, answer) = self.trace(tracer, header, transactions)?;
            match answer {
                Ok(Some(calls)) => {
                    self.tracer.get_or_init(|| Some(tracer));
                    return Ok(Some(calls));
                }
                Ok(None) => return Err(failure(format!("{method} gave no whole trace of block {}", header.number))),
                Err(fault) if mentions(&fault.message, STATE_GONE) => return Ok(None),
                // A method that has worked is not given up.
                Err(fault) if known.is_none() && fault.withholds(method) => {}
                Err(fault) => return Err(failure(format!("{method}: {}", fault.message))),
            }
        }
        match self.tracer.get_or_init(|| None) {
            None => Ok(None),
            Some(_) => Err(failure("it withheld the traces of one block, and gave those of another".into())),
        }
    }

    /// The method called, and its answer, which is `None` unless it covers exactly this block's transactions.
    fn trace(
        &self,
        tracer: Tracer,
        header: &Header,
        transactions: &[Transaction],
    ) -> Result<(&'static str, Answer<Calls>), Error> {
        Ok(match tracer {
            Tracer::Flat => {
                let method = "trace_block";
                let answer = self.ask(method, &json!([format!("{:#x}", header.number)]))?;
                (method, answer.map(|steps| from_steps(steps?, header, transactions)))
            }
            Tracer::Nested => {
                let method = "debug_traceBlockByHash";
                let answer = self.ask(method, &json!([header.hash, {"tracer": "callTracer", "timeout": "30s"}]))?;
                (method, answer.map(|trees| from_trees(trees?, transactions)))
            }
        })
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Step {
    #[serde(rename = "type")]
    kind: String,
    action: Action,
    result: Option<Created>,
    error: Option<IgnoredAny>,
    trace_address: Vec<u32>,
    block_hash: Option<B256>,
    /// `None` for a block's rewards.
    transaction_hash: Option<B256>,
}

/// The aliases are a self-destruct's names.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Action {
    call_type: Option<String>,
    #[serde(alias = "address")]
    from: Option<Address>,
    #[serde(alias = "refundAddress")]
    to: Option<Address>,
    #[serde(alias = "balance")]
    value: Option<U256>,
}

#[derive(Deserialize)]
struct Created {
    address: Option<Address>,
}

fn from_steps(steps: Vec<Step>, header: &Header, transactions: &[Transaction]) -> Option<Calls> {
    let mut all: Calls = Vec::with_capacity(transactions.len());
    for step in steps.into_iter().filter(|step| step.kind != "reward" && step.transaction_hash.is_some()) {
        if step.trace_address.is_empty() {
            all.push(Vec::new());
        }
        // The block was asked for by number, which a reorganisation may since have given to another.
        let owner = transactions.get(all.len().checked_sub(1)?)?;
        if step.transaction_hash != Some(owner.hash) || step.block_hash.is_some_and(|hash| hash != header.hash) {
            return None;
        }
        all.last_mut()?.push(Call {
            path: step.trace_address,
            opcode: step.action.call_type.unwrap_or(step.kind).to_lowercase(),
            from: step.action.from,
            to: step.action.to.or(step.result.and_then(|created| created.address)),
            value: step.action.value.unwrap_or_default(),
            failed: step.error.is_some(),
        });
    }
    (all.len() == transactions.len()).then_some(all)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tree {
    /// Older clients leave it out.
    tx_hash: Option<B256>,
    /// `None` where the tracer failed, as by a time-out.
    result: Option<Box<RawValue>>,
}

/// Its calls stay text until their turn, as they can nest deeper than a parser recurses.
#[derive(Deserialize)]
struct Frame<'a> {
    #[serde(rename = "type")]
    opcode: String,
    from: Option<Address>,
    to: Option<Address>,
    value: Option<U256>,
    error: Option<IgnoredAny>,
    #[serde(borrow)]
    calls: Option<Vec<&'a RawValue>>,
}

fn from_trees(trees: Vec<Tree>, transactions: &[Transaction]) -> Option<Calls> {
    let flatten = |(tree, transaction): (&Tree, &Transaction)| {
        let top = tree.result.as_deref().filter(|_| tree.tx_hash.is_none_or(|hash| hash == transaction.hash))?;
        let (mut calls, mut pending) = (Vec::new(), vec![(Vec::new(), top)]);
        while let Some((path, text)) = pending.pop() {
            let frame: Frame = serde_json::from_str(text.get()).ok().filter(|_| path.len() <= CALL_DEPTH)?;
            let inner = frame.calls.unwrap_or_default().into_iter().enumerate().rev();
            pending.extend(inner.map(|(step, text)| ([&path[..], &[step as u32]].concat(), text)));
            let (opcode, value) = (frame.opcode.to_lowercase(), frame.value.unwrap_or_default());
            calls.push(Call { path, opcode, from: frame.from, to: frame.to, value, failed: frame.error.is_some() });
        }
        Some(calls)
    };
    (trees.len() == transactions.len()).then(|| trees.iter().zip(transactions).map(flatten).collect())?
}
