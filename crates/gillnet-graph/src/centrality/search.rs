//! One breadth-first search with Brandes' accumulation, which serves betweenness and closeness at once.

use super::trees::Reach;
use crate::rows::Rows;

const UNSEEN: u32 = u32::MAX;

/// How much of a path from `s` to `t` a search from `s` credits to a node `v` on it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Credit {
    Whole,
    /// `d(s, v) / d(s, t)`, the rest coming from the reverse search from `t` (Geisberger, Sanders and Schultes'
    /// linear scaling). A node then gains little from happening to lie beside a sampled source.
    ByDistance,
}

/// What searches have found out about one node.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) paths: f64,
    pub(super) reached_by: Reach,
}

/// Scratch space. Apart from `places`, it is indexed by a node's place in the order of discovery.
pub(super) struct Search {
    places: Vec<u32>,
    order: Vec<u32>,
    /// Where each distance from the source ends in `order`.
    level_ends: Vec<usize>,
    /// The links that lie on shortest paths, in order of distance. Only the first `step_count` are current.
    steps: Vec<(u32, u32)>,
    step_count: usize,
    path_counts: Vec<f64>,
    /// The weight of the targets at or beyond each node, each by the share of its shortest paths that pass there.
    flows: Vec<f64>,
}

impl Search {
    pub(super) fn new(links: &Rows<u32>) -> Self {
        // One spare entry takes the writes that `explore` makes before it knows whether to keep them.
        Self {
            places: vec![UNSEEN; links.len()],
            order: vec![0; links.len() + 1],
            level_ends: Vec::new(),
            steps: vec![(0, 0); links.item_count() + 1],
            step_count: 0,
            path_counts: Vec::new(),
            flows: Vec::new(),
        }
    }

    /// Searches from `source` and returns the work done, in nodes and links, unless that would pass `limit`.
    pub(super) fn explore(&mut self, links: &Rows<u32>, source: u32, limit: usize) -> Option<usize> {
        let (places, order, steps) = (&mut self.places[..], &mut self.order[..], &mut self.steps[..]);
        (order[0], places[source as usize]) = (source, 0);
        self.level_ends.clear();
        let (mut start, mut found, mut step_count, mut work) = (0, 1, 0, 0);
        'levels: while start < found {
            let end = found;
            self.level_ends.push(end);
            for from in start..end {
                let targets = links.row(order[from]);
                work += targets.len() + 1;
                if work > limit {
                    break 'levels;
                }
                // No branch depends on the target: the processor could not predict it.
                for &target in targets {
                    let known = places[target as usize];
                    let place = known.min(found as u32);
                    (places[target as usize], order[found]) = (place, target);
                    found += usize::from(known == UNSEEN);
                    steps[step_count] = (from as u32, place);
                    step_count += usize::from(place as usize >= end);
                }
            }
            start = end;
        }
        order[..found].iter().for_each(|&node| places[node as usize] = UNSEEN);
        self.step_count = step_count;
        (work <= limit).then_some(work)
    }

    /// Adds the last search, whose source stands for `sources`, to `tallies`, where each node stands for its
    /// `targets`. Returns what the source reaches.
    pub(super) fn tally(&mut self, sources: Reach, targets: &[Reach], credit: Credit, tallies: &mut [Tally]) -> Reach {
        let levels = || self.level_ends.windows(2).zip(1u32..).map(|(ends, at)| (ends[0]..ends[1], f64::from(at)));
        let scale = |distance: f64| if credit == Credit::Whole { 1.0 } else { distance };
        self.flows.clear();
        self.flows.push(0.0);
        for (places, distance) in levels() {
            let share = 1.0 / scale(distance);
            self.flows.extend(self.order[places].iter().map(|&node| targets[node as usize].count * share));
        }
        spread(&self.steps[..self.step_count], &mut self.path_counts, &mut self.flows);

        let mut reached = Reach::default();
        for (places, distance) in levels() {
            let (share, weight) = (1.0 / scale(distance), sources.count * scale(distance));
            let (seen, mut level) = (sources.further(distance), Reach::default());
            for (&node, flow) in self.order[places.clone()].iter().zip(&self.flows[places]) {
                let (target, tally) = (targets[node as usize], &mut tallies[node as usize]);
                tally.paths += (flow - target.count * share) * weight;
                tally.reached_by += seen;
                level += target;
            }
            reached += level.further(distance);
        }
        reached
    }
}

/// Passes each node's flow back to its predecessors, in proportion to their numbers of shortest paths.
fn spread(steps: &[(u32, u32)], counts: &mut Vec<f64>, flows: &mut [f64]) {
    count_paths(steps, counts, flows.len(), (0.0, 1.0), |a, b| a + b);
    if counts.iter().fold(true, |finite, count| finite & count.is_finite()) {
        pass_back(steps, flows, |from, to| counts[from] / counts[to]);
    } else {
        // A thousand diamonds in a row overflow an f64, so count again in logarithms.
        count_paths(steps, counts, flows.len(), (f64::NEG_INFINITY, 0.0), |a, b| {
            a.max(b) + (-(a - b).abs()).exp().ln_1p()
        });
        pass_back(steps, flows, |from, to| (counts[from] - counts[to]).exp());
    }
}

fn count_paths(
    steps: &[(u32, u32)],
    counts: &mut Vec<f64>,
    nodes: usize,
    (zero, one): (f64, f64),
    add: impl Fn(f64, f64) -> f64,
) {
    counts.clear();
    counts.resize(nodes, zero);
    let counts = &mut counts[..];
    counts[0] = one;
    for &(from, to) in steps {
        counts[to as usize] = add(counts[to as usize], counts[from as usize]);
    }
}

fn pass_back(steps: &[(u32, u32)], flows: &mut [f64], share: impl Fn(usize, usize) -> f64) {
    for &(from, to) in steps.iter().rev() {
        flows[from as usize] += share(from as usize, to as usize) * flows[to as usize];
    }
}
