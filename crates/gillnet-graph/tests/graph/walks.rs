use gillnet_graph::{Bias, Link, Walker, WeightedGraph};

use crate::{event, plain, random, random_events};

/// Checks every link's share of the steps from its node against `weight`, to five standard deviations.
fn assert_steps_follow(graph: &WeightedGraph, bias: Bias, weight: impl Fn(&[Link], &Link) -> f64) {
    let nodes = graph.node_count();
    let (starts, mut walks) = (Vec::from_iter((0..nodes as u32).cycle().take(nodes * 2000)), Vec::new());
    Walker::new(graph, bias).walk(&starts, 10, &mut random(0), &mut walks);
    assert!(walks.iter().step_by(10).eq(&starts));
    let mut steps = vec![vec![0.0; nodes]; nodes];
    walks.chunks(10).flat_map(|walk| walk.windows(2)).for_each(|step| steps[step[0] as usize][step[1] as usize] += 1.0);
    for (node, steps) in (0..).zip(steps) {
        let (links, count) = (graph.links(node), steps.iter().sum::<f64>());
        let total: f64 = links.iter().map(|link| weight(links, link)).sum();
        for link in links {
            let chance = if total > 0.0 { weight(links, link) / total } else { 1.0 / links.len() as f64 };
            let error = steps[link.node as usize] - count * chance;
            assert!(error.abs() <= 5.0 * (count * chance * (1.0 - chance)).sqrt(), "{node} to {}", link.node);
        }
        let along_links: f64 = links.iter().map(|link| steps[link.node as usize]).sum();
        assert_eq!(if links.is_empty() { steps[node as usize] } else { along_links }, count);
    }
}

#[test]
fn amount_bias_is_equation_18() {
    assert_steps_follow(&WeightedGraph::new(30, random_events(30, 70, 1)), Bias::Amount, |_, link| link.amount);
}

#[test]
fn recency_bias_is_equation_19() {
    let graph = WeightedGraph::new(30, random_events(30, 70, 2));
    assert_steps_follow(&graph, Bias::Recency { tau: Some(300.0) }, |links, link| {
        (-f64::from(links.iter().map(|other| other.time).max().unwrap() - link.time) / 300.0).exp()
    });
}

#[test]
fn blended_bias_is_the_geometric_mean_of_amount_and_rank_in_time() {
    let graph = WeightedGraph::new(30, random_events(30, 70, 4));
    assert_steps_follow(&graph, Bias::Blend { alpha: 0.5 }, |links, link| {
        (link.amount * links.iter().filter(|other| other.time <= link.time).count() as f64).sqrt()
    });
}

#[test]
fn zero_amounts_and_equal_times_walk_evenly() {
    let graph = WeightedGraph::new(21, random_events(20, 50, 3).iter().map(|old| event(old.from, old.to, 0.0, 9)));
    for bias in [Bias::Amount, Bias::Recency { tau: None }] {
        assert_steps_follow(&graph, bias, |_, _| 1.0);
    }
}

#[test]
fn tau_defaults_to_the_median_positive_age() {
    let tau = |times: &[u32]| {
        let graph = WeightedGraph::new(9, (1..).zip(times).map(|(leaf, &time)| event(0, leaf, 1.0, time)));
        Bias::Recency { tau: None }.fitted(&graph)
    };
    assert_eq!(tau(&[100, 100, 99, 90, 0]), Bias::Recency { tau: Some(10.0) });
    assert_eq!(tau(&[100, 99, 90, 85, 0]), Bias::Recency { tau: Some(12.5) });
}

#[test]
fn a_hub_of_a_million_links_is_walked_by_amount() {
    let mut events = plain((1..=1_000_000).map(|leaf| (0, leaf)));
    events.push(event(7, 0, 1e6, 0));
    let mut walks = Vec::new();
    Walker::new(&WeightedGraph::new(1_000_001, events), Bias::Amount).walk(&[0; 100], 200, &mut random(0), &mut walks);
    assert!((4750..5250).contains(&walks.iter().filter(|&&node| node == 7).count()));
}
