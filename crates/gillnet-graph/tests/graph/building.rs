use std::collections::{BTreeMap, BTreeSet};

use gillnet_graph::{Digraph, Link, WeightedGraph, components};
use rand::seq::SliceRandom;

use crate::{event, plain, random, random_events};

#[test]
fn graphs_hold_the_merged_events() {
    let events = random_events(60, 300, 1);
    let (directed, weighted) = (Digraph::new(60, events.clone()), WeightedGraph::new(60, events.clone()));
    let (mut links, mut pairs) = (BTreeSet::new(), BTreeMap::<_, (f64, u32)>::new());
    for event in events.iter().filter(|event| event.from != event.to) {
        links.insert((event.from, event.to));
        for ends in [(event.from, event.to), (event.to, event.from)] {
            let pair = pairs.entry(ends).or_default();
            *pair = (pair.0 + event.amount, pair.1.max(event.time));
        }
    }
    assert!(directed.links().eq(links.iter().copied()));
    assert_eq!((directed.link_count(), weighted.link_count()), (links.len(), pairs.len() / 2));
    for node in 0..60 {
        let payers: Vec<u32> = links.iter().filter(|link| link.1 == node).map(|link| link.0).collect();
        assert_eq!(directed.predecessors(node), payers);
        let expected = || pairs.range((node, 0)..(node + 1, 0));
        assert!(directed.neighbours(node).eq(expected().map(|(ends, _)| ends.1)));
        assert_eq!(weighted.links(node).len(), expected().count());
        for (link, (ends, &(amount, time))) in weighted.links(node).iter().zip(expected()) {
            assert_eq!((link.node, link.time), (ends.1, time));
            assert!((link.amount - amount).abs() < 1e-9);
        }
    }
}

#[test]
fn the_order_of_events_changes_no_bit() {
    let mut events = random_events(10, 2000, 2);
    let build = |events: &[_]| (Digraph::new(10, events.to_vec()), WeightedGraph::new(10, events.to_vec()));
    let before = build(&events);
    events.shuffle(&mut random(0));
    assert_eq!(build(&events), before);
}

#[test]
fn amounts_stay_finite_and_not_negative() {
    let amounts = [(1, f64::NAN), (1, -4.0), (2, f64::INFINITY), (2, f64::MAX)];
    let graph = WeightedGraph::new(3, amounts.map(|(to, amount)| event(0, to, amount, 7)));
    assert_eq!(graph.links(0), [Link { node: 1, time: 7, amount: 0.0 }, Link { node: 2, time: 7, amount: f64::MAX }]);
}

#[test]
fn components_are_numbered_by_their_smallest_node() {
    let found = components(&Digraph::new(7, plain([(6, 0), (0, 6), (4, 2), (5, 4), (3, 3), (1, 5)])));
    assert_eq!((found.of_node, found.nodes, found.links), (vec![0, 1, 1, 2, 1, 1, 0], vec![2, 4, 1], vec![2, 3, 0]));
}

#[test]
fn components_agree_with_spreading_the_smallest_label() {
    for seed in 0..20 {
        let graph = Digraph::new(100, random_events(100, 60, seed));
        let mut smallest: Vec<usize> = (0..100).collect();
        for (from, to) in (0..100).flat_map(|_| graph.links()) {
            let least = smallest[from as usize].min(smallest[to as usize]);
            (smallest[from as usize], smallest[to as usize]) = (least, least);
        }
        let roots: BTreeSet<usize> = smallest.iter().copied().collect();
        let expected: Vec<u32> = smallest.iter().map(|root| roots.range(..root).count() as u32).collect();
        assert_eq!(components(&graph).of_node, expected);
    }
}
