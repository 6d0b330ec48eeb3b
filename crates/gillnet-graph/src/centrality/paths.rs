//! Betweenness and closeness: fold the pendant trees, search the core from all of its nodes or from a sample, unfold.

use rayon::prelude::*;

use super::plan::{self, Source};
use super::search::{Credit, Search, Tally};
use super::trees::{IN, OUT, Reach, Trees};
use crate::progress::Meter;
use crate::random::stream;
use crate::rows::Rows;
use crate::{Digraph, Progress, components};

/// Sources are summed in this many groups whatever the number of threads, so that rounding is always the same.
const GROUPS: usize = 48;
/// Progress is reported after about this much work.
const REPORT_EVERY: u64 = 1 << 22;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PathSettings {
    /// The most nodes and links that searches may visit, by an upper bound. Past it, sources are sampled.
    pub budget: u64,
    /// Chooses the sample, if there is one.
    pub seed: u64,
}

impl Default for PathSettings {
    fn default() -> Self {
        Self { budget: 5_000_000_000, seed: 0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accuracy {
    Exact,
    /// Estimated from `searches` of the `of` large searches, forwards and backwards, that the graph has.
    Sampled {
        searches: usize,
        of: usize,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct PathCentralities {
    /// The shortest directed paths through each node, where each pair of other nodes has one to share out.
    pub betweenness: Vec<f64>,
    /// `r² / ((n - 1) d)`, where `r` other nodes reach the node over distances that sum to `d`; 0 if none does.
    pub closeness: Vec<f64>,
    pub accuracy: Accuracy,
}

pub fn path_centralities(graph: &Digraph, settings: &PathSettings, progress: Progress) -> PathCentralities {
    let nodes = graph.node_count();
    let trees = Trees::fold(graph);
    let core = graph.induced(&trees.core);
    let weights: [Vec<Reach>; 2] =
        [OUT, IN].map(|way| trees.core.iter().map(|&node| trees.inside[node as usize][way]).collect());
    let (sources, accuracy) = choose_sources(&core, &weights, settings);
    let credit = if accuracy == Accuracy::Exact { Credit::Whole } else { Credit::ByDistance };
    let meter = Meter::new(sources.iter().flatten().map(|source| source.cost).sum(), progress);

    let mut betweenness = vec![0.0; nodes];
    let mut outside = vec![[Reach::default(); 2]; nodes];
    let sweeps = [(OUT, IN), (IN, OUT)].map(|(way, back)| {
        let (links, behind, ahead) = (core.directions()[way], &weights[back][..], &weights[way][..]);
        let (tallies, reaches) = Sweep { links, behind, ahead, credit, meter: &meter }.run(&sources[way]);
        for (&node, tally) in trees.core.iter().zip(tallies) {
            betweenness[node as usize] += tally.paths;
            outside[node as usize][back] = tally.reached_by;
        }
        reaches
    });
    // A node's own search is exact, so it overrules the estimate from the searches that came the other way.
    for way in [OUT, IN] {
        for &(node, reach) in &sweeps[way] {
            outside[trees.core[node as usize] as usize][way] = reach;
        }
    }

    trees.unfold(&mut outside);
    for (node, paths) in betweenness.iter_mut().enumerate() {
        *paths += trees.paths_through(node, outside[node]);
    }
    let closeness = outside.iter().zip(&trees.inside).map(|(outside, inside)| {
        let Reach { count, distance } = outside[IN] + inside[IN];
        let (others, most) = (count - 1.0, nodes as f64 - 1.0);
        if distance > 0.0 { others / distance * (others / most).min(1.0) } else { 0.0 }
    });
    PathCentralities { betweenness, closeness: closeness.collect(), accuracy }
}

/// The sources to search from in each direction. Forward searches are enough if they can all be made.
fn choose_sources(core: &Digraph, weights: &[Vec<Reach>; 2], settings: &PathSettings) -> ([Vec<Source>; 2], Accuracy) {
    let components = components(core);
    let forward = plan::all_sources(core.directions()[OUT], &components);
    if plan::large_work(&forward) <= settings.budget {
        return ([forward, Vec::new()], Accuracy::Exact);
    }
    let backward = plan::all_sources(core.directions()[IN], &components);
    let of = plan::large_count(&forward) + plan::large_count(&backward);
    let mut random = stream(settings.seed, &[]);
    let sources = [(forward, IN), (backward, OUT)]
        .map(|(sources, back)| plan::sample(sources, &weights[back], settings.budget / 2, &mut random));
    let searches = sources.iter().map(|sources| plan::large_count(sources)).sum();
    (sources, Accuracy::Sampled { searches, of })
}

/// The searches in one direction.
struct Sweep<'a> {
    links: &'a Rows<u32>,
    /// What each node stands for as a source.
    behind: &'a [Reach],
    /// What each node stands for as a target.
    ahead: &'a [Reach],
    credit: Credit,
    meter: &'a Meter<'a>,
}

impl Sweep<'_> {
    /// Each node's tally, and what each source reaches.
    fn run(&self, sources: &[Source]) -> (Vec<Tally>, Vec<(u32, Reach)>) {
        let (mut totals, mut reaches) = (vec![Tally::default(); self.links.len()], Vec::new());
        let groups: Vec<usize> = (0..GROUPS.min(sources.len())).collect();
        for wave in groups.chunks(rayon::current_num_threads()) {
            let found: Vec<_> = wave.par_iter().map(|&at| self.group(sources[at..].iter().step_by(GROUPS))).collect();
            for (tallies, reached) in found {
                for (total, tally) in totals.iter_mut().zip(tallies) {
                    total.paths += tally.paths;
                    total.reached_by += tally.reached_by;
                }
                reaches.extend(reached);
            }
        }
        (totals, reaches)
    }

    fn group<'s>(&self, sources: impl Iterator<Item = &'s Source>) -> (Vec<Tally>, Vec<(u32, Reach)>) {
        let (mut search, mut tallies) = (Search::new(self.links), vec![Tally::default(); self.links.len()]);
        let (mut reaches, mut unreported) = (Vec::new(), 0);
        for &Source { node, cost, chance } in sources {
            search.explore(self.links, node, usize::MAX);
            let stands_for = self.behind[node as usize] * (1.0 / chance);
            reaches.push((node, search.tally(stands_for, self.ahead, self.credit, &mut tallies)));
            unreported += cost;
            if unreported >= REPORT_EVERY {
                self.meter.advance(std::mem::take(&mut unreported));
            }
        }
        self.meter.advance(unreported);
        (tallies, reaches)
    }
}
