//! What a network reads of the graph and the inputs for some target nodes.

use std::sync::Arc;

use candle_core::{Device, Result, Tensor};
use rand::SeedableRng;

use super::{depth, graphormer, standard};
use crate::block::Block;
use crate::egos::Egos;
use crate::graph::PAIR_FEATURES;
use crate::settings::Design;
use crate::{Architecture, Graph, Inputs, Random};

/// How many neighbours a mini-batch samples for each node, by its distance from the targets.
const FAN_OUTS: [usize; 3] = [16, 8, 4];

pub(crate) enum Batch {
    Stack(Stack),
    Egos { egos: Arc<Egos>, rows: Tensor },
}

/// Consecutive message-passing layers: the targets of each block are the sources of the next.
pub(crate) struct Stack {
    pub first_layer: usize,
    pub blocks: Vec<Arc<Block>>,
    /// What the first of these layers reads.
    pub rows: Tensor,
    /// For EGAT, each block's link features.
    pub links: Vec<Tensor>,
}

impl Batch {
    /// The whole network's batch. With `random`, neighbours are sampled; ego graphs always are.
    pub(crate) fn new(
        design: Design,
        graph: &Graph,
        inputs: &Inputs,
        targets: &[u32],
        mut random: Option<&mut Random>,
    ) -> Result<Self> {
        if design.architecture.is_transformer() {
            let random = |centre: u32| match &mut random {
                Some(random) => Random::from_rng(random),
                None => Random::seed_from_u64(centre.into()),
            };
            let egos = Egos::new(graph, targets, random);
            return Ok(Self::Egos { rows: graphormer::rows(graph, inputs, &egos)?, egos: Arc::new(egos) });
        }
        let mut blocks: Vec<Block> = Vec::new();
        for &fan_out in &FAN_OUTS[..depth(design.architecture)] {
            let targets = blocks.first().map_or(targets, |block| &block.sources);
            let sample = random.as_deref_mut().map(|random| (fan_out, random));
            blocks.insert(0, Block::new(graph, design.architecture, targets, sample));
        }
        let rows = gather(&blocks[0].sources, inputs.width(), |node| inputs.row(node))?;
        Ok(Self::Stack(Stack::new(design, graph, 0, blocks, rows)?))
    }
}

impl Stack {
    /// `rows` has one row for each source of the first block.
    pub(crate) fn new(
        design: Design,
        graph: &Graph,
        first_layer: usize,
        blocks: Vec<Block>,
        rows: Tensor,
    ) -> Result<Self> {
        let rows = match first_layer {
            0 if design.architecture.is_convolution() => standard::convolve_inputs(design, &blocks[0], &rows)?,
            _ => rows,
        };
        let with_links = blocks.iter().filter(|_| design.architecture == Architecture::Egat);
        let links = with_links
            .map(|block| Tensor::from_vec(block.link_features(graph), (block.edges.len(), PAIR_FEATURES), &Device::Cpu))
            .collect::<Result<_>>()?;
        Ok(Self { first_layer, blocks: blocks.into_iter().map(Arc::new).collect(), rows, links })
    }
}

pub(crate) fn gather<'a>(nodes: &[u32], width: usize, row: impl Fn(u32) -> &'a [f32]) -> Result<Tensor> {
    let mut values = Vec::with_capacity(nodes.len() * width);
    nodes.iter().for_each(|&node| values.extend_from_slice(row(node)));
    Tensor::from_vec(values, (nodes.len(), width), &Device::Cpu)
}
