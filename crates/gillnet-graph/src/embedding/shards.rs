//! The work of a fold-in, divided into shards of new nodes that no link joins, each with the walks that reach it.

use std::ops::Range;

use super::corpus::Corpus;
use crate::{WeightedGraph, components};

/// A shard takes whole components until it has this many nodes.
const SHARD: usize = 1024;

pub(super) struct Shard {
    /// Its nodes' places in the list of new nodes.
    pub(super) rows: Range<u32>,
    /// For each bias, the surveyed walks that reach the shard, each up to its first node there.
    ///
    /// A new node is also visited by walks from stored nodes: a big payer mostly so. Going on afresh from these
    /// openings gives each pass such walks in the right numbers, without walking the whole graph again.
    pub(super) openings: Vec<Vec<Box<[u32]>>>,
}

/// The new nodes, with those that are linked through new nodes side by side, and the shards as ranges of them.
pub(super) fn divide(graph: &WeightedGraph, is_new: impl Fn(u32) -> bool) -> (Vec<u32>, Vec<Shard>) {
    let mut new: Vec<u32> = (0..graph.node_count() as u32).filter(|&node| is_new(node)).collect();
    let links = new.iter().flat_map(|&node| graph.links(node).iter().map(move |link| (node, link.node)));
    let (component, _) = components::label(graph.node_count(), links.filter(|&(_, other)| is_new(other)));
    new.sort_by_key(|&node| component[node as usize]);
    let mut shards: Vec<Shard> = Vec::new();
    for members in new.chunk_by(|&a, &b| component[a as usize] == component[b as usize]) {
        let start = shards.last().map_or(0, |shard| shard.rows.end);
        let end = start + members.len() as u32;
        match shards.last_mut() {
            Some(shard) if shard.rows.len() < SHARD => shard.rows.end = end,
            _ => shards.push(Shard { rows: start..end, openings: Vec::new() }),
        }
    }
    (new, shards)
}

/// Fills in the shards' openings from one walk under each bias from each start. `rows` holds each node's row.
pub(super) fn find_openings(shards: &mut [Shard], corpus: &Corpus, starts: &[u32], rows: &[u32]) {
    let ends: Vec<u32> = shards.iter().map(|shard| shard.rows.end).collect();
    let Some(&first_stored) = ends.last() else { return };
    for bias in 0..corpus.biases() {
        let found = corpus.survey(bias, starts, |walk, found: &mut Vec<(usize, Box<[u32]>)>| {
            let before = found.len();
            for (step, &node) in walk.iter().enumerate().filter(|(_, node)| rows[**node as usize] < first_stored) {
                let shard = ends.partition_point(|&end| end <= rows[node as usize]);
                if found[before..].iter().all(|opening| opening.0 != shard) {
                    found.push((shard, walk[..=step].into()));
                }
            }
        });
        shards.iter_mut().for_each(|shard| shard.openings.push(Vec::new()));
        for (shard, opening) in found.into_iter().flatten() {
            shards[shard].openings[bias].push(opening);
        }
    }
}
