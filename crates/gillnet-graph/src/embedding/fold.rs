//! Folding in: training goes on for the new nodes alone, on the same schedule, while the stored rows stay frozen.
//!
//! New nodes are split into shards that no link joins. Each is trained on one thread and reads only its own rows and
//! the frozen ones, so the result does not depend on the number of threads.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use pulp::Arch;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::corpus::{Corpus, Purpose, Token, WALKS_PER_TASK, noise_table, noise_weight};
use super::model::{INPUT, Model};
use super::stored::widen;
use super::trainer::{Trainer, lanes};
use super::{Embedding, EmbeddingError};
use crate::progress::Meter;
use crate::walk::alias;
use crate::{Progress, WeightedGraph, components};

/// A shard takes whole components until it has this many nodes.
const SHARD: usize = 1024;

/// Vectors in a stored embedding's space for the nodes of another graph.
#[derive(Clone, Debug, PartialEq)]
pub struct Folded<'a> {
    stored: &'a Embedding,
    /// Each node's row: those of `vectors` come first, then the stored ones.
    rows: Vec<u32>,
    vectors: Vec<u16>,
    anchoring: Vec<f32>,
}

impl Folded<'_> {
    /// A stored node's own vector, a new node's folded one, or zeros for a new node without links.
    pub fn vector(&self, node: u32) -> impl ExactSizeIterator<Item = f32> {
        let (row, dimensions) = (self.rows[node as usize] as usize, self.stored.dimensions());
        let halves = match row.checked_sub(self.anchoring.len()) {
            Some(stored) => self.stored.halves(INPUT, stored),
            None => &self.vectors[row * dimensions..][..dimensions],
        };
        halves.iter().map(|&half| widen(half))
    }

    /// The share of the walks from `node` that meet a stored node; 1 for a stored node.
    pub fn anchoring(&self, node: u32) -> f32 {
        self.anchoring.get(self.rows[node as usize] as usize).copied().unwrap_or(1.0)
    }

    /// Whether the vector of `node` rests on stored nodes.
    pub fn is_anchored(&self, node: u32) -> bool {
        self.anchoring(node) > 0.0
    }
}

impl Embedding {
    /// Gives vectors to the nodes of `graph`, where `stored[node]` is the same node in this embedding, if it is there.
    ///
    /// A node that had no links in training counts as new. Progress is counted in tokens. The result depends only on
    /// the arguments and the instruction set.
    pub fn fold_in(
        &self,
        graph: &WeightedGraph,
        stored: &[Option<u32>],
        progress: Progress,
    ) -> Result<Folded<'_>, EmbeddingError> {
        if stored.len() != graph.node_count() || stored.iter().flatten().any(|&at| at as usize >= self.node_count()) {
            return Err(EmbeddingError::Map { nodes: graph.node_count(), stored: self.node_count() });
        }
        let known = |node: u32| stored[node as usize].filter(|&at| self.visits[at as usize] > 0.0);
        let (new, shards) = shard(graph, |node| known(node).is_none());
        let first_stored = new.len() as u32;
        let mut rows: Vec<u32> = (0..stored.len() as u32).map(|node| first_stored + known(node).unwrap_or(0)).collect();
        (0..).zip(&new).for_each(|(row, &node)| rows[node as usize] = row);

        let settings = &self.settings;
        let corpus = Corpus::new(graph, settings);
        let linked = |nodes: &[u32]| -> Vec<u32> {
            nodes.iter().copied().filter(|&node| !graph.links(node).is_empty()).collect()
        };
        let starts = linked(&new);
        let all_visits = corpus.visits(graph.node_count(), &starts);
        let visits: Vec<f32> = new.iter().map(|&node| all_visits[node as usize]).collect();
        let total: f64 = visits.iter().chain(&self.visits).map(|&visits| f64::from(visits)).sum();
        let token = |&row: &u32| {
            let visits = visits.get(row as usize).unwrap_or_else(|| &self.visits[(row - first_stored) as usize]);
            Token::new(row, f64::from(*visits) / total, settings.subsample)
        };
        let tokens: Vec<Token> = rows.iter().map(token).collect();
        let met: Vec<AtomicU32> = new.iter().map(|_| AtomicU32::new(0)).collect();
        let passes = corpus.survey(&starts, |walk| {
            let meets = walk.iter().any(|&node| rows[node as usize] >= first_stored);
            met[rows[walk[0] as usize] as usize].fetch_add(meets.into(), Ordering::Relaxed);
        });
        let anchoring = met.into_iter().map(|met| met.into_inner() as f32 / passes as f32).collect();

        let arch = Arch::new();
        let model = Model::new(&corpus, &visits, lanes(arch), Some(self))?;
        let stored_noise = noise_table(&self.visits, first_stored);
        let weight = |visits: &[f32]| visits.iter().map(|&visits| noise_weight(visits)).sum::<f64>();
        let stored_weight = weight(&self.visits);
        let meter = Meter::new((starts.len() * settings.length * settings.walks) as u64, progress);
        shards.into_par_iter().with_max_len(1).for_each(|own| {
            let range = own.start as usize..own.end as usize;
            let own_noise = noise_table(&visits[range.clone()], own.start);
            let own_weight = weight(&visits[range.clone()]);
            let own_share = own_weight / (own_weight + stored_weight);
            let noise = |bits: u64| {
                let table = if f64::from(bits as u16) < own_share * 65536.0 { &own_noise } else { &stored_noise };
                alias::draw(table, bits).expect("a table with weight has rows")
            };
            let trainer = Trainer { arch, corpus: &corpus, model: &model, tokens: &tokens, own, noise: &noise };
            let mut starts = linked(&new[range.clone()]);
            let tasks = starts.len().div_ceil(WALKS_PER_TASK);
            for pass in 0..settings.walks {
                starts.shuffle(&mut corpus.random(Purpose::Order, pass, range.start));
                for (task, starts) in starts.chunks(WALKS_PER_TASK).enumerate() {
                    let rate = settings.rate_at((pass * tasks + task) as f64 / (settings.walks * tasks) as f64);
                    trainer.train(pass, starts, rate, corpus.random(Purpose::Train, pass, range.start + task));
                    meter.advance((starts.len() * settings.length) as u64);
                }
            }
        });
        let [vectors, _] = model.finish();
        Ok(Folded { stored: self, rows, vectors, anchoring })
    }
}

/// The new nodes, with those that are linked through new nodes side by side, and the shards as ranges of them.
fn shard(graph: &WeightedGraph, is_new: impl Fn(u32) -> bool) -> (Vec<u32>, Vec<Range<u32>>) {
    let mut new: Vec<u32> = (0..graph.node_count() as u32).filter(|&node| is_new(node)).collect();
    let links = new.iter().flat_map(|&node| graph.links(node).iter().map(move |link| (node, link.node)));
    let (component, _) = components::label(graph.node_count(), links.filter(|&(_, other)| is_new(other)));
    new.sort_by_key(|&node| component[node as usize]);
    let mut shards: Vec<Range<u32>> = Vec::new();
    for members in new.chunk_by(|&a, &b| component[a as usize] == component[b as usize]) {
        let start = shards.last().map_or(0, |shard| shard.end);
        let end = start + members.len() as u32;
        match shards.last_mut() {
            Some(shard) if shard.len() < SHARD => shard.end = end,
            _ => shards.push(start..end),
        }
    }
    (new, shards)
}
