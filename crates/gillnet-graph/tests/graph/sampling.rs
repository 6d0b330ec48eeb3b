use std::collections::BTreeSet;

use gillnet_graph::{SampleSettings, WeightedGraph, sample_neighbourhoods};

use crate::{assert_close, event, plain, random_events};

#[test]
fn without_a_size_limit_it_is_everything_within_two_links() {
    let graph = WeightedGraph::new(150, random_events(150, 300, 1));
    let around = |node| graph.links(node).iter().map(|link| link.node).chain([node]);
    for source in 0..150 {
        let ball: BTreeSet<u32> = around(source).flat_map(around).collect();
        let settings = SampleSettings { size: usize::MAX, ..Default::default() };
        assert_eq!(sample_neighbourhoods(&graph, &[source], &settings), Vec::from_iter(ball));
    }
}

#[test]
fn links_are_drawn_by_amount_and_zero_amounts_last() {
    let graph = WeightedGraph::new(5, [(1, 1.0), (2, 3.0), (3, 0.0), (4, 6.0)].map(|(to, sum)| event(0, to, sum, 0)));
    let sample = |size, seed| sample_neighbourhoods(&graph, &[0], &SampleSettings { depth: 2, size, seed });
    let mut shares = [0.0; 5];
    (0..10_000).for_each(|seed| shares[sample(2, seed)[1] as usize] += 1e-4);
    assert_close(&shares, &[0.0, 0.1, 0.3, 0.0, 0.6], 0.03);
    assert_eq!((sample(4, 0), sample(5, 0)), (vec![0, 1, 2, 4], vec![0, 1, 2, 3, 4]));
}

#[test]
fn a_neighbourhood_does_not_depend_on_other_sources() {
    let graph = WeightedGraph::new(400, random_events(400, 2000, 2));
    let sample = |sources: &[u32]| sample_neighbourhoods(&graph, sources, &SampleSettings::default());
    let apart: BTreeSet<u32> = [3, 50, 7].iter().flat_map(|&source| sample(&[source])).collect();
    assert_eq!(sample(&[3, 50, 7]), Vec::from_iter(apart));
    assert_eq!(sample(&[3]).len(), 60);
}

#[test]
fn many_sources_share_a_hub_of_a_million_links() {
    let graph = WeightedGraph::new(1_000_002, plain((1..=1_000_000).map(|leaf| (leaf, 0))));
    let sources: Vec<u32> = (1..=2000).collect();
    let kept = sample_neighbourhoods(&graph, &sources, &SampleSettings::default()).len();
    assert!((105_000..=2001 + 58 * 2000).contains(&kept), "{kept}");
    assert_eq!(sample_neighbourhoods(&graph, &[1_000_001], &SampleSettings::default()), [1_000_001]);
}
