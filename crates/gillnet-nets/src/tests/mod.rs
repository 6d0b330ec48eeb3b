//! Tests that need the crate's insides. Those of its interface are under `tests/`.

mod derivatives;
mod networks;
mod pyg;
mod sampling;

use candle_core::{Device, Tensor};
use rand::{RngExt, SeedableRng};

use crate::{Graph, Link, Orientation, Random};

fn random(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

fn values(count: usize, random: &mut Random) -> Vec<f32> {
    (0..count).map(|_| random.random_range(-1.0..1.0)).collect()
}

fn matrix(rows: usize, width: usize, random: &mut Random) -> Tensor {
    Tensor::from_vec(values(rows * width, random), (rows, width), &Device::Cpu).unwrap()
}

fn flat(tensor: &Tensor) -> Vec<f32> {
    tensor.flatten_all().unwrap().to_vec1().unwrap()
}

/// About two links a node, most of them to low numbers. The last node has none.
fn random_graph(nodes: u32, orientation: Orientation, random: &mut Random) -> Graph {
    let mut ends: Vec<(u32, u32)> = (0..2 * nodes)
        .map(|_| (random.random_range(0..nodes - 1), (random.random::<f32>().powi(3) * (nodes - 2) as f32) as u32))
        .filter(|(from, to)| from != to)
        .collect();
    ends.sort_unstable();
    ends.dedup();
    let links = ends.into_iter().map(|(from, to)| Link { from, to, features: random.random() });
    Graph::new(nodes as usize, links.collect(), orientation).unwrap()
}

/// The tolerance is absolute up to 1, and relative beyond.
#[track_caller]
fn assert_close(found: &[f32], expected: &[f32], tolerance: f32, what: &str) {
    assert_eq!(found.len(), expected.len(), "{what}");
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert!(
            (found - expected).abs() <= tolerance * expected.abs().max(1.0),
            "{what}[{at}]: {found}, not {expected}"
        );
    }
}
