//! Applies a network in batches. Messages are passed one layer at a time over all the nodes that matter, so no
//! neighbour is left out and nothing is computed twice.

use candle_core::Result;
use rayon::prelude::*;

use crate::batches::shard_size;
use crate::block::Block;
use crate::models::{Batch, Pass, Stack, depth, gather, output_width};
use crate::ops::Pool;
use crate::settings::Design;
use crate::weights::Weights;
use crate::{Graph, Inputs};

/// A batch ends with the node that brings it to this many edges.
const EDGES: usize = 8192;

/// Two logits for each node.
pub(crate) fn logits(
    design: Design,
    weights: &Weights,
    graph: &Graph,
    inputs: &Inputs,
    nodes: &[u32],
) -> Result<Vec<f32>> {
    let pass = Pass { design, weights, pool: &Pool::default(), dropout: 0.0, seed: 0 };
    if design.architecture.is_transformer() {
        let batches = nodes.chunks(shard_size(design)).collect();
        return apply(&pass, batches, 2, |centres| Batch::new(design, graph, inputs, centres, None));
    }

    // Each layer's targets are the start of the list for the layer before, so one list and one index serve them all.
    let (mut field, mut counts) = (nodes.to_vec(), vec![nodes.len()]);
    for _ in 1..depth(design.architecture) {
        field = graph.widen(&field);
        counts.push(field.len());
    }
    let mut places = vec![0; graph.nodes()];
    field.iter().zip(0u32..).for_each(|(&node, place)| places[node as usize] = place);

    let (mut values, mut width) = (Vec::new(), design.width);
    for (layer, &count) in counts.iter().rev().enumerate() {
        let row = |node: u32| match layer {
            0 => inputs.row(node),
            _ => &values[places[node as usize] as usize * width..][..width],
        };
        let next = apply(&pass, by_edges(graph, &field[..count]), output_width(design, layer), |targets| {
            let block = Block::new(graph, design.architecture, targets, None);
            let rows = gather(&block.sources, width, row)?;
            Ok(Batch::Stack(Stack::new(design, graph, layer, vec![block], rows)?))
        })?;
        (values, width) = (next, output_width(design, layer));
    }
    Ok(values)
}

fn by_edges<'a>(graph: &Graph, nodes: &'a [u32]) -> Vec<&'a [u32]> {
    let mut edges = 0;
    let full = |&node: &u32| {
        edges += graph.neighbours(node).len() + 1;
        edges >= EDGES && std::mem::take(&mut edges) > 0
    };
    nodes.split_inclusive(full).collect()
}

/// The output rows of all the batches, in order.
fn apply(
    pass: &Pass,
    batches: Vec<&[u32]>,
    width: usize,
    lay_out: impl Fn(&[u32]) -> Result<Batch> + Sync,
) -> Result<Vec<f32>> {
    let mut values = vec![0.0; batches.iter().map(|nodes| nodes.len() * width).sum()];
    let pieces = crate::ops::pieces(&mut values, batches.iter().map(|nodes| nodes.len() * width));
    batches.into_par_iter().zip(pieces).try_for_each(|(nodes, piece)| -> Result<()> {
        piece.copy_from_slice(&pass.forward(&lay_out(nodes)?)?.flatten_all()?.to_vec1()?);
        Ok(())
    })?;
    Ok(values)
}
