//! Turns addresses into small numbers, for many threads at once.

use std::hash::BuildHasher;
use std::hint::black_box;
use std::sync::{Mutex, PoisonError};

use foldhash::fast::RandomState;
use rayon::prelude::*;

use crate::columns::TASK_ROWS;
use crate::{AccountId, Address, Columns};

const SHARDS: usize = 32;
/// How many slots are fetched from memory together.
const LOOKAHEAD: usize = 64;

/// Gives provisional ids, which [`Self::finish`] replaces by ranks.
#[derive(Debug, Default)]
pub struct Interner {
    // Seeded, because anyone can mine addresses that share their first or last bytes.
    seed: RandomState,
    shards: [Mutex<Shard>; SHARDS],
}

impl Interner {
    pub fn intern(&self, addresses: &[Option<Address>]) -> Vec<AccountId> {
        let mut ids = vec![AccountId::NOBODY; addresses.len()];
        let hashes: Vec<u32> =
            addresses.iter().map(|address| address.as_ref().map_or(0, |address| hash(&self.seed, address))).collect();
        let (by_shard, starts) = group_by_shard(addresses, &hashes);
        // Threads start at different shards, so that they seldom wait for each other.
        let first = rayon::current_thread_index().unwrap_or(0) * 13;
        for number in (first..first + SHARDS).map(|number| number % SHARDS) {
            let places = &by_shard[starts[number]..starts[number + 1]];
            if places.is_empty() {
                continue;
            }
            let mut shard = self.shards[number].lock().unwrap_or_else(PoisonError::into_inner);
            for places in places.chunks(LOOKAHEAD) {
                shard.make_room(places.len(), &self.seed);
                // Loads that do not depend on each other overlap their cache misses.
                black_box(places.iter().fold(0, |sum, &at| sum ^ shard.touch(hashes[at as usize])));
                for at in places.iter().map(|&at| at as usize) {
                    let Some(address) = &addresses[at] else { continue };
                    ids[at] = AccountId(shard.id(address, hashes[at]) * SHARDS as u32 + number as u32);
                }
            }
        }
        ids
    }

    /// The addresses, ascending. The columns' ids become positions among them.
    pub fn finish(self, columns: &mut Columns) -> Vec<Address> {
        let shards = self.shards.map(|shard| shard.into_inner().unwrap_or_else(PoisonError::into_inner));
        let id_range = shards.iter().map(|shard| shard.len).max().unwrap_or(0) * SHARDS;
        let mut slots = Vec::with_capacity(shards.iter().map(|shard| shard.len).sum());
        for (number, shard) in (0..).zip(shards) {
            let used = shard.slots.into_iter().filter(|slot| slot.id != VACANT.id);
            slots.extend(used.map(|slot| Slot { id: slot.id * SHARDS as u32 + number, ..slot }));
        }
        slots.par_sort_unstable_by(|a, b| {
            let prefix = |slot: &Slot| u64::from_be_bytes(*slot.address.first_chunk().expect("20 bytes"));
            prefix(a).cmp(&prefix(b)).then_with(|| a.address.cmp(&b.address))
        });
        let mut ranks = vec![AccountId::NOBODY; id_range];
        (0..).zip(&slots).for_each(|(rank, slot)| ranks[slot.id as usize] = AccountId(rank));
        let addresses = slots.into_par_iter().with_min_len(TASK_ROWS).map(|slot| slot.address).collect();
        columns.renumber(&ranks);
        addresses
    }
}

#[inline]
fn hash(seed: &RandomState, address: &Address) -> u32 {
    let head = u128::from_le_bytes(*address.first_chunk().expect("20 bytes"));
    let tail = u32::from_le_bytes(*address.last_chunk().expect("20 bytes"));
    (seed.hash_one((head, tail)) >> 16) as u32
}

/// A counting sort of the addresses' places by shard, and where each shard's places start.
fn group_by_shard(addresses: &[Option<Address>], hashes: &[u32]) -> (Vec<u32>, [usize; SHARDS + 1]) {
    let known = || (0..addresses.len()).filter(|&at| addresses[at].is_some());
    let mut starts = [0; SHARDS + 1];
    known().for_each(|at| starts[hashes[at] as usize % SHARDS + 1] += 1);
    (0..SHARDS).for_each(|shard| starts[shard + 1] += starts[shard]);
    let (mut places, mut next) = (vec![0; starts[SHARDS]], starts);
    for at in known() {
        let next = &mut next[hashes[at] as usize % SHARDS];
        places[*next] = at as u32;
        *next += 1;
    }
    (places, starts)
}

#[derive(Clone, Copy, Debug)]
struct Slot {
    address: Address,
    id: u32,
}

const VACANT: Slot = Slot { address: Address::ZERO, id: u32::MAX };

/// An open-addressed table that keeps each address beside its id, so a look-up costs one cache miss.
#[derive(Debug, Default)]
struct Shard {
    slots: Vec<Slot>,
    len: usize,
}

impl Shard {
    #[inline]
    fn home(&self, hash: u32) -> usize {
        (hash as usize / SHARDS) & (self.slots.len() - 1)
    }

    /// Reads from both cache lines that a short probe can reach.
    #[inline]
    fn touch(&self, hash: u32) -> u32 {
        let home = self.home(hash);
        u32::from(self.slots[home].address[0]) ^ self.slots[(home + 2) & (self.slots.len() - 1)].id
    }

    #[inline]
    fn place(&self, address: &Address, hash: u32) -> usize {
        let mut at = self.home(hash);
        while self.slots[at].id != VACANT.id && self.slots[at].address != *address {
            at = (at + 1) & (self.slots.len() - 1);
        }
        at
    }

    #[inline]
    fn id(&mut self, address: &Address, hash: u32) -> u32 {
        let at = self.place(address, hash);
        if self.slots[at].id == VACANT.id {
            self.slots[at] = Slot { address: *address, id: self.len as u32 };
            self.len += 1;
        }
        self.slots[at].id
    }

    fn make_room(&mut self, more: usize, seed: &RandomState) {
        let needed = (self.len + more) * 3 / 2 + 1;
        if needed > self.slots.len() {
            let old = std::mem::replace(&mut self.slots, vec![VACANT; needed.next_power_of_two()]);
            for slot in old.into_iter().filter(|slot| slot.id != VACANT.id) {
                let at = self.place(&slot.address, hash(seed, &slot.address));
                self.slots[at] = slot;
            }
        }
    }
}
