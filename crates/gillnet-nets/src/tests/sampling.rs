//! Sampled neighbours, epochs and ego graphs.

use super::{assert_close, random, random_graph};
use crate::batches::Classes;
use crate::block::Block;
use crate::egos::{Egos, MEMBERS};
use crate::{Architecture, Graph, Link, Orientation, Settings};

#[test]
fn a_sample_of_neighbours_weighs_what_they_all_do() {
    let graph = random_graph(300, Orientation::Undirected, &mut random(1));
    assert!(graph.neighbours(0).len() > 50);
    let weight = |block: Block| block.edges.iter().map(|edge| edge.weight).sum::<f32>();
    for architecture in [Architecture::Gcn, Architecture::GraphSage, Architecture::Gat] {
        let sample = |seed| Block::new(&graph, architecture, &[0], Some((4, &mut random(seed))));
        assert_eq!(sample(0).sources.len(), 5);
        let mean = (0..2000).map(|seed| weight(sample(seed))).sum::<f32>() / 2000.0;
        assert_close(&[mean], &[weight(Block::new(&graph, architecture, &[0], None))], 0.01, "total weight");
    }
}

#[test]
fn an_epoch_keeps_a_rare_class_whole_and_weighs_the_classes_alike() {
    let classes = Classes::new(&(0..50_000).map(|node| (node, node < 20)).collect::<Vec<_>>()).unwrap();
    let settings = Settings { examples_per_class: 3000, ..Settings::new(Architecture::Gcn) };
    let steps = classes.steps(settings.design(1).unwrap(), &settings, &mut random(1));
    assert_eq!(steps.len(), 3);
    for (positive, count) in [(true, 20), (false, 3000)] {
        let weights: Vec<_> = steps.iter().flatten().filter(|of| of.positive == positive).map(|of| of.weight).collect();
        assert_eq!(weights.len(), count);
        assert_close(&[weights.iter().sum::<f32>() / 3.0], &[0.5], 1e-4, "class weight");
    }
}

#[test]
fn an_ego_graph_holds_distinct_nodes_within_two_hops() {
    let graph = random_graph(300, Orientation::Undirected, &mut random(1));
    let centres: Vec<u32> = (0..300).collect();
    let egos = Egos::new(&graph, &centres, |centre| random(centre.into()));
    for (span, centre) in egos.spans().zip(centres) {
        let (near, mut members) = (graph.widen(&graph.widen(&[centre])), egos.members[span].to_vec());
        assert_eq!(members[0], centre);
        assert!(members.len() <= MEMBERS && members.iter().all(|member| near.contains(member)));
        assert!(members.len() > graph.neighbours(centre).len().min(MEMBERS - 1));
        members.sort_unstable();
        assert!(members.windows(2).all(|pair| pair[0] != pair[1]));
    }
}

#[test]
fn members_see_distances_and_mean_path_features() {
    // The path 0 → 1 → 2 ← 3 ← 4, with a link back from 1 to 0. Node 5 is three hops from the centre.
    let links = [(0, 1, 0.1), (1, 2, 0.3), (3, 2, 0.4), (4, 3, 0.8), (1, 0, 0.2), (4, 5, 1.0)];
    let links = links.map(|(from, to, count)| Link { from, to, features: [count, 0.0, 0.0] });
    let egos = Egos::new(&Graph::new(6, links.into(), Orientation::Undirected).unwrap(), &[2], |_| random(0));
    assert_eq!(egos.members.len(), 5);
    let place = |node| egos.members.iter().position(|&member| member == node).unwrap();
    let by_node = |lanes: &[f32]| [0, 1, 2, 3, 4].map(|node| lanes[place(node)]);
    let outlook = &egos.outlooks[place(0)];
    assert_eq!(by_node(&outlook.distance), [0.0, 1.0, 2.0, 3.0, 4.0]);
    assert_close(&by_node(&outlook.path[0]), &[0.0, 0.2, 0.2 / 2.0, 0.6 / 3.0, 1.4 / 4.0], 1e-6, "towards");
    assert_close(&by_node(&outlook.path[3]), &[0.0, 0.1, 0.4 / 2.0, 0.4 / 3.0, 0.4 / 4.0], 1e-6, "away");
}
