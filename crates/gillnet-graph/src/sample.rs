//! Algorithm 1 of R-NTN: grow a neighbourhood from each source along its heaviest links, at random.

use std::collections::HashMap;

use rand::RngExt;

use crate::WeightedGraph;
use crate::random::{Random, stream};

/// Links without an amount are drawn, evenly, once no others are left. The upper limit keeps sums finite.
const WEIGHTS: (f64, f64) = (1e-280, 1e280);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SampleSettings {
    /// The most links between a source and a node drawn for it: the paper's k.
    pub depth: usize,
    /// The most nodes in one source's neighbourhood, itself included: the paper's K.
    pub size: usize,
    pub seed: u64,
}

impl Default for SampleSettings {
    fn default() -> Self {
        Self { depth: 2, size: 60, seed: 0 }
    }
}

/// The sources and their neighbourhoods, in ascending order.
///
/// A neighbourhood grows by one node at a time: of all links that leave it from a member short of the depth limit,
/// one is drawn in proportion to its amount. It does not depend on the other sources.
pub fn sample_neighbourhoods(graph: &WeightedGraph, sources: &[u32], settings: &SampleSettings) -> Vec<u32> {
    let mut urns = HashMap::new();
    let mut kept = vec![false; graph.node_count()];
    for &source in sources {
        grow(graph, source, settings, &mut urns).for_each(|node| kept[node as usize] = true);
    }
    (0..).zip(kept).filter_map(|(node, kept)| kept.then_some(node)).collect()
}

/// `urns` holds each node's links, and is left as it was found, so a hub is read once however many sources reach it.
fn grow(
    graph: &WeightedGraph,
    source: u32,
    settings: &SampleSettings,
    urns: &mut HashMap<u32, Urn>,
) -> impl Iterator<Item = u32> + use<> {
    let weight = |node, link: usize| graph.links(node)[link].amount.clamp(WEIGHTS.0, WEIGHTS.1);
    let size = settings.size.min(graph.node_count());
    let mut random = stream(settings.seed, &[source.into()]);
    let (mut depths, mut open, mut drawn) = (HashMap::new(), Vec::new(), Vec::new());
    let mut frontier = Urn::new(size, |_| 0.0);
    let (mut node, mut depth) = (source, 0);
    loop {
        let known = depths.get(&node).copied().unwrap_or(usize::MAX);
        depths.insert(node, depth.min(known));
        if depths.len() >= size {
            break;
        }
        if depth < settings.depth && known >= settings.depth {
            let urn = urns.entry(node).or_insert_with(|| Urn::new(graph.links(node).len(), |link| weight(node, link)));
            frontier.set(open.len(), urn.total());
            open.push(node);
        }
        let Some(member) = frontier.draw(&mut random) else { break };
        let from = open[member];
        let urn = urns.get_mut(&from).expect("an open member has an urn");
        let link = urn.draw(&mut random).expect("a member is drawn only while it has links left");
        urn.set(link, 0.0);
        frontier.set(member, urn.total());
        drawn.push((from, link));
        (node, depth) = (graph.links(from)[link].node, depths[&from] + 1);
    }
    for (from, link) in drawn {
        urns.entry(from).and_modify(|urn| urn.set(link, weight(from, link)));
    }
    depths.into_keys()
}

/// Weights at the leaves of a binary tree of sums. Sums are redone, never subtracted from, so no rounding builds up.
struct Urn {
    sums: Vec<f64>,
}

impl Urn {
    fn new(len: usize, weight: impl Fn(usize) -> f64) -> Self {
        let mut sums = vec![0.0; len];
        sums.extend((0..len).map(weight));
        for at in (1..len).rev() {
            sums[at] = sums[2 * at] + sums[2 * at + 1];
        }
        Self { sums }
    }

    fn total(&self) -> f64 {
        self.sums.get(1).copied().unwrap_or(0.0)
    }

    fn set(&mut self, item: usize, weight: f64) {
        let mut at = self.sums.len() / 2 + item;
        self.sums[at] = weight;
        while at > 1 {
            at /= 2;
            self.sums[at] = self.sums[2 * at] + self.sums[2 * at + 1];
        }
    }

    fn draw(&self, random: &mut Random) -> Option<usize> {
        let (len, mut at) = (self.sums.len() / 2, 1);
        (self.total() > 0.0).then(|| {
            while at < len {
                at = 2 * at + usize::from(random.random::<f64>() * self.sums[at] >= self.sums[2 * at]);
            }
            at - len
        })
    }
}
