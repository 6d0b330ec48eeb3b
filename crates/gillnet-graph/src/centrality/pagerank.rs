//! PageRank with sinks spread evenly is the solution of `x = 1 + 0.85 Pᵀx`, scaled to sum to 1, where a sink's row
//! of `P` is zero. So a node that nobody links to has `x = 1`, a sink affects nobody, and only the rest are iterated.

use rayon::prelude::*;

use crate::Digraph;

const DAMPING: f64 = 0.85;
/// Iteration stops when the changes sum to this share of the largest value. The error is under 7 times that.
const TOLERANCE: f64 = 1e-9;
const NODES_PER_TASK: usize = 1 << 14;

/// Unweighted PageRank with damping 0.85.
pub fn pagerank(graph: &Digraph) -> Vec<f64> {
    let nodes = 0..graph.node_count() as u32;
    let per_link = |node: u32| DAMPING / graph.successors(node).len().max(1) as f64;
    let is_inner = |&node: &u32| !graph.successors(node).is_empty() && !graph.predecessors(node).is_empty();
    let inner: Vec<u32> = nodes.clone().filter(is_inner).collect();

    let mut sent: Vec<f64> = nodes.clone().map(|node| if is_inner(&node) { 0.0 } else { per_link(node) }).collect();
    let fixed: Vec<f64> = inner.iter().map(|&node| 1.0 + received(graph, node, &sent)).collect();
    let shares: Vec<f64> = inner.iter().map(|&node| per_link(node)).collect();
    for (&node, rank) in inner.iter().zip(solve(&graph.induced(&inner), &fixed, &shares)) {
        sent[node as usize] = rank * per_link(node);
    }

    let mut ranks: Vec<f64> = nodes.map(|node| 1.0 + received(graph, node, &sent)).collect();
    let total: f64 = ranks.iter().sum();
    ranks.iter_mut().for_each(|rank| *rank /= total);
    ranks
}

fn received(graph: &Digraph, node: u32, sent: &[f64]) -> f64 {
    graph.predecessors(node).iter().map(|&from| sent[from as usize]).sum()
}

/// Jacobi iteration. Ranks only rise, also after rounding, so it always comes to rest.
fn solve(graph: &Digraph, fixed: &[f64], shares: &[f64]) -> Vec<f64> {
    let mut ranks = fixed.to_vec();
    loop {
        let sent: Vec<f64> = ranks.iter().zip(shares).map(|(rank, share)| rank * share).collect();
        let step = |(task, ranks): (usize, &mut [f64])| {
            (task * NODES_PER_TASK..).zip(ranks).fold((0.0, 0.0), |(change, largest): (f64, f64), (node, rank)| {
                let old = std::mem::replace(rank, fixed[node] + received(graph, node as u32, &sent));
                (change + (*rank - old), largest.max(*rank))
            })
        };
        let tasks: Vec<(f64, f64)> = ranks.par_chunks_mut(NODES_PER_TASK).enumerate().map(step).collect();
        let largest = tasks.iter().map(|task| task.1).fold(0.0, f64::max);
        if tasks.iter().map(|task| task.0).sum::<f64>() <= TOLERANCE * largest {
            return ranks;
        }
    }
}
