use std::assert_matches;
use std::sync::Mutex;

use gillnet_graph::{Bias, Embedding, EmbeddingError, EmbeddingSettings, WeightedGraph, embed};

use crate::{COMMUNITIES, QUIET, event, on_threads, plain, planted};

pub(crate) fn small() -> EmbeddingSettings {
    EmbeddingSettings { walks: 10, dimensions: 32, ..Default::default() }
}

pub(crate) fn vectors(embedding: &Embedding) -> Vec<Vec<f32>> {
    (0..embedding.node_count() as u32).map(|node| embedding.vector(node).collect()).collect()
}

/// The share of `judged` whose nearest other vector among `known` is in the same planted community.
pub(crate) fn recovered(vectors: &[Vec<f32>], judged: std::ops::Range<usize>, known: usize) -> f64 {
    let distance = |a: usize, b: usize| vectors[a].iter().zip(&vectors[b]).map(|(a, b)| (a - b).powi(2)).sum::<f32>();
    let right = judged.clone().filter(|&node| {
        let others = (0..known).filter(|&other| other != node);
        let nearest = others.min_by_key(|&other| distance(node, other).to_bits()).unwrap();
        nearest.abs_diff(node) % COMMUNITIES as usize == 0
    });
    right.count() as f64 / judged.len() as f64
}

#[test]
fn vectors_recover_planted_communities() {
    let graph = WeightedGraph::new(800, planted(800, 1));
    let long_walks = EmbeddingSettings { walks: 2, length: 300, ..small() };
    for settings in [small(), long_walks, EmbeddingSettings { dimensions: 100, subsample: 0.0, ..small() }] {
        let share = recovered(&vectors(&embed(&graph, &settings, QUIET).unwrap()), 0..200, 800);
        assert!(share > 0.85, "{share} with {settings:?}");
    }
}

#[test]
fn one_thread_and_one_seed_give_the_same_bits() {
    let graph = WeightedGraph::new(400, planted(400, 2));
    let train = |seed| on_threads(1, || embed(&graph, &EmbeddingSettings { seed, ..small() }, QUIET).unwrap());
    assert_eq!(train(5), train(5));
    assert_ne!(vectors(&train(5)), vectors(&train(6)));
}

#[test]
fn any_dimension_works_and_nodes_without_links_get_zeros() {
    let graph = WeightedGraph::new(42, planted(40, 3).into_iter().chain(plain([(41, 41)])));
    for dimensions in [1, 2, 7, 31, 33, 64, 65, 1000, 1024] {
        let found = vectors(&embed(&graph, &EmbeddingSettings { dimensions, ..small() }, QUIET).unwrap());
        assert!(found[..40].iter().all(|vector| vector.len() == dimensions && vector.iter().any(|&x| x != 0.0)));
        assert_eq!(found[40..], vec![vec![0.0; dimensions]; 2]);
    }
    for nodes in [0, 1, 3] {
        let embedding = embed(&WeightedGraph::new(nodes, []), &small(), QUIET).unwrap();
        assert_eq!(vectors(&embedding), vec![vec![0.0; 32]; nodes]);
    }
}

#[test]
fn merged_steps_do_not_diverge() {
    let pairs = plain((0..50).map(|at| (2 * at, 2 * at + 1)));
    let star = (1..100).map(|leaf| event(leaf, 0, 0.0, 5)).collect();
    for events in [plain([(0, 1)]), pairs, star, planted(96, 4)] {
        let graph = WeightedGraph::new(100, events);
        for (rate, window, negatives) in [(0.025, 10, 5), (1.0, 100, 100)] {
            let settings = EmbeddingSettings { walks: 200, subsample: 0.0, rate, window, negatives, ..small() };
            let found = vectors(&embed(&graph, &settings, QUIET).unwrap()).concat();
            assert!(found.iter().all(|value| value.abs() < 100.0), "rate {rate}");
        }
    }
}

#[test]
fn a_hub_of_a_million_links_is_embedded() {
    let graph = WeightedGraph::new(1_000_001, plain((1..=1_000_000).map(|leaf| (leaf, 0))));
    let settings = EmbeddingSettings { walks: 1, length: 3, dimensions: 4, ..Default::default() };
    let embedding = embed(&graph, &settings, QUIET).unwrap();
    assert!((0..=1_000_000).flat_map(|node| embedding.vector(node)).all(|value| value.abs() < 100.0));
}

#[test]
fn progress_counts_every_token() {
    let calls = Mutex::new(Vec::new());
    let graph = WeightedGraph::new(401, planted(400, 5));
    embed(&graph, &small(), &|done, total| calls.lock().unwrap().push((done, total))).unwrap();
    assert_eq!(calls.into_inner().unwrap().into_iter().max(), Some((160_000, 160_000)));
}

#[test]
fn settings_out_of_range_are_refused() {
    let refusal = |settings| embed(&WeightedGraph::new(0, []), &settings, QUIET).unwrap_err().to_string();
    let dimensions = refusal(EmbeddingSettings { dimensions: 0, ..small() });
    assert_eq!(dimensions, "the embedding's dimensions must be from 1 to 1,024");
    assert!(refusal(EmbeddingSettings { length: 1, ..small() }).contains("walk length"));
    assert!(refusal(EmbeddingSettings { rate: f32::NAN, ..small() }).contains("learning rate"));
    assert!(refusal(EmbeddingSettings { biases: vec![Bias::Recency { tau: Some(0.0) }], ..small() }).contains("tau"));
}

#[test]
fn bytes_round_trip_and_damage_is_refused() {
    let settings = EmbeddingSettings { dimensions: 3, seed: u64::MAX, ..small() };
    let embedding = embed(&WeightedGraph::new(17, planted(16, 6)), &settings, QUIET).unwrap();
    let mut bytes = embedding.to_bytes();
    assert_eq!(Embedding::from_bytes(&bytes).unwrap(), embedding);
    assert!((0..bytes.len()).all(|end| Embedding::from_bytes(&bytes[..end]).is_err()));
    bytes.extend([0xFF; 2]);
    assert_matches!(Embedding::from_bytes(&bytes), Err(EmbeddingError::Length { found: 274, expected: 272 }));
    bytes.drain(bytes.len() - 4..bytes.len() - 2);
    assert_matches!(Embedding::from_bytes(&bytes), Err(EmbeddingError::Value));
}
