//! The accounts to fetch beside the listed ones. Each choice follows from the seed, so a resumed fetch makes the same.

use std::collections::BTreeSet;

use gillnet_ledger::{AccountId, Address, Ledger, Row};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::Collection;
use super::blocks::patiently;
use crate::node::wire::Transaction;
use crate::parallel::in_parallel;
use crate::{Error, Node};

/// How far from a listed account's payment a block is drawn: under a day of mainnet.
const NEARBY_BLOCKS: u32 = 5_000;
/// Drawing stops after this many blocks in a row without a new account.
const FRUITLESS_BLOCKS: usize = 50;
/// Fixed, so that the seed alone decides the draw.
const DRAWN_AT_ONCE: usize = 48;

/// The rows in which ETH reached or left the account. Anyone can attach zero transfers and tokens to it.
fn payments(ledger: &Ledger, account: AccountId) -> impl Iterator<Item = Row> {
    let paid = |&row: &Row| ledger.is_eth_transfer(row) && ledger.columns().wei[row as usize] > 0;
    ledger.history(account).iter().copied().filter(paid)
}

/// Those that paid ETH to a listed account or were paid by one, at most `most` for each, and how many had more.
pub fn neighbours(ledger: &Ledger, listed: &BTreeSet<Address>, most: usize, seed: u64) -> (Vec<Address>, usize) {
    let (columns, mut random) = (ledger.columns(), Xoshiro256PlusPlus::seed_from_u64(seed));
    let (mut chosen, mut crowded) = (BTreeSet::new(), 0);
    for account in listed.iter().filter_map(|&address| ledger.account(address)) {
        let ends = payments(ledger, account).flat_map(|row| [columns.from[row as usize], columns.to[row as usize]]);
        let others: BTreeSet<Address> = ends.map(|end| ledger.address(end)).filter(|it| !listed.contains(it)).collect();
        crowded += usize::from(others.len() > most);
        chosen.extend(Vec::from_iter(others).sample(&mut random, most));
    }
    (Vec::from_iter(chosen), crowded)
}

impl Collection<'_> {
    /// Up to `count` accounts that `eligible` accepts, each a sender in a random block from when a listed account was
    /// active, so that the date does not tell the two apart. Blocks come from the node, or else through the explorer.
    pub fn draw_active(
        &self,
        (ledger, listed): (&Ledger, &BTreeSet<Address>),
        (count, seed): (usize, u64),
        eligible: impl Fn(&Address) -> bool,
        node: Option<&Node>,
        progress: impl Fn(u64, u64) + Sync,
    ) -> Result<Vec<Address>, Error> {
        let blocks = |account| payments(ledger, account).filter_map(|row| ledger.columns().block.get(row)).collect();
        let accounts = listed.iter().filter_map(|&address| ledger.account(address));
        let lives: Vec<Vec<u32>> = accounts.map(blocks).filter(|life: &Vec<u32>| !life.is_empty()).collect();
        // No later block is known to exist.
        let Some(&latest) = lives.iter().flatten().max() else { return Ok(Vec::new()) };

        let (mut chosen, mut fruitless, mut random) = (BTreeSet::new(), 0, Xoshiro256PlusPlus::seed_from_u64(seed));
        while chosen.len() < count && fruitless < FRUITLESS_BLOCKS {
            let draw =
                |_| {
                    let &near = lives.choose(&mut random)?.choose(&mut random)?;
                    Some(random.random_range(
                        near.saturating_sub(NEARBY_BLOCKS)..=near.saturating_add(NEARBY_BLOCKS).min(latest),
                    ))
                };
            let (before, threads) = (chosen.len(), self.explorer.threads());
            let drawn: Vec<u32> = (before..count).take(DRAWN_AT_ONCE).filter_map(draw).collect();
            let progress = |done, _| progress(before as u64 + done, count as u64);
            for mut senders in in_parallel(drawn.len(), threads, &progress, |at| self.senders(drawn[at].into(), node))?
            {
                senders.retain(|sender| eligible(sender) && !listed.contains(sender) && !chosen.contains(sender));
                fruitless = if senders.is_empty() { fruitless + 1 } else { 0 };
                chosen.extend(senders.choose(&mut random).copied());
            }
        }
        Ok(Vec::from_iter(chosen))
    }

    /// Each once, ascending.
    fn senders(&self, block: u64, node: Option<&Node>) -> Result<Vec<Address>, Error> {
        let key = format!("{} senders {block}", self.explorer.journal_name());
        if let Some(saved) = self.journal.and_then(|journal| journal.get(&key)) {
            return Ok(saved.as_chunks::<20>().0.iter().map(Address::from).collect());
        }
        let transactions: Vec<Transaction> = match node {
            Some(node) => patiently(block, || node.body(Some(block), true))?.1,
            None => self.explorer.transactions(block)?,
        };
        let senders: BTreeSet<Address> = transactions.iter().map(|transaction| transaction.from).collect();
        if let Some(journal) = self.journal {
            journal.put(&key, &senders.iter().flat_map(|sender| sender.into_array()).collect::<Vec<u8>>())?;
        }
        Ok(Vec::from_iter(senders))
    }
}
