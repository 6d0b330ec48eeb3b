//! A range of blocks as one ledger, all from one branch of the chain.

use std::ops::RangeInclusive;
use std::sync::Mutex;

use alloy_primitives::B256;
use gillnet_io::ReadOptions;
use gillnet_ledger::{Chain, Ledger, LedgerBuilder, Row};
use rayon::prelude::*;

use super::{Fetched, merge, pack, source};
use crate::parallel::in_parallel;
use crate::retry::retry;
use crate::{Error, Journal, Node, Service};

const THREADS: usize = 8;
/// About a minute of waiting in all.
const TRIES: u32 = 8;
/// Fewer for the first calls, which a mistyped URL fails.
const FIRST_TRIES: u32 = 3;
/// Blocks that are unpacked at once.
const RUN: usize = 64;

/// Waits out a node that is down or busy, or lacks a block that exists.
pub(super) fn patiently<T>(block: u64, ask: impl Fn() -> Result<Option<T>, Error>) -> Result<T, Error> {
    retry(TRIES, std::thread::sleep, || ask()?.ok_or_else(|| missing(block)))
}

fn missing(block: u64) -> Error {
    Error::Passing(Service::Node, format!("it does not have block {block}"))
}

/// What ties a saved block to its neighbours. In the journal, its packed rows follow.
#[derive(Clone, Copy)]
struct Link {
    hash: B256,
    parent: B256,
    traced: bool,
}

impl Link {
    fn split(saved: &[u8]) -> Option<(Self, &[u8])> {
        let (hash, rest) = saved.split_first_chunk()?;
        let (parent, rest) = rest.split_first_chunk()?;
        let (&traced, rows) = rest.split_first()?;
        Some((Self { hash: B256::new(*hash), parent: B256::new(*parent), traced: traced == 1 }, rows))
    }
}

struct Download<'a> {
    node: &'a Node,
    chain: u64,
    journal: &'a Journal,
    /// Held while a block is tried again, which gives a busy node room. True once one has been given up.
    given_up: Mutex<bool>,
}

impl Node {
    /// The chain's id and its latest block's number, with a few tries.
    pub fn greet(&self) -> Result<(u64, u64), Error> {
        retry(FIRST_TRIES, std::thread::sleep, || Ok((self.chain_id()?, self.head()?.number)))
    }

    /// Blocks that the node of this chain has. Every account is covered for the time that they span.
    pub fn blocks(
        &self,
        chain: u64,
        range: RangeInclusive<u64>,
        journal: &Journal,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<Fetched, Error> {
        let (download, numbers) =
            (Download { node: self, chain, journal, given_up: false.into() }, Vec::from_iter(range));
        let mut links = in_parallel(numbers.len(), THREADS, &progress, |at| {
            let saved = journal.get(&download.key(numbers[at])).and_then(|saved| Some(Link::split(&saved)?.0));
            saved.map_or_else(|| download.fetch(numbers[at]), Ok)
        })?;
        retry(TRIES, std::thread::sleep, || download.mend(&numbers, &mut links))?;

        let untraced = links.iter().filter(|link| self.wants_traces && !link.traced).count();
        let notes = (untraced > 0).then(|| {
            format!(
                "the node gave no traces for {untraced} of the {} blocks, so internal transfers may be missing",
                links.len()
            )
        });
        Ok(Fetched { ledger: download.join(&numbers)?, notes: Vec::from_iter(notes) })
    }
}

impl Download<'_> {
    fn key(&self, number: u64) -> String {
        format!("{} block {number} {}", self.chain, self.node.wants_traces)
    }

    fn fetch(&self, number: u64) -> Result<Link, Error> {
        let block = match self.node.block(number).and_then(|block| block.ok_or_else(|| missing(number))) {
            Err(cause) if cause.is_passing() => match &mut *self.given_up.lock().unwrap() {
                true => Err(cause),
                given_up => patiently(number, || self.node.block(number)).inspect_err(|_| *given_up = true),
            },
            outcome => outcome,
        }?;
        let link = Link { hash: block.header.hash, parent: block.header.parent, traced: block.traced };
        let rows = pack(&Ledger::from_iter(block.transfers).with_approvals(block.approvals))?;
        self.journal
            .put(&self.key(number), &[&link.hash[..], &link.parent[..], &[link.traced.into()], &rows].concat())?;
        Ok(link)
    }

    /// Fetches again each block that is not an ancestor of the last one as the node has it now.
    fn mend(&self, numbers: &[u64], links: &mut [Link]) -> Result<(), Error> {
        let Some(&last) = numbers.last() else { return Ok(()) };
        let mut wanted = patiently(last, || self.node.header(last))?.hash;
        for (&number, link) in numbers.iter().zip(links).rev() {
            if link.hash != wanted {
                *link = self.fetch(number)?;
            }
            if link.hash != wanted {
                return Err(Error::Passing(Service::Node, format!("its block {number} keeps changing")));
            }
            wanted = link.parent;
        }
        Ok(())
    }

    fn join(&self, numbers: &[u64]) -> Result<Ledger, Error> {
        let unpack = |&number: &u64| {
            let saved = self.journal.get(&self.key(number)).unwrap_or_default();
            let lost = || std::io::Error::other(format!("block {number} was saved, but cannot be read back"));
            let (_, rows) = Link::split(&saved).ok_or_else(lost)?;
            merge(Vec::from_iter(source(format!("block {number}"), rows.to_vec())), &ReadOptions::default())
        };
        let (mut builder, mut approvals) = (LedgerBuilder::default(), Vec::new());
        for run in numbers.chunks(RUN) {
            for block in run.par_iter().map(unpack).collect::<Result<Vec<Ledger>, Error>>()? {
                (0..block.len() as Row).for_each(|row| builder.push(&block.transfer(row)));
                approvals.extend_from_slice(block.approvals());
            }
        }
        Ok(builder.finish().with_approvals(approvals).with_chain(Chain::from_id(self.chain)))
    }
}
