use rayon::prelude::*;

use crate::Digraph;

/// Each node's share of degree assortativity: its standardised neighbour count times the mean of its neighbours'.
///
/// Direction is ignored, and counts are standardised over link ends, so the shares, weighted by neighbour count,
/// average to Newman's r. A share is 0 for a node without links, and everywhere if all link ends are alike.
pub fn assortativity(graph: &Digraph) -> Vec<f64> {
    let nodes = || (0..graph.node_count() as u32).into_par_iter();
    let counts: Vec<f64> = nodes().map(|node| graph.neighbours(node).count() as f64).collect();
    let ends: f64 = counts.iter().sum();
    let mean = counts.iter().map(|count| count * count).sum::<f64>() / ends;
    let variance = counts.iter().map(|count| count * (count - mean).powi(2)).sum::<f64>() / ends;
    let share = |node: u32| {
        let count = counts[node as usize];
        let around: f64 = graph.neighbours(node).map(|other| counts[other as usize] - mean).sum();
        if count > 0.0 && variance > 0.0 { (count - mean) * around / (count * variance) } else { 0.0 }
    };
    nodes().map(share).collect()
}
