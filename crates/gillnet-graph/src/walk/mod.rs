//! Biased random walks, drawn in constant time a step from one alias table a node.

pub(crate) mod alias;
mod bias;

use rand::Rng;

use crate::WeightedGraph;
use crate::prefetch::prefetch;
use crate::rows::Rows;
use alias::{AliasBuilder, Pick, Slot};
pub use bias::Bias;

/// Walks a graph under one [`Bias`].
#[derive(Debug)]
pub struct Walker {
    steps: Rows<Slot>,
}

impl Walker {
    pub fn new(graph: &WeightedGraph, bias: Bias) -> Self {
        let bias = bias.fitted(graph);
        let (mut builder, mut weights) = (AliasBuilder::default(), Vec::new());
        let steps = Rows::build(graph.node_count(), 2 * graph.link_count(), |node, slots| {
            let links = graph.links(node);
            weights.clear();
            bias.weigh(links, &mut weights);
            builder.append(&mut weights, |link| links[link].node, slots);
        });
        Self { steps }
    }

    /// Replaces `walks` with one walk of `length` nodes from each start, end to end. A node without links stays put.
    ///
    /// The walks advance together so that their cache misses overlap: pass some dozens of starts at a time.
    pub fn walk(&self, starts: &[u32], length: usize, random: &mut impl Rng, walks: &mut Vec<u32>) {
        walks.clear();
        starts.iter().for_each(|&start| walks.extend(std::iter::repeat_n(start, length)));
        let (mut nodes, mut picks) = (starts.to_vec(), vec![None; starts.len()]);
        for step in 1..length {
            for (pick, &node) in picks.iter_mut().zip(&nodes) {
                *pick = Pick::new(self.steps.row(node), random.next_u64()).inspect(|pick| prefetch(pick.slot));
            }
            for ((node, pick), walk) in nodes.iter_mut().zip(&picks).zip(walks.chunks_exact_mut(length)) {
                *node = pick.map_or(*node, Pick::value);
                walk[step] = *node;
                self.steps.prefetch_bounds(*node);
            }
        }
    }
}
