//! Which examples each step of training sees, and how much each weighs.

use rand::seq::{IndexedRandom, SliceRandom};

use crate::models::depth;
use crate::settings::Design;
use crate::{Architecture, Error, Graph, Random, Settings};

/// A step's examples are split into this many shards, which threads take one each.
const SHARDS: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Example {
    pub node: u32,
    pub positive: bool,
    pub weight: f32,
}

/// The negative examples' nodes, and the positive ones'.
pub(crate) struct Classes([Vec<u32>; 2]);

impl Classes {
    pub(crate) fn new(examples: &[(u32, bool)]) -> Result<Self, Error> {
        let class = |positive| examples.iter().filter(|of| of.1 == positive).map(|of| of.0).collect::<Vec<_>>();
        let classes = [false, true].map(class);
        if classes.iter().any(Vec::is_empty) { Err(Error::OneClass) } else { Ok(Self(classes)) }
    }

    /// Every example, weighted so that each class sums to a half.
    pub(crate) fn all(&self) -> Vec<Example> {
        let classes = self.0.iter().zip([false, true]).flat_map(|(nodes, positive)| {
            nodes.iter().map(move |&node| Example { node, positive, weight: 0.5 / nodes.len() as f32 })
        });
        classes.collect()
    }

    /// One epoch of mini-batches. Each has the whole loss as its expected loss.
    pub(crate) fn steps(&self, design: Design, settings: &Settings, random: &mut Random) -> Vec<Vec<Example>> {
        let draw = |nodes: &Vec<u32>| nodes.sample(random, settings.examples_per_class).copied().collect();
        let mut drawn = Self(self.0.each_ref().map(draw)).all();
        drawn.shuffle(random);
        let steps = drawn.len().div_ceil(SHARDS * shard_size(design));
        drawn.iter_mut().for_each(|example| example.weight *= steps as f32);
        (0..steps).map(|step| drawn[step * drawn.len() / steps..(step + 1) * drawn.len() / steps].to_vec()).collect()
    }
}

/// How many examples make a shard whose activations stay in cache.
pub(crate) fn shard_size(design: Design) -> usize {
    if design.architecture.is_transformer() { 16 } else { 128 }
}

/// Whether all that these nodes depend on can be trained on at once in `memory` bytes.
pub(crate) fn full_batch_fits(design: Design, graph: &Graph, nodes: &[u32], memory: usize) -> bool {
    // Values held at the peak: hidden rows for each node, and numbers for each edge of each layer.
    let (hidden_rows, edge_values) = match design.architecture {
        Architecture::Gcn | Architecture::GraphSage => (5, 5),
        Architecture::Gat => (8, 5 + 2 * design.heads),
        Architecture::GatV2 => (12, 5 + 2 * design.heads),
        Architecture::Egat => (10, 40 + 2 * design.heads),
        Architecture::Graphormer | Architecture::MGraphormer => return false,
    };
    let (mut field, mut edges) = (nodes.to_vec(), 0);
    for _ in 0..depth(design.architecture) {
        edges += field.iter().map(|&node| graph.neighbours(node).len() + 1).sum::<usize>();
        field = graph.widen(&field);
    }
    let values = field.len() * (3 * design.width + hidden_rows * design.hidden) + edges * edge_values;
    values * size_of::<f32>() <= memory && u32::try_from(edges).is_ok()
}
