//! Verdicts as JSON, quickly: from a cache, or on the async thread where that costs less than leaving it.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use gillnet_detect::scan::{Judge, Risk, Verdict};
use gillnet_features::history::FEWEST_TRANSFERS;
use gillnet_ledger::Address;
use quick_cache::Weighter;
use quick_cache::sync::Cache;
use serde_json::value::RawValue;

use super::Desk;
use crate::limits;
use crate::problem::Problem;

/// A verdict on this many transfers takes about a tenth of a millisecond.
const LIGHT_ROWS: usize = 64;
const TYPICAL_BYTES: usize = 3_000;
/// What an entry takes besides its JSON.
const ENTRY_BYTES: usize = 200;

#[derive(Clone)]
pub(crate) struct Answer {
    pub(crate) risk: Risk,
    pub(crate) json: Arc<RawValue>,
}

impl From<&Verdict> for Answer {
    fn from(verdict: &Verdict) -> Self {
        Self { risk: verdict.risk, json: serde_json::value::to_raw_value(verdict).expect("every key is text").into() }
    }
}

#[derive(Clone)]
struct Kept {
    answer: Answer,
    /// For an account of the followed chain, which any block can change through its counterparties, the count of
    /// changes when it was made.
    good_during: Option<u64>,
}

#[derive(Clone)]
struct BySize;

impl Weighter<Address, Kept> for BySize {
    fn weight(&self, _: &Address, kept: &Kept) -> u64 {
        (kept.answer.json.get().len() + ENTRY_BYTES) as u64
    }
}

pub(super) struct Answers {
    cache: Cache<Address, Kept, BySize>,
    changes: AtomicU64,
}

impl Answers {
    pub(super) fn new() -> Self {
        let cache = Cache::with_weighter(limits::CACHE_BYTES / TYPICAL_BYTES, limits::CACHE_BYTES as u64, BySize);
        Self { cache, changes: AtomicU64::new(0) }
    }

    /// Call it after the judges have changed.
    pub(super) fn forget(&self, addresses: &[Address]) {
        self.changes.fetch_add(1, SeqCst);
        addresses.iter().for_each(|address| drop(self.cache.remove(address)));
    }

    pub(super) fn forget_all(&self) {
        self.changes.fetch_add(1, SeqCst);
        self.cache.clear();
    }

    fn get(&self, address: Address) -> Option<Answer> {
        let kept = self.cache.get(&address)?;
        kept.good_during.is_none_or(|then| then == self.changes.load(SeqCst)).then_some(kept.answer)
    }

    /// `began` is the count of changes from before the answer was made.
    fn keep(&self, address: Address, answer: &Answer, began: u64, on_chain: bool) {
        if self.changes.load(SeqCst) == began {
            self.cache.insert(address, Kept { answer: answer.clone(), good_during: on_chain.then_some(began) });
            // A change may have swept the cache just before the insertion.
            if self.changes.load(SeqCst) != began {
                self.cache.remove(&address);
            }
        }
    }
}

fn rows(judge: &Judge, address: Address) -> usize {
    judge.ledger().account(address).map_or(0, |account| judge.ledger().history(account).len())
}

impl Desk {
    /// The verdict, if it can be had at once: with no wait for a judge, and no long history to read.
    pub(crate) fn quick_answer(&self, address: Address) -> Option<Answer> {
        if self.lookups.as_ref().is_some_and(|lookups| lookups.outcome(address).is_some()) {
            return None;
        }
        self.answers.get(address).or_else(|| self.light_answer(address))
    }

    fn light_answer(&self, address: Address) -> Option<Answer> {
        let (began, files) = (self.answers.changes.load(SeqCst), self.files.try_read().ok()?);
        let chain = self.chain.as_ref().filter(|chain| chain.seen.read().unwrap().may_hold(address));
        if chain.is_some_and(|chain| chain.filled.read().unwrap().has(address)) {
            return None;
        }
        let chain = chain.map(|chain| chain.judge.try_read()).transpose().ok()?;
        let chain = chain.filter(|chain| chain.has_seen(address));
        let judge = match &chain {
            Some(_) if files.has_seen(address) => return None,
            Some(chain) => chain,
            None => &files,
        };
        // A token's contract can have no rows and any number of findings.
        let size = rows(judge, address) + judge.rules().findings(address).take(LIGHT_ROWS + 1).count();
        if size > LIGHT_ROWS {
            return None;
        }
        let verdict = judge.verdict(address).ok().filter(|verdict| !self.wants_lookup(verdict.risk))?;
        if self.doubt(judge, address, verdict.brief(), false).is_some() {
            return None;
        }
        let answer = Answer::from(&verdict);
        // The rest are cheaper to make again, and too many to keep.
        if size >= FEWEST_TRANSFERS {
            self.answers.keep(address, &answer, began, chain.is_some());
        }
        Some(answer)
    }

    /// Blocks for as long as it takes.
    pub(crate) fn answer(&self, address: Address) -> Result<Answer, Problem> {
        if let Some(answer) = self.quick_answer(address) {
            return Ok(answer);
        }
        let began = self.answers.changes.load(SeqCst);
        let uses_explorer = || self.lookups.as_ref().is_some_and(|lookups| lookups.outcome(address).is_some());
        let used_explorer = uses_explorer();
        let answer = Answer::from(&self.view_with(None).verdict(address)?);
        if !used_explorer && !uses_explorer() && !self.wants_lookup(answer.risk) {
            let on_chain = self.chain.as_ref().is_some_and(|chain| chain.judge.read().unwrap().has_seen(address));
            self.answers.keep(address, &answer, began, on_chain);
        }
        Ok(answer)
    }
}
