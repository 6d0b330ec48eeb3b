use std::assert_matches;

use gillnet_graph::{Accuracy, Digraph, PathCentralities, PathSettings, assortativity, pagerank, path_centralities};

use crate::{QUIET, assert_close, on_threads, plain, random_events};

fn paths(graph: &Digraph) -> PathCentralities {
    path_centralities(graph, &PathSettings::default(), QUIET)
}

/// From forests to dense graphs, with the empty graph and a lone node first.
fn small_graphs() -> impl Iterator<Item = Digraph> {
    let random = (0..120).map(|seed| {
        let nodes = 2 + seed % 43;
        Digraph::new(nodes, random_events(nodes, nodes * (1 + seed % 5) / 2, seed as u64))
    });
    [Digraph::new(0, []), Digraph::new(1, plain([(0, 0)])), Digraph::new(5, [])].into_iter().chain(random)
}

/// Distances and numbers of shortest paths between all pairs, from the powers of the adjacency matrix.
fn all_pairs(graph: &Digraph) -> Vec<Vec<Option<(usize, f64)>>> {
    let nodes = graph.node_count();
    let from_source = |source| {
        let (mut found, mut walks) = (vec![None; nodes], (0..nodes).map(|node| f64::from(node == source)).collect());
        for distance in 0..nodes {
            for (found, &count) in found.iter_mut().zip::<&Vec<f64>>(&walks).filter(|(_, count)| **count > 0.0) {
                found.get_or_insert((distance, count));
            }
            let arriving = |node| graph.predecessors(node).iter().map(|&from| walks[from as usize]).sum::<f64>();
            walks = (0..nodes as u32).map(arriving).collect();
        }
        found
    };
    (0..nodes).map(from_source).collect()
}

#[test]
fn betweenness_and_closeness_equal_their_definitions() {
    for graph in small_graphs() {
        let (nodes, pairs) = (graph.node_count(), all_pairs(&graph));
        let others = |node| (0..nodes).filter(move |&other| other != node);
        let share = |source: usize, via: usize, target: usize| {
            let (whole, first, second) = (pairs[source][target]?, pairs[source][via]?, pairs[via][target]?);
            (first.0 + second.0 == whole.0).then_some(first.1 * second.1 / whole.1)
        };
        let between = |via| others(via).flat_map(|s| others(via).filter_map(move |t| share(s, via, t))).sum();
        let close = |node: usize| {
            let distances: Vec<f64> = others(node).filter_map(|from| Some(pairs[from][node]?.0 as f64)).collect();
            let reach = distances.len() as f64;
            if reach == 0.0 { 0.0 } else { reach / distances.iter().sum::<f64>() * reach / (nodes - 1) as f64 }
        };
        let found = paths(&graph);
        assert_eq!(found.accuracy, Accuracy::Exact);
        assert_close(&found.betweenness, &(0..nodes).map(between).collect::<Vec<_>>(), 1e-10);
        assert_close(&found.closeness, &(0..nodes).map(close).collect::<Vec<_>>(), 1e-12);
    }
}

#[test]
fn pagerank_equals_plain_power_iteration() {
    for graph in small_graphs() {
        let nodes = graph.node_count();
        let mut ranks = vec![1.0 / nodes as f64; nodes];
        for _ in 0..200 {
            let mut next = vec![0.15 / nodes as f64; nodes];
            for (node, rank) in (0..).zip(&ranks) {
                match graph.successors(node) {
                    [] => next.iter_mut().for_each(|next| *next += 0.85 * rank / nodes as f64),
                    links => links.iter().for_each(|&to| next[to as usize] += 0.85 * rank / links.len() as f64),
                }
            }
            ranks = next;
        }
        assert_close(&pagerank(&graph), &ranks, 1e-7);
    }
}

#[test]
fn assortativity_shares_average_to_newmans_r() {
    let graph = Digraph::new(200, random_events(200, 400, 3));
    let degree = |node| graph.neighbours(node).count() as f64;
    let ends: Vec<(f64, f64)> =
        (0..200).flat_map(|node| graph.neighbours(node).map(move |other| (degree(node), degree(other)))).collect();
    let mean = |of: &dyn Fn(&(f64, f64)) -> f64| ends.iter().map(of).sum::<f64>() / ends.len() as f64;
    let square = mean(&|end| end.0).powi(2);
    let r = (mean(&|end| end.0 * end.1) - square) / (mean(&|end| end.0 * end.0) - square);
    let weighted: f64 = (0..).zip(assortativity(&graph)).map(|(node, share)| degree(node) * share).sum();
    assert_close(&[weighted / ends.len() as f64], &[r], 1e-9);
}

#[test]
fn undefined_assortativity_is_zero() {
    assert_eq!(assortativity(&Digraph::new(4, plain([(0, 1), (1, 2), (2, 0)]))), [0.0; 4]);
    assert_eq!(assortativity(&Digraph::new(2, [])), [0.0; 2]);
}

#[test]
fn a_hub_of_a_million_links_is_exact() {
    let links = (1..=1_000_000).map(|leaf| if leaf <= 400_000 { (leaf, 0) } else { (0, leaf) });
    let graph = Digraph::new(1_000_001, plain(links));
    let found = paths(&graph);
    assert_eq!((found.accuracy, found.betweenness[0], found.closeness[0]), (Accuracy::Exact, 4e5 * 6e5, 0.4));
    assert_close(&[pagerank(&graph).iter().sum()], &[1.0], 1e-9);
    assert_close(&assortativity(&graph)[..2], &[-1.0, -1.0], 1e-6);
}

#[test]
fn a_long_chain_is_exact() {
    let nodes = 300_000;
    let found = paths(&Digraph::new(nodes as usize, plain((1..nodes).flat_map(|at| [(at - 1, at), (at, at - 1)]))));
    let expected: Vec<f64> = (0..nodes).map(|at| 2.0 * f64::from(at) * f64::from(nodes - 1 - at)).collect();
    assert_eq!((found.accuracy, found.betweenness), (Accuracy::Exact, expected));
}

#[test]
fn a_long_ring_is_sampled_within_its_budget() {
    let nodes = 100_000;
    let graph = Digraph::new(nodes as usize, plain((0..nodes).map(|at| (at, (at + 1) % nodes))));
    let found = path_centralities(&graph, &PathSettings { budget: 40_000_000, seed: 0 }, QUIET);
    assert_eq!(found.accuracy, Accuracy::Sampled { searches: 200, of: 200_000 });
    assert_close(&found.betweenness, &vec![99_999.0 * 99_998.0 / 2.0; 100_000], 0.25);
    assert_close(&found.closeness, &vec![2e-5; 100_000], 0.01);
}

#[test]
fn more_paths_than_a_float_can_count() {
    let diamonds = 1100;
    let links = (0..diamonds).flat_map(|at| [(0, 1), (0, 2), (1, 3), (2, 3)].map(|(a, b)| (3 * at + a, 3 * at + b)));
    let found = paths(&Digraph::new(3 * diamonds as usize + 1, plain(links)));
    let expected = (0..=3 * diamonds).map(|node| {
        let (before, after) = (f64::from(node / 3 * 3), f64::from(3 * diamonds - node / 3 * 3));
        if node % 3 == 0 { before * after } else { (before + 1.0) * (after - 2.0) / 2.0 }
    });
    assert_close(&found.betweenness, &expected.collect::<Vec<_>>(), 1e-9);
}

#[test]
fn samples_are_near_the_truth_and_unbiased() {
    let graph = Digraph::new(2000, random_events(2000, 3000, 4));
    let (exact, mut mean) = (paths(&graph), vec![0.0; 2000]);
    for seed in 0..25 {
        let found = path_centralities(&graph, &PathSettings { budget: 2_000_000, seed }, QUIET);
        assert_matches!(found.accuracy, Accuracy::Sampled { searches, of } if searches * 5 < of);
        assert_close(&found.betweenness, &exact.betweenness, 0.15);
        assert_close(&found.closeness, &exact.closeness, 0.1);
        mean.iter_mut().zip(found.betweenness).for_each(|(mean, paths)| *mean += paths / 25.0);
    }
    assert_close(&mean, &exact.betweenness, 0.02);
}

#[test]
fn threads_change_no_bit() {
    let graph = Digraph::new(1000, random_events(1000, 2000, 5));
    for budget in [500_000, u64::MAX] {
        let all = || (path_centralities(&graph, &PathSettings { budget, seed: 1 }, QUIET), pagerank(&graph));
        assert_eq!(on_threads(1, all), on_threads(5, all));
    }
}
