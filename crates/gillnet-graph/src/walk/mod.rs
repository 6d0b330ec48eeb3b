//! Biased random walks, drawn in constant time a step from one alias table a node.

pub(crate) mod alias;
mod bias;

use rand::Rng;

use crate::WeightedGraph;
use crate::rows::Rows;
use alias::{AliasBuilder, Slot};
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
        walks.extend(starts.iter().flat_map(|&start| std::iter::repeat_n(start, length)));
        for step in 1..length {
            for walk in walks.chunks_exact_mut(length) {
                let here = walk[step - 1];
                walk[step] = alias::draw(self.steps.row(here), random.next_u64()).unwrap_or(here);
            }
        }
    }
}
