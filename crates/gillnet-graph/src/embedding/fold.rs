//! Folding in: the new nodes are trained as the stored ones were, on the same schedule, with the stored rows frozen.
//!
//! Each shard is trained on one thread and reads only its own rows and the frozen ones, so the result does not depend
//! on the number of threads.

use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::corpus::{Corpus, Purpose, Token, WALKS_PER_TASK};
use super::model::{INPUT, Model};
use super::noise::{Noise, Pool};
use super::shards::{self, Shard};
use super::stored::widen;
use super::trainer::Trainer;
use super::{Embedding, EmbeddingError};
use crate::progress::Meter;
use crate::{Progress, WeightedGraph};

/// The least share of a node's walks that must meet a stored node for it to count as anchored.
const ANCHORED: f32 = 0.1;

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

    /// Whether at least a tenth of the walks from `node` meet a stored node. If not, its vector tells of the shape
    /// of its surroundings, but not of their place in the stored graph.
    pub fn is_anchored(&self, node: u32) -> bool {
        self.anchoring(node) >= ANCHORED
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
        let (new, mut shards) = shards::divide(graph, |node| known(node).is_none());
        let first_stored = new.len() as u32;
        let mut rows: Vec<u32> = (0..stored.len() as u32).map(|node| first_stored + known(node).unwrap_or(0)).collect();
        (0..).zip(&new).for_each(|(row, &node)| rows[node as usize] = row);
        if new.is_empty() {
            return Ok(Folded { stored: self, rows, vectors: Vec::new(), anchoring: Vec::new() });
        }

        let corpus = Corpus::new(graph, &self.settings);
        let starts: Vec<u32> = graph.linked_nodes().collect();
        shards::find_openings(&mut shards, &corpus, &starts, &rows);
        let node_visits = corpus.visits(graph.node_count(), &starts);
        let new_visits: Vec<f32> = new.iter().map(|&node| node_visits[node as usize]).collect();
        let total: f64 = new_visits.iter().chain(&self.visits).map(|&visits| f64::from(visits)).sum();
        let token = |&row: &u32| {
            let visits = new_visits.get(row as usize).unwrap_or_else(|| &self.visits[(row - first_stored) as usize]);
            Token::new(row, f64::from(*visits) / total, self.settings.subsample)
        };
        let tokens: Vec<Token> = rows.iter().map(token).collect();

        let model = Model::new(&corpus, &new_visits, Some(self))?;
        let frozen = Pool::new(&self.visits, first_stored);
        let walks_in_pass =
            |pass: usize| shards.iter().map(|shard| shard.openings[pass % corpus.biases()].len()).sum::<usize>();
        let walks: usize = (0..self.settings.walks).map(walks_in_pass).sum();
        let meter = Meter::new((walks * self.settings.length) as u64, progress);
        let anchoring = shards.into_par_iter().with_max_len(1).flat_map_iter(|shard| {
            let own = Pool::new(&new_visits[shard.rows.start as usize..shard.rows.end as usize], shard.rows.start);
            let noise = Noise { own: &own, frozen: Some(&frozen) };
            let trainer = Trainer { corpus: &corpus, model: &model, tokens: &tokens, own: shard.rows.clone(), noise };
            train_shard(&trainer, shard, &meter)
        });
        let anchoring = anchoring.collect();
        let [vectors, _] = model.finish();
        Ok(Folded { stored: self, rows, vectors, anchoring })
    }
}

/// Returns the anchoring of each of the shard's rows.
fn train_shard(trainer: &Trainer, mut shard: Shard, meter: &Meter) -> Vec<f32> {
    let (corpus, first) = (trainer.corpus, shard.rows.start as usize);
    let (passes, length) = (corpus.settings.walks, corpus.settings.length);
    let row = |node: u32| trainer.tokens[node as usize].row;
    let (mut meetings, mut walks) = (vec![0.0; shard.rows.len()], Vec::new());
    for pass in 0..passes {
        let mut random = corpus.random(Purpose::Train, pass, first);
        let openings = &mut shard.openings[pass % corpus.biases()];
        openings.shuffle(&mut random);
        let tasks = openings.len().div_ceil(WALKS_PER_TASK);
        for (task, openings) in openings.chunks(WALKS_PER_TASK).enumerate() {
            let entries: Vec<u32> = openings.iter().map(|opening| opening[opening.len() - 1]).collect();
            corpus.walk(pass, &entries, &mut random, &mut walks);
            for (walk, opening) in walks.chunks_exact_mut(length).zip(openings) {
                walk.rotate_right(opening.len() - 1);
                walk[..opening.len()].copy_from_slice(opening);
                if opening.len() == 1 && walk.iter().any(|&node| !trainer.model.is_trained(row(node))) {
                    meetings[row(walk[0]) as usize - first] += 1.0;
                }
            }
            let rate = corpus.settings.rate_at((pass * tasks + task) as f64 / (passes * tasks) as f64);
            trainer.train(&mut walks, rate, &mut random);
            meter.advance(walks.len() as u64);
        }
    }
    meetings.into_iter().map(|count| count / passes as f32).collect()
}
